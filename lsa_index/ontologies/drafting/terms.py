"""Pools what the notes say about each concept, and lists the most certain rows first."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log1p

from lsa_index.language.lexicon import Lexicon
from lsa_index.ontologies.drafting.definitions import Alias, Definition
from lsa_index.ontologies.drafting.links import Statement
from lsa_index.ontologies.drafting.model import Draft, Link, Term
from lsa_index.ontologies.drafting.phrases import Name
from lsa_index.ontologies.drafting.sentences import Line

# A concept's weight is log(1 + uses), plus these. Higher values favour what the notes emphasise
# over what they only repeat.
DEFINED, RENAMED, IN_HEADING, SUBJECT, TECHNICAL = 1.5, 1.0, 0.4, 0.5, 0.4
NESTED_USE = 0.5  # of a use, for "crust" in "oceanic crust"
LEAST_WEIGHT = 1.05  # two uses pass, and so does one as a subject; lower lists every noun
WEAKER_END = 2.0  # how much more a link's weaker end counts

Key = tuple[str, ...]


@dataclass
class Concept:
    spellings: Counter[str] = field(default_factory=Counter)
    synonyms: dict[Key, str] = field(default_factory=dict)
    definition: str = ""
    sentence: str = ""
    uses: float = 0
    in_heading: bool = False
    is_subject: bool = False
    is_technical: bool = False  # a link leads to it, and it has several words

    @property
    def label(self) -> str:
        """The commonest spelling, and a singular before its plural."""
        commonest = max(self.spellings, key=self.spellings.__getitem__, default="").lower()
        forms = (text for text in self.spellings if commonest.startswith(text.lower()))
        return min(forms, key=lambda text: (len(text), not text.islower()), default="")

    @property
    def weight(self) -> float:
        signs = (
            (self.definition, DEFINED),
            (self.synonyms, RENAMED),
            (self.in_heading, IN_HEADING),
            (self.is_subject, SUBJECT),
            (self.is_technical, TECHNICAL),
        )
        return log1p(self.uses) + sum(weight for sign, weight in signs if sign)


class Pool:
    def __init__(self, lexicon: Lexicon) -> None:
        grammar = lexicon.language.grammar
        self._vague = {(term,) for term in lexicon.terms(f"{grammar.vague} {grammar.kinds}")}
        self._is_a = grammar.is_a
        self._concepts: dict[Key, Concept] = defaultdict(Concept)
        self._main: dict[Key, Key] = {}  # for each synonym, its term
        self._statements: dict[Statement, str] = {}  # each with its sentence

    def add_alias(self, alias: Alias) -> None:
        """Add these first. A name is the synonym of one term only."""
        term, other = self._main.get(alias.name.key, alias.name.key), alias.other.key
        if other != term and other not in self._main and other not in self._concepts:
            self._main[other] = term
            self._concepts[term].synonyms[other] = alias.other.text

    def _concept(self, name: Name) -> Concept:
        return self._concepts[self._main.get(name.key, name.key)]

    def add(
        self,
        line: Line,
        names: Iterable[Name],
        definitions: Iterable[Definition],
        statements: Iterable[Statement],
    ) -> None:
        for name in names:
            concept = self._concept(name)
            concept.uses += 1
            concept.in_heading |= line.is_heading
            concept.sentence = concept.sentence or line.text
            if name.key not in self._main:
                concept.spellings[name.text] += 1
            for cut in range(1, len(name.key)):
                self._concepts[name.key[:cut]].uses += NESTED_USE
                self._concepts[name.key[cut:]].uses += NESTED_USE
        for name, text in definitions:
            if not (concept := self._concept(name)).definition:
                concept.definition, concept.sentence = text, line.text
        for statement in statements:
            self._concept(statement.subject).is_subject = True
            self._concept(statement.object).is_technical |= len(statement.object.key) > 1
            self._statements.setdefault(statement, line.text)

    def _is_term(self, key: Key) -> bool:
        concept = self._concepts.get(key)
        if not (concept and concept.spellings):
            return False
        return concept.weight >= LEAST_WEIGHT and (
            key not in self._vague or bool(concept.definition)
        )

    def _shortened(self, statement: Statement) -> Statement:
        """ "Causes | low demand" becomes "causes low | demand", if only "demand" is used again."""
        subject, relation, end = statement
        words = end.text.split()
        concept = self._concept(end)
        if concept.uses > 1 or concept.definition or len(words) != len(end.key):
            return statement
        for cut in range(1, len(words)):
            if self._is_term(self._main.get(end.key[cut:], end.key[cut:])):
                if relation != self._is_a:
                    relation = " ".join([relation, *words[:cut]])
                return Statement(subject, relation, Name(" ".join(words[cut:]), end.key[cut:]))
        return statement

    def draft(self) -> Draft:
        concepts = [concept for key, concept in self._concepts.items() if self._is_term(key)]
        terms = (
            Term(c.label, c.definition, tuple(c.synonyms.values()), c.sentence)
            for c in sorted(concepts, key=lambda concept: -concept.weight)
        )
        links: dict[tuple[str, str, str], tuple[float, Link]] = {}
        for statement, sentence in self._statements.items():
            first, relation, last = self._shortened(statement)
            subject, end = self._concept(first), self._concept(last)
            if subject is not end and self._vague.isdisjoint((first.key, last.key)):
                weaker, stronger = sorted((subject.weight, end.weight))
                row = subject.label or first.text, relation, end.label or last.text
                links.setdefault(row, (WEAKER_END * weaker + stronger, Link(*row, sentence)))
        ranked = sorted(links.values(), key=lambda pair: -pair[0])
        return Draft(tuple(terms), tuple(link for _, link in ranked))
