"""A query as it is searched: with its typos corrected, and without what it excludes."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.language.concepts.names import LONGEST_ABBREVIATION
from lsa_index.language.spelling import Speller
from lsa_index.language.words import words
from lsa_index.lsa.space.counts import document_frequency
from lsa_index.ontologies.search.concepts import ConceptIndex, query_parts
from lsa_index.ontologies.search.exclusions import Exclusions

_LETTERS = re.compile(r"\b[^\W\d_]+\b")


@dataclass(frozen=True)
class QueryReading:
    whole: str  # with typos corrected
    wanted: str  # the same, without the phrases that it excludes
    excluded: tuple[str, ...] = ()
    corrections: tuple[tuple[str, str], ...] = ()

    @property
    def note(self) -> str:
        said = [f'"{typed}" read as "{meant}"' for typed, meant in self.corrections]
        return "; ".join([*said, *(f'not "{phrase}"' for phrase in self.excluded)])


class QueryReader:
    def __init__(self, concepts: ConceptIndex) -> None:
        self._concepts, self._language = concepts, concepts.language
        self.exclusions = Exclusions(self._language)
        self._placeholders = {
            tuple(words(entry)) for entry in self._language.grammar.placeholders.split()
        }

    def is_placeholder(self, text: str) -> bool:
        """Whether it stands for an empty cell, as "N/A" does."""
        return tuple(words(text)) in self._placeholders

    def __call__(self, text: str) -> QueryReading:
        if self.is_placeholder(text):
            return QueryReading("", "")
        corrections: dict[str, str] = {}

        def corrected(match: re.Match[str]) -> str:
            meant = self._meant(match[0])
            return corrections.setdefault(match[0], meant) if meant else match[0]

        whole = _LETTERS.sub(corrected, text)
        # A paragraph is also about the things that it denies.
        is_paragraph = len(query_parts(whole, self._language)) > 1
        wanted, excluded = (whole, []) if is_paragraph else self.exclusions.split(whole)
        return QueryReading(whole, wanted, tuple(excluded), tuple(corrections.items()))

    def _meant(self, typed: str) -> str | None:
        """The word of a name that was probably meant, if the ontology lacks the typed word."""
        terms, known = self._language.token_terms(typed), self._concepts.context.concepts.terms
        if len(terms) != 1:
            return None
        # The start of a known word, such as "bili", is a short form, which 3-grams will find.
        place = bisect_left(known.features, terms[0])
        if any(term.startswith(terms[0]) for term in known.features[place : place + 1]):
            return None
        if len(typed) <= LONGEST_ABBREVIATION and not typed[1:].islower():
            return None
        speller, word_of = self._spelling
        return word_of.get(speller.term(typed.lower()))

    @cached_property
    def _spelling(self) -> tuple[Speller, dict[str, str]]:
        """A speller of the names' words, and the commonest word for each of their stems."""
        counts = self._concepts.scope("names").texts.words
        order = np.argsort(-document_frequency(counts.matrix), kind="stable")
        known = [counts.features[column] for column in order.tolist()]
        return Speller(self._language, known), {self._language.stem(w): w for w in reversed(known)}
