"""A project's space and paragraphs: built in the background, and then explored and asked."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from lsa_index.core.errors import InputError
from lsa_index.core.ontology import Ontology
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.questions.model import Question
from lsa_index.language.questions import is_typed, parse_question
from lsa_index.language.relations.model import Stance
from lsa_index.lsa.exploring import CLASS, Explorer
from lsa_index.lsa.indexing.raters import QuestionRater
from lsa_index.lsa.indexing.relations import RelationHit, ranked_relations
from lsa_index.lsa.indexing.relevance import ParagraphModel, paragraph_sample
from lsa_index.lsa.measures.ranking import best
from lsa_index.lsa.measures.relations import RelationRanker
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.ontologies.annotating.annotator import Annotator
from lsa_index.ontologies.annotating.results import ConceptMention

MOST_PARAGRAPHS = 100_000
SHOWN_PARAGRAPHS = 10
NEIGHBOURS = 6  # of a class, before and after the decisions
MOST_EFFECTS = 12


@dataclass(frozen=True)
class SpaceInputs:
    ontologies: tuple[Ontology, ...]
    essays: tuple[Essay, ...]
    language: str
    rank: int | None = None
    equivalences: tuple[tuple[str, str], ...] = ()  # in the order in which they were accepted

    @cached_property
    def paragraphs(self) -> list[tuple[Essay, int]]:
        """Each with its number, from 1."""
        return [(e, n) for e in self.essays for n in range(1, len(e.paragraphs) + 1)]


class Effect(NamedTuple):
    """What accepting a pair did: its cosine before, and the first class's neighbours."""

    iri: str
    labels: Sequence[str]
    cosine: float
    before: Sequence[str]
    after: Sequence[str]


class Built(NamedTuple):
    space: SemanticSpace
    model: ParagraphModel | None
    effects: Sequence[Effect]
    rank_before: int


def _effects(
    plain: SemanticSpace, joined: SemanticSpace, pairs: Sequence[tuple[str, str]]
) -> list[Effect]:
    before, after = Explorer(plain), Explorer(joined)

    def near(explorer: Explorer, iri: str) -> list[str]:
        nearest = explorer.nearest(explorer.query(iri), CLASS, NEIGHBOURS)
        return [f"{own.label} ({own.ontology})" for own in nearest]

    return [
        Effect(
            one,
            [plain.documents.labels[iri] for iri in (one, other)],
            float(before.query(one).vector @ before.query(other).vector),
            near(before, one),
            near(after, one),
        )
        for one, other in pairs[::-1][:MOST_EFFECTS]
    ]


def explored(inputs: SpaceInputs) -> Built:
    if len(inputs.paragraphs) > MOST_PARAGRAPHS:
        raise InputError(
            f"the app takes {MOST_PARAGRAPHS:,} paragraphs at most; for more, use lsa-index index"
        )
    build = partial(
        SemanticSpace.build,
        inputs.ontologies,
        language=inputs.language,
        rank=inputs.rank,
        corpus=inputs.essays,
    )
    space = plain = build()
    classes = {entity.iri for entity in plain.documents.classes}
    if pairs := [pair for pair in inputs.equivalences if classes.issuperset(pair)]:
        space = build(equivalences=pairs)
    texts = paragraph_sample(inputs.essays).texts()
    model = ParagraphModel.fit(texts, space) if texts else None
    return Built(space, model, _effects(plain, space, pairs), plain.rank)


class AnsweringParagraph(NamedTuple):
    essay: Essay
    number: int
    relevance: float
    mentions: Sequence[ConceptMention]
    relations: Sequence[str]  # what it states or denies of the top-ranked ones


class Answer(NamedTuple):
    reading: str  # the question as relations
    relations: Sequence[RelationHit]
    unknown_words: Sequence[str]
    paragraphs: Sequence[AnsweringParagraph]


class Exploration:
    def __init__(self, inputs: SpaceInputs, built: Built) -> None:
        self.inputs, self.built, self.space = inputs, built, built.space
        self.lock = threading.Lock()  # its parts are made when a page first needs them
        texts = [essay.paragraphs[number - 1] for essay, number in inputs.paragraphs]
        self.explorer, self._annotator = Explorer(self.space, texts), Annotator(self.space)

    @cached_property
    def _ranker(self) -> RelationRanker:
        return RelationRanker(self.space)

    def _read(self, text: str) -> str:
        return ", ".join(map(str, parse_question(text, self.space.analyser)))

    def ask(self, text: str, reading: str) -> Answer:
        """`reading` is the user's correction of how the question is read, if there is one."""
        question = Question(text)
        if reading and reading != self._read(text):
            if not is_typed(reading):
                raise InputError("write it as predicate(subject, object), such as eat(koala, leaf)")
            question = Question(reading)
        hits = list(ranked_relations(self._ranker, question))
        unknown = list(dict.fromkeys(word for hit in hits for word in hit.unknown_words))
        hits = [hit for hit in hits if hit.rank]
        return Answer(self._read(question.text), hits, unknown, self._paragraphs(question, hits))

    def _paragraphs(
        self, question: Question, hits: Sequence[RelationHit]
    ) -> list[AnsweringParagraph]:
        if not self.built.model:
            return []
        rater = QuestionRater.of(self._ranker, [question], self.built.model)
        relevance = rater(list(self.inputs.essays)).relevance[:, 0]
        wanted = {(hit.subject_id, hit.predicate_id, hit.object_id) for hit in hits}
        paragraphs = []
        for row in best(relevance, SHOWN_PARAGRAPHS).tolist():
            essay, number = self.inputs.paragraphs[row]
            alone = [replace(essay, paragraphs=essay.paragraphs[number - 1 : number])]
            said = (
                f"{own.status}: {own.predicate}({own.subject}, {own.object})"
                for own in self._annotator.relations(alone, question.text)
                if (own.subject_id, own.predicate_id, own.object_id) in wanted
                if own.status != Stance.MENTIONED.value
            )
            mentions, relations = self._annotator.mentions(alone), list(dict.fromkeys(said))
            paragraphs.append(
                AnsweringParagraph(essay, number, relevance[row], mentions, relations)
            )
        return paragraphs
