"""The options that commands share. Nothing heavy is imported here, so that help is quick."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from lsa_index.core.models.server import ModelChoice

READING, SPACE, BATCH = "Reading files", "Tuning the space", "Large batches"
SSSOM = ".sssom.tsv"


def option(
    metavar: str | None, text: str, panel: str | None = None, *names: str, **more: Any
) -> Any:
    return typer.Option(
        *names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False, **more
    )


def argument(metavar: str, text: str) -> Any:
    return typer.Argument(metavar=metavar, help=text, show_default=False)


def output_option(formats: str = "") -> Any:
    text = f"Write to a file: {formats}.csv, .tsv, .xlsx, .json, .jsonl or .parquet."
    return option("FILE", text, None, "--output", "-o")


def _one_header_each(entries: list[str] | None) -> list[str] | None:
    """`--column` can be repeated, but only for different fields."""
    first: dict[str, str] = {}
    for entry in entries or ():
        field, _, header = (part.strip() for part in entry.partition("="))
        earlier = first.setdefault(field.lower(), header)
        if earlier.casefold() != header.casefold():
            raise typer.BadParameter(
                f"{field} was given both {earlier!r} and {header!r}; keep one."
            )
    return entries


Essays = Annotated[list[Path], argument("ESSAYS...", "Files, folders, zips or tables.")]
Output = Annotated[Path | None, output_option()]
PageOutput = Annotated[Path | None, output_option(".html, ")]
Folder = Annotated[Path, option("DIR", "The folder to write.", None, "--output", "-o")]
Branches = Annotated[
    list[str] | None,
    option("CLASS", "Only this class and those under it: an IRI, CURIE or label. Repeatable."),
]
Encoder = Annotated[
    str | None,
    option(
        "NAME", "Add a sentence encoder: a folder, or a hub name to download.", "Optional resources"
    ),
]


@dataclass(frozen=True)
class CommonOptions:
    language: Annotated[
        str | None,
        option("CODE", "en (the default), de, es, fr, it, nl, pt, or another with --stop-words."),
    ] = None
    stop_words: Annotated[
        Path | None, option("FILE", "A stop list, with a word on each line.", READING)
    ] = None
    column: Annotated[
        list[str] | None,
        option(
            "FIELD=HEADER",
            'Name a column, as in text=Answer or "question 2=D". Repeatable.',
            READING,
            callback=_one_header_each,
        ),
    ] = None
    encoding: Annotated[
        str | None,
        option("NAME", "The encoding of text files, if it is detected wrongly.", READING),
    ] = None
    ocr: Annotated[
        bool, option(None, "Read scans and photos. It needs Tesseract.", READING, "--ocr")
    ] = False
    workers: Annotated[
        int | None, option("N", "How many work at once. Default: one for each core.", BATCH, min=1)
    ] = None


@dataclass(frozen=True)
class MethodOptions:
    method: Annotated[str | None, option("NAME", "combined (the default) or paper.", SPACE)] = None
    rank: Annotated[
        int | None, option("K", "Dimensions to keep. Default: chosen from the data.", SPACE, min=1)
    ] = None


@dataclass(frozen=True)
class BuildOptions(MethodOptions):
    corpus: Annotated[
        list[Path] | None,
        option("PATH", "Background text, such as course notes. Repeatable.", SPACE),
    ] = None
    mapping: Annotated[
        list[Path] | None,
        option("FILE", "Merge the classes that are equivalent in this mapping. Repeatable.", SPACE),
    ] = None


@dataclass(frozen=True)
class SpaceOptions(BuildOptions):
    ontology: Annotated[
        list[Path] | None, option("FILE", "An ontology, concept map or glossary. Repeatable.")
    ] = None
    space: Annotated[
        Path | None, option("DIR", "A space saved by build, in place of --ontology.")
    ] = None


@dataclass(frozen=True)
class QuestionOptions:
    question: Annotated[
        list[str] | None, option("TEXT", "The question, or a relation such as eat(koala, leaf).")
    ] = None
    reference: Annotated[
        Path | None, option("FILE", "A model answer or rubric for --question.")
    ] = None
    questions: Annotated[
        Path | None, option("TABLE", "Columns question_id, question and, if you like, reference.")
    ] = None


@dataclass(frozen=True)
class BatchOptions:
    scheduler: Annotated[
        str | None, option("ADDRESS", "Run on this Dask cluster, which is sent the texts.", BATCH)
    ] = None
    resume: Annotated[bool, option(None, "Continue an interrupted batch.", BATCH, "--resume")] = (
        False
    )
    parts: Annotated[
        bool,
        option(
            None, "Workers read the input themselves, and write -o as a folder.", BATCH, "--parts"
        ),
    ] = False


LANGUAGE_MODEL = "A language model"


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[str | None, option("NAME", "A model that the server has.", LANGUAGE_MODEL)] = (
        None
    )
    server: Annotated[
        str | None, option("URL", "Its server. Default: one on this machine.", LANGUAGE_MODEL)
    ] = None
    send_to: Annotated[
        str | None, option("HOST", "Allow the text to go to this other machine.", LANGUAGE_MODEL)
    ] = None

    def choice(self) -> "ModelChoice":
        from lsa_index.core.models.server import ModelChoice

        return ModelChoice(self.model or "", self.server or "", self.send_to or "")
