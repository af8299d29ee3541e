"""A Word file, with tracked changes accepted and comments left out."""

import posixpath
import re
from dataclasses import replace
from functools import cached_property

from lsa_index.core.errors import InputError
from lsa_index.core.xml import Element, local_tag
from lsa_index.formats.documents import drawings
from lsa_index.formats.documents.appearance import (
    OVER_PICTURE,
    WHITE,
    Appearance,
    Format,
    hex_colour,
    integer,
    write,
)
from lsa_index.formats.documents.collector import Collector
from lsa_index.formats.documents.docx_lists import Lists
from lsa_index.formats.documents.docx_shapes import behind_text, box_ground, shown_share
from lsa_index.formats.documents.docx_styles import (
    appearance,
    is_on,
    paragraph_format,
    read_styles,
    run_format,
    shading,
)
from lsa_index.formats.documents.equations import omml_text
from lsa_index.formats.documents.package import Package, attribute, flat, link_id
from lsa_index.formats.documents.symbols import symbol

_PARTS = re.compile(r"word/document\d*\.xml")
_NOTES = {"footnoteReference": "word/footnotes.xml", "endnoteReference": "word/endnotes.xml"}
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr", "tcPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FLOATING = {"drawing", "pict", "object", "contentPart", *_NOTES}


def read_docx(package: Package, collector: Collector) -> None:
    parts = sorted(filter(_PARTS.fullmatch, package.parts))
    if not parts:
        raise InputError(f"{collector.name}: not a Word document inside; save it again as .docx")
    reader = _Reader(package, collector)
    for part in parts:
        reader.read(part)
    reader.read_other_notes()
    drawings.report_ink(reader.strokes, collector)


def _unseen(element: Element, tag: str) -> bool:
    return tag in _UNSEEN or (
        tag == "sdt" and element.find("{*}sdtPr/{*}showingPlcHdr") is not None
    )


class _Reader:
    def __init__(self, package: Package, collector: Collector) -> None:
        self.strokes = 0
        self._package, self._collector, self._part = package, collector, ""
        styles = package.markup("word/styles.xml")
        try:
            self._styles = read_styles(styles)
        except InputError as error:
            raise InputError(f"{collector.name}: {error}") from error
        self._unfinished: list[str] = []  # a drop cap, or text before a deleted paragraph mark
        self._rows: list[list[str]] | None = None
        self._over_picture = 0
        self._page: Format = {}

    @cached_property
    def _lists(self) -> Lists:
        return Lists(self._package.xml("word/numbering.xml"))

    def read(self, part: str) -> None:
        self._part, root = part, self._package.xml(part)
        page = hex_colour(attribute(root.find("{*}background"), "color")) or WHITE
        self._page = self._styles.defaults | {"ground": page}
        self._story(root, self._page)

    @cached_property
    def _notes(self) -> dict[tuple[str, str], Element]:
        """Those that are not read yet, by their part and id."""
        parts = (part for part in _NOTES.values() if part in self._package.parts)
        notes = ((part, note) for part in parts for note in self._package.xml(part))
        return {(part, attribute(note, "id")): note for part, note in notes}

    def _note(self, part: str, note_id: str) -> None:
        if (note := self._notes.pop((part, note_id), None)) is not None:
            outer, self._part = self._part, part
            self._story(note, self._page)
            self._part = outer

    def read_other_notes(self) -> None:
        """Those that no text refers to."""
        for part, note_id in list(self._notes):
            self._note(part, note_id)

    def _story(self, holder: Element, around: Format) -> None:
        self._blocks(holder, around)
        self._finish()

    def _finish(self, number: str = "", heading: bool = False) -> None:
        self._collector.add("".join(self._unfinished), number, heading)
        self._unfinished = []

    def _blocks(self, holder: Element, around: Format) -> None:
        for element in holder:
            tag = local_tag(element)
            if tag == "p":
                self._paragraph(element, around)
            elif tag == "tbl":
                self._table(element, around)
            elif tag == "altChunk":
                target = self._package.target(self._part, link_id(element))
                self._collector.embed(self._package.file(target), posixpath.basename(target))
            elif tag in ("oMath", "oMathPara"):
                self._collector.add(omml_text(element))
            elif tag == "tr" and self._rows is not None:
                if element.find("{*}trPr/{*}del") is None:
                    row: list[str] = []
                    self._rows.append(row)  # before the rows of any table inside it
                    row += [self._cell(cell, around) for cell in _cells(element)]
                    self._collector.end_row()
            elif not _unseen(element, tag):
                self._blocks(element, around)

    def _table(self, table: Element, around: Format) -> None:
        self._finish()
        outer = self._rows
        if outer is None:
            self._rows = []
            self._collector.tables.append(self._rows)
        style = self._styles.table(attribute(table.find("{*}tblPr/{*}tblStyle")), around["ground"])
        self._collector.start_table()
        self._blocks(table, around | style | shading(table.find("{*}tblPr/{*}shd")))
        self._collector.end_table()
        self._rows = outer

    def _cell(self, cell: Element, around: Format) -> str:
        start = len(self._collector.items)
        self._story(cell, around | shading(cell.find("{*}tcPr/{*}shd")))
        self._collector.end_cell(integer(attribute(cell.find("{*}tcPr/{*}gridSpan")), 1))
        return "\n".join(self._collector.texts(start))

    def _paragraph(self, paragraph: Element, around: Format) -> None:
        if not len(paragraph) and not self._unfinished:
            return
        own = paragraph_format(next(paragraph.iterchildren("{*}pPr"), None))
        style = own.pop("style", self._styles.default_paragraph)
        if behind_text(paragraph):
            self._over_picture = OVER_PICTURE
        if self._over_picture:
            self._over_picture -= 1
            around = around | {"ground": None}
        formatting = around | self._styles.format(style) | own
        floating: list[Element] = []
        self._inline(paragraph, formatting, appearance(formatting), floating)
        if not formatting.get("runs_on"):
            number = ""
            if "numId" in formatting and (self._unfinished or not formatting.get("hidden")):
                number = self._lists.next_label(formatting["numId"], formatting.get("ilvl"), style)
            self._finish(number, formatting.get("heading", False))
        # A text box, a note or a picture comes after the paragraph that holds it.
        unfinished, self._unfinished = self._unfinished, []
        for element in floating:
            self._floating(element, around)
        self._unfinished = unfinished

    def _inline(
        self, holder: Element, formatting: Format, shown: Appearance, floating: list[Element]
    ) -> None:
        for element in holder:
            tag = local_tag(element)
            if tag == "t":
                write(self._unfinished, flat(element.text), shown, self._collector)
            elif tag == "rPr":
                if own := run_format(element):
                    style = self._styles.format(own.pop("style", ""))
                    shown = appearance(formatting | style | own)
            elif tag in _CHARACTERS:
                self._unfinished.append("" if shown.hidden else _CHARACTERS[tag])
            elif tag == "sym":
                code = attribute(element, "char")
                if re.fullmatch("[0-9a-fA-F]{1,4}", code):
                    drawn = symbol(int(code, 16), attribute(element, "font"))
                    write(self._unfinished, drawn, replace(shown, font=""), self._collector)
            elif tag == "ffData":
                write(self._unfinished, _field_text(element), shown, self._collector)
            elif tag in ("oMath", "oMathPara"):
                self._equation(element, formatting)
            elif tag in _FLOATING:
                if not shown.hidden:
                    floating.append(element)
            elif not _unseen(element, tag):
                self._inline(element, formatting, shown, floating)

    def _equation(self, equation: Element, formatting: Format) -> None:
        for run in equation.iter("{*}r"):
            own: Format = {}
            for properties in run.iterchildren("{*}rPr"):
                own |= run_format(properties)
            shown = appearance(formatting | self._styles.format(own.get("style", "")) | own)
            for text in run.iterchildren("{*}t"):
                parts: list[str] = []
                write(parts, flat(text.text), shown, self._collector)
                text.text = "".join(parts)
        text = omml_text(equation)
        self._unfinished.append(f" {text} " if local_tag(equation) == "oMathPara" else text)

    def _floating(self, element: Element, around: Format) -> None:
        package, part, collector = self._package, self._part, self._collector
        match local_tag(element):
            case "Fallback":  # it repeats the choice before it, for older programs
                pass
            case "footnoteReference" | "endnoteReference" as tag:
                self._note(_NOTES[tag], attribute(element, "id"))
            case "txbxContent":
                self._story(element, around | box_ground(element, around["ground"]))
            case "blip" | "imagedata":
                drawings.add_picture(package, part, element, shown_share(element), collector)
            case "relIds":
                drawings.read_smart_art(package, part, element, collector)
            case "contentPart":
                self.strokes += drawings.count_strokes(package, part, element)
            case "textpath":  # WordArt
                collector.add(attribute(element, "string"))
            case "object" if (embedded := element.find("{*}OLEObject")) is not None:
                program = attribute(embedded, "ProgID")
                drawings.read_linked_object(package, part, embedded, program, collector)
            case _:
                for child in element:
                    self._floating(child, around)


def _field_text(field: Element) -> str:
    """What a form's drop-down list or tick box shows. Word does not store that as text."""
    if (box := field.find("{*}checkBox")) is not None:
        states = [*box.findall("{*}checked"), *box.findall("{*}default")]
        return "☒" if states and is_on(states[0]) else "☐"
    entries = list(map(attribute, field.findall("{*}ddList/{*}listEntry")))
    chosen = [*field.findall("{*}ddList/{*}result"), *field.findall("{*}ddList/{*}default")]
    place = integer(attribute(chosen[0])) if chosen else 0
    return entries[place] if 0 <= place < len(entries) else ""


def _cells(holder: Element) -> list[Element]:
    """A content control may lie between a row and its cell."""
    cells = []
    for child in holder:
        tag = local_tag(child)
        if tag == "tc":
            cells.append(child)
        elif not _unseen(child, tag):
            cells += _cells(child)
    return cells
