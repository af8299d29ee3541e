"""The `score` command."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    Asking,
    Batching,
    Common,
    Encoder,
    Essays,
    PageOutput,
    Source,
    option,
)

HANDING_BACK, LATE = "Handing marks back", "Late essays"
SHOWN = "essay_id question_id score grade covered missing flags problem".split()


@dataclass(frozen=True)
class Returning:
    gradebook: Annotated[
        Path | None,
        option("CSV", "A Moodle grading worksheet or Canvas gradebook to fill in.", HANDING_BACK),
    ] = None
    gradebook_output: Annotated[
        Path | None,
        option("CSV", "The filled copy. Default: NAME-marked.csv beside it.", HANDING_BACK),
    ] = None
    feedback: Annotated[
        Path | None, option("DIR", "Write a page for each student.", HANDING_BACK)
    ] = None

    def filled(self, *, late: bool) -> Path | None:
        """A late essay's marks do not replace the class's."""
        end = "marked-late" if late else "marked"
        beside = self.gradebook and self.gradebook.with_stem(f"{self.gradebook.stem}-{end}")
        return self.gradebook_output or beside


def score(
    essays: Essays,
    *,
    asking: Asking,
    grades: Annotated[
        Path | None, option("TABLE", "Your grades for some essays, to predict the rest.")
    ] = None,
    output: PageOutput = None,
    returning: Returning,
    save: Annotated[Path | None, option("DIR", "Keep the fitted assignment.", LATE)] = None,
    assignment: Annotated[
        Path | None, option("DIR", "Score on the scale of a kept assignment.", LATE)
    ] = None,
    source: Source,
    encoder: Encoder = None,
    common: Common,
    batching: Batching,
) -> None:
    """Score essays against a model answer, a rubric or an ontology, with the evidence.

    Example: lsa-index score essays/koalas --questions essays/koala-question.csv -o report.html
    """
    from lsa_index.base.errors import InputError
    from lsa_index.base.workers import Workers
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, check_distinct, check_new, paths_in, with_progress
    from lsa_index.essays.grades import read_grades
    from lsa_index.reports.gradebook import fill_gradebook
    from lsa_index.reports.pages import page_essays
    from lsa_index.reports.score_page import write_feedback, write_score_page
    from lsa_index.reports.worksheet import Worksheet
    from lsa_index.scoring.scorer import Scorer
    from lsa_index.scoring.stored import load_scorer, save_scorer
    from lsa_index.scoring.task import EssayScore

    given = (
        essays,
        source,
        asking,
        grades,
        assignment,
        encoder,
        returning.gradebook,
        replace(common, workers=None),
    )
    destination = Destination(output, given, [".html"], resume=batching.resume)
    if batching.resume and returning != Returning():
        raise InputError("--resume continues a table only; leave out --gradebook and --feedback")
    filled = returning.filled(late=bool(assignment))
    check_distinct(output, filled, save, returning.feedback)
    if filled:
        if not returning.gradebook:
            raise InputError("--gradebook-output needs --gradebook, the file that you exported")
        check_new(filled, given)
    options, workers = inputs.read_options(common), Workers(common.workers, batching.scheduler)
    gradebook = Worksheet(returning.gradebook, options) if returning.gradebook else None
    reader = inputs.EssayReader(
        essays, common, paths_in(given[1:], output, save, returning, filled)
    )

    if assignment:
        if (source, asking, grades, encoder, save) != (Source(), Asking(), None, None, None):
            raise InputError(
                "--assignment holds the questions, ontology and grades; "
                "to change them, score the whole class again"
            )
        fitted = load_scorer(assignment)
        batch = reader.batch(fitted.question_ids)
    else:
        questions = inputs.questions(asking, common, required=True)
        marks = read_grades(grades, options) if grades else None
        space = (
            None
            if replace(source, method=source.method or "combined") == Source("combined")
            else inputs.space(source, common)
        )
        language = space.analyser if space else inputs.language(common)
        batch = reader.batch([question.question_id for question in questions])
        fitted = Scorer.fit(batch, questions, space, language, marks, encoder, workers)
        if save:
            save_scorer(save, fitted)

    tasks, is_page = fitted.tasks, destination.format == ".html"
    shown = page_essays(batch, len(tasks)) if is_page or returning.feedback else {}
    run = fitted.run(batch, workers)
    results = list(with_progress(run)) if shown or gradebook else []
    if output and is_page:
        write_score_page(output, results, shown, tasks)
    else:
        destination.write(EssayScore, results or run, SHOWN)
    if returning.feedback:
        write_feedback(returning.feedback, results, shown, tasks)
    if gradebook and filled:
        fill_gradebook(gradebook, results, tasks, filled)
    if not assignment:
        fitted.note_suggestions()
    reader.finish()
