"""From the teacher's files to what a class gets back: a filled gradebook, and feedback pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.core.files import read_bytes, write_text
from lsa_index.core.limits import DOCUMENT_BYTES
from lsa_index.core.models.server import LanguageModel
from lsa_index.core.tables import ReadOptions
from lsa_index.core.workers import Workers
from lsa_index.formats.course_systems.gradebook import Gradebook
from lsa_index.formats.essays.batch import Batch
from lsa_index.marking.markbook.book import Markbook
from lsa_index.marking.markbook.markers import (
    JointMarking,
    MarkerTable,
    joint_marking,
    read_marker_tables,
)
from lsa_index.marking.scoring.consulting import Consultant
from lsa_index.marking.scoring.scorer import AssignmentScorer
from lsa_index.reports.gradebook import filled_gradebook, write_gradebook


@dataclass(frozen=True)
class TeachersFiles:
    """They are read before the slow work starts, so that a wrong file is reported at once."""

    tables: Sequence[MarkerTable]
    gradebook: Gradebook | None
    names: dict[str, str]  # of the students, by essay id

    @classmethod
    def read(
        cls,
        grades: Sequence[Path],
        verdicts: Sequence[Path],
        gradebook: Path | None,
        names: dict[str, str],
        options: ReadOptions,
    ) -> "TeachersFiles":
        tables = read_marker_tables(grades, verdicts, options, names)
        if not gradebook:
            return cls(tables, None, names)
        book = Gradebook(read_bytes(gradebook, DOCUMENT_BYTES), str(gradebook), options, names)
        book.check_fillable()
        return cls(tables, book, names | book.names())

    def teach(
        self,
        scorer: AssignmentScorer,
        batch: Batch,
        workers: Workers,
        *,
        is_new: bool,
        model: LanguageModel | None = None,
        prompts: Path | None = None,
    ) -> tuple[AssignmentScorer, JointMarking]:
        """The scorer learns only the marks that no two markers disagree on."""
        scorer = scorer.ready_for(batch)
        marking = joint_marking(self.tables, batch, scorer.rubrics)
        if model:
            consultant = Consultant.of(model, marking.agreed, self.names)
            if prompts:
                write_text(prompts, "".join(consultant.prompts(scorer, batch)))
            scorer = consultant.consulted(scorer, batch)
        if self.tables or is_new:
            scorer = scorer.taught(batch, marking.agreed, workers)
        return scorer, marking

    def hand_back(
        self, markbook: Markbook, filled: Path | None, feedback: Path | None, *, suggested: bool
    ) -> None:
        book, marks = self.gradebook, None
        if book and filled:
            marks = filled_gradebook(book, markbook, with_suggestions=suggested)
            write_gradebook(filled, book, marks, markbook)
        if feedback:
            from lsa_index.reports.feedback import feedback_pages, write_feedback

            pages = feedback_pages(markbook.students, marks, with_suggestions=suggested)
            write_feedback(feedback, pages, book)
