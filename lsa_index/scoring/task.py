"""One question of an assignment: how an essay becomes its row of results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lsa_index.base.store import Array
from lsa_index.essays.model import Essay
from lsa_index.measures.ranking import rounded
from lsa_index.measures.relations import relation_score
from lsa_index.scoring.calibration import Described
from lsa_index.scoring.grading import Grade, Grading
from lsa_index.scoring.marker import Evidence, Marked, Marker
from lsa_index.space.counts import Counts
from lsa_index.space.lsa import Lsa
from lsa_index.space.texts import Texts


@dataclass(frozen=True)
class EssayScore:
    """An unreadable essay has no score, and its cause in `problem`."""

    essay_id: str
    question_id: str
    score: float | None = None
    grade: float | None = None
    grade_low: float | None = None
    grade_high: float | None = None
    graded_by: str = ""  # "teacher" or "model"
    relation_score: float | None = None
    covered: tuple[Evidence, ...] = ()
    missing: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    contradicted: tuple[Evidence, ...] = ()
    mark_next: int | None = None  # its place among the essays that are best marked next
    words: int | None = None
    name: str = ""
    problem: str = ""
    paragraph_relevance: tuple[float, ...] = field(default=(), metadata={"column": False})


@dataclass(frozen=True)
class Task:
    marker: Marker
    lsa: Lsa | None
    top_relations: Array
    paper: bool
    centre: float = 0.0  # of the class's square-rooted scores, as is `spread`
    spread: float = 1.0
    grading: Grading = field(default_factory=Grading)

    @property
    def question_id(self) -> str:
        return self.marker.question.question_id

    @property
    def sources(self) -> str:
        """What the scores rest on, in words."""
        if self.paper:
            return "the ontology's relations alone (the paper's method)"
        kinds = {bool(point.ends) for point in self.marker.points}
        used = ["the reference"] * (False in kinds) + ["the ontology"] * (self.lsa is not None)
        used += ["the class's answers"] * bool(self.marker.peer_share)
        found = (
            " and ".join(filter(None, [", ".join(used[:-1]), *used[-1:]])) or "the question alone"
        )
        return found if kinds else f"{found}, with no key points to look for: only a rough guide"

    def _relation_scores(self, essays: Sequence[Essay]) -> list[Array]:
        """For each essay, those of its paragraphs."""
        if self.lsa is None:
            return [np.zeros(0)] * len(essays)
        texts = Texts(
            [text for essay in essays for text in essay.paragraphs], self.marker.lexicon.language
        )
        scores = relation_score(
            self.lsa.fold_in(texts.terms).astype(np.float64), self.top_relations
        )
        return np.split(scores, np.cumsum([len(essay.paragraphs) for essay in essays]))[:-1]

    def scores(self, essays: Sequence[Essay], marks: Sequence[Marked]) -> Array:
        if self.paper:
            return _means(self._relation_scores(essays)).clip(0, 1)
        return rounded(np.array([mark.score for mark in marks]))

    def _described(self, scores: Array, marks: Sequence[Marked]) -> Described:
        # The root, as teachers part weak answers more finely than strong ones.
        vectors = self.marker.peers.vectors(Counts.of(mark.features for mark in marks))
        return Described((np.sqrt(scores) - self.centre) / self.spread, vectors)

    def standardised(self, essays: Sequence[Essay], marks: Sequence[Marked]) -> "Task":
        roots = np.sqrt(self.scores(essays, marks)) if essays else np.zeros(1)
        return replace(self, centre=float(roots.mean()), spread=max(float(roots.std()), 0.01))

    def calibrated(
        self, essays: Sequence[Essay], marks: Sequence[Marked], grades: Mapping[str, float]
    ) -> "Task":
        scores = self.scores(essays, marks)
        return replace(
            self, grading=Grading.fit(essays, scores, self._described(scores, marks), grades)
        )

    def results(self, essays: Sequence[Essay], marks: Sequence[Marked]) -> list[EssayScore]:
        scores = self.scores(essays, marks)
        grades = self.grading.grades(essays, scores, self._described(scores, marks))
        return list(
            map(self._result, essays, marks, scores.tolist(), grades, self._relation_scores(essays))
        )

    def _result(
        self, essay: Essay, mark: Marked, score: float, grade: Grade, relation_scores: Array
    ) -> EssayScore:
        result = EssayScore(
            essay.essay_id,
            self.question_id,
            grade=grade.value,
            grade_low=grade.low,
            grade_high=grade.high,
            graded_by=grade.by,
            name=essay.name,
            problem=essay.problem,
        )
        if essay.unreadable:
            return result
        places = {essay_id: place for place, essay_id in enumerate(self.grading.suggested, 1)}
        relevance = tuple(relation_scores.round(3).tolist()) if self.paper else mark.relevance
        return replace(
            result,
            score=score,
            relation_score=None if self.lsa is None else float(_means([relation_scores])[0]),
            covered=mark.covered,
            missing=mark.missing,
            flags=mark.flags + grade.flags,
            contradicted=mark.denied,
            mark_next=places.get(essay.essay_id),
            words=sum(len(paragraph.split()) for paragraph in essay.paragraphs),
            paragraph_relevance=relevance,
        )


def _means(by_paragraph: Sequence[Array]) -> Array:
    return rounded(np.array([scores.mean() if len(scores) else 0 for scores in by_paragraph]))
