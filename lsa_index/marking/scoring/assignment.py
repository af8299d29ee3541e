"""The public API of scoring."""

from collections.abc import Iterable

from lsa_index.core.errors import notes
from lsa_index.core.files import StrPath
from lsa_index.core.models.server import ModelChoice
from lsa_index.core.results import Results
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.model import GivenEssays, as_essays
from lsa_index.formats.questions.asking import batch_for
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.language.words import get_language
from lsa_index.lsa.space.semantic import SemanticSpace, as_space
from lsa_index.marking.judges.choice import JudgeChoice
from lsa_index.marking.judges.sources import as_sources
from lsa_index.marking.judges.verdicts import Correction
from lsa_index.marking.scoring.consulting import Consultant, connected
from lsa_index.marking.scoring.fitting import Course
from lsa_index.marking.scoring.remarks import note_no_model
from lsa_index.marking.scoring.results import EssayScore
from lsa_index.marking.scoring.scorer import AssignmentScorer
from lsa_index.marking.scoring.stored import load_scorer, save_scorer
from lsa_index.marking.scoring.teacher import Grades, Marking, marking_of


class Assignment:
    """Questions fitted to a class, so that all essays are scored on one scale.

    Use `fit` or `load`.
    """

    def __init__(self, scorer: AssignmentScorer, consultant: Consultant | None = None) -> None:
        self._scorer, self._consultant = scorer, consultant

    @classmethod
    def fit(
        cls,
        essays: GivenEssays,
        questions: str | Question | Iterable[str | Question],
        space: SemanticSpace | None = None,
        *,
        grades: Grades | None = None,
        verdicts: Iterable[Correction] = (),
        corpus: GivenEssays = (),
        language: str = "en",
        stop_words: Iterable[str] | None = None,
        judge: str = "words",
        encoder: str | None = None,
        entailment: str | None = None,
        sources: GivenEssays = (),
        model: str = "",
        server: str = "",
        send_to: str = "",
    ) -> "Assignment":
        """Learn from a class.

        `space` adds ontologies; its language and method then apply. `grades` maps an essay id, or
        (essay id, question id), to the teacher's grade, and `verdicts` are the teacher's
        corrections. `corpus` is the course's notes. `judge` is "words", "meaning" or "llm".
        `encoder` and
        `entailment` name its models, on the hub or in a folder. `sources` are the texts that
        the class was given: what an essay copies from them earns nothing.

        For "llm", `model` is on the `server`, or on this machine. `send_to` allows the text to go
        to that other machine.

        >>> assignment = Assignment.fit(essays, Question("Why?", reference="Ice floats."))
        """
        asked = as_questions(questions)
        choice = JudgeChoice(judge, encoder, entailment)
        second = connected(judge, ModelChoice(model, server, send_to))
        batch = batch_for(essays, [question.question_id for question in asked])
        if len(asked) > 1 and (count := sum(not essay.question_id for essay in batch)):
            notes.warning(
                f"{count:,} essays have no question_id, so each is scored for all {len(asked)} "
                "questions; if each answers one, give a DataFrame with a column question_id"
            )
        analyser = get_language(language, stop_words) if space is None else as_space(space).analyser
        read = (paragraph for text in as_essays(corpus) for paragraph in text.paragraphs)
        course = Course.of(analyser, space, read, choice, as_sources(as_essays(sources)))
        scorer = AssignmentScorer.fit(batch, asked, course)
        marking = marking_of(batch, scorer.rubrics, {} if grades is None else grades, verdicts)
        consultant = Consultant.of(second, marking, batch.names()) if second else None
        return cls(scorer, consultant)._taught(batch, marking)

    def _ready_for(self, batch: Batch) -> AssignmentScorer:
        scorer = self._scorer.ready_for(batch)
        return self._consultant.consulted(scorer, batch) if self._consultant else scorer

    def _taught(self, batch: Batch, marking: Marking) -> "Assignment":
        return Assignment(
            self._ready_for(batch).taught(batch, marking, Workers()), self._consultant
        )

    def corrected(
        self,
        essays: GivenEssays,
        *,
        grades: Grades | None = None,
        verdicts: Iterable[Correction] = (),
    ) -> "Assignment":
        """A copy that has also learned these grades and corrections. It reads no essay twice.

        `essays` must include those that the grades and corrections are for.

        >>> assignment = assignment.corrected(essays, verdicts=[Correction("a", "1", "covered")])
        """
        batch, given = (
            batch_for(essays, self._scorer.question_ids),
            {} if grades is None else grades,
        )
        return self._taught(batch, marking_of(batch, self._scorer.rubrics, given, verdicts))

    def score(
        self, essays: GivenEssays, *, workers: int | None = 1, scheduler: str | None = None
    ) -> list[EssayScore]:
        """Score the class, or late essays. No essay changes another's score."""
        batch = batch_for(essays, self._scorer.question_ids)
        return Results(self._ready_for(batch).run(batch, Workers(workers, scheduler)))

    def save(self, path: StrPath) -> None:
        save_scorer(path, self._scorer)

    @classmethod
    def load(
        cls, path: StrPath, *, model: str = "", server: str = "", send_to: str = ""
    ) -> "Assignment":
        """A saved assignment never calls a language model by itself. Name one, as in `fit`."""
        scorer, choice = load_scorer(path), ModelChoice(model, server, send_to)
        if not (second := connected("llm" if model else "", choice)):
            note_no_model(scorer.scales)
        return cls(scorer, Consultant(second, {}, {}) if second else None)


def score_essays(
    essays: GivenEssays,
    questions: str | Question | Iterable[str | Question],
    space: SemanticSpace | None = None,
    *,
    grades: Grades | None = None,
    verdicts: Iterable[Correction] = (),
    corpus: GivenEssays = (),
    language: str = "en",
    stop_words: Iterable[str] | None = None,
    judge: str = "words",
    encoder: str | None = None,
    entailment: str | None = None,
    sources: GivenEssays = (),
    model: str = "",
    server: str = "",
    send_to: str = "",
) -> list[EssayScore]:
    """Fit an `Assignment` to the essays, and score them. `Assignment.fit` explains the arguments.

    >>> results = score_essays(essays, Question("Why?", reference="Ice floats."))
    """
    essays = list(as_essays(essays))
    fitted = Assignment.fit(
        essays,
        questions,
        space,
        grades=grades,
        verdicts=verdicts,
        corpus=corpus,
        language=language,
        stop_words=stop_words,
        judge=judge,
        encoder=encoder,
        entailment=entailment,
        sources=sources,
        model=model,
        server=server,
        send_to=send_to,
    )
    return fitted.score(essays)
