"""A saved index of paragraphs, which answers a new question without reading the essays again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lsa_index.core.errors import InputError, check_positive, listing
from lsa_index.core.files import StrPath
from lsa_index.core.results import Results
from lsa_index.core.runs import batched
from lsa_index.core.store import Array, as_damage, loading
from lsa_index.core.vectors import reciprocal
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.model import Essay, GivenEssays
from lsa_index.formats.questions.asking import batch_for
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.lsa.indexing.answering import by_term
from lsa_index.lsa.indexing.hits import HitMaker, ParagraphHit
from lsa_index.lsa.indexing.raters import QuestionRater
from lsa_index.lsa.indexing.relevance import Cosines, against_rivals
from lsa_index.lsa.indexing.saving import KIND, Contents, add_to_index, write_index
from lsa_index.lsa.indexing.segments import (
    ESSAY_KEY,
    IN_MODEL,
    IN_SPACE,
    IN_WORDS,
    PARAGRAPH_COUNT,
    Segment,
    key_of,
)
from lsa_index.lsa.measures.ranking import best
from lsa_index.lsa.measures.relations import RelationRanker
from lsa_index.lsa.space.counts import Counts, dense, incidence
from lsa_index.lsa.space.semantic import SemanticSpace, as_space

if TYPE_CHECKING:
    from lsa_index.lsa.indexing.mentioning import ConceptFilter

SPARE = 5  # extra paragraphs that are scored exactly, because the quick scores are approximate
ROUNDING = 1e-4  # by which a quick score may differ
ROUNDS = 40  # of scoring more, while the best so far only repeat the question
KEPT_SHARDS = 32  # shards of text that are kept in memory during one call


@dataclass(slots=True)
class SavedHit(ParagraphHit):
    """`text` is the whole paragraph. `answer_to` is the question that its essay answered."""

    text: str = ""
    answer_to: str = ""


class _Paragraph(NamedTuple):
    essay: Essay
    place: int  # in the essay, from 0

    @property
    def text(self) -> str:
        return self.essay.paragraphs[self.place]


class SavedIndex:
    """A folder with paragraphs, their vectors and their text. Get one from `create` or `load`.

    Example:
        SavedIndex.create("my-index", essays, space)
        hits = SavedIndex.load("my-index").ask("What do koalas eat?", top=3)
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._open()

    def _open(self) -> None:
        with loading(self._path, KIND) as (saved, reader):
            self._contents = Contents.restore(saved, reader)

    @classmethod
    def load(cls, path: StrPath) -> "SavedIndex":
        return cls(Path(path))

    @classmethod
    def create(
        cls, path: StrPath, essays: GivenEssays, space: SemanticSpace, *, workers: int | None = 1
    ) -> "SavedIndex":
        """Save these essays in the folder `path`, in place of any index that is there."""
        batch = batch_for(essays, ())
        write_index(Path(path), batch, Contents.fit(batch, as_space(space)), Workers(workers))
        return cls.load(path)

    def add(self, essays: GivenEssays, *, workers: int | None = 1) -> None:
        """Save more essays in the same folder. Their ids must be new."""
        add_to_index(self._path, batch_for(essays, ()), Workers(workers))
        self._open()

    def __len__(self) -> int:
        """The number of paragraphs."""
        return sum(segment.size for segment in self._contents.segments)

    @cached_property
    def _ranker(self) -> RelationRanker:
        return RelationRanker(self._contents.space)

    def ask(
        self,
        questions: str | Question | Iterable[str | Question],
        *,
        top: int = 10,
        essays: str | Iterable[str] = (),
        concepts: str | Iterable[str] = (),
    ) -> list[SavedHit]:
        """The best paragraphs for each question, with the relevance that `index` would give.

        Args:
            questions: One question or several.
            top: How many paragraphs for each. One with no relevance at all is left out.
            essays: Keep to the essays with these ids.
            concepts: Keep to paragraphs that mention all of these, or subclasses of them.
                Each is an IRI, a CURIE or a label.
        """
        check_positive("top", top)
        if not (asked := as_questions(questions)):
            raise InputError("give a question to ask")
        rater = QuestionRater.of(self._ranker, asked, self._contents.model)
        filters = self._filters(_listed(concepts))
        maker = HitMaker(self._contents.space, [question.question_id for question in asked])
        hits: Results[SavedHit] = Results()
        with as_damage(self._path, KIND):
            scores = self._quick_scores(rater, filters)
            scores[~self._in_essays(_listed(essays))] = 0
            paragraph_at = self._paragraph_reader()
            for column, own in enumerate(scores.T):
                rows = best(own, None if filters else ROUNDS * (top + SPARE)).tolist()
                ranked = ((own[row], paragraph_at(row)) for row in rows)
                passing = (r for r in ranked if all(mentions(r[1].text) for mentions in filters))
                rate = partial(_exact, rater=rater, maker=maker, column=column)
                hits += _best_exact(passing, top, rate)
        return hits

    def _filters(self, concepts: Sequence[str]) -> list["ConceptFilter"]:
        if not concepts:
            return []
        from lsa_index.lsa.indexing.mentioning import ConceptFilter

        return [ConceptFilter(self._contents.space, concept) for concept in concepts]

    def _in_essays(self, ids: Sequence[str]) -> Array:
        if not ids:
            return np.ones(len(self), bool)
        keys = np.concatenate([segment.keys for segment in self._contents.segments])
        wanted = np.array(list(map(key_of, ids)), np.uint64)
        known = np.isin(wanted, keys[:, ESSAY_KEY])
        if unknown := [name for name, is_known in zip(ids, known, strict=True) if not is_known]:
            raise InputError(f"{self._path}: it has no essay {listing(unknown)}; check the id")
        return np.repeat(np.isin(keys[:, ESSAY_KEY], wanted), keys[:, PARAGRAPH_COUNT].astype(int))

    def _quick_scores(self, rater: QuestionRater, filters: Sequence["ConceptFilter"]) -> Array:
        """Paragraphs x questions. Each cosine is a sum over terms, divided by a saved length."""
        terms = self._contents.terms
        vocabulary, size = Counts(terms, incidence([], len(terms))), len(rater.top_vectors)
        means = np.array([top.sum(axis=0) / max(len(top), 1) for top in rater.top_vectors]).T
        in_space = rater.lsa.term_shares(vocabulary, means)
        in_words = in_model = np.zeros((len(terms), size))
        if relevance := rater.relevance:
            keywords = dense(relevance.keywords.over(vocabulary.index)).T
            in_words = relevance.model.weights(vocabulary)[:, None] * keywords
            in_model = relevance.model.lsa.term_shares(vocabulary, relevance.latent)
        # They are side by side, so that each segment's counts are read once.
        answering = rater.answering
        in_answers = dense(by_term(answering.answers if answering else [], vocabulary.index))
        weights = [in_words, in_model, in_space, in_answers, *(f.clues(terms) for f in filters)]
        columns = np.column_stack(weights).astype(np.float32)

        cuts = np.cumsum([size, size, size, in_answers.shape[1]])

        def scores(segment: Segment) -> Array:
            sums = segment.products(columns)
            words, model, space, answers, clues = np.split(sums, cuts, axis=1)
            scales = reciprocal(segment.lengths)
            cosines = Cosines(
                keywords=words * scales[:, [IN_WORDS]],
                latent=model * scales[:, [IN_MODEL]],
                relation_score=space * scales[:, [IN_SPACE]],
            )
            mixed = cosines.relation_score
            if relevance and answering:
                mixed = answering.with_answers(against_rivals(relevance.mixed(cosines)), answers)
            return np.where(clues.all(axis=1, keepdims=True), mixed, 0).astype(np.float32)

        segments, workers = self._contents.segments, Workers(None, as_threads=True, shards_each=1)
        parts = (part for _, part in workers.run(scores, segments, len(segments)))
        return np.concatenate([np.zeros((0, size), np.float32), *parts])

    def _paragraph_reader(self) -> Callable[[int], _Paragraph]:
        """A function from a row of the index to its paragraph."""
        segments = self._contents.segments
        shards = [(segment, n) for segment in segments for n in range(len(segment.shard_sizes))]
        starts = np.cumsum([0, *(segment.shard_sizes[n] for segment, n in shards)])

        @lru_cache(KEPT_SHARDS)
        def paragraphs(number: int) -> list[_Paragraph]:
            segment, place = shards[number]
            return [
                _Paragraph(e, n) for e in segment.shard(place) for n in range(len(e.paragraphs))
            ]

        def at(row: int) -> _Paragraph:
            number = int(starts.searchsorted(row, "right")) - 1
            return paragraphs(number)[row - int(starts[number])]

        return at


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _best_exact(
    ranked: Iterable[tuple[float, _Paragraph]],
    top: int,
    rate: Callable[[Sequence[_Paragraph]], Iterator[SavedHit]],
) -> list[SavedHit]:
    """`ranked` has quick scores, which are too high for a paragraph that repeats the question."""
    hits: list[SavedHit] = []
    for chosen in islice(batched(ranked, top + SPARE), ROUNDS):
        hits += rate([paragraph for _, paragraph in chosen])
        hits.sort(key=lambda hit: -(hit.relevance or 0))
        if (hits[:top][-1].relevance or 0) >= chosen[-1][0] - ROUNDING:
            break
    return hits[:top]


def _exact(
    chosen: Sequence[_Paragraph], rater: QuestionRater, maker: HitMaker, column: int
) -> Iterator[SavedHit]:
    """The hits for the question in `column`, with the relevance that `index` gives."""
    alone = [Essay(p.essay.essay_id, (p.text,), problem=p.essay.problem) for p in chosen]
    hits = list(maker(alone, rater(alone)))[column :: len(maker.question_ids)]
    for paragraph, hit in zip(chosen, hits, strict=True):
        hit.paragraph = paragraph.place + 1
        yield SavedHit(**asdict(hit), text=paragraph.text, answer_to=paragraph.essay.question_id)
