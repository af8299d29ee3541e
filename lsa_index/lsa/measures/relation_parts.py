"""Which subjects, predicates and objects of a space's relations a question names."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.ontology import IS_A, reachable
from lsa_index.core.store import Array
from lsa_index.lsa.space.counts import Counts, binary, dense
from lsa_index.lsa.space.documents import UNSAID
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.lsa.space.texts import Texts


class RelationParts:
    """An array over the classes has one more place, for an end that is no declared class."""

    def __init__(self, space: SemanticSpace) -> None:
        self._space, documents = space, space.documents
        self._classes = documents.classes
        self._rows = {entity.iri: row for row, entity in enumerate(self._classes)}
        self.subjects, self.objects = (
            np.array([self._rows.get(relation[end], -1) for relation in documents.relations], int)
            for end in (0, 2)
        )
        self._predicates = Counts.of([relation.predicate] for relation in documents.relations)
        self.is_kind = np.array([r.predicate in ("", IS_A) for r in documents.relations], bool)

    @cached_property
    def _names(self) -> Counts:
        names = self._space.concept_texts("names").terms
        return Counts(names.features, binary(names.summed().matrix))

    @cached_property
    def _first_names(self) -> Array:
        """The row of each class's label among the names, and then their count."""
        return np.cumsum([0, *(len(entity.names) for entity in self._classes)])

    def _said(self, text: str, counts: Counts) -> Array:
        """How many of each row's terms the text has."""
        terms = binary(Texts([text], self._space.analyser).terms.summed().over(counts.index))
        return dense(counts.matrix @ csr_array(terms.T))[:, 0]

    def named(self, text: str) -> Array:
        """For each class, whether the text has all the words of one of its names."""
        sizes = np.diff(self._names.matrix.indptr)
        rows = np.flatnonzero((self._said(text, self._names) == sizes) & (sizes > 0))
        named = np.zeros(len(self._classes) + 1, bool)
        named[self._first_names.searchsorted(rows, "right") - 1] = True
        return named

    def above(self, named: Array) -> Array:
        """These classes, and their ancestors."""

        def parents(row: int) -> list[int]:
            return [self._rows[iri] for iri in self._classes[row].parents if iri in self._rows]

        above = np.zeros_like(named)
        above[reachable(np.flatnonzero(named).tolist(), parents)] = True
        return above

    def with_predicate(self, text: str) -> Array:
        """For each relation, whether the text has a word of its predicate."""
        labels = self._space.documents.labels
        names = ["" if iri in UNSAID else labels[iri] for iri in self._predicates.features]
        said = self._said(text, Texts(names, self._space.analyser).terms) > 0
        return np.asarray(self._predicates.matrix @ said > 0)

    def answer_words(self, question: str, places: Iterable[int]) -> dict[str, float]:
        """The terms that these links add to the question: those of the ends that it lacks.

        The terms of one name share a weight of 1.
        """
        named, asked = self.named(question), set(self._space.analyser.terms(question))
        shares: dict[str, float] = {}
        for place in places:
            ends = self.subjects[place], self.objects[place]
            row = ends[1] if named[ends[0]] else ends[0]
            is_vague = self._space.documents.relations[place].predicate in ("", *UNSAID)
            if is_vague or named[ends[0]] == named[ends[1]] or row < 0:
                continue
            for name in self._classes[row].names:
                terms = set(self._space.analyser.terms(name)) - asked
                shares |= {term: max(1 / len(terms), shares.get(term, 0)) for term in terms}
        return shares
