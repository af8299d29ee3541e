"""Which classes, or relations, of several ontologies are related, by names and by modelling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.core.errors import InputError, check_positive, listing, nearest_names
from lsa_index.core.ontology import Relation, local_name
from lsa_index.core.results import Results
from lsa_index.core.store import Array
from lsa_index.language.words import words
from lsa_index.lsa.measures.ranking import best, blocks, rounded
from lsa_index.lsa.space.semantic import SemanticSpace, as_space
from lsa_index.ontologies.alignment.name_likeness import NameCosines, NameVectors

SHOWN_TERMS = 4
NAMES_SHARE = 0.7  # of a score; with less, similar modelling would outweigh an equal name
LEAST_REASON = 0.2  # the share of a score from which names or modelling are given as a reason


@dataclass(frozen=True)
class Neighbour:
    """A pair, and why it is similar.

    `reason` is "names" or "synonyms", "modelling", or both, as in "names and modelling".
    `closest_names` are the two names that counted, and `terms` the words that add most.
    `modelling_score` is the LSA cosine. Where it is the whole score, `name_score` is None.
    """

    subject_id: str
    subject_label: str
    object_id: str
    object_label: str
    score: float
    terms: tuple[str, ...]
    subject_ontology: str
    object_ontology: str
    reason: str = "modelling"
    closest_names: tuple[str, ...] = ()
    name_score: float | None = None
    modelling_score: float | None = None


@dataclass(frozen=True)
class Item:
    """A class or relation of one ontology, and its row among the space's documents."""

    id: str
    label: str
    ontology: int
    row: int


@dataclass(frozen=True)
class _Scores:
    """One item against several others."""

    total: Array
    modelling: Array
    likeness: Array | None = None
    names: NameCosines | None = None


class Comparison:
    def __init__(self, space: SemanticSpace, *, relations: bool) -> None:
        self.space = as_space(space)
        self.kind = "relation" if relations else "class"
        self._weighted = space.lsa.weigh(
            space.relation_counts if relations else space.documents.of_classes()
        )
        self.vectors = space.lsa.project(self._weighted)
        self.items = list(self._relations() if relations else self._classes())
        self.uses_names = space.method != "paper"

    def _classes(self) -> Iterator[Item]:
        row = {entity.iri: n for n, entity in enumerate(self.space.documents.classes)}
        for number, ontology in enumerate(self.space.ontologies):
            for c in ontology.classes:
                yield Item(c.iri, c.label, number, row[c.iri])

    def _relations(self) -> Iterator[Item]:
        documents = self.space.documents
        row = {relation: n for n, relation in enumerate(documents.relations)}
        for number, ontology in enumerate(self.space.ontologies):
            relations = sorted(set(ontology.relations))
            if not relations:  # in a flat list, each class counts as a relation
                relations = [Relation(c.iri, "", "") for c in ontology.classes]
            for relation in relations:
                label = documents.describe(relation)
                yield Item(" ".join(relation).strip(), label, number, row[relation])

    @cached_property
    def names(self) -> list[tuple[str, ...]]:
        """For each row, its label and then its synonyms. An equivalent class's label is one."""
        documents = self.space.documents
        if self.kind == "relation":
            return [(documents.describe(relation),) for relation in documents.relations]
        equivalents = defaultdict(list)
        for one, other in self.space.equivalences:
            equivalents[one].append(documents.labels[other])
            equivalents[other].append(documents.labels[one])
        return [
            (*c.names, *equivalents[c.iri], *(text.partition(":")[2] for text in c.translations))
            for c in documents.classes
        ]

    @cached_property
    def _name_vectors(self) -> NameVectors:
        return NameVectors(self.names, self.space.analyser)

    def find(self, name: str) -> Item:
        """Finds an item by IRI, label or local name, with or without "file:" before it."""

        def keys(item: Item) -> list[str]:
            file = self.space.ontologies[item.ontology].name
            names = [item.label, local_name(item.id)] if self.kind == "class" else [item.label]
            return [
                prefix + own
                for own in names
                for prefix in ("", f"{file}:", f"{file.partition('.')[0]}:")
            ]

        wanted = "".join(words(name))
        items = [item for item in self.items if item.id == name] or [
            item for item in self.items if wanted in ("".join(words(key)) for key in keys(item))
        ]
        if not items:
            nearest = nearest_names(name, (item.label for item in self.items))
            raise InputError(f"no {self.kind} is called {name!r}; the nearest names are {nearest}")
        if len(ids := dict.fromkeys(item.id for item in items)) > 1:
            raise InputError(f"{name!r} is ambiguous; give one of these IRIs: {listing(ids)}")
        return items[0]

    def nearest(self, subjects: Sequence[Item], top: int) -> Iterator[Neighbour]:
        """The nearest items in the other ontologies or, if there is only one ontology, in that one.

        An item that several files share is listed once, and never as its own neighbour.
        """
        check_positive("top", top)
        for number in dict.fromkeys(item.ontology for item in subjects):
            own = [item for item in subjects if item.ontology == number]
            by_row: dict[int, Item] = {}
            for item in [item for item in self.items if item.ontology != number] or self.items:
                by_row.setdefault(item.row, item)
            others = list(by_row.values())
            for item, scores in zip(own, self._scores(own, others), strict=True):
                places = [n for n in best(scores.total, top + 1) if others[n].row != item.row]
                yield from (self._pair(item, others[n], scores, n) for n in places[:top])

    def pairs(self, subjects: Sequence[Item], objects: Sequence[Item]) -> Iterator[Neighbour]:
        """Every subject with every object."""
        for item, scores in zip(subjects, self._scores(subjects, objects), strict=True):
            yield from (self._pair(item, other, scores, n) for n, other in enumerate(objects))

    def _scores(self, subjects: Sequence[Item], objects: Sequence[Item]) -> Iterator[_Scores]:
        ours, theirs = ([item.row for item in items] for items in (subjects, objects))
        # In single precision, a score's last digit would depend on the other items asked for.
        targets = self.vectors[theirs].astype(np.float64).T
        cosines = (
            row
            for block in blocks(len(ours), len(theirs))
            for row in (self.vectors[ours[block]] @ targets).clip(-1, 1)
        )
        if not self.uses_names:
            yield from (_Scores(total=row, modelling=row) for row in cosines)
            return
        for row, names in zip(cosines, self._name_vectors.cosines(ours, theirs), strict=True):
            likeness = names.likeness()
            total = NAMES_SHARE * likeness + (1 - NAMES_SHARE) * row.clip(0)
            yield _Scores(total=total, modelling=row, likeness=likeness, names=names)

    def _pair(self, subject: Item, other: Item, scores: _Scores, place: int) -> Neighbour:
        likeness = 0 if scores.likeness is None else scores.likeness[place]
        figures = np.array([scores.total[place], likeness, scores.modelling[place]])
        score, likeness, modelling = rounded(figures).tolist()
        from_names = NAMES_SHARE * likeness / score if score > 0 else 0
        reasons, terms, closest = [], [], []
        if scores.names and from_names >= LEAST_REASON:
            ours, theirs = scores.names.closest(place)
            closest = [self.names[subject.row][ours], self.names[other.row][theirs]]
            reasons.append("synonyms" if ours or theirs else "names")
            stems, other_stems = map(self.space.analyser.terms, closest)
            terms += [stem for stem in stems if stem in other_stems]
        if score > 0 and 1 - from_names >= LEAST_REASON:
            reasons.append("modelling")
            terms += self._terms(subject.row, other.row)
        shown = tuple(self.space.spellings.get(term, term) for term in dict.fromkeys(terms))
        return Neighbour(
            subject_id=subject.id,
            subject_label=subject.label,
            object_id=other.id,
            object_label=other.label,
            score=score,
            terms=shown[:SHOWN_TERMS],
            subject_ontology=self.space.ontologies[subject.ontology].name,
            object_ontology=self.space.ontologies[other.ontology].name,
            reason=" and ".join(reasons),
            closest_names=tuple(closest),
            name_score=likeness if self.uses_names else None,
            modelling_score=modelling,
        )

    def _terms(self, one: int, other: int) -> list[str]:
        """The terms that add most to the cosine of two documents."""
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
        return [self.space.lsa.terms[column] for column in chosen]

    def places(self, names: Sequence[str]) -> Sequence[int]:
        """The places of the named items, or of all items if none is named."""
        return [self.items.index(self.find(name)) for name in names] or range(len(self.items))

    def neighbours(self, names: Iterable[str], top: int, matrix: bool) -> list[Neighbour]:
        chosen = [self.find(name) for name in ([names] if isinstance(names, str) else names)]
        if not matrix:
            return list(self.nearest(chosen or self.items, top))
        if len(chosen) < 2:
            raise InputError(f"a matrix needs two {self.kind} names or more; give --name for each")
        return list(self.pairs(chosen, chosen))


def compare_ontologies(
    space: SemanticSpace,
    *,
    top: int = 5,
    names: Iterable[str] = (),
    matrix: bool = False,
    relations: bool = False,
) -> list[Neighbour]:
    """Each class's nearest classes in the space's other ontologies.

    Args:
        space: The ontologies.
        top: How many neighbours for each class.
        names: Only these classes. Each is a label, an IRI or "FILE:label".
        matrix: Give every pair among `names` instead.
        relations: Compare relations, not classes.

    Example:
        for pair in compare_ontologies(space, names=["Editor"], top=3):
            print(pair.object_label, pair.score, pair.reason)
    """
    return Results(Comparison(space, relations=relations).neighbours(names, top, matrix))
