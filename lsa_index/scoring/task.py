"""One question of an assignment: its marker, its relation score and its grades."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lsa_index.base.errors import listing, notes
from lsa_index.base.store import Array
from lsa_index.essays.batch import fingerprint
from lsa_index.essays.model import Essay
from lsa_index.measures.ranking import rounded
from lsa_index.measures.relations import relation_score
from lsa_index.scoring.calibration import (
    FEWEST_GRADES,
    MOST_GRADES,
    WEAK_KAPPA,
    Calibration,
    Described,
    most_informative,
)
from lsa_index.scoring.marker import Evidence, Marked, Marker
from lsa_index.space.counts import Counts
from lsa_index.space.lsa import Lsa
from lsa_index.space.texts import Texts

SUGGESTIONS = 5
FAR_BELOW = 0.5  # of the weakest graded essay's score
STRAY = 3  # times the range of the other grades: a grade this far above them may be a slip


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
    calibration: Calibration | None = None
    alike: tuple[float, float] | None = (
        None  # if all grades are one: it, and the lowest score given it
    )
    given: Mapping[str, float] = field(default_factory=dict)
    given_for: Mapping[str, int] = field(default_factory=dict)  # each graded text's fingerprint
    suggested: Sequence[str] = ()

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
        """`essays` are the class, or a sample of it, and include all that have grades."""
        scores = self.scores(essays, marks)
        described = self._described(scores, marks)
        rows = [n for n, essay in enumerate(essays) if essay.essay_id in grades]
        rows = sorted(rows, key=lambda n: fingerprint(essays[n].essay_id))[:MOST_GRADES]
        values = np.array([grades[essays[n].essay_id] for n in rows])
        task = replace(
            self,
            given=dict(grades),
            given_for={e.essay_id: _print(e) for e in essays if e.essay_id in grades},
        )
        if len(rows) >= FEWEST_GRADES and np.ptp(values):
            task = replace(
                task,
                calibration=Calibration.fit(
                    described[rows], values, described, float(scores[rows].min())
                ),
            )
        elif len(rows) >= FEWEST_GRADES:
            task = replace(task, alike=(float(values[0]), float(scores[rows].min())))
        chosen = (
            most_informative(described, rows, SUGGESTIONS)
            if FEWEST_GRADES < len(essays) <= MOST_GRADES
            else []
        )
        return replace(task, suggested=[essays[n].essay_id for n in chosen])

    def grade_problem(self) -> str:
        """Why the grades given cannot calibrate, if they cannot."""
        if self.calibration:
            return ""
        start = f"{self.question_id}: the grades given, for {listing(sorted(self.given))},"
        if self.alike:
            return f"{start} are all {self.alike[0]:g}; mark some weaker and stronger essays too"
        if not self.given:
            return f"{self.question_id}: no essay has a grade; mark {FEWEST_GRADES} or more"
        return f"{start} are too few; mark {FEWEST_GRADES} or more"

    def note_agreement(self) -> None:
        *others, (highest, owner) = sorted((g, name) for name, g in self.given.items()) or [(0, "")]
        if others and highest - others[-1][0] > STRAY * (others[-1][0] - others[0][0]) > 0:
            notes.warning(
                f"the grade of {owner}, {highest:g}, is far above the others; is it a slip?"
            )
        if not (found := self.calibration):
            outcome = (
                "Weaker essays get less in proportion" if self.alike else "No grade is predicted"
            )
            notes.warning(f"{self.grade_problem()}. {outcome}")
            return
        text = (
            f"{self.question_id}: cross-validated agreement with your {len(self.given)} grades: "
            f"kappa {found.kappa:.2f}, Spearman {found.spearman:.2f}"
        )
        if found.kappa < WEAK_KAPPA:
            notes.warning(f"{text}. That is too weak to use; mark more essays")
        else:
            notes.info(text)

    def _too_weak(self, scores: Array) -> Array:
        """Far under every graded essay, where the teacher's lowest grade may be too kind."""
        known = self.calibration
        return np.asarray(
            scores < (known.weakest * FAR_BELOW if known and known.scale.lowest > 0 else 0)
        )

    def _grades(self, scores: Array, marks: Sequence[Marked]) -> list[list[float | None]]:
        if self.calibration:
            found = self.calibration.predict(self._described(scores, marks))
            if self.calibration.slope > 0:
                lowest = self.calibration.scale.lowest
                found[scores == 0, :2] = lowest
                found[self._too_weak(scores), 1] = min(0, lowest)
                found[["empty" in mark.flags for mark in marks]] = min(0, lowest)
            return list(found.tolist())
        if self.alike:
            grade, least = self.alike
            return [
                [round(grade * min(1, s / least if least else 1), 2), None, None]
                for s in scores.tolist()
            ]
        return [[None, None, None]] * len(scores)

    def results(self, essays: Sequence[Essay], marks: Sequence[Marked]) -> list[EssayScore]:
        scores, by_paragraph = self.scores(essays, marks), self._relation_scores(essays)
        cases = zip(
            essays,
            marks,
            scores.tolist(),
            self._grades(scores, marks),
            by_paragraph,
            _means(by_paragraph).tolist(),
            strict=True,
        )
        found = []
        for essay, mark, score, (grade, low, high), paragraphs, mean in cases:
            given = self.given.get(essay.essay_id)
            flags = mark.flags + ("below-graded",) * bool(
                given is None and self._too_weak(np.array(score))
            )
            if given is not None and self.given_for.get(essay.essay_id, fingerprint("")) != _print(
                essay
            ):
                given, flags = None, (*flags, "changed-since-graded")
            result = EssayScore(
                essay.essay_id, self.question_id, name=essay.name, problem=essay.problem
            )
            if not essay.unreadable:
                result = replace(
                    result,
                    score=score,
                    grade=grade,
                    grade_low=low,
                    grade_high=high,
                    graded_by="" if grade is None else "model",
                    relation_score=None if self.lsa is None else mean,
                    covered=mark.covered,
                    missing=mark.missing,
                    flags=flags,
                    contradicted=mark.denied,
                    mark_next=self.suggested.index(essay.essay_id) + 1
                    if essay.essay_id in self.suggested
                    else None,
                    words=sum(len(paragraph.split()) for paragraph in essay.paragraphs),
                    paragraph_relevance=tuple(paragraphs.round(3).tolist())
                    if self.paper
                    else mark.relevance,
                )
            if given is not None:
                result = replace(
                    result, grade=given, grade_low=None, grade_high=None, graded_by="teacher"
                )
            found.append(result)
        return found


def _print(essay: Essay) -> int:
    return fingerprint("\n".join(essay.paragraphs))


def _means(by_paragraph: Sequence[Array]) -> Array:
    return rounded(np.array([scores.mean() if len(scores) else 0 for scores in by_paragraph]))
