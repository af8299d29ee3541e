"""Reads a model answer or a rubric from a file."""

import io
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath, decode, read_bytes
from lsa_index.core.grids import TABLE_SUFFIXES, Grid, grids
from lsa_index.core.limits import DOCUMENT_BYTES, RUBRIC_CHARACTERS
from lsa_index.core.tables import HeaderNotFoundError, ReadOptions
from lsa_index.formats.documents.read import document_paragraphs, document_tables
from lsa_index.formats.rubric.model import LeftOut, Rubric
from lsa_index.formats.rubric.table import rubric_from_table
from lsa_index.formats.rubric.text import rubric_from_text
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language, get_language


def read_rubric(path: StrPath, *, language: str = "en") -> Rubric:
    """Read a model answer or a rubric, to give as a `Question`'s `reference`.

    `path` is a text file, a document, a table, a grid of levels, or Canvas's rubric CSV.
    `language` is the code of the language that it is written in.

    >>> question = Question("Where do koalas live?", reference=read_rubric("rubric.docx"))
    """
    return rubric_in(path, get_language(language), ReadOptions())


def rubric_in(
    path: StrPath, language: Language, options: ReadOptions, question: str = ""
) -> Rubric:
    name, suffix = str(path), Path(path).suffix.lower()
    if not Path(path).exists() and " " in name and not suffix[1:]:
        raise InputError(
            "--reference takes a file; save the model answer as one, and give its path"
        )
    data = read_bytes(path, DOCUMENT_BYTES)
    if suffix in TABLE_SUFFIXES:
        tables = grids(io.BytesIO(data), name, options.encoding)
        rubric = rubric_from_table(tables, name, language, options)
    # Read as typed, because bullets and headings show what is a point.
    elif suffix in (".txt", ".md"):
        text = decode(data, name, options.encoding)
        lines = (text.replace("**", "") if suffix == ".md" else text).splitlines()
        rubric = _from_document(lines, _piped_rows(lines), name, language, options, question)
    else:
        lines = document_paragraphs(data, name, options.encoding)
        rows = [row for table in document_tables(data, name) for row in table]
        rubric = _from_document(lines, rows, name, language, options, question)
    if not rubric.criteria:
        raise InputError(f"{path}: it has no key point; write a model answer or a rubric")
    return rubric


def _piped_rows(lines: list[str]) -> list[list[str]]:
    """The rows of a Markdown table."""
    rows = (line.strip() for line in lines if line.lstrip().startswith("|"))
    return [row[1:].removesuffix("|").split("|") for row in rows if re.search(r"\w", row)]


def _from_document(
    lines: list[str],
    rows: list[list[str]],
    name: str,
    language: Language,
    options: ReadOptions,
    question: str,
) -> Rubric:
    """Reads the document's tables if they are a rubric, and otherwise all its text."""
    if sum(map(len, lines)) > RUBRIC_CHARACTERS:
        raise InputError(f"{name}: a rubric may have {RUBRIC_CHARACTERS:,} characters at most")
    grid = Grid(lambda _: enumerate(map(list, rows), 1))
    rubric = None
    if any(cell.strip() for row in rows[:1] for cell in row):
        with suppress(HeaderNotFoundError):
            rubric = rubric_from_table([grid], name, language, options)
    if rubric is None:
        return rubric_from_text("\n".join(lines), language, question)
    inside = {tidy(part) for row in rows for cell in row for part in cell.split("\n")}
    outside = [
        LeftOut("text", line, "outside the table")
        for line in map(tidy, lines)
        if line and line not in inside and not line.startswith("|")
    ]
    return replace(rubric, left_out=(*outside, *rubric.left_out))
