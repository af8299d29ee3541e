"""Moodle: its zip of submissions, its grading worksheet, and the zip of feedback that it takes.

The worksheet's headers are in the teacher's language. So a column is found by its header where
that is known, and otherwise by its place and its cells.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lsa_index.core.cells import parse_number
from lsa_index.core.sources import Source
from lsa_index.core.tables import header_key
from lsa_index.formats.course_systems.model import (
    Download,
    GradebookLayout,
    GradebookRow,
    Rows,
    Submission,
    cells,
    first_match,
    given_grade,
    name_words,
    named_parts,
    no_scales,
    places,
)

NAME = "Moodle"
ADVICE = (
    "upload the worksheet first, and the feedback zip after it: Moodle skips a row whose grade or "
    "feedback has changed since the export",
    "to correct a mark later, export a new worksheet, or let Moodle update records that were "
    "modified more recently",
    "Moodle may skip a mark of 0, so check those after the upload",
)

# A folder, or the start of a file's name. The number is a participant's or, since 4.1, a group's.
# The students who are in no group have no number.
_FOLDER = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_")
_PARTICIPANT = re.compile(
    r"(?:Participante?|Partecipante|Teilnehmer(?:[/*:_]?in)?|Deelnemer|Deltagare) ?(\d*)", re.I
)
_IDENTIFIER = re.compile(r"(\D+?) ?(\d+)")
_MAXIMUM = re.compile(r"\d+([.,]\d+)?")  # Moodle writes decimals, and a spreadsheet may drop them

GRADES = "grade|valutazione|bewertung|note|calificación|nota|cijfer".split("|")
MAXIMA = "maximum grade|voto massimo|valutazione massima|bestwertung|note maximale".split("|")
NAMES = "full name|nome completo|vollständiger name|nom complet|nombre completo".split("|")
OTHER_IDS = "id number|username|email address".split("|")
_GROUPS = "group|gruppo|gruppe|groupe|grupo|groep".split("|")
_SCALES = "scale|scala|skala|barème|escala|schaal".split("|")
_TEXTS = "online text|testo online|texteingabe online|texte en ligne|texto en línea".split("|")
_NO = set(
    "no nein non nee não nie ne nej nei ei nem nu нет ні hayır όχι لا 否 いいえ 아니오".split()
)
_DRAFT = re.compile(
    r"(draft|bozza|entwurf|brouillon|borrador|rascunho|kladwerk|concept|utkast|черновик|مسودة"
    r"|草稿|下書き) ?[(（]",
    re.IGNORECASE,
)


def participant_id(cell: str) -> str:
    """The worksheet calls essay 4101 "Participant 4101"."""
    return match[1] if (match := _PARTICIPANT.fullmatch(cell)) and match[1] else cell


def download(sources: Sequence[Source]) -> Download:
    by_id: dict[str, Submission] = {}
    others = []
    for source in sources:
        if named := first_match(_FOLDER.match, named_parts(source)):
            essay_id = named["id"] or named["name"]
            name = "" if _PARTICIPANT.fullmatch(named["name"]) else named["name"]
            by_id.setdefault(essay_id, Submission(essay_id, name)).sources.append(source)
        else:
            others.append(source)
    return Download(list(by_id.values()), others)


def feedback_name(name: str, participant: str) -> str:
    """Where Moodle's importer looks for a student's file. It splits the folder's name at "_"."""
    plain = re.sub(r"[\W_]+", " ", name).strip()[:60] or "Participant"
    return f"{plain}_{participant}_assignsubmission_file/feedback.html"


@dataclass(frozen=True)
class Worksheet:
    header: Sequence[str]
    rows: Rows

    @property
    def is_one(self) -> bool:
        """Whether every row starts with one word and a number, and the layout is Moodle's."""
        first = _IDENTIFIER.fullmatch(self.rows[0][0])
        if not (first and (_PARTICIPANT.fullmatch(first[0]) or self._has_dates)):
            return False
        ids = (_IDENTIFIER.fullmatch(row[0]) for row in self.rows)
        return all(match and match[1] == first[1] for match in ids)

    @property
    def _has_dates(self) -> bool:
        has_brackets = any(re.search("[(（]", cell) for cell in self.header)
        return bool(has_brackets and self.maximum and self._modified)

    def number(self, row: Sequence[str]) -> str:
        return _IDENTIFIER.sub(r"\2", row[0])

    @property
    def maximum(self) -> list[int]:
        """The last column with the same number in every row, after one that could hold grades."""

        def fits(place: int) -> bool:
            value = self.rows[0][place]
            grades = (row[place - 1] for row in self.rows)
            return (
                all(row[place] == value for row in self.rows)
                and bool(_MAXIMUM.fullmatch(value))
                and (not value.isdigit() or place - 1 in places(self.header, GRADES))
                and all(not grade or parse_number(grade) is not None for grade in grades)
            )

        return places(self.header, MAXIMA) or list(filter(fits, range(2, len(self.header))))[-1:]

    @property
    def _modified(self) -> list[int]:
        """The columns "Last modified (submission)" and "Last modified (grade)", or the second."""
        first = max(self.maximum + places(self.header, _SCALES), default=0) + 1
        return [n for n, cell in enumerate(self.header) if n >= first and re.search("[(（]", cell)]

    @property
    def online_text(self) -> list[int]:
        dates = self._modified
        between = [dates[0] + 1] if len(dates) == 2 and dates[1] - dates[0] == 2 else []
        return places(self.header, _TEXTS) or between

    @property
    def comments(self) -> int | None:
        after = [n + 1 for n in self._modified[-1:] if n + 1 not in self.online_text]
        columns = places(self.header, ["feedback comments"]) or after
        return columns[0] if columns and columns[0] < len(self.header) else None

    @property
    def names(self) -> list[int]:
        """With names hidden, the second column is the status, which hardly varies."""
        known = places(self.header, NAMES) or places(self.header, ["first name", "last name"])
        if known or header_key(self.header[0]) == "identifier" or places(self.header[1:2], _GROUPS):
            return known
        names = {row[1] for row in self.rows} - {""}
        is_name = len(names) > len(self.rows) / 2 and self.maximum != [2]
        return [1] if is_name and self.online_text != [1] else []

    def groups(self, grade: int, submitters: Sequence[str]) -> list[int]:
        """The column, after the name and the status, that has the names on the zip's folders."""
        named = set(map(name_words, submitters)) - {()}
        holding = [
            n for n in range(1, grade) if any(name_words(row[n]) in named for row in self.rows)
        ]
        return places(self.header, _GROUPS) or ([] if 1 in holding else holding[-1:])


def layout(
    header: Sequence[str], rows: Rows, name: str, submitters: Sequence[str]
) -> GradebookLayout | None:
    sheet = Worksheet(header, rows)
    if not sheet.is_one:
        return None
    maximum = sheet.maximum
    if places(header, _SCALES) and not maximum:
        raise no_scales(name)
    ids = [0, *places(header, OTHER_IDS)]
    ids += [n for n in range(1, len(header)) if n not in ids and all("@" in r[n] for r in rows)]

    def students(grade: int) -> list[GradebookRow]:
        names, groups = sheet.names, sheet.groups(grade, submitters)
        return [
            GradebookRow(
                row=place,
                ids=(sheet.number(row), *(row[n] for n in ids)),
                name=cells(row, names),
                grade=given_grade(row[grade]),
                maximum=cells(row, maximum),
                shown_id=row[0],
                group=cells(row, groups),
                # "Grade can be changed" follows the maximum, and perhaps a workflow state.
                is_locked=any(cell.casefold() in _NO for cell in row[grade + 2 : grade + 4]),
                is_draft=any(map(_DRAFT.match, row[1:grade])),
            )
            for place, row in enumerate(rows)
        ]

    grades = places(header, GRADES)[:1] or [n - 1 for n in maximum]
    return GradebookLayout(
        NAME, grades, ids, students, comment_column=sheet.comments, skips_zeros=True, advice=ADVICE
    )
