"""Scores every concept for a batch of queries: equation (1) of Mirylenka et al. (2014)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.formats.ontology.directory import Directory
from lsa_index.language.segments import split_paragraphs, split_sentences
from lsa_index.language.words import Language
from lsa_index.lsa.measures.registry import MEASURES, Context, Measure, Resources
from lsa_index.lsa.measures.spelling import alike_in_spelling
from lsa_index.lsa.space.documents import texts_of
from lsa_index.lsa.space.hierarchy import generations, link_matrix
from lsa_index.lsa.space.semantic import SemanticSpace, as_space
from lsa_index.lsa.space.texts import Texts
from lsa_index.lsa.space.weighting import row_sums, scale_rows
from lsa_index.ontologies.search.model import SearchModel, split_measure

SHARPNESS = 10  # of softmax: 0 would be the mean, and a large value the max
SMALL_GROUP = 200  # texts
NEGLIGIBLE = 1e-4  # an ancestor's weight below which it is left out


@dataclass(frozen=True)
class Grouped:
    """Texts in groups: the texts of each concept, or the parts of each query."""

    texts: Texts
    starts: Array

    @classmethod
    def of(cls, groups: Sequence[Sequence[str]], language: Language) -> "Grouped":
        starts = np.cumsum([0, *map(len, groups)])
        return cls(Texts([text for group in groups for text in group], language), starts)

    @cached_property
    def _layers(self) -> list[tuple[Array, Array]]:
        """For n = 1, 2, ...: the groups that have an nth text after the first, and its place."""
        sizes = np.diff(self.starts)
        having = (np.flatnonzero(sizes > n) for n in range(1, sizes.max()))
        return [(groups, self.starts[groups] + n) for n, groups in enumerate(having, 1)]

    def reduce(self, how: np.ufunc, rows: Array) -> Array:
        """`how.reduceat` over the groups' rows, but several times as fast for small groups."""
        if np.diff(self.starts).max() > SMALL_GROUP:
            return np.asarray(how.reduceat(rows, self.starts[:-1]))
        reduced = rows[self.starts[:-1]]
        for groups, places in self._layers:
            reduced[groups] = how(reduced[groups], rows[places])
        return np.asarray(reduced)

    def aggregate(self, rows: Array, how: str) -> Array:
        if how in ("max", "min"):
            return self.reduce(np.maximum if how == "max" else np.minimum, rows)
        weights = np.exp(SHARPNESS * rows) if how == "softmax" else np.ones_like(rows)
        return np.asarray(self.reduce(np.add, weights * rows) / self.reduce(np.add, weights))


def query_parts(text: str, language: Language) -> list[str]:
    """The whole text, and then its sentences if it has several."""
    sentences = [s for part in split_paragraphs(text) for s in split_sentences(part, language.code)]
    return [text, *sentences] if len(sentences) > 1 else [text]


class ConceptIndex:
    def __init__(self, space: SemanticSpace, resources: Resources) -> None:
        self.space, self.resources = as_space(space), resources
        self.classes = space.documents.classes
        self.language = space.analyser
        self._scopes: dict[str, Grouped] = {}
        self._measures: dict[tuple[str, str], Measure] = {}
        self._mixes: dict[float, csr_array] = {}
        self.context = Context(self.scope("concept").texts, lambda: space.lsa, resources)
        self._parents = link_matrix(self.classes, "parents", self.classes)
        self.directory = Directory(space.ontologies)

    def __reduce__(self) -> tuple[Any, ...]:
        return ConceptIndex, (self.space, self.resources)

    @cached_property
    def place(self) -> dict[str, int]:
        return {concept.iri: column for column, concept in enumerate(self.classes)}

    @cached_property
    def _generations(self) -> list[csr_array]:
        return list(generations(self._parents))

    @cached_property
    def descendants(self) -> csr_array:
        return csr_array(sum(self._generations, csr_array(self._parents.shape)).T)

    @cached_property
    def homes(self) -> Array:
        """The number of each concept's ontology."""
        numbers = {id(ontology): n for n, ontology in enumerate(self.space.ontologies)}
        return np.array([numbers[id(self.directory.home[c.iri])] for c in self.classes])

    @cached_property
    def traits(self) -> Array:
        """Concepts x log(1 + the number of their children, ancestors and synonyms).

        The ontology's mean is subtracted from the last two, so that they favour no ontology.
        """
        ancestors = np.bincount(self.descendants.indices, minlength=len(self.classes))
        children = row_sums(csr_array(self._parents.T))
        traits = np.log1p(
            np.column_stack([children, ancestors, [len(c.synonyms) for c in self.classes]])
        )
        for home in np.unique(self.homes):
            traits[self.homes == home, 1:] -= traits[self.homes == home, 1:].mean(axis=0)
        return np.asarray(traits)

    def knows(self, terms: list[str]) -> bool:
        """Whether any concept has one of the terms, or one that is spelled alike."""
        known = self.context.concepts.terms.index
        if any(term in known for term in terms):
            return True
        return bool(terms) and self._alike(terms).nnz > 0

    @cached_property
    def _alike(self) -> Callable[[Sequence[str]], csr_array]:
        return alike_in_spelling(self.context.concepts.terms.features)

    def scope(self, name: str) -> Grouped:
        if name not in self._scopes:
            sizes = [1 if name == "concept" else len(texts_of(c, name)) for c in self.classes]
            self._scopes[name] = Grouped(self.space.concept_texts(name), np.cumsum([0, *sizes]))
        return self._scopes[name]

    def _measure(self, name: str, scope: str) -> Measure:
        if (name, scope) not in self._measures:
            self._measures[name, scope] = MEASURES[name](self.scope(scope).texts, self.context)
        return self._measures[name, scope]

    def measured(self, name: str, aggregate: str, queries: "Queries") -> Array:
        """Concepts x queries. A query scores by its best part, except against whole concepts."""
        if (name, aggregate) not in queries.measured:
            queries.measured[name, aggregate] = self._measured(name, aggregate, queries)
        return queries.measured[name, aggregate]

    def _measured(self, name: str, aggregate: str, queries: "Queries") -> Array:
        measure, scope = split_measure(name)
        if scope == "concept":
            return self._measure(measure, scope)(queries.whole).T
        scores = np.ascontiguousarray(self._measure(measure, scope)(queries.parts.texts).T)
        by_part = self.scope(scope).aggregate(scores, aggregate)
        return queries.parts.reduce(np.maximum, by_part.T).T

    def with_ancestors(self, scores: Array, weight: float) -> Array:
        """The mean of a concept's score and each generation's mean, with weights 1, a, a^2, ..."""
        if not weight:
            return scores
        if weight not in self._mixes:
            mix = eye_array(len(self.classes), dtype="float32", format="csr")
            for distance, above in enumerate(self._generations, 1):
                if weight**distance < NEGLIGIBLE:
                    break
                mix = mix + scale_rows(above, weight**distance * reciprocal(row_sums(above)))
            self._mixes = {weight: scale_rows(mix, reciprocal(row_sums(mix)))}
        return np.asarray(self._mixes[weight] @ scores)

    def scores(self, model: SearchModel, queries: "Queries") -> Array:
        """Queries x concepts. A concept that no measure finds gets nothing from the priors."""
        total = sum(map(abs, model.measures.values()))
        blend = np.zeros((len(self.classes), len(queries.whole)), np.float32)
        for name, weight in model.measures.items():
            blend += np.float32(weight / total) * self.measured(name, model.aggregate, queries)
        blend = self.with_ancestors(blend, model.ancestors)
        bonus = model.breadth * self.traits[:, 0]
        for iri in model.prior.keys() & self.place.keys():
            bonus[self.place[iri]] += model.prior[iri]
        measured = np.ascontiguousarray(blend.T)
        # These two lower a score by half at most, so that they cannot remove a hit.
        shift = (self.traits[:, 1:] @ (model.depth, model.synonyms)).astype(np.float32)
        shift = np.maximum(shift, measured / -2)
        priors = bonus.astype(np.float32) + shift
        return np.where(measured > 0, measured + priors, measured)


class Queries:
    def __init__(self, texts: Sequence[str], language: Language) -> None:
        self.whole = Texts(texts, language)
        self.parts = Grouped.of([query_parts(text, language) for text in texts], language)
        self.measured: dict[tuple[str, str], Array] = {}  # kept by `ConceptIndex.measured`
