"""The numbers that Word draws before the paragraphs of a list."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from lsa_index.core.xml import Element
from lsa_index.formats.documents.appearance import integer
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.documents.package import attribute

_STYLES = {
    "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
    "decimalZero": "01",
}  # fmt: skip
_LEVELS = 9
_LONGEST_LABEL = 200  # characters; a label is repeated for every item


@dataclass(frozen=True)
class _Level:
    start: int
    format: str
    text: str  # such as "Question %1."
    style: str  # the paragraph style that is tied to this level
    restart_after: int  # it starts again after an item of one of this many top levels
    all_digits: bool


class _List(NamedTuple):
    definition: str  # its id
    levels: dict[int, _Level]
    restarts: dict[int, int]  # by depth: the number of the next item, where the list gives one


def _levels(holder: Element) -> dict[int, _Level]:
    def setting(level: Element, name: str) -> str:
        return attribute(level.find(f".//{{*}}{name}"))

    return {
        integer(attribute(level, "ilvl")): _Level(
            start=integer(setting(level, "start")),
            format=setting(level, "numFmt"),
            text=setting(level, "lvlText")[:_LONGEST_LABEL],
            style=setting(level, "pStyle"),
            restart_after=integer(setting(level, "lvlRestart"), _LEVELS),
            all_digits=level.find("{*}isLgl") is not None,
        )
        for level in holder.iter("{*}lvl")
    }


class Lists:
    """Lists with one definition continue each other's numbers, unless one says where it starts."""

    def __init__(self, root: Element) -> None:
        self._lists = {attribute(each, "numId"): each for each in root.iterchildren("{*}num")}
        self._definitions = {
            attribute(each, "abstractNumId"): each for each in root.iterchildren("{*}abstractNum")
        }
        self._by_style = {
            attribute(link): attribute(link.getparent(), "abstractNumId")
            for link in root.iterfind("{*}abstractNum/{*}styleLink")
        }
        self._started: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}

    def _start(self, own: Element) -> _List:
        key, levels = attribute(own.find("{*}abstractNumId")), {}
        if key in self._definitions:
            link = attribute(self._definitions[key].find("{*}numStyleLink"))
            key = self._by_style.get(link, key)
            levels = _levels(self._definitions[key])
        restarts = {
            integer(attribute(start.getparent(), "ilvl")): integer(attribute(start))
            for start in own.iterfind("{*}lvlOverride/{*}startOverride")
        }
        return _List(key, levels | _levels(own), restarts)

    def next_label(self, list_id: str, level_id: str | None, style: str) -> str:
        if list_id not in self._lists:
            return ""
        if list_id not in self._started:
            self._started[list_id] = self._start(self._lists[list_id])
        key, levels, restarts = self._started[list_id]
        tied = (n for n, level in levels.items() if style and level.style == style)
        depth = integer(level_id, next(tied, 0))
        if not (level := levels.get(depth)):
            return ""
        counts = self._counts.setdefault(key, {})
        counts[depth] = restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for other, each in levels.items():
            if other < depth:
                counts.setdefault(other, each.start)
            elif other > depth and depth < each.restart_after:
                counts.pop(other, None)

        def shown(placeholder: re.Match[str]) -> str:
            place = int(placeholder[1]) - 1
            if place not in levels or levels[place].format in ("none", "bullet"):
                return ""
            style = "1" if level.all_digits else _STYLES.get(levels[place].format, "1")
            return numeral(counts.get(place, levels[place].start), style)

        return "" if level.format == "bullet" else re.sub(r"%(\d)", shown, level.text).strip()
