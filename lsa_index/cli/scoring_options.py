"""The options of `score`, and the checks that they fit together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import BatchOptions, option
from lsa_index.core.errors import InputError

MARKING, JUDGING = "Your own marking", "The judge"
HANDING_BACK, LATE = "Handing marks back", "Late essays"


@dataclass(frozen=True)
class HandBackOptions:
    gradebook: Annotated[
        Path | None,
        option("CSV", "A course system's gradebook or grading worksheet to fill in.", HANDING_BACK),
    ] = None
    gradebook_output: Annotated[
        Path | None,
        option("CSV", "The filled copy. Default: NAME-marked.csv beside it.", HANDING_BACK),
    ] = None
    feedback: Annotated[
        Path | None,
        option("DIR", "A page for each student: a folder, or a .zip for Moodle.", HANDING_BACK),
    ] = None
    suggested: Annotated[
        bool,
        option(None, "Hand back suggested marks too, unchecked.", HANDING_BACK, "--suggested"),
    ] = False

    def filled(self, *, late: bool) -> Path | None:
        """Where the filled gradebook goes. Late essays get their own file."""
        end = "marked-late" if late else "marked"
        beside = self.gradebook and self.gradebook.with_stem(f"{self.gradebook.stem}-{end}")
        return self.gradebook_output or beside

    def check_places(self, filled: Path | None, given: Sequence[object]) -> None:
        """Before any work is done. `given` has the inputs, which must not be replaced."""
        from lsa_index.cli.output import check_new
        from lsa_index.reports.gradebook import check_not_edited

        if self.feedback:
            from lsa_index.reports.feedback import check_feedback_place

            check_feedback_place(self.feedback)
        if filled:
            if not self.gradebook:
                raise InputError("--gradebook-output needs --gradebook, the file that you exported")
            check_new(filled, given)
            check_not_edited(filled)


@dataclass(frozen=True)
class TeacherOptions:
    grades: Annotated[
        list[Path] | None,
        option("TABLE", "Your grades for some essays, to predict the rest. Repeatable.", MARKING),
    ] = None
    verdicts: Annotated[
        list[Path] | None,
        option("TABLE", "Your verdicts, marks and comments by key point. Repeatable.", MARKING),
    ] = None


@dataclass(frozen=True)
class JudgeOptions:
    judge: Annotated[
        str | None,
        option("NAME", "words (the default), meaning (a small model) or llm (a server).", JUDGING),
    ] = None
    encoder: Annotated[
        str | None, option("NAME", "A sentence encoder: a folder, or a hub name.", JUDGING)
    ] = None
    entailment: Annotated[
        str | None, option("NAME", "The Flan-T5 model for --judge meaning.", JUDGING)
    ] = None
    sources: Annotated[
        list[Path] | None,
        option(
            "FILE",
            "A text that the class was given. Copying it earns nothing. Repeatable.",
            JUDGING,
        ),
    ] = None


def check_batch(
    batch: BatchOptions, judge: JudgeOptions, hand_back: HandBackOptions, *, only_scores: bool
) -> None:
    """`only_scores` says that a saved assignment is used as it is, and learns nothing."""
    hands_back = hand_back != HandBackOptions()
    if batch.parts and (hands_back or not only_scores):
        raise InputError(
            "--parts scores on the scale of an --assignment, and writes only the table; "
            "first score a sample with --save"
        )
    if batch.parts and judge.judge == "llm":
        raise InputError("--parts cannot use a language model; leave out one of the two")
    if batch.resume and hands_back:
        raise InputError("--resume continues a table only; leave out --gradebook and --feedback")
