"""The concepts that a query's exclusions rule out, and those that exclude the same thing."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.lsa.measures.ranking import best
from lsa_index.ontologies.search.concepts import ConceptIndex
from lsa_index.ontologies.search.exclusions import Exclusions
from lsa_index.ontologies.search.reading import QueryReading

CHECKED = 100  # concepts whose texts are read for a negation; more would rank too low to matter


class Denials:
    def __init__(self, concepts: ConceptIndex, exclusions: Exclusions) -> None:
        self._concepts, self._exclusions = concepts, exclusions
        self._names = concepts.scope("names")
        self._terms = self._names.texts.terms
        self._having = csr_array(self._terms.matrix.T)  # terms x names

    def __call__(self, reading: QueryReading, scores: Array) -> tuple[list[int], list[int]]:
        """Concepts to leave out, and concepts to compare with the whole query.

        "No aura" rules out "Migraine with aura", and agrees with "Migraine without aura".
        `scores` are those of the whole query.
        """
        terms = self._concepts.language.terms
        wanted = set(terms(reading.wanted))
        phrases = [own for p in reading.excluded if not (own := set(terms(p))) <= wanted]
        denied = set().union(*phrases) - wanted
        starts = [term[:3] for term in denied]  # a quick test, so that most texts need not be read
        ruled_out = {place for phrase in phrases for place in self._named_by(phrase)}

        def agrees(texts: Iterable[str]) -> bool:
            likely = (text for text in texts if any(term in text.lower() for term in starts))
            return any(denied & self._exclusions.lacking(text) for text in likely)

        agreeing = []
        for place in best(scores, CHECKED).tolist():
            concept = self._concepts.classes[place]
            if agrees(concept.names) or (place not in ruled_out and agrees(concept.definitions)):
                agreeing.append(place)
        return sorted(ruled_out), agreeing

    def _named_by(self, phrase: set[str]) -> list[int]:
        """Concepts with the phrase in their label, and concepts with that name and their
        subclasses.
        """
        if not phrase <= self._terms.index.keys():
            return []
        rows = self._having[[self._terms.index[term] for term in phrase]].indices
        rows, counts = np.unique(rows, return_counts=True)
        rows = rows[counts == len(phrase)]
        places = np.searchsorted(self._names.starts, rows, side="right") - 1
        named = places[np.diff(self._terms.matrix.indptr)[rows] == len(phrase)]
        labelled = places[self._names.starts[places] == rows]
        return [*labelled.tolist(), *named.tolist(), *self._concepts.descendants[named].indices]
