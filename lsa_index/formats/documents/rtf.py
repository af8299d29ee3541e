"""Rich text, with tracked changes accepted and comments left out."""

import re
from dataclasses import dataclass, replace
from functools import partial

from lsa_index.core.errors import InputError
from lsa_index.formats.documents import rtf_tokens
from lsa_index.formats.documents.appearance import WHITE, Appearance, Colour, write
from lsa_index.formats.documents.collector import Collector, Picture, page_share
from lsa_index.formats.documents.drawings import read_object
from lsa_index.formats.documents.equations import omml_text
from lsa_index.formats.documents.rtf_tokens import Font, Group, Word, groups, name_of, plain, values
from lsa_index.formats.documents.symbols import is_symbol_font

TWIPS = 20  # in a point
_UNSEEN = re.compile(
    r"fonttbl|colortbl|stylesheet|info|(header|footer)[lrf]?|nonshppict|shprslt|mmathPict|xe|tc"
    r"|nonesttables|a?ftnsepc?|list(override)?table|pn|annotation|fldinst"
)
_KNOWN = {"shppict", "shpinst", "footnote", "moMath", "moMathPara", "listtext", "ud"}
_CHARACTERS = {
    "line": "\n", "tab": " ", "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’",
    "ldblquote": "“", "rdblquote": "”", "bullet": "•", "nbsp": " ", "hyphen": "-",
    "emspace": " ", "enspace": " ", "qmspace": " ",
}  # fmt: skip
_RUN_WORDS = {
    "f", "fs", "cf", "cb", "chcbpat", "highlight", "v", "strike", "striked", "deleted", "super",
}  # fmt: skip
_PARAGRAPH_WORDS = {"cbpat", "outlinelevel", "s", "intbl"}


@dataclass(frozen=True)
class _State:
    """The control words that are in force, which a group inherits."""

    run: dict[str, int]
    paragraph: dict[str, int]
    fallback: int = 1  # how many bytes follow a Unicode character, for older programs
    ground: Colour | None = WHITE


def read_rtf(data: bytes, collector: Collector) -> None:
    root, is_whole = rtf_tokens.parse_rtf(data, collector)
    if name_of(root) != "rtf":
        raise InputError(f"{collector.name}: not RTF inside; save it again as .rtf or .docx")
    reader = _Reader(root, collector)
    reader.story(root, _State({}, {}))
    if not is_whole:
        collector.report("the file is cut short, so its end was not read; ask for it again")


class _Reader:
    def __init__(self, root: Group, collector: Collector) -> None:
        self._collector, self._code_page = collector, rtf_tokens.code_page(root)
        self._fonts, self._colours = rtf_tokens.fonts(root), rtf_tokens.colours(root)
        self._headings = rtf_tokens.heading_styles(root)
        self._parts: list[str] = []
        self._floating: list[tuple[Group, _State]] = []
        self._number, self._heading = "", False
        self._cell_grounds: list[Colour | None] = []
        self._next_ground: Colour | None = None
        self._cell = 0
        self._is_in_table = self._was_in_table = False  # this paragraph, and the one before it

    def story(self, group: Group, state: _State) -> None:
        self._read(group, state)
        self._finish()

    def _finish(self) -> None:
        text = "".join(self._parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if text and self._is_in_table != self._was_in_table:
            self._was_in_table = self._is_in_table
            if self._is_in_table:
                self._collector.start_table()
            else:
                self._collector.end_table()
        self._collector.add(text, self._number, self._heading)
        floating = self._floating
        self._parts, self._floating = [], []
        self._number, self._heading = "", False
        for group, state in floating:  # each comes after the paragraph that holds it
            if name_of(group) == "pict":
                self._collector.items.append(_picture(group))
            else:
                self.story(group, state)

    def _text_of(self, group: Group, state: _State) -> str:
        outer, self._parts = self._parts, []
        self._read(group, state)
        text, self._parts = "".join(self._parts), outer
        return text

    def _group(self, group: Group, state: _State) -> None:
        name = name_of(group)
        if _UNSEEN.fullmatch(name) or (group[:1] == [Word("*")] and name not in _KNOWN):
            return
        if name in ("listtext", "pntext"):
            label = self._text_of(group, state).strip()
            self._number = label if re.search(r"\d|\w[.)]", label) else ""
        elif name in ("pict", "footnote", "shptxt"):
            ground = None if name == "shptxt" else WHITE
            if not state.run.get("deleted"):
                self._floating.append((group, _State({}, {}, state.fallback, ground)))
        elif name == "sp":  # a property of a shape, of which only its picture matters
            for value in groups(group, "sv"):
                for picture in groups(value, "pict"):
                    self._group(picture, state)
        elif name == "moMath":
            equation = rtf_tokens.as_omml(group, partial(self._text_of, state=state))
            self._parts.append(omml_text(equation))
        elif name == "object":
            program = b"".join(map(plain, groups(group, "objclass"))).decode("latin-1")
            read_object(program.strip(), b"", "", self._collector)
        elif name == "upr":  # the same text twice, of which the second is in Unicode
            self._read(list(groups(group, "ud")), state)
        else:
            self._read(group, state)

    def _read(self, group: Group, state: _State) -> None:
        skip, pending = 0, b""
        for item in (*group, Word("")):
            if isinstance(item, bytes):
                pending, skip = pending + item[skip:], max(0, skip - len(item))
                continue
            if pending:
                self._write(pending.decode(self._encoding(state), "replace"), state)
            skip, pending = 0, b""
            if isinstance(item, list):
                self._group(item, state)
            elif item.name == "u":
                self._write(chr((item.value or 32) & 0xFFFF), state)
                skip = state.fallback
            else:
                state = self._word(item, state)

    def _font(self, state: _State) -> Font:
        return self._fonts.get(state.run.get("f", -1), Font())

    def _encoding(self, state: _State) -> str:
        font = self._font(state)
        if is_symbol_font(font.name):
            return "latin-1"
        return font.code_page or self._code_page

    def _word(self, word: Word, state: _State) -> _State:
        name = word.name
        value = 1 if word.value is None else word.value
        if name in _RUN_WORDS:
            return replace(state, run=state.run | {name: value})
        if name in _PARAGRAPH_WORDS:
            return replace(state, paragraph=state.paragraph | {name: value})
        match name:
            case "plain":
                return replace(state, run={})
            case "pard":
                return replace(state, paragraph={})
            case "uc":
                return replace(state, fallback=max(value, 0))
            case "nosupersub" | "sub":
                return replace(state, run=state.run | {"super": 0})
            case "par" if state.run.get("deleted"):
                pass
            case "par" | "sect" | "page" | "nestcell":
                self._finish()
            case "cell":
                self._finish()
                self._cell += 1
                self._collector.end_cell()
            case "row":
                self._finish()
                self._cell = 0
                self._collector.end_row()
            case "trowd":
                self._cell_grounds = []
            case "clcbpat":
                self._next_ground = self._colours.get(value)
            case "cellx":
                self._cell_grounds.append(self._next_ground)
                self._next_ground = None
            case _ if name in _CHARACTERS:
                self._write(_CHARACTERS[name], state)
        return state

    def _write(self, text: str, state: _State) -> None:
        run, paragraph = state.run, state.paragraph
        if run.get("deleted"):
            return
        shades = [run.get(name, -1) for name in ("highlight", "chcbpat", "cb")]
        grounds = [self._colours.get(n) for n in (*shades, paragraph.get("cbpat", -1)) if n]
        if "intbl" in paragraph:
            grounds += self._cell_grounds[self._cell : self._cell + 1]
        shown = Appearance(
            colour=self._colours.get(run.get("cf", -1)),
            ground=next(filter(None, grounds), state.ground),
            size=run.get("fs", 24) / 2,
            hidden=bool(run.get("v")),
            struck=bool(run.get("strike") or run.get("striked")),
            raised=bool(run.get("super")),
            font=self._font(state).name,
        )
        self._heading = paragraph.get("outlinelevel", 9) < 9 or paragraph.get("s") in self._headings
        self._is_in_table = "intbl" in paragraph
        write(self._parts, text, shown, self._collector)


def _picture(group: Group) -> Picture:
    def load() -> bytes:
        digits = re.sub(rb"[^0-9a-fA-F]", b"", plain(group))
        return bytes.fromhex(digits[: len(digits) // 2 * 2].decode())

    own = values(group)
    width = own.get("picwgoal", 0) * own.get("picscalex", 100) / 100 / TWIPS
    height = own.get("pichgoal", 0) * own.get("picscaley", 100) / 100 / TWIPS
    return Picture(load, page_share(width, height))
