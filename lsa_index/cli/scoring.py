"""The `score` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from lsa_index.cli.options import (
    LANGUAGE_MODEL,
    BatchOptions,
    CommonOptions,
    Essays,
    ModelOptions,
    QuestionOptions,
    SpaceOptions,
    option,
    output_option,
)
from lsa_index.cli.scoring_options import (
    LATE,
    MARKING,
    HandBackOptions,
    JudgeOptions,
    TeacherOptions,
    check_batch,
)
from lsa_index.core.errors import InputError, notes
from lsa_index.core.runs import Run
from lsa_index.core.workers import Workers

if TYPE_CHECKING:
    from lsa_index.cli.in_parts import EssaysInParts
    from lsa_index.cli.output import Destination
    from lsa_index.marking.scoring.fitting import Course
    from lsa_index.marking.scoring.scorer import AssignmentScorer

APP_FILE = ".lsa-index"
SHOWN = "essay_id name question_id marks score flags problem".split()
SHOWN_WITH_GRADES = "essay_id name question_id grade graded_by flags problem".split()
SHOWN_BY_POINT = "essay_id question_id point_id verdict mark look evidence".split()


def _course(source: SpaceOptions, judge_options: JudgeOptions, common: CommonOptions) -> "Course":
    from lsa_index.cli import inputs
    from lsa_index.marking.judges.choice import JudgeChoice
    from lsa_index.marking.judges.sources import read_sources
    from lsa_index.marking.scoring.fitting import Course

    judge = JudgeChoice(
        judge_options.judge or "words", judge_options.encoder, judge_options.entailment
    )
    sources = read_sources(judge_options.sources or (), inputs.read_options(common))
    if replace(source, method=source.method or "combined", corpus=None) != SpaceOptions("combined"):
        space = inputs.space(source, common)
        return Course.of(space.analyser, space, (), judge, sources)
    texts = (text for article in inputs.corpus(source, common) for text in article)
    return Course.of(inputs.language(common), None, texts, judge, sources)


def _score_parts(
    parts: "EssaysInParts",
    scorer: "AssignmentScorer",
    destination: "Destination",
    workers: Workers,
    *,
    by_point: bool,
) -> None:
    from lsa_index.marking.scoring import remarks
    from lsa_index.marking.scoring.results import EssayScore, PointResult

    job, kind = (scorer.points, PointResult) if by_point else (scorer, EssayScore)
    if scorer.lost_class:
        remarks.note_lost_class()
    notes.info("with --parts, near-duplicates are not looked for")
    parts.run(job, kind, destination, scorer.fitting(workers))


def _write_table(
    destination: "Destination", run: Run[Any], scorer: "AssignmentScorer", *, by_point: bool
) -> None:
    from lsa_index.marking.scoring.results import EssayScore, PointResult

    if by_point:
        points = run.map(lambda shard: [point for result in shard for point in result.points])
        destination.write(PointResult, points, SHOWN_BY_POINT)
    else:
        is_graded = all(scale.grading.calibration for scale in scorer.scales)
        destination.write(EssayScore, run, SHOWN_WITH_GRADES if is_graded else SHOWN)


def score(
    essays: Essays,
    *,
    question_options: QuestionOptions,
    output: Annotated[Path | None, output_option(f"{APP_FILE} for the app, .html, ")] = None,
    by_point: Annotated[
        bool, option(None, "Write a row for each essay and key point.", MARKING, "--by-point")
    ] = False,
    teacher_options: TeacherOptions,
    judge_options: JudgeOptions,
    model_options: ModelOptions,
    prompts: Annotated[
        Path | None, option("FILE", "Write each prompt that the model gets.", LANGUAGE_MODEL)
    ] = None,
    hand_back: HandBackOptions,
    save: Annotated[Path | None, option("DIR", "Keep the fitted assignment.", LATE)] = None,
    assignment: Annotated[
        Path | None, option("DIR", "Score on the scale of a saved assignment.", LATE)
    ] = None,
    source: SpaceOptions,
    common: CommonOptions,
    batch_options: BatchOptions,
) -> None:
    """Score essays against a model answer, a rubric or an ontology, with the evidence.

    Example: lsa-index score essays/koalas --questions essays/koala-question.csv -o report.html
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, check_distinct, check_new, paths_in, with_progress
    from lsa_index.formats.questions.model import Question
    from lsa_index.marking.markbook.corrections import check_no_edits_lost
    from lsa_index.marking.markbook.scored import scored_markbook
    from lsa_index.marking.scoring import remarks
    from lsa_index.marking.scoring.consulting import connected
    from lsa_index.marking.scoring.scorer import AssignmentScorer
    from lsa_index.reports.handing_back import TeachersFiles
    from lsa_index.reports.pages import page_essays

    settings = by_point, judge_options, model_options, replace(common, workers=None)
    given = (
        essays,
        source,
        question_options,
        teacher_options,
        assignment,
        hand_back.gradebook,
        settings,
    )
    destination = Destination(
        output, given, [] if by_point else [".html", APP_FILE], batch_options=batch_options
    )
    is_taught = teacher_options != TeacherOptions()
    only_scores = bool(assignment) and not (save or is_taught)
    check_batch(batch_options, judge_options, hand_back, only_scores=only_scores)
    if prompts and judge_options.judge != "llm":
        raise InputError("--prompts needs a language model; add --judge llm")
    filled = hand_back.filled(late=bool(assignment))
    check_distinct(output, filled, save, hand_back.feedback, prompts)
    if prompts:
        check_new(prompts, given)
    hand_back.check_places(filled, given)
    is_page, is_class = destination.format == ".html", destination.format == APP_FILE
    if output and is_class:
        from lsa_index.app.workspace import class_file

        class_file.check_not_marked_in(output)
    options, workers = inputs.read_options(common), Workers(common.workers, batch_options.scheduler)
    # The feedback folder may also hold essays, so it is not skipped. Our own pages are recognised
    # by their content.
    pages = hand_back.feedback if hand_back.feedback and hand_back.feedback.is_file() else None
    reader = inputs.EssayInput(
        essays, common, paths_in(given[1:], output, save, filled, pages, prompts)
    )
    model = connected(judge_options.judge, model_options.choice())

    if assignment:
        if (source, question_options, judge_options) != (
            SpaceOptions(),
            QuestionOptions(),
            JudgeOptions("llm" if model else None),
        ):
            raise InputError(
                "--assignment holds the questions, the ontology, the sources and the judge; "
                "to change them, score the whole class again"
            )
        from lsa_index.marking.scoring.stored import load_scorer

        scorer = load_scorer(assignment)
        if not model:
            remarks.note_no_model(scorer.scales)
        questions = [Question(s.question, question_id=s.question_id) for s in scorer.scales]
        if batch_options.parts:
            from lsa_index.cli.in_parts import EssaysInParts

            parts = EssaysInParts(
                essays, common, paths_in(given[1:], output), questions, split=True
            )
            _score_parts(parts, scorer, destination, workers, by_point=by_point)
            return
    else:
        course = _course(source, judge_options, common)
        questions = inputs.questions(question_options, common, course.language, required=True)
    batch = reader.batch(questions)
    needs_names = model or is_class or is_taught or hand_back != HandBackOptions()
    files = TeachersFiles.read(
        teacher_options.grades or (),
        teacher_options.verdicts or (),
        hand_back.gradebook,
        batch.names() if needs_names else {},
        options,
    )
    if output and destination.format in (".csv", ".tsv", ".xlsx"):
        check_no_edits_lost(output, [c for t in files.tables for c in t.corrections], options)
    if not assignment:
        scorer = AssignmentScorer.fit(batch, questions, course)
    scorer, marking = files.teach(
        scorer, batch, workers, is_new=not assignment, model=model, prompts=prompts
    )
    if save:
        from lsa_index.marking.scoring.stored import save_scorer

        save_scorer(save, scorer)

    scales, has_markbook = scorer.scales, bool(filled or hand_back.feedback or is_class)
    shown = {}
    if is_page or is_class or hand_back.feedback:
        shown = page_essays(batch, len(scales))
    elif filled:
        shown = {(essay.essay_id, essay.question_id): essay for essay in batch}
    run, doubts = scorer.run(batch, workers), remarks.Doubts()
    run, results = run.map(doubts.watch), []
    if shown:
        run = Run.of(results := list(with_progress(run)))
    if has_markbook:
        markbook = scored_markbook(results, shown, scales, marking, files.names)
        files.hand_back(markbook, filled, hand_back.feedback, suggested=hand_back.suggested)
    if output and is_class:
        ontologies = course.space.ontologies if not assignment and course.space else ()
        class_file.write_class_file(
            output, markbook, ontologies, scales[0].plan.task, scales[0].plan.judge.name
        )
    elif output and is_page:
        from lsa_index.reports.score_page import write_score_page

        write_score_page(output, results, shown, scales)
    else:
        _write_table(destination, run, scorer, by_point=by_point)
    doubts.note()
    if not (assignment or by_point):
        remarks.note_suggestions(scales)
    reader.finish()
