"""What the ontologies say about the concepts that one question names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lsa_index.core.ontology import Entity, Ontology
from lsa_index.language.concepts.abbreviations import abbreviations
from lsa_index.language.text import Reader
from lsa_index.language.words import Language, split_name

# A class with more children than this is a heading, and its children are not alternatives.
MOST_KIN = 30
# A definition explains a text that has this many of its terms, and this share.
DEFINED_TERMS, DEFINED_SHARE = 2, 0.5

Related = Mapping[str, tuple[str, ...]]  # by concept


@dataclass(frozen=True)
class QuestionConcepts:
    named: tuple[str, ...] = ()  # by the teacher
    parents: Related = field(default_factory=dict)  # the named concepts that it can stand for
    hinted: Related = field(default_factory=dict)  # the teacher's terms that are in its definition
    # Siblings and disjoint classes. Naming one of these in place of the concept is an error.
    rivals: Related = field(default_factory=dict)

    @property
    def all(self) -> set[str]:
        return {*self.named, *self.parents, *self.hinted}.union(*self.rivals.values())


class Catalogue:
    """The concepts of a course. Each question takes those that it needs."""

    def __init__(self, ontologies: Sequence[Ontology], language: Language) -> None:
        self._reader = Reader(language, tuple(ontologies))
        concept = self._reader.hierarchy.concept
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._children: dict[str, set[str]] = defaultdict(set)
        self._disjoint: dict[str, set[str]] = defaultdict(set)
        self._defined: dict[str, set[str]] = defaultdict(set)  # the terms of each definition
        self._said: dict[str, list[str]] = defaultdict(list)  # its definitions and its links
        for ontology in ontologies:
            for entity in ontology.classes:
                own = concept[entity.iri]
                for parent in filter(None, map(concept.get, entity.parents)):
                    self._parents[own].add(parent)
                    self._children[parent].add(own)
                for other in filter(None, map(concept.get, entity.disjoint)):
                    self._disjoint[own].add(other)
                    self._disjoint[other].add(own)
                self._defined[own].update(language.terms(" ".join(entity.definitions)))
                self._said[own] += [f"{entity.label}: {text}" for text in entity.definitions]
            labels = {e.iri: split_name(e.label) for e in (*ontology.classes, *ontology.properties)}
            for link in (link for link in ontology.links if link.subject in concept):
                self._said[concept[link.subject]].append(" ".join(labels.get(i, "") for i in link))

    def said_of(self, concepts: QuestionConcepts) -> list[str]:
        """What the ontologies say about these concepts, as sentences."""
        return [text for name in sorted(concepts.all) for text in self._said[name][:MOST_KIN]]

    def _rivals(self, concept: str) -> set[str]:
        families = (self._children[parent] for parent in self._parents[concept])
        siblings = {kin for family in families if len(family) <= MOST_KIN for kin in family}
        related = {concept, *self._parents[concept], *self._children[concept]}
        return (siblings - related) | self._disjoint[concept]

    def for_texts(self, texts: Sequence[str]) -> QuestionConcepts:
        reader = self._reader
        mentions = (mention for text in texts for mention in reader.sentence(text).mentions)
        named = {reader.hierarchy.concept[m.iris[0]] for m in mentions if not m.is_inner}
        parents: dict[str, set[str]] = defaultdict(set)
        for concept in (c for c in named if len(self._children[c]) <= MOST_KIN):
            for child in self._children[concept]:
                parents[child].add(concept)
        hinted: dict[str, set[str]] = defaultdict(set)
        for terms in (set(reader.language.terms(text)) for text in texts):
            for concept, defining in self._defined.items():
                shared = defining & terms
                is_enough = len(shared) >= max(DEFINED_TERMS, DEFINED_SHARE * len(defining))
                if is_enough and concept not in named:
                    hinted[concept] |= shared
        rivals = {concept: self._rivals(concept) for concept in named}
        return QuestionConcepts(
            named=tuple(sorted(named)),
            parents=_in_order(parents),
            hinted=_in_order(hinted),
            rivals=_in_order(rivals),
        )


def _in_order(related: Mapping[str, set[str]]) -> Related:
    return {concept: tuple(sorted(others)) for concept, others in sorted(related.items()) if others}


def teachers_abbreviations(texts: Iterable[str], language: Language) -> tuple[Ontology, ...]:
    """Those that the texts define, as a glossary. Students also write them in small letters."""
    classes = {}
    for short, long, _ in (found for text in texts for found in abbreviations(text)):
        forms = (short,) if short.lower() in language.stop_words else (short, short.lower())
        classes[short] = Entity(f"abbreviation:{short}", long, synonyms=forms)
    return (Ontology("abbreviations", tuple(classes.values())),) if classes else ()
