"""Cleans characters that hide a word from a program, although a person can still read it."""

import re
import unicodedata

_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f]"
)
# Cyrillic and Greek letters, and the Latin letters that they look like.
_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕһԁԛԝАВЕКМНОРСТУХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧɑɡıօ",
    "aeopcyxijshdqwABEKMHOPCTYXIJSoABEZHIKMNOPTYXagio",
)
# Keyboards of many countries give an accent where an apostrophe is meant.
_APOSTROPHE = re.compile(r"(?<=\w)[´ʼʹ′‘](?=\w)")
_NOTE_MARK = re.compile("(?<=[a-z]{4})[⁰¹²³⁴-⁹]+")  # as in "insulin¹²", but not "cm²"
_LOOK_ALIKE = re.compile(f"[{''.join(map(chr, _LOOK_ALIKES))}]")


def visible(text: str) -> str:
    """Removes invisible characters and notes' marks, and makes wide or styled letters plain."""
    if text.isascii():
        return text
    text = _NOTE_MARK.sub("", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", text))


def as_latin(text: str) -> str:
    """As `visible`, and also turns look-alike letters into Latin ones."""
    text = visible(text)
    return text.translate(_LOOK_ALIKES) if _LOOK_ALIKE.search(text) else text
