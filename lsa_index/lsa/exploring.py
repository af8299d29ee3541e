"""What is near a word, a class or a sentence in a space, and what its dimensions are about."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.errors import InputError, check_choice, check_positive, listing, quoted
from lsa_index.core.given import as_text
from lsa_index.core.results import Results
from lsa_index.core.store import Array
from lsa_index.core.vectors import unit
from lsa_index.formats.ontology.directory import Directory
from lsa_index.language.words import split_name
from lsa_index.lsa.measures.ranking import DIGITS, best
from lsa_index.lsa.space.counts import Counts, binary, document_frequency
from lsa_index.lsa.space.semantic import SemanticSpace, as_space
from lsa_index.lsa.space.texts import Texts

WORD, CLASS, RELATION, PARAGRAPH = "word", "class", "relation", "paragraph"
KINDS = WORD, CLASS, RELATION
ZERO = 10.0**-DIGITS
FAIRLY_NEAR = 0.1
SHOWN_TERMS = 4
SMALL_SHARE = 0.1  # of the largest part of a cosine; a word that adds less is no reason
# From this many documents, a word that only one of them has is not listed: it is only near the
# other words of that document.
MANY_DOCUMENTS = 200


@dataclass(frozen=True)
class Near:
    """`why` are the words that add most to the score. For a word, it is a count of documents."""

    label: str
    iri: str  # for a relation: its subject, predicate and object
    kind: str
    score: float
    ontology: str
    why: str
    row: int = field(default=0, repr=False, metadata={"column": False})


class Query(NamedTuple):
    label: str
    vector: Array
    counts: Counts  # one row: its words, or a class's pseudo-document
    row: int | None  # among the classes, if it is one


class Dimension(NamedTuple):
    number: int
    singular_value: float
    positive: Sequence[str]  # the words at its two ends
    negative: Sequence[str]


class Explorer:
    def __init__(self, space: SemanticSpace, paragraphs: Sequence[str] = ()) -> None:
        self.space, self._paragraphs = as_space(space), paragraphs
        self.directory = Directory(space.ontologies)
        self._targets: dict[str, tuple[csr_array, Array]] = {}

    @cached_property
    def class_counts(self) -> Counts:
        return self.space.documents.of_classes()

    @cached_property
    def rows(self) -> dict[str, int]:
        return {entity.iri: row for row, entity in enumerate(self.space.documents.classes)}

    def targets(self, kind: str) -> tuple[csr_array, Array]:
        """The weighted terms of each class, relation or paragraph, and its vector."""
        if kind not in self._targets:
            if kind == PARAGRAPH:
                counts = Texts(self._paragraphs, self.space.analyser).terms
            else:
                counts = self.class_counts if kind == CLASS else self.space.relation_counts
            weighted = self.space.lsa.weigh(counts)
            self._targets[kind] = weighted, self.space.lsa.project(weighted)
        return self._targets[kind]

    @cached_property
    def word_vectors(self) -> Array:
        """The rows of U S, which is how LSA compares two terms."""
        lsa = self.space.lsa
        return unit(lsa.basis * lsa.singular_values.astype(np.float32))

    @cached_property
    def _occurrences(self) -> csr_array:
        """Documents x terms."""
        return binary(self.space.counts().summed().over(self.space.lsa.index))

    def word(self, column: int) -> str:
        term = self.space.lsa.terms[column]
        return self.space.spellings.get(term, term)

    def query(self, text: str) -> Query:
        """A class, if the text is its id or "FILE:label". Otherwise, the text's own words."""
        if iri := self.directory.identified(text):
            row, counts = self.rows[iri], self.class_counts
            own = Counts(counts.features, counts.matrix[[row]])
            return Query(self.space.documents.labels[iri], self.targets(CLASS)[1][row], own, row)
        counts = Texts([text], self.space.analyser).terms
        if not (vector := self.space.lsa.fold_in(counts)[0]).any():
            unknown = listing(map(quoted, self.space.unknown_words(text)))
            cause = f"it has never seen {unknown}" if unknown else "it has only the commonest words"
            raise InputError(f"{quoted(text)} has no place in the space: {cause}; try other words")
        return Query(text, vector, counts, None)

    def neighbours(self, query: Query, kind: str | None, top: int) -> list[Near]:
        check_positive("top", top)
        if kind:
            check_choice("kind", kind, KINDS)
        kinds = [kind] if kind else [*KINDS, PARAGRAPH]
        return Results(near for own in kinds for near in self.nearest(query, own, top))

    def nearest(self, query: Query, kind: str, top: int) -> list[Near]:
        if kind == WORD:
            return self._nearest_words(query, top)
        weighted, vectors = self.targets(kind)
        scores = vectors @ query.vector
        if kind == CLASS and query.row is not None:
            scores[query.row] = 0
        shares = self.space.lsa.basis @ query.vector
        nearest = []
        rows = self._of_each_ontology(scores, top) if kind == CLASS else best(scores, top, ZERO)
        for row in rows.tolist():
            label, iri, ontology = self._described(kind, row)
            why = ", ".join(self._main_words(weighted[[row]], shares))
            score = round(min(float(scores[row]), 1), DIGITS)
            nearest.append(Near(label, iri, kind, score, ontology, why, row))
        return nearest

    @cached_property
    def _homes(self) -> Array:
        """For each class, the place of its ontology."""
        names = {ontology.name: n for n, ontology in enumerate(self.space.ontologies)}
        return np.array([names[self.directory.home[iri].name] for iri in self.rows], int)

    def _of_each_ontology(self, scores: Array, top: int) -> Array:
        """Half of the places are shared out, as a class's own relatives would take them all."""
        count, first = len(self.space.ontologies), scores.copy()
        for place in range(count if count > 1 else 0):
            own = np.where(self._homes == place, scores, 0)
            first[best(own, math.ceil(top // 2 / count), FAIRLY_NEAR)] += 1
        rows = best(first, top, ZERO)
        return rows[best(scores[rows], None)]

    def _described(self, kind: str, row: int) -> tuple[str, str, str]:
        """The label, the IRI and the ontology's name."""
        documents = self.space.documents
        if kind == CLASS:
            entity = documents.classes[row]
            return entity.label, entity.iri, self.directory.home[entity.iri].name
        if kind == RELATION:
            own = documents.relations[row]
            return documents.describe(own), " ".join(own).strip(), documents.sources[own]
        return self._paragraphs[row], "", ""

    def _main_words(self, weighted: csr_array, shares: Array) -> list[str]:
        parts = weighted.data * shares[weighted.indices]
        places = best(parts, SHOWN_TERMS, above=SMALL_SHARE * parts.max())
        return list(map(self.word, weighted.indices[places]))

    def _nearest_words(self, query: Query, top: int) -> list[Near]:
        lsa, occurrences = self.space.lsa, self._occurrences
        scores = self.word_vectors @ unit((query.vector * lsa.singular_values)[None])[0]
        terms = self.space.analyser.terms(split_name(query.label))
        own = [lsa.index[term] for term in terms if term in lsa.index]
        scores[own] = 0
        if occurrences.shape[0] >= MANY_DOCUMENTS:
            scores[document_frequency(occurrences) < 2] = 0
        together = (occurrences[:, own].sum(axis=1) > 0) @ occurrences
        nearest = []
        for column in best(scores, top, ZERO).tolist():
            count, score = int(together[column]), round(min(float(scores[column]), 1), DIGITS)
            why = f"documents with both: {count}" if count else "used among the same words"
            nearest.append(Near(self.word(column), "", WORD, score, "", why, column))
        return nearest

    def pseudo_document(self, query: Query, top: int) -> list[tuple[str, float, float]]:
        """Its words with their counts and their log-entropy weights, the heaviest first."""
        lsa, counts = self.space.lsa, query.counts.summed()
        frequencies, weights = counts.over(lsa.index).toarray()[0], lsa.weigh(counts).toarray()[0]
        return [(self.word(n), frequencies[n], weights[n]) for n in best(weights, top)]

    def dimensions(self, numbers: Iterable[int], top: int) -> list[Dimension]:
        """`numbers` start from 1."""
        lsa, dimensions = self.space.lsa, []
        for number in numbers:
            loadings = lsa.basis[:, number - 1]
            floor = SMALL_SHARE * np.abs(loadings).max()
            ends = (list(map(self.word, best(side, top, floor))) for side in (loadings, -loadings))
            dimensions.append(Dimension(number, float(lsa.singular_values[number - 1]), *ends))
        return dimensions


def find_neighbours(
    text: str, space: SemanticSpace, *, kind: str | None = None, top: int = 10
) -> list[Near]:
    """The words, classes and relations that are nearest to a text or to a class.

    Args:
        text: Any words, or a class as its IRI, its CURIE or "FILE:label".
        space: The ontologies, the corpus, or both.
        kind: "word", "class" or "relation". By default, all three.
        top: How many of each kind.

    Example:
        for near in find_neighbours("jungle", space, kind="class"):
            print(near.label, near.score, near.why)
    """
    explorer = Explorer(space)
    return explorer.neighbours(explorer.query(as_text(text)), kind, top)
