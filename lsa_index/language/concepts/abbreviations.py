"""Abbreviations that a text defines, as in "kinetic energy (KE)" and "KE (kinetic energy)"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SHORT = r"(?=[\w-]*[A-Z][\w-]*[A-Z\d])([^\W\d][\w-]{1,7}?)s?"
_SHORT_LAST = re.compile(rf"\({_SHORT}[),;]")
_SHORT_FIRST = re.compile(rf"\b{_SHORT} \(([^\W\d][\w -]{{4,100}})\)")
_WORD = re.compile(r"[^\W_]+")
_PHRASE_END = re.compile(r"[\w '’-]*$")
LONGEST = 100  # characters of a long form
SPARE_WORDS = 2  # words of a long form that may give no letter, such as "of"


class Abbreviation(NamedTuple):
    short: str
    long: str
    start: int  # of the long form


def has_letters(long: str, letters: str) -> bool:
    """Whether `long` has these letters in order, and starts with the first of them."""
    rest = iter(long.lower())
    return long[:1].lower() == letters[:1].lower() and all(c in rest for c in letters.lower())


def _spells(short: str, long: str) -> bool:
    letters = "".join(filter(str.isalnum, short))
    is_shorter = len(letters) < len(long) - 2 and len(long.split()) <= len(letters) + SPARE_WORDS
    return is_shorter and has_letters(long, letters)


def _initials(short: str, long: str) -> int:
    starts = [word[0] for word in _WORD.findall(long.lower())]
    return sum(min(starts.count(c), short.lower().count(c)) for c in set(starts))


def abbreviations(text: str) -> Iterator[Abbreviation]:
    if "(" not in text:
        return
    for match in _SHORT_LAST.finditer(text):
        before = text[max(match.start() - LONGEST, 0) : match.start()].rstrip()
        end = max(match.start() - LONGEST, 0) + len(before)
        phrase = before[m.start() :] if (m := _PHRASE_END.search(before)) else ""
        runs = [phrase[word.start() :] for word in _WORD.finditer(phrase)][::-1]
        if fitting := [run for run in runs if _spells(match[1], run)]:
            long = max(fitting, key=lambda run: _initials(match[1], run))
            yield Abbreviation(match[1], long, end - len(long))
    for match in _SHORT_FIRST.finditer(text):
        if _spells(match[1], match[2]):
            yield Abbreviation(match[1], match[2], match.start(2))
