"""The classes of several ontologies as concepts, each with its ancestors."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from lsa_index.core.ontology import Ontology
from lsa_index.language.words import name_key

DEPTH = 40  # ancestors further up are ignored, so that a long chain costs linear time
REMEMBERED = 20_000  # classes whose ancestors are kept for reuse


class Hierarchy:
    """Classes of different ontologies are one concept if their labels are equal.

    This lets the links of a concept map use the synonyms of a glossary.
    """

    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        self.concept: dict[str, str] = {}  # for each class, the IRI that stands for its concept
        first: dict[str, str] = {}
        for ontology in ontologies:
            labels = [name_key(entity.label) for entity in ontology.classes]
            uses = Counter(labels)
            for entity, label in zip(ontology.classes, labels, strict=True):
                own = first.setdefault(label, entity.iri) if uses[label] == 1 else entity.iri
                self.concept.setdefault(entity.iri, own)
        self._parents: dict[str, list[str]] = defaultdict(list)
        for entity in (entity for ontology in ontologies for entity in ontology.classes):
            known = filter(None, map(self.concept.get, entity.parents))
            self._parents[self.concept[entity.iri]] += known
        self.above = lru_cache(REMEMBERED)(self._above)

    def _above(self, iri: str) -> frozenset[str]:
        ancestors: set[str] = set()
        generation = {self.concept[iri]}
        for _ in range(DEPTH):
            generation = {
                p for child in generation for p in self._parents.get(child, ())
            } - ancestors
            if not generation:
                break
            ancestors |= generation
        return frozenset(ancestors)
