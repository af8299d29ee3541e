"""Which classes, or relations, of several ontologies are related: their cosine in the space."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.base.errors import InputError, check_positive, listing, nearest_names
from lsa_index.base.store import Array
from lsa_index.measures.ranking import best, blocks, rounded
from lsa_index.ontology.model import Relation, local_name
from lsa_index.space.semantic import SemanticSpace, as_space
from lsa_index.text.language import words

SHOWN_TERMS = 4


@dataclass(frozen=True)
class Neighbour:
    """`terms` are the words that add most to the pair's cosine."""

    subject_id: str
    subject_label: str
    object_id: str
    object_label: str
    score: float
    terms: tuple[str, ...]
    subject_ontology: str
    object_ontology: str


@dataclass(frozen=True)
class Item:
    """A class or relation of one ontology, and its row among the space's documents."""

    id: str
    label: str
    ontology: int
    row: int
    names: tuple[str, ...]


class Comparison:
    def __init__(self, space: SemanticSpace, *, relations: bool) -> None:
        self.space = as_space(space)
        self._kind = "relation" if relations else "class"
        self._weighted = space.lsa.weigh(
            space.relation_counts if relations else space.documents.of_classes()
        )
        self.vectors = space.lsa.project(self._weighted)
        self.items = list(self._relations() if relations else self._classes())

    def _classes(self) -> Iterator[Item]:
        row = {entity.iri: n for n, entity in enumerate(self.space.documents.classes)}
        for number, ontology in enumerate(self.space.ontologies):
            for c in ontology.classes:
                yield Item(c.iri, c.label, number, row[c.iri], (c.label, local_name(c.iri)))

    def _relations(self) -> Iterator[Item]:
        documents = self.space.documents
        row = {relation: n for n, relation in enumerate(documents.relations)}
        for number, ontology in enumerate(self.space.ontologies):
            for relation in sorted(set(ontology.relations)) or [
                Relation(c.iri, "", "") for c in ontology.classes
            ]:
                label = documents.describe(relation)
                yield Item(" ".join(relation).strip(), label, number, row[relation], (label,))

    def find(self, name: str) -> Item:
        """By IRI, label or local name, with or without "file:" before it."""

        def keys(item: Item) -> list[str]:
            file = self.space.ontologies[item.ontology].name
            return [
                prefix + own
                for own in item.names
                for prefix in ("", f"{file}:", f"{file.partition('.')[0]}:")
            ]

        wanted = "".join(words(name))
        found = [item for item in self.items if item.id == name] or [
            item for item in self.items if wanted in ("".join(words(key)) for key in keys(item))
        ]
        if not found:
            nearest = nearest_names(name, (item.label for item in self.items))
            raise InputError(f"no {self._kind} is called {name!r}; the nearest names are {nearest}")
        if len(ids := dict.fromkeys(item.id for item in found)) > 1:
            raise InputError(f"{name!r} is ambiguous; give one of these IRIs: {listing(ids)}")
        return found[0]

    def nearest(self, subjects: Sequence[Item], top: int) -> Iterator[Neighbour]:
        """In the other ontologies or, if there is only one, in that."""
        check_positive("top", top)
        for number in dict.fromkeys(item.ontology for item in subjects):
            own = [item for item in subjects if item.ontology == number]
            others = [item for item in self.items if item.ontology != number] or self.items
            targets = self.vectors[[item.row for item in others]]
            for block in blocks(len(own), len(others)):
                for item, scores in zip(
                    own[block], self.vectors[[i.row for i in own[block]]] @ targets.T, strict=True
                ):
                    places = [n for n in best(scores, top + 1).tolist() if others[n] is not item][
                        :top
                    ]
                    yield from self.pairs(item, [others[n] for n in places])

    def pairs(self, subject: Item, objects: Sequence[Item]) -> Iterator[Neighbour]:
        cosines = (
            self.vectors[[item.row for item in objects]].astype(np.float64)
            @ self.vectors[subject.row]
        )
        names = [ontology.name for ontology in self.space.ontologies]
        for item, score in zip(objects, rounded(cosines.clip(-1, 1)).tolist(), strict=True):
            terms = self._terms(subject.row, item.row)
            yield Neighbour(
                subject.id,
                subject.label,
                item.id,
                item.label,
                score,
                terms,
                names[subject.ontology],
                names[item.ontology],
            )

    def _terms(self, one: int, other: int) -> tuple[str, ...]:
        """The cosine is a sum over either document's terms; these are the largest summands."""
        shares: dict[int, float] = defaultdict(float)
        for ours, theirs in ((one, other), (other, one)):
            cells = slice(*self._weighted.indptr[ours : ours + 2])
            columns, weights = self._weighted.indices[cells], self._weighted.data[cells]
            parts: Array = (
                weights
                * (self.space.lsa.basis[columns] @ self.vectors[theirs])
                / (np.linalg.norm(weights) or 1)
            )
            for column, part in zip(columns.tolist(), parts.tolist(), strict=True):
                shares[column] += part
        chosen = sorted(
            (c for c in shares if shares[c] > 1e-4), key=lambda c: -round(shares[c], 5)
        )[:SHOWN_TERMS]
        return tuple(
            self._spelled.get(term, term) for term in map(self.space.lsa.terms.__getitem__, chosen)
        )

    @cached_property
    def _spelled(self) -> dict[str, str]:
        """The shortest word for each stem."""
        documents, language = self.space.documents, self.space.analyser
        texts = (
            text for e in documents.nodes + documents.properties for text in e.names + e.definitions
        )
        found = {word for token in set(" ".join(texts).split()) for word in words(token)}
        return {
            language.stem(word): word
            for word in sorted(found, key=lambda w: (len(w), w), reverse=True)
        }

    def neighbours(self, names: Iterable[str], top: int, matrix: bool) -> list[Neighbour]:
        chosen = [self.find(name) for name in ([names] if isinstance(names, str) else names)]
        if not matrix:
            return list(self.nearest(chosen or self.items, top))
        if len(chosen) < 2:
            raise InputError(f"a matrix needs two {self._kind} names or more; give --name for each")
        return [pair for item in chosen for pair in self.pairs(item, chosen)]


def compare_ontologies(
    space: SemanticSpace,
    *,
    top: int = 5,
    names: Iterable[str] = (),
    matrix: bool = False,
    relations: bool = False,
) -> list[Neighbour]:
    """Each class's nearest classes in the space's other ontologies, or those of `names` only.

    `matrix` gives every pair among `names` instead. `relations` compares relations, not classes.
    """
    return Comparison(space, relations=relations).neighbours(names, top, matrix)
