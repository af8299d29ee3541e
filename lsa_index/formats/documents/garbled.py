"""Whether a PDF's text is what its pages show. A font may hide which letters it draws."""

import re

from lsa_index.language.words import get_language

# Lower shares find more garbled pages, but also flag more pages of formulas, codes and tables.
UNKNOWN_SHARE = 0.15  # of the characters
SIGN_SHARE = 0.3
FEWEST_VOWELS = 0.25  # of the letters; the languages in Latin script have about 0.4
KNOWN_WORDS = 0.7  # of a scan's words; a higher value flags more pages of technical terms
ENOUGH = 30  # characters, to judge by shares

_UNKNOWN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
_BROKEN_WORD = re.compile(rf"{_UNKNOWN.pattern}(?:(?<=[^\W\d].)|(?=[^\W\d]))")
_SIGNS = re.compile(r"""[!"#$%&'*;<>?@\\^`~]""")
_LATIN_1 = re.compile("[¡-ÿ]")
_WORD = re.compile(r"\b[a-z]{4,}\b")
_SEQUENCE = re.compile("[acgtun]+")  # of DNA or RNA
_SAMPLE = 1000  # characters


def is_garbled(text: str) -> bool:
    """Whether so much is wrong that the text cannot be used."""
    size = len(text) - text.count(" ")
    if size < ENOUGH:
        return len(_UNKNOWN.findall(text)) > max(3, size / 2)
    if len(_UNKNOWN.findall(text)) > UNKNOWN_SHARE * size:
        return True
    if len(_SIGNS.findall(text)) > SIGN_SHARE * size and len(set(_SIGNS.findall(text))) > 4:
        return True
    if len(_LATIN_1.findall(text)) > size / 2:
        return True
    return _lacks_vowels(text[:_SAMPLE]) and _lacks_vowels(text)


def _lacks_vowels(text: str) -> bool:
    words = {word for word in _WORD.findall(text.lower()) if not _SEQUENCE.fullmatch(word)}
    letters = "".join(words)
    vowels = sum(map(letters.count, "aeiouy"))
    return len(letters) > max(ENOUGH, len(text) / 8) and vowels < FEWEST_VOWELS * len(letters)


def is_poor_ocr(text: str, language: str) -> bool:
    """A scanner's program adds text to handwriting too, and much of that is not words."""
    from simplemma import is_known
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    language = get_language("en").likelier(text) or language
    words = re.findall(r"[^\W\d_]{4,}", text)
    if language not in SUPPORTED_LANGUAGES or len(words) < ENOUGH / 2:
        return False
    return sum(is_known(word, (language, "en")) for word in words) < KNOWN_WORDS * len(words)


def has_broken_words(text: str) -> bool:
    """Whether some letters are lost, as ligatures often are."""
    return bool(_BROKEN_WORD.search(text))
