"""An OpenDocument text, with tracked changes accepted and comments left out."""

import posixpath
from dataclasses import dataclass, replace
from functools import partial

from lsa_index.core import limits
from lsa_index.core.errors import InputError
from lsa_index.core.xml import Element, local_tag
from lsa_index.formats.documents.appearance import OVER_PICTURE, Appearance, integer, points, write
from lsa_index.formats.documents.collector import Collector, Picture, page_share
from lsa_index.formats.documents.drawings import read_object
from lsa_index.formats.documents.equations import mathml_text
from lsa_index.formats.documents.odt_styles import Styles, next_label
from lsa_index.formats.documents.package import Package, attribute, flat

_UNSEEN = {
    "tracked-changes", "annotation", "note-citation", "desc", "title", "binary-data", "number",
    "automatic-styles", "font-face-decls", "ruby-text",
}  # fmt: skip
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "caption"}


@dataclass(frozen=True)
class _List:
    style: str
    counts: dict[int, int]
    depth: int


def read_odt(package: Package, collector: Collector, folder: str = "", depth: int = 1) -> None:
    if b"encryption-data" in package.markup("META-INF/manifest.xml"):
        raise InputError(f"{collector.name}: it is encrypted; ask for a copy without a password")
    if f"{folder}content.xml" not in package.parts:
        raise InputError(
            f"{collector.name}: not an OpenDocument text inside; save it again as .odt"
        )
    content = package.xml(f"{folder}content.xml")
    styles = Styles(package.xml(f"{folder}styles.xml"), content)
    _Reader(package, collector, styles, folder, depth).blocks(content, styles.page, None)


class _Reader:
    def __init__(
        self, package: Package, collector: Collector, styles: Styles, folder: str, depth: int
    ) -> None:
        self._package, self._collector, self._styles = package, collector, styles
        self._folder, self._depth = folder, depth
        self._rows: list[list[str]] | None = None
        self._counts: dict[str, dict[int, int]] = {}  # by a list's id, and by its style
        self._outline: dict[int, int] = {}
        self._label: str | None = None  # of the list item whose first paragraph comes next
        self._over_picture = 0

    def _styled(self, family: str, element: Element, around: Appearance) -> Appearance:
        name = attribute(element, "style-name")
        return self._styles.apply(family, name, around) if name else around

    def blocks(self, holder: Element, around: Appearance, within: _List | None) -> None:
        for element in holder:
            self._block(element, around, within)

    def _block(self, element: Element, around: Appearance, within: _List | None) -> None:
        match tag := local_tag(element):
            case "p" | "h":
                self._paragraph(element, around)
            case "list":
                self._list(element, around, within)
            case "table":
                outer = self._rows
                if outer is None:
                    self._rows = []
                    self._collector.tables.append(self._rows)
                self._collector.start_table()
                self.blocks(element, self._styled("table", element, around), None)
                self._collector.end_table()
                self._rows = outer
            case "table-row" if self._rows is not None:
                row: list[str] = []
                self._rows.append(row)  # before the rows of any table inside it
                around = self._styled("table-row", element, around)
                for cell in element.iterchildren("{*}table-cell"):
                    start = len(self._collector.items)
                    self.blocks(cell, self._styled("table-cell", cell, around), None)
                    row.append("\n".join(self._collector.texts(start)))
                    self._collector.end_cell(integer(attribute(cell, "number-columns-spanned"), 1))
                self._collector.end_row()
            case "section":
                hidden = around.hidden or attribute(element, "display") == "none"
                shown = replace(self._styled("section", element, around), hidden=hidden)
                self.blocks(element, shown, within)
            case _ if tag in _SHAPES:
                self._shape(element, around)
            case _ if tag not in _UNSEEN:
                self.blocks(element, around, within)

    def _list(self, element: Element, around: Appearance, within: _List | None) -> None:
        style = attribute(element, "style-name") or (within.style if within else "none")
        if within:
            own = _List(style, within.counts, within.depth + 1)
        else:
            earlier = attribute(element, "continue-list")
            if not earlier and attribute(element, "continue-numbering") == "true":
                earlier = f"style {style}"
            counts = self._counts.get(earlier, {}) if earlier else {}
            own = _List(style, counts, depth=1)
            self._counts[attribute(element, "id")] = self._counts[f"style {style}"] = own.counts
        levels = self._styles.lists.get(style, {})
        for item in element:
            first = next(item.iterchildren("{*}p", "{*}h", "{*}list"), None)
            self._label = ""
            if local_tag(item) == "list-item" and first is not None and local_tag(first) != "list":
                start = attribute(item, "start-value")
                self._label = next_label(levels, own.counts, own.depth, start)
            self.blocks(item, around, own)
        self._label = None

    def _paragraph(self, paragraph: Element, around: Appearance) -> None:
        label, self._label = self._label, None
        style = attribute(paragraph, "style-name")
        heading = local_tag(paragraph) == "h"
        if heading and label is None and attribute(paragraph, "is-list-header") != "true":
            level = integer(attribute(paragraph, "outline-level"), 1)
            start = attribute(paragraph, "start-value")
            label = next_label(self._styles.lists.get("", {}), self._outline, level, start)
        for special in paragraph.iter("{*}hidden-paragraph", "{*}frame", "{*}custom-shape"):
            if local_tag(special) == "hidden-paragraph":
                around = replace(around, hidden=attribute(special, "is-hidden") == "true")
            elif self._styles.settings("graphic", attribute(special, "style-name")).get("behind"):
                self._over_picture = OVER_PICTURE
        if self._over_picture:
            self._over_picture -= 1
            around = replace(around, ground=None)
        parts: list[str] = []
        floating: list[Element] = []
        self._inline(paragraph, self._styled("paragraph", paragraph, around), parts, floating)
        heading = heading or "heading" in self._styles.settings("paragraph", style)
        self._collector.add("".join(parts), label or "", heading)
        for element in floating:  # a text box or a note comes after the paragraph that holds it
            shown = self._styles.page if local_tag(element) == "note" else around
            self._block(element, shown, None)

    def _inline(
        self, holder: Element, shown: Appearance, parts: list[str], floating: list[Element]
    ) -> None:
        write(parts, flat(holder.text), shown, self._collector)
        for element in holder:
            tag = local_tag(element)
            if tag in _CHARACTERS:
                parts.append(_CHARACTERS[tag])
            elif tag == "frame" and (equation := self._equation(element)) is not None:
                write(parts, mathml_text(equation), shown, self._collector)
            elif tag in _SHAPES or tag in ("note", "g", "p", "h"):
                floating.append(element)
            elif tag == "hidden-text" and attribute(element, "is-hidden") == "true":
                self._collector.hide(attribute(element, "string-value"))
            elif tag not in _UNSEEN:
                self._inline(element, self._styled("text", element, shown), parts, floating)
            write(parts, flat(element.tail), shown, self._collector)

    def _target(self, element: Element) -> str:
        return posixpath.normpath(self._folder + attribute(element, "href"))

    def _object(self, embedded: Element) -> Element:
        return self._package.xml(f"{self._target(embedded)}/content.xml")

    def _equation(self, frame: Element) -> Element | None:
        if (embedded := frame.find("{*}object")) is None:
            return None
        root = embedded[0] if len(embedded) else self._object(embedded)
        return root if local_tag(root) == "math" else None

    def _shape(self, shape: Element, around: Appearance) -> None:
        if (equation := self._equation(shape)) is not None:
            self._collector.add(mathml_text(equation))
        elif (embedded := shape.find("{*}object")) is not None:
            body, target = self._object(embedded).find("{*}body/*"), self._target(embedded)
            kind = "" if body is None else local_tag(body)
            if kind in ("text", "spreadsheet") and self._depth < limits.DOCUMENT_DEPTH:
                read_odt(self._package, self._collector, f"{target}/", self._depth + 1)
            else:
                read_object(kind, b"", target, self._collector)
        elif (embedded := shape.find("{*}object-ole")) is not None:
            target = self._target(embedded)
            read_object("", self._package.file(target), target, self._collector)
        else:
            if images := shape.findall("{*}image"):  # the last is the one in pixels
                width, height = (points(attribute(shape, side)) for side in ("width", "height"))
                load = partial(self._package.picture, self._target(images[-1]))
                self._collector.items.append(Picture(load, page_share(width, height)))
            if local_tag(shape) != "frame":  # its fill may come from the program's defaults
                around = replace(around, ground=None)
            self.blocks(shape, self._styled("graphic", shape, around), None)
