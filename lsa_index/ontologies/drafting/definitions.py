"""Finds the definitions and the other names that a sentence gives."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lsa_index.language.concepts.abbreviations import has_letters
from lsa_index.language.grammar import Grammar, pattern_of
from lsa_index.ontologies.drafting.phrases import Name, Parsed


class Definition(NamedTuple):
    name: Name
    text: str


class Alias(NamedTuple):
    name: Name
    other: Name


class Definer:
    def __init__(self, grammar: Grammar) -> None:
        be, called, means = map(pattern_of, (grammar.be, grammar.called, grammar.means))
        the, one = pattern_of(grammar.determiners), pattern_of(grammar.any)
        aside = r"(?:\s*\([^()]*\)|,[^,]*,)?"
        self._opens = re.compile(rf"\W*(?:{the}\W+)?")
        self._is = re.compile(rf"{aside}\s*(?:{be}\s+(?={the})|{means}\s+|[:=–—]\s*|- )(\w.+)")
        self._beside = re.compile(rf"\s*[,(]\s*({one}\s[^,()]+)[,)]")
        self._is_called = re.compile(rf"(.*?)\s*{be}\s+{called}\s+(?:{the}\W+)?")
        self._name_end = re.compile(rf"[,).]|$|\s+{pattern_of(grammar.alternatives)}")
        self._pronoun = re.compile(pattern_of(grammar.pronouns))
        cue = rf"(?:{called}|{pattern_of(grammar.alternatives)})"
        self._other_name = re.compile(rf"\s*[,(]\s*{cue}\s+(?:{the}\W+)?")

    def definitions(self, parsed: Parsed, earlier: str) -> Iterator[Definition]:
        """`earlier` is the sentence before, which "This is called ..." refers to."""
        for place, name in parsed.names.items():
            before, after = parsed.before(place), parsed.after(place)
            match = self._is.match(after) if self._opens.fullmatch(before) else None
            match = match or self._beside.match(after) or self._is_called.fullmatch(before)
            if not match or any(
                d.clause == parsed.layout.clause_at(place) for d in parsed.layout.denials
            ):
                continue
            text = earlier if self._pronoun.fullmatch(match[1]) else match[1]
            if text := text.strip(" ."):
                yield Definition(name, text)

    def aliases(self, parsed: Parsed) -> Iterator[Alias]:
        for (first, one), (last, other) in pairwise(parsed.names.items()):
            between = parsed.between(first, last)
            is_beside = between.strip() in ("(", "=")
            # A comma further back may show a list, as in "a, b, or c".
            is_cued = self._other_name.fullmatch(between) and "," not in parsed.before(first)
            if is_beside and _abbreviates(one.text, other.text):
                yield Alias(other, one)
            elif (is_beside and _abbreviates(other.text, one.text)) or (
                is_cued and self._name_end.match(parsed.after(last))
            ):
                yield Alias(one, other)


def _abbreviates(short: str, long: str) -> bool:
    letters = "".join(filter(str.isalnum, short.removesuffix("s")))
    is_short = sum(map(str.isupper, short)) > 1 and len(short) < len(long)
    return is_short and has_letters(long, letters)
