"""Reads a model answer or a rubric from a file."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath, decode, read_bytes
from lsa_index.core.grids import TABLE_SUFFIXES, Grid, grids
from lsa_index.core.limits import DOCUMENT_BYTES, RUBRIC_CHARACTERS
from lsa_index.core.tables import HeaderNotFoundError, ReadOptions
from lsa_index.formats.documents.read import document_paragraphs, document_tables
from lsa_index.formats.rubric.lines import WEIGHTS, weighed
from lsa_index.formats.rubric.model import LeftOut, Rubric
from lsa_index.formats.rubric.shapes import Cells, as_grid
from lsa_index.formats.rubric.table import rubric_from_table
from lsa_index.formats.rubric.text import rubric_from_text
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language, get_language, words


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
        text = text.replace("**", "") if suffix == ".md" else text
        rubric = typed_rubric(text, name, language, options, question)
    else:
        lines = document_paragraphs(data, name, options.encoding)
        rubric = _from_document(
            lines, document_tables(data, name), name, language, options, question
        )
    if not rubric.criteria:
        raise InputError(f"{path}: it has no key point; write a model answer or a rubric")
    return rubric


def typed_rubric(
    text: str, name: str, language: Language, options: ReadOptions, question: str
) -> Rubric:
    """It may have a table, in Markdown or pasted from another program."""
    lines = text.splitlines()
    tables = [_piped_rows(lines) or _pasted_rows(text)]
    return _from_document(lines, tables, name, language, options, question)


def _pasted_rows(text: str) -> list[list[str]]:
    """Cells between tabs. With fewer than three, a tab only stands before a mark."""
    if "\t" not in text or len(text) > RUBRIC_CHARACTERS:
        return []
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
    is_table = sum(sum(map(bool, row)) > 2 for row in rows) > 1
    return [row for row in rows if len(row) > 1] if is_table else []


def _piped_rows(lines: list[str]) -> list[list[str]]:
    """The rows of a Markdown table."""
    rows = (line.strip() for line in lines if line.lstrip().startswith("|"))
    return [row[1:].removesuffix("|").split("|") for row in rows if re.search(r"\w", row)]


def _titles(lines: list[str], tables: list[Cells]) -> list[str]:
    """The line above each table, or "" if that is in a table too."""
    inside = {
        tidy(part) for table in tables for row in table for c in row for part in c.split("\n")
    }
    titles, start = [], 0
    for table in tables:
        first = tidy(next(cell for row in table for cell in row if cell.strip()).split("\n")[0])
        place = next(
            (n for n in range(start, len(lines)) if lines[n].lstrip("| ").startswith(first)), 0
        )
        above = next(filter(None, map(tidy, reversed(lines[start:place]))), "")
        titles.append("" if above in inside else above.lstrip("# "))
        start = max(start, place + 1)
        while start < len(lines) and (tidy(lines[start]) in inside or lines[start].startswith("|")):
            start += 1
    return titles


def _from_document(
    lines: list[str],
    tables: list[Cells],
    name: str,
    language: Language,
    options: ReadOptions,
    question: str,
) -> Rubric:
    """Reads the document's tables if they are a rubric, and otherwise all its text."""
    if sum(map(len, lines)) > RUBRIC_CHARACTERS:
        raise InputError(f"{name}: a rubric may have {RUBRIC_CHARACTERS:,} characters at most")
    tables = [table for table in tables if any(cell.strip() for row in table for cell in row)]
    if not tables:
        return rubric_from_text("\n".join(lines), language, question)
    titles = _titles(lines, tables)
    rows = [row for each in map(as_grid, tables, titles) for row in each]
    width = max(map(len, rows), default=0)
    if rows and rows[0][:1] == ["criterion"]:  # a later table may have more levels
        rows[0] = rows[0] + [f"Level {n}" for n in range(len(rows[0]), width)]
    try:
        rubric = (
            rubric_from_table(
                [Grid(lambda _: enumerate(map(list, rows), 1))], name, language, options
            )
            if rows
            else None
        )
    except HeaderNotFoundError:
        rubric = None
    if rubric is None:
        rubric = rubric_from_text("\n".join(lines), language, question)
        if any(len(row) > 2 for row in rows):
            remark = (
                "its table has no header that is known, so each cell was read as a line; check them"
            )
            return replace(rubric, remarks=(remark, *rubric.remarks))
        return rubric
    # A PDF gives a row as one paragraph, so words are compared.
    used = " ".join(cell for table in (*tables, rows) for row in table for cell in row)
    inside = set(words(used))
    outside = [
        LeftOut("text", line, "outside the table")
        for line in map(tidy, lines)
        if not inside.issuperset(words(weighed(line.rstrip("."), WEIGHTS)[0]))
        and not line.startswith("|")
    ]
    return replace(rubric, left_out=(*outside, *rubric.left_out))
