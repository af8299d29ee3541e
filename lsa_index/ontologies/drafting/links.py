"""Finds what a sentence says about its names, with the clause reader that every job uses."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from lsa_index.language.relations.asserting import is_guess
from lsa_index.language.relations.kinds import read_kinds
from lsa_index.language.relations.model import Stance
from lsa_index.language.relations.predicates import Form, Predicate
from lsa_index.language.syntax import Syntax
from lsa_index.language.text import Reader
from lsa_index.language.tokens import PUNCTUATION
from lsa_index.ontologies.drafting.phrases import Name, Parsed, parse

ARROWS = ("→", "->", "⇒", "=>")
MOST_NAMES = 16  # a sentence with more is a list or a table, and is slow to read

_BRACKETS = re.compile(r" ?\([^()]*\)")


class Statement(NamedTuple):
    subject: Name
    relation: str
    object: Name


class LinkReader:
    """`topic` is what "it" stands for, and the subject of a line that starts with its verb."""

    def __init__(self, parsed: Parsed, reader: Reader, topic: Name | None) -> None:
        if "(" in parsed.line.text:
            parsed = parse(parsed.line._replace(text=_BRACKETS.sub("", parsed.line.text)), reader)
        self._parsed, self._layout, self._names = parsed, parsed.layout, parsed.names
        self._syntax, self._grammar = Syntax(parsed.layout, reader.names), reader.language.grammar
        self._topic = topic

    def statements(self) -> Iterator[Statement]:
        layout = self._layout
        is_supposed = any(layout.has(n, "supposing", "unless") for n in range(len(layout.tokens)))
        if is_supposed or len(self._names) > MOST_NAMES:
            return
        for (first, one), (last, other) in pairwise(self._names.items()):
            if self._parsed.between(first, last).strip() in ARROWS:
                yield Statement(one, self._grammar.leads_to, other)
        for kind, parent in permutations(self._names, 2):
            if self._is_kind(kind, parent):
                yield Statement(self._names[kind], self._grammar.is_a, self._names[parent])
        for verb in filter(self._is_main_verb, self._parsed.verbs):
            for place, subject in self._subjects(verb):
                for end, relation in self._objects(verb):
                    if self._is_asserted(place, verb, end):
                        yield Statement(subject, relation, self._names[end])

    def _is_kind(self, kind: int, parent: int) -> bool:
        layout = self._layout
        if layout.has(parent + 1, "of", "kinds") or layout.has(parent - 1, "pronouns"):
            return False  # "the loss of water" is no parent
        if kind < parent:
            is_definite = layout.has(parent - 1, "determiners") and not layout.has(
                parent - 1, "any"
            )
            is_far = any(map(layout.is_name, range(kind + 1, parent))) and layout.has(
                parent - 1, "of"
            )
            is_subject = parent + 1 in self._parsed.verbs and layout.is_separator(kind + 1)
            if is_definite or is_far or is_subject or not self._stands_alone(kind):
                return False
        for stance, words in read_kinds(self._syntax, Predicate(Form.IS_A), kind, parent):
            is_turned = parent < kind and any(layout.has(n, "be", "naming") for n in words)
            if stance is Stance.STATED and not is_turned:
                return not is_guess(layout, self._grammar, (kind, parent), words)
        return False

    def _is_main_verb(self, place: int) -> bool:
        """Not a helper, an infinitive, or a form such as "rising" that has no "is"."""
        layout = self._layout
        if layout.has(place, "having"):
            return place + 1 not in self._parsed.verbs
        if not layout.keys[place] or layout.has(place, "be", "helpers", "naming", "examples"):
            return False
        is_participle = layout.text(place).split()[0].endswith("ing") and not layout.has(
            place - 1, "be"
        )
        return not (is_participle or layout.has(place - 1, "to"))

    def _subjects(self, verb: int) -> list[tuple[int, Name]]:
        layout = self._layout
        if verb == 0 or (layout.has(0, "pronouns") and self._syntax.is_subject(0, verb)):
            is_pronoun = not (layout.has(0, "pointing") or layout.is_name(1))
            is_thing = is_pronoun if verb else self._parsed.line.is_item
            return [(0, self._topic)] if self._topic and is_thing else []
        return [
            (place, name)
            for place, name in self._names.items()
            if place < verb and self._syntax.is_subject(place, verb) and self._stands_alone(place)
        ]

    def _stands_alone(self, place: int) -> bool:
        """No name is the subject by itself in "a lack of iron" or "falling prices"."""
        layout, before = self._layout, place - 1
        if layout.has(place + 1, "of") or (place and layout.keys[before]):
            return False
        while layout.has(before, "determiners"):
            before -= 1
        if layout.has(before, "prepositions", "without"):
            return layout.has(before - 1, "amounts", "kinds")
        return True

    def _objects(self, verb: int) -> Iterator[tuple[int, str]]:
        """Each object with the words that lead to it. The items of a list share those words."""
        layout, relation, has_object = self._layout, "", False
        start = verb - 1 if layout.has(verb - 1, "be") else verb
        for place in (place for place in self._names if place > verb):
            starts_clause = layout.has(place + 1, "to") and place + 2 in self._parsed.verbs
            starts_clause |= layout.has(place - 1, "additions") and place + 1 in self._parsed.verbs
            if starts_clause or not self._syntax.is_object(verb, place):
                return
            if not any(map(layout.is_separator, range(verb + 2, place))):
                if has_object:
                    return  # "builds levees along the banks"
                relation = self._wording(range(start, place))
            is_owner = (
                self._parsed.after(place)[:1] in ("'", "’") or "'s" in self._names[place].text
            )
            if relation and not (is_owner or layout.has(place + 1, "of")):
                has_object = True
                yield place, relation

    def _wording(self, places: Sequence[int]) -> str:
        layout = self._layout
        kept = (n for n in places if layout.tokens[n] not in PUNCTUATION)
        text = " ".join(layout.text(n) for n in kept if not layout.has(n, "determiners"))
        return text[:1].lower() + text[1:]

    def _is_asserted(self, subject: int, verb: int, end: int) -> bool:
        layout = self._layout
        is_denied = any(subject <= denial.place <= end for denial in layout.denials)
        if is_denied or self._syntax.is_denied(verb, subject, end):
            return False
        return not is_guess(layout, self._grammar, (subject, end), (verb,))
