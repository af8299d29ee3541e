"""Turns a command's options into the library's objects."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from lsa_index.cli.options import BuildOptions, CommonOptions, QuestionOptions, SpaceOptions
from lsa_index.cli.progress import progress, say
from lsa_index.core.errors import InputError, check_choice, listing, notes
from lsa_index.core.files import UNFINISHED
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.column_roles import ANSWER
from lsa_index.formats.essays.corpus import read_corpus
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.read import asked_of, essays_in
from lsa_index.formats.essays.reading_log import ReadingLog
from lsa_index.formats.questions.asking import batch_for
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.formats.questions.read import read_questions
from lsa_index.formats.rubric.read import rubric_in
from lsa_index.formats.stop_words import read_stop_words
from lsa_index.language.words import Language, get_language, primary_code
from lsa_index.lsa.space.semantic import SemanticSpace

if TYPE_CHECKING:
    from lsa_index.formats.ontology.read import OntologyFiles

UNREADABLE = 3  # the exit status when the work is done, but some essays could not be read
FIELDS = """essay_id text name question_id question reference key_point weight grade gradebook
    gradebook_id subject relation object term definition synonyms query_id relevant title
    subject_id object_id predicate_id score rank iri point_id verdict mark comment
    description kind accept misconception ignore""".split()


def read_options(common: CommonOptions) -> ReadOptions:
    columns = {}
    for entry in common.column or ():
        field, _, header = entry.partition("=")
        if not header.strip():
            raise InputError(f"--column {entry}: write it as FIELD=HEADER, such as text=Answer")
        if not field.strip().lower().startswith(ANSWER):
            check_choice("--column field", field.strip().lower(), [*FIELDS, f"{ANSWER}ID"])
        columns[field.strip().lower()] = header
    return ReadOptions(common.encoding, columns, common.ocr, common.language or "en")


def language(common: CommonOptions) -> Language:
    stop_words = read_stop_words(common.stop_words, common.encoding) if common.stop_words else None
    return get_language(common.language or "en", stop_words)


def ontology_files(paths: Sequence[Path], common: CommonOptions) -> "OntologyFiles":
    from lsa_index.formats.ontology.read import OntologyFiles

    return OntologyFiles(paths, common.language or "en", read_options(common))


def corpus(tuning: BuildOptions, common: CommonOptions) -> Iterator[list[str]]:
    options = read_options(common)
    articles = (article for path in tuning.corpus or () for article in read_corpus(path, options))
    return progress(articles, "reading the corpus")


def built_space(
    paths: Sequence[Path], tuning: BuildOptions, common: CommonOptions, *, apart: bool = True
) -> SemanticSpace:
    """Builds a space. Unless `apart`, an imported file is part of the file that imports it."""
    from lsa_index.formats.ontology.mapping_files import read_mapping

    analyser, options = language(common), read_options(common)
    files = ontology_files(paths, common)
    return SemanticSpace.build(
        files.each() if apart else files.closures(),
        language=analyser.code,
        stop_words=analyser.stop_words,
        method=tuning.method or "combined",
        rank=tuning.rank,
        corpus=(Essay("", tuple(article)) for article in corpus(tuning, common)),
        equivalences=(
            pair for path in tuning.mapping or () for pair in read_mapping(path, options)
        ),
    )


def saved_space(path: Path, tuning: BuildOptions, common: CommonOptions) -> SemanticSpace:
    space = SemanticSpace.load(path)
    if tuning.corpus or tuning.mapping or common.stop_words:
        raise InputError(
            f"{path}: a saved space takes no --corpus, --mapping or --stop-words; "
            "give them to build"
        )
    if common.language and primary_code(common.language) != space.language:
        raise InputError(
            f"{path}: it was built for --language {space.language}; "
            f"build it again for {common.language}"
        )
    rebuilt = space.rebuilt(tuning.method, tuning.rank)
    if rebuilt is not space:
        notes.info(f"{path} was built with another method or rank, so it is worked out again")
    return rebuilt


def named_space(
    paths: Sequence[Path], tuning: BuildOptions, common: CommonOptions, *, apart: bool = True
) -> SemanticSpace:
    """A space from the arguments, which are ontologies or one saved space."""
    if len(paths) == 1 and paths[0].is_dir():
        return saved_space(paths[0], tuning, common)
    return built_space(paths, tuning, common, apart=apart)


def space(source: SpaceOptions, common: CommonOptions) -> SemanticSpace:
    if (source.ontology and source.space) or not (source.ontology or source.space or source.corpus):
        raise InputError("give either --ontology FILE or --space DIR")
    if source.space:
        return saved_space(source.space, source, common)
    return built_space(source.ontology or (), source, common)


def questions(
    question_options: QuestionOptions,
    common: CommonOptions,
    analyser: Language | None = None,
    *,
    required: bool,
) -> list[Question]:
    options = read_options(common)
    texts, table = question_options.question or [], question_options.questions
    if (texts and table) or (required and not texts and not table):
        raise InputError("give either --question TEXT or --questions TABLE")
    if reference := question_options.reference:
        if len(texts) != 1:
            raise InputError(
                "--reference goes with one --question; "
                "for several, use a table with a reference column"
            )
        rubric = rubric_in(reference, analyser or language(common), options, texts[0])
        return as_questions(Question(texts[0], reference=rubric))
    return read_questions(table, options) if table else as_questions(texts)


class EssayInput:
    """Reads essays with progress, and remembers those that could not be read."""

    def __init__(self, paths: list[Path], common: CommonOptions, others: Iterable[Path]) -> None:
        """`others` are the command's other files. They are never read as essays."""
        self._essays = partial(essays_in, paths, read_options(common), skip=skipped(others))
        self._log = ReadingLog()

    def batch(self, asked: Sequence[Question] = (), *, split: bool = True) -> Batch:
        essays = progress(self._essays(asked=asked_of(asked), split=split), "reading essays")
        return batch_for(self._log.watched(essays), [question.question_id for question in asked])

    def finish(self) -> None:
        report_reading(self._log)


def skipped(others: Iterable[Path]) -> set[Path]:
    return {Path(f"{path.resolve()}{end}") for path in others for end in ("", *UNFINISHED)}


def report_reading(log: ReadingLog) -> None:
    if log.by_ocr:
        notes.warning(f"read by OCR, which makes mistakes: {listing(dict.fromkeys(log.by_ocr))}")
    for problem in dict.fromkeys(log.problems):
        say(f"not read: {problem}")
    if log.problems:
        raise typer.Exit(UNREADABLE)
