"""RTF as a tree of groups, and the tables at its start."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from lsa_index.core.xml import Element
from lsa_index.formats.documents.appearance import Colour
from lsa_index.formats.documents.collector import Collector


class Word(NamedTuple):
    """A control word, such as \\fs24."""

    name: str
    value: int | None = None


Group: TypeAlias = "list[Word | bytes | Group]"

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})+)|\\(.)|([{}])|([^\\{}]+)",
    re.DOTALL,
)
_ESCAPED = {b"\n": "par", b"\r": "par", b"~": "nbsp", b"_": "hyphen", b"*": "*"}
_CODE_PAGES = {
    77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253",
    162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251",
    222: "cp874", 238: "cp1250",
}  # fmt: skip


def parse_rtf(data: bytes, collector: Collector) -> tuple[Group, bool]:
    """The file's outer group, and whether it was closed."""
    collector.count_unpacked(tags=data.count(b"\\") + data.count(b"{"))
    open_groups: list[Group] = [[]]
    place = 1
    while token := _TOKEN.match(data, place):
        place, own = token.end(), open_groups[-1]
        name, value, coded, escaped, brace, text = token.groups()
        if name == b"bin":
            size = max(int(value or 0), 0)
            own.append(data[place : place + size].hex().encode())
            place += size
        elif name:
            own.append(Word(name.decode(), int(value) if value else None))
        elif brace == b"{":
            inner: Group = []
            own.append(inner)
            open_groups.append(inner)
        elif brace:
            if len(open_groups) == 1:
                return own, True
            open_groups.pop()
        elif escaped in _ESCAPED:
            own.append(Word(_ESCAPED[escaped]))
        elif coded:
            own.append(bytes.fromhex(coded.replace(b"\\'", b"").decode()))
        elif text := (text or escaped.strip(b"-:|")).translate(None, b"\r\n"):
            own.append(text)
    return open_groups[0], False


def name_of(group: Group) -> str:
    """The first control word, which says what a group is."""
    return next((x.name for x in group[:2] if isinstance(x, Word) and x.name != "*"), "")


def values(group: Group) -> dict[str, int]:
    return {item.name: item.value or 0 for item in group if isinstance(item, Word)}


def plain(group: Group) -> bytes:
    return b"".join(item for item in group if isinstance(item, bytes))


def groups(group: Group, name: str) -> Iterator[Group]:
    return (item for item in group if isinstance(item, list) and name_of(item) == name)


def code_page(header: Group) -> str:
    try:
        return codecs.lookup(f"cp{values(header).get('ansicpg')}").name
    except LookupError:
        return "mac_roman" if "mac" in values(header) else "cp1252"


def _entries(table: Group) -> Iterator[Group]:
    """Each ends with a semicolon, and may or may not have a group of its own."""
    entry: Group = []
    for part in table:
        items = part if isinstance(part, list) else [part]
        for item in items:
            entry.append(item)
            if isinstance(item, bytes):
                for _ in range(item.count(b";")):
                    yield entry
                    entry = []


class Font(NamedTuple):
    name: str = ""
    code_page: str | None = None


def fonts(header: Group) -> dict[int, Font]:
    return {
        values(entry).get("f", -1): Font(
            name=plain(entry).decode("latin-1").strip("; "),
            code_page=_CODE_PAGES.get(values(entry).get("fcharset", 0)),
        )
        for table in groups(header, "fonttbl")
        for entry in _entries(table)
    }


def colours(header: Group) -> dict[int, Colour]:
    entries = [values(entry) for table in groups(header, "colortbl") for entry in _entries(table)]
    return {
        number: (entry["red"], entry.get("green", 0), entry.get("blue", 0))
        for number, entry in enumerate(entries)
        if "red" in entry
    }


def heading_styles(header: Group) -> set[int]:
    return {
        values(entry).get("s", -1)
        for table in groups(header, "stylesheet")
        for entry in _entries(table)
        if re.fullmatch(rb"\s*(heading \d|title);", plain(entry), re.IGNORECASE)
    }


def as_omml(group: Group, text_of: Callable[[Group], str]) -> Element:
    """RTF writes an equation as Word does, with a group for each element."""
    from lxml import etree

    name = name_of(group)
    element = etree.Element(name[1:] if name.startswith("m") and name[1:] else "group")
    inner = [item for item in group if isinstance(item, list)]
    text = "".join(
        each for each in text_of([x for x in group if x not in inner]) if each.isprintable()
    )
    if name == "mr":
        etree.SubElement(element, "t").text = text
    else:
        element.text = text
    for item in inner:
        child = as_omml(item, text_of)
        element.extend(list(child) if child.tag == "group" else [child])
    return element
