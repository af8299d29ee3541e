"""The public face of scoring."""

from collections.abc import Iterable

from lsa_index.base.errors import each_of
from lsa_index.base.files import StrPath
from lsa_index.base.workers import Workers
from lsa_index.essays.model import Essay
from lsa_index.questions.asking import batch_for
from lsa_index.questions.model import Question, as_questions
from lsa_index.scoring.classes import Grades
from lsa_index.scoring.scorer import Scorer
from lsa_index.scoring.stored import load_scorer, save_scorer
from lsa_index.scoring.task import EssayScore
from lsa_index.space.semantic import SemanticSpace, as_space
from lsa_index.text.language import get_language


class Assignment:
    """Questions fitted to a class, so that any essay gets one scale. Use `fit` or `load`."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    @classmethod
    def fit(
        cls,
        essays: Iterable[Essay],
        questions: str | Question | Iterable[str | Question],
        space: SemanticSpace | None = None,
        *,
        grades: Grades | None = None,
        language: str = "en",
        stop_words: Iterable[str] | None = None,
        encoder: str | None = None,
    ) -> "Assignment":
        """Learn from a class. `grades` maps an essay id, or (essay id, question id), to a grade.

        With a `space`, its language and method apply.
        """
        asked = as_questions(questions)
        batch = batch_for(essays, [question.question_id for question in asked])
        if space is not None:
            as_space(space)
        analyser = space.analyser if space else get_language(language, stop_words)
        return cls(Scorer.fit(batch, asked, space, analyser, grades, encoder, Workers()))

    def score(
        self, essays: Iterable[Essay], *, workers: int | None = 1, scheduler: str | None = None
    ) -> list[EssayScore]:
        """Score the class, or late essays. No essay changes another's score."""
        batch = batch_for(essays, self._scorer.question_ids)
        return list(self._scorer.run(batch, Workers(workers, scheduler)))

    def save(self, path: StrPath) -> None:
        save_scorer(path, self._scorer)

    @classmethod
    def load(cls, path: StrPath) -> "Assignment":
        return cls(load_scorer(path))


def score_essays(
    essays: Iterable[Essay],
    questions: str | Question | Iterable[str | Question],
    space: SemanticSpace | None = None,
    *,
    grades: Grades | None = None,
    language: str = "en",
    stop_words: Iterable[str] | None = None,
    encoder: str | None = None,
) -> list[EssayScore]:
    """Fit an `Assignment` to the essays, and score them."""
    essays = list(each_of(essays, Essay, "read_essays or Essay.from_text"))
    fitted = Assignment.fit(
        essays,
        questions,
        space,
        grades=grades,
        language=language,
        stop_words=stop_words,
        encoder=encoder,
    )
    return fitted.score(essays)
