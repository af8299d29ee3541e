"""The concepts of some ontologies, by name. Each question takes those that it needs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from lsa_index.core.ontology import Ontology
from lsa_index.language.concepts.abbreviations import abbreviations
from lsa_index.language.concepts.renaming import QuestionConcepts, name_key, name_ranges
from lsa_index.language.lexicon import Lexicon
from lsa_index.language.tokens import is_term
from lsa_index.language.words import Language, split_name

# A class with more children than this is a heading, and its children are not alternatives.
MOST_KIN = 30
# A definition explains a text that has this many of its terms, and this share.
DEFINED_TERMS, DEFINED_SHARE = 2, 0.5


class Catalogue:
    """Classes of different ontologies are one concept if their labels are equal."""

    def __init__(self, ontologies: Iterable[Ontology], language: Language) -> None:
        self._lexicon = Lexicon(language)
        self._typed: dict[str, set[str]] = defaultdict(set)  # each concept's names, as typed
        self._senses: dict[str, set[str]] = defaultdict(set)  # each name's concepts
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._children: dict[str, set[str]] = defaultdict(set)
        self._disjoint: dict[str, set[str]] = defaultdict(set)
        self._defined: dict[str, set[str]] = defaultdict(set)  # the terms of each definition
        self._said: dict[str, list[str]] = defaultdict(list)  # its definitions and its links
        for ontology in ontologies:
            self._add(ontology)

    def _key(self, name: str) -> str:
        return name_key(self._lexicon.tokens(split_name(name)))

    def _add(self, ontology: Ontology) -> None:
        classes = ontology.classes
        labels = {entity.iri: self._key(entity.label) for entity in classes}
        uses = Counter(labels.values())
        own = {iri: label if uses[label] == 1 else iri for iri, label in labels.items()}
        for entity in classes:
            concept = own[entity.iri]
            for name in entity.names:
                self._typed[concept].add(split_name(name))
                self._senses[self._key(name)].add(concept)
            for parent in filter(None, map(own.get, entity.parents)):
                self._parents[concept].add(parent)
                self._children[parent].add(concept)
            for other in filter(None, map(own.get, entity.disjoint)):
                self._disjoint[concept].add(other)
                self._disjoint[other].add(concept)
            self._defined[concept].update(
                self._lexicon.language.terms(" ".join(entity.definitions))
            )
            self._said[concept] += [f"{entity.label}: {text}" for text in entity.definitions]
        typed = {entity.iri: entity.label for entity in (*classes, *ontology.properties)}
        for link in ontology.links:
            if link.subject in own:
                text = " ".join(split_name(typed.get(iri, "")) for iri in link)
                self._said[own[link.subject]].append(text)

    def said_of(self, concepts: QuestionConcepts) -> list[str]:
        """What the ontologies say about these concepts, as sentences."""
        chosen = sorted(set(concepts.names.values()))
        return [text for concept in chosen for text in self._said.get(concept, ())[:MOST_KIN]]

    def _sense(self, name: str) -> str:
        """The concept that a name means, or "" if it could mean several."""
        senses = self._senses.get(name, ())
        return name if name in senses else next(iter(senses)) if len(senses) == 1 else ""

    def _named(self, texts: Sequence[str], defined: dict[str, str]) -> dict[str, list[str]]:
        """Each concept that the texts name, and the names that they use for it, in order."""
        used = {self._sense(long) or long: [long] for long in defined.values()}
        for tokens in map(self._lexicon.tokens, texts):
            for start, end in name_ranges(tokens, lambda name: bool(self._sense(name))):
                name = " ".join(tokens[start:end])
                if name not in defined and name not in used.setdefault(self._sense(name), []):
                    used[self._sense(name)].append(name)
        return used

    def _rivals(self, concept: str) -> set[str]:
        families = (self._children[parent] for parent in self._parents.get(concept, ()))
        siblings = {kin for family in families if len(family) <= MOST_KIN for kin in family}
        related = {concept, *self._parents.get(concept, ()), *self._children.get(concept, ())}
        return (siblings - related) | self._disjoint.get(concept, set())

    def for_texts(self, own: Sequence[str], others: Sequence[str]) -> QuestionConcepts:
        """The concepts that matter for the teacher's `own` texts and for the `others`."""
        texts = [*own, *others]
        language = self._lexicon.language
        short = {a.short: a.long for text in texts for a in abbreviations(text)}
        defined = {self._key(name): self._key(long) for name, long in short.items()}
        used = self._named(texts, defined)
        wording = {concept: names[0] for concept, names in used.items()}
        # If the teacher uses two names for a concept, they may mean two things, so they are kept
        # apart.
        apart = {name for names in self._named(own, defined).values() for name in names[1:]}
        rivals = {concept: related for concept in wording if (related := self._rivals(concept))}
        implied: dict[str, set[str]] = defaultdict(set)
        for concept, name in wording.items():
            if len(children := self._children.get(concept, ())) <= MOST_KIN:
                for child in children:
                    implied[child].update(filter(is_term, name.split()))
        hinted: dict[str, set[str]] = defaultdict(set)
        for terms in (set(language.terms(text)) for text in texts):
            for concept, defining in self._defined.items():
                shared = defining & terms
                if concept not in wording and len(shared) >= max(
                    DEFINED_TERMS, DEFINED_SHARE * len(defining)
                ):
                    hinted[concept] |= shared
        chosen = sorted({*wording, *implied, *hinted}.union(*rivals.values()))
        typed = [(name, c) for c in chosen for name in sorted(self._typed.get(c, ()))]
        typed = [(name, c) for name, c in typed if self._sense(self._key(name)) == c]
        typed = [(name, c) for name, c in typed if self._key(name) not in apart]
        for name, long in short.items():
            concept = self._sense(self._key(long)) or self._key(long)
            typed += [(name, concept), (long, concept)]
        return QuestionConcepts(
            dict(typed),
            wording,
            *(
                {c: tuple(sorted(v)) for c, v in related.items()}
                for related in (implied, hinted, rivals)
            ),
        )
