"""The relations of some ontologies, by the concepts at their ends."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cache

from lsa_index.core.ontology import IS_A, Relation, local_name, merge_entities
from lsa_index.language.relations.predicates import Form, Predicate, PredicateReader
from lsa_index.language.text import Reader


class Links:
    def __init__(self, reader: Reader) -> None:
        self._hierarchy, ontologies = reader.hierarchy, reader.ontologies
        self._properties = merge_entities(p for o in ontologies for p in o.properties)
        self._reader = PredicateReader(reader.names, reader.senses)
        self._by_ends: dict[str, dict[str, list[Relation]]] = defaultdict(dict)
        self.neighbours: dict[str, set[str]] = defaultdict(set)  # by any link but "is a"
        self.uses = Counter(link.predicate for ontology in ontologies for link in ontology.links)
        concept = self._hierarchy.concept
        for relation in dict.fromkeys(r for ontology in ontologies for r in ontology.relations):
            subject, end = concept.get(relation.subject), concept.get(relation.object)
            if subject and end:
                self._by_ends[subject].setdefault(end, []).append(relation)
                if relation.predicate != IS_A:
                    self.neighbours[subject].add(end)
                    self.neighbours[end].add(subject)
        self.predicate = cache(self._predicate)

    def _predicate(self, iri: str) -> Predicate:
        if iri == IS_A:
            return Predicate(Form.IS_A)
        if not (entity := self._properties.get(iri)):
            return self._reader([local_name(iri)])
        others = (self._properties.get(other) for other in entity.inverses if other != iri)
        inverses = [name for other in others if other for name in other.exact_names]
        return self._reader(entity.exact_names, inverses, is_symmetric=iri in entity.inverses)

    def among(self, concepts: Set[str]) -> Iterator[Relation]:
        """The relations with both ends here. A class stands for its parents, but not in "is a"."""
        wider = set(concepts)
        for concept in concepts:
            wider.update(filter(self.neighbours.__contains__, self._hierarchy.above(concept)))
        for subject in sorted(wider & self._by_ends.keys()):
            for end in sorted(self._by_ends[subject].keys() & wider):
                is_exact = subject in concepts and end in concepts
                yield from (
                    r for r in self._by_ends[subject][end] if is_exact or r.predicate != IS_A
                )
