"""Finds the relations of ontologies that a text states, denies or reverses."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import groupby, product
from typing import NamedTuple

from lsa_index.core.ontology import Relation
from lsa_index.language.relations.amounts import read_amounts
from lsa_index.language.relations.asserting import is_guess
from lsa_index.language.relations.ends import Context, End, ends_in
from lsa_index.language.relations.kinds import read_kinds
from lsa_index.language.relations.links import Links
from lsa_index.language.relations.model import Reading, Stance, Statement
from lsa_index.language.relations.predicates import Form, Predicate
from lsa_index.language.relations.roles import EARLIER, read_role
from lsa_index.language.relations.short_names import (
    ProperName,
    proper_name,
    with_short_forms,
)
from lsa_index.language.relations.verbs import read_verbs
from lsa_index.language.syntax import Syntax
from lsa_index.language.text import Reader, Sentence
from lsa_index.language.tokens import Span

MOST_NEIGHBOURS = 200  # only this many linked classes are searched for in shorter forms
MOST_PLACES = 4  # tried for one concept in a sentence, so that a long list takes linear time
READERS: dict[Form, Callable[[Syntax, Predicate, int, int], Iterator[Reading]]] = {
    Form.IS_A: read_kinds,
    Form.VERB: read_verbs,
    Form.AMOUNT: read_amounts,
    Form.ROLE: read_role,
}
_ORDER = list(Stance)


class _Candidate(NamedTuple):
    relation: Relation
    reading: Reading
    subject: End
    object: End

    @property
    def places(self) -> set[int]:
        return {self.subject.place, self.object.place}


class StatementFinder:
    def __init__(self, reader: Reader, wanted: Set[Relation] | None = None) -> None:
        """With `wanted`, a sentence that can state none of these relations is not read."""
        self._wanted = wanted
        self._reader, self._hierarchy, self.links = reader, reader.hierarchy, Links(reader)
        labels = {entity.iri: entity.label for o in reader.ontologies for entity in o.classes}
        self._proper_name = cache(lambda iri: proper_name(labels[iri], reader.lexicon))
        self._grammar = reader.language.grammar

    def find(self, sentences: Iterable[Sentence], question: str = "") -> list[Statement]:
        """One for each sentence and relation.

        At the start of an answer, "it" or "they" is the first thing that the question names.
        """
        statements: list[Statement] = []
        asked = next((m.iris for m in self._reader.sentence(question).mentions), ())
        topic: Sequence[str] = [self._hierarchy.concept[iri] for iri in asked]
        for _, paragraph in groupby(sentences, lambda sentence: sentence.span.paragraph):
            context = Context(topic)
            for sentence in self._with_short_forms(list(paragraph)):
                statements += self._statements(sentence, context)
                context.add(sentence, self._hierarchy, self._reader.senses)
            topic = context.topic
        return statements

    def _concepts(self, sentences: Iterable[Sentence]) -> set[str]:
        concept = self._hierarchy.concept
        return {concept[iri] for s in sentences for o in s.mentions for iri in o.iris}

    def _with_short_forms(self, sentences: list[Sentence]) -> list[Sentence]:
        names: dict[str, ProperName] = {}
        longer = sentences
        while self.links.neighbours:
            named = self._concepts(longer)
            near = (self.links.neighbours.get(concept, ()) for concept in named)
            new = named.union(*(own for own in near if len(own) <= MOST_NEIGHBOURS)) - names.keys()
            if not (more := {iri: name for iri in sorted(new) if (name := self._proper_name(iri))}):
                break
            names |= more
            longer = with_short_forms(sentences, names, self._reader.lexicon)
        return longer

    def _statements(self, sentence: Sentence, context: Context) -> Iterator[Statement]:
        concept, above = self._hierarchy.concept, self._hierarchy.above
        here = self._concepts([sentence])
        relations = list(self.links.among(here | {*context.named, *context.topic})) if here else []
        if self._wanted is not None:
            pairs = {frozenset(r[::2]) for r in relations if r in self._wanted}
            # Other links between the same ends, and links that a noun names, may be its rivals.
            relations = [
                r for r in relations if pairs and (frozenset(r[::2]) in pairs or self._is_role(r))
            ]
        used = {concept[iri] for r in relations for iri in (r.subject, r.object)}
        if not any(own in used or not used.isdisjoint(above(own)) for own in here):
            return
        # A single word that is in none of these links may be a verb, such as "swing".
        names = [
            o
            for o in sentence.mentions
            if len(o.places) > 1 or any(concept[i] in used or used & above(i) for i in o.iris)
            if not o.is_inner
        ]
        layout = sentence.with_names(names)
        ends = ends_in(layout, names, context.topic, self._hierarchy)
        syntax, is_claim = Syntax(layout, self._reader.names), self._is_claim(sentence)
        candidates: list[_Candidate] = []
        for relation in relations:
            subjects, objects = (ends.get(concept[iri], []) for iri in relation[::2])
            if not subjects and concept[relation.subject] in context.named:
                subjects = [End(EARLIER, is_named=False)]
            for pair in product(subjects[:MOST_PLACES], objects[:MOST_PLACES]):
                candidates += self._read(syntax, relation, *pair, is_claim=is_claim)
        yield from _as_statements(self._without_rivals(candidates), sentence.span)

    def _is_role(self, relation: Relation) -> bool:
        return self.links.predicate(relation.predicate).form is Form.ROLE

    def _is_claim(self, sentence: Sentence) -> bool:
        """A question is not a claim. Nor is a report of what others believe."""
        text = sentence.text
        return not (text.endswith("?") or self._grammar.is_reported(text))

    def _read(
        self, syntax: Syntax, relation: Relation, subject: End, end: End, *, is_claim: bool
    ) -> Iterator[_Candidate]:
        predicate = self.links.predicate(relation.predicate)
        is_exact = subject.is_exact and end.is_exact
        if subject.place == end.place or not (subject.is_named or end.is_named):
            return
        if predicate.form is Form.IS_A and not is_exact:
            return
        if is_claim and (subject.place != EARLIER or predicate.form is Form.ROLE):
            ends = [place for place in (subject.place, end.place) if place != EARLIER]
            for reading in READERS[predicate.form](syntax, predicate, subject.place, end.place):
                if is_guess(syntax.layout, self._grammar, ends, reading.words):
                    continue
                # "Does not eat oak leaves" does not deny "eats leaves".
                if end.is_exact or reading.stance is not Stance.DENIED:
                    yield _Candidate(relation, reading, subject, end)
        if is_exact and subject.is_named and end.is_named:
            yield _Candidate(relation, Reading(Stance.MENTIONED), subject, end)

    def _without_rivals(self, candidates: Sequence[_Candidate]) -> Iterator[_Candidate]:
        stated = [each for each in candidates if each.reading.stance is Stance.STATED]
        for each in candidates:
            stance, words = each.reading
            alike = [other for other in stated if other.places == each.places]
            # If the map has both "A raises B" and "A lowers B", stating one does not deny the
            # other.
            is_other_link = any(other.reading.words == words for other in alike)
            if stance in (Stance.DENIED, Stance.REVERSED) and is_other_link:
                continue
            # A name has one role in a sentence.
            if self._is_role(each.relation) and stance is not Stance.MENTIONED:
                rivals = alike + [other for other in stated if other.object == each.object]
                if max([*rivals, each], key=self._clearness) != each:
                    continue
            yield each

    def _clearness(self, candidate: _Candidate) -> tuple[int, ...]:
        """A word for the predicate counts most. Next, an earlier subject is preferred."""
        words, subject = len(candidate.reading.words), candidate.subject
        uses = self.links.uses[candidate.relation.predicate]
        is_here, exact = subject.place != EARLIER, subject.is_exact + candidate.object.is_exact
        return bool(words), is_here, words, subject.is_named, exact, -subject.place, uses


def _as_statements(candidates: Iterable[_Candidate], span: Span) -> Iterator[Statement]:
    best: dict[Relation, _Candidate] = {}
    for each in sorted(candidates, key=lambda each: _ORDER.index(each.reading.stance)):
        best.setdefault(each.relation, each)
    return (Statement(each.relation, each.reading.stance, span) for each in best.values())
