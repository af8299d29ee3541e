"""OpenDocument's styles, and the numbers of its lists and headings."""

from dataclasses import replace

from lsa_index.core.xml import Element, local_tag
from lsa_index.formats.documents.appearance import (
    SQUEEZED,
    Appearance,
    Format,
    hex_colour,
    inherited,
    integer,
    points,
)
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.documents.package import attribute

_LONGEST_AFFIX = 100  # characters; a label is repeated for every item


def _settings(style: Element) -> Format:
    own: Format = {}
    for properties in style:
        values = {key.rpartition("}")[2]: value for key, value in properties.items()}
        if ground := hex_colour(values.get("background-color")):
            own["ground"] = ground
        fill = values.get("fill", "none")
        if fill == "solid":
            own["ground"] = hex_colour(values.get("fill-color"))
        elif fill != "none":
            own["ground"] = None
        if local_tag(properties) == "text-properties":
            own |= _text_settings(values)
        elif values.get("run-through") == "background":
            own["behind"] = True
    return own


def _text_settings(values: dict[str, str]) -> Format:
    own: Format = {}
    if "color" in values:
        own["colour"] = hex_colour(values["color"])
    if values.get("use-window-font-color") == "true":
        own["colour"] = None
    if "display" in values:
        own["hidden"] = values["display"] == "none"
    if "text-line-through-style" in values:
        own["struck"] = values["text-line-through-style"] != "none"
    if position := values.get("text-position"):
        own["raised"] = position.startswith("super") or integer(position) > 0
    if font := values.get("font-name") or values.get("font-family"):
        own["font"] = font.strip("'").rstrip("1")  # LibreOffice numbers a font's second entry
    if "font-size" in values:
        own["size"] = values["font-size"]
    # LibreOffice writes an opacity of 0% beside the automatic colour, and means nothing by it.
    clear = own.get("colour") and integer(values.get("opacity"), 100) < 10
    if clear or integer(values.get("text-scale"), 100) < SQUEEZED:
        own["size"] = "0pt"
    return own


class Styles:
    def __init__(self, shared: Element, content: Element) -> None:
        self._elements: dict[str, Element] = {}  # by family and name
        self._formats: dict[str, Format] = {}
        self._applied: dict[tuple[str, Appearance], Appearance] = {}
        self.lists: dict[str, dict[int, Element]] = {}  # the outline's name is empty
        for holder in (*shared.iterfind("{*}styles"), *content.iterfind("{*}automatic-styles")):
            for style in holder:
                tag, name = local_tag(style), attribute(style, "name")
                if tag in ("style", "default-style"):
                    self._elements[f"{attribute(style, 'family')} {name}"] = style
                elif tag in ("list-style", "outline-style"):
                    levels = {integer(attribute(level, "level")): level for level in style}
                    self.lists[name] = levels
                    if tag == "outline-style":
                        self.lists[""] = levels
        self.page = self.apply("paragraph", "", Appearance())
        for layout in shared.iterfind("{*}automatic-styles/{*}page-layout"):
            if "ground" in (settings := _settings(layout)):
                self.page = replace(self.page, ground=settings["ground"])

    def settings(self, family: str, name: str) -> Format:
        if (key := f"{family} {name}") not in self._formats:
            self._formats[key] = inherited(key, self._own)
        return self._formats[key]

    def _own(self, key: str) -> tuple[Format, str]:
        style = self._elements.get(key)
        own = {} if style is None else _settings(style)
        if key == "paragraph Title":
            own["heading"] = True
        parent = attribute(style, "parent-style-name")
        parent_key = f"{attribute(style, 'family')} {parent}" if parent else ""
        return own, parent_key

    def apply(self, family: str, name: str, around: Appearance) -> Appearance:
        key = (f"{family} {name}", around)
        if key not in self._applied:
            settings = self.settings(family, name)
            own = {k: v for k, v in settings.items() if k not in ("behind", "heading")}
            size = points(own.get("size"), around.size)
            own["size"] = around.size if size is None else size
            own["hidden"] = around.hidden or own.get("hidden", False)
            self._applied[key] = replace(around, **own)
        return self._applied[key]


def next_label(levels: dict[int, Element], counts: dict[int, int], depth: int, start: str) -> str:
    """Count one more item at this depth, and give what is drawn before it."""

    def first(place: int) -> int:
        return integer(attribute(levels.get(place), "start-value"), 1)

    counts[depth] = integer(start, counts.get(depth, first(depth) - 1) + 1)
    for deeper in [place for place in counts if place > depth]:
        del counts[deeper]
    level = levels.get(depth)
    if not attribute(level, "num-format"):
        return ""
    shown = min(integer(attribute(level, "display-levels"), 1), len(levels))
    numbers = [
        numeral(counts.setdefault(place, first(place)), style)
        for place in range(depth - shown + 1, depth + 1)
        if (style := attribute(levels.get(place), "num-format"))
    ]
    prefix, suffix = (
        attribute(level, f"num-{end}")[:_LONGEST_AFFIX] for end in ("prefix", "suffix")
    )
    return f"{prefix}{'.'.join(numbers)}{suffix}".strip()
