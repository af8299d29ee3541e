"""The lines of a typed rubric, and the weights in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lsa_index.core.cells import DASH
from lsa_index.formats.rubric.entries import Entry, without_bullet
from lsa_index.formats.rubric.guidance import guidance, split_guidance
from lsa_index.language.segments import BULLET, FULL_LINE, NARROWEST_WRAP, ends_sentence, tidy
from lsa_index.language.words import Language

_NUMBER = r"([-−]?(?:\d{1,2}|100)(?:[.,]\d+)?)"  # a larger one is a year or a fact
_UNIT = r"(?:points?|pts?|p|marks?|punt[oi]|puntos|ptos?|be|pontos?|punt(?:en)?|punkte?)\.?"
_HALVES = {"½": 0.5, "1/2": 0.5, "1½": 1.5, "2½": 2.5}
_IN_WORDS = {**_HALVES, "half a": 0.5, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_UP_TO = rf"\d+ ?{DASH} ?|hasta |bis "
_BRACKETED = rf"\s[(\[]\s*(?:{_UP_TO})?(?:{_NUMBER}|({'|'.join(_IN_WORDS)}))\s*{_UNIT}\s*[)\]]"
WEIGHTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_BRACKETED}(?:[.;]$)?",  # text (2 points)
        rf"(?:\s[-–|]|:|(?<=[.!?]))\s+{_NUMBER}\s*{_UNIT}$",  # text - 2 points
        rf"^(?:award )?{_NUMBER} {_UNIT} (?:(?:is|are) \w+ )?for (?!each)",  # 2 points for text
        rf"^[(\[]?\s*{_NUMBER}\s*{_UNIT}\s*[)\]:|–-]\s*[:–-]?",  # 2 points: text
    )
]
# A bare number is a weight only if most lines have one: "O (1)" and a citation "[3]" are not.
BARE_WEIGHTS = [
    re.compile(pattern)
    for pattern in (
        rf"\s[(\[]{_NUMBER}[)\]][.;]?$",
        rf"^\[{_NUMBER}\]\s",
        rf"(?:\s\|\s|(?<!\d)\s/ ?|\s?\.{{4,}} ?){_NUMBER}$",
    )
]
# Marks for method, accuracy and so on. They count only beside an M1 or an A1: B2 is a vitamin too.
CODES = [
    re.compile(r"\s[(\[]?[MABC]([1-4])[)\]]?$"),
    re.compile(r"^[MABC]([1-4])(?::| for|(?= )) *"),
]
# Two points on one line: "They climb. (2 points) They sleep. (1 point)"
_AFTER_WEIGHT = re.compile(rf"(?<=\.)(?i:{_BRACKETED}) (?=[A-Z].{{0,500}}?(?i:{_BRACKETED}))")
_COUNTED = re.compile(r"^(\d\d?) (?=.* ;)")  # "1 light is absorbed ;"
_PART = re.compile(r"(?<=\w) [(\[]([1-5])[)\]][.,;]?")
MOST = re.compile(
    rf"\s*[(\[](?:1 {_UNIT} each[,;] )?(?:max(?:imum)?\.?|up to) (\d\d?)(?: {_UNIT})?[)\]]",
    re.IGNORECASE,
)
LIKE_A_WEIGHT = re.compile(r"\d\W*marks?\b|\s[(\[]\+?\d\d?[)\]]\.?$")
PERCENTS = [
    re.compile(rf"\s[(\[]\s*{_NUMBER}\s*%\s*[)\]](?:\.?$|(?=\s?[:–-]))"),
    re.compile(rf"^[(\[]?\s*{_NUMBER}\s*%\s*[)\]:|–-]\s*[:–-]?"),
]
EACH = re.compile(rf"\s*[(\[]{_NUMBER}\s*(?:{_UNIT} )?each\b[^()\[\]]*[)\]]", re.IGNORECASE)


@dataclass
class Line:
    number: int
    typed: str
    after_gap: bool = False
    indent: int = 0
    is_heading: bool = False  # it had # before it

    @property
    def source(self) -> str:
        return f"line {self.number}"

    @property
    def bullet(self) -> str:
        """The style of its bullet, which separates an inner list from the outer one."""
        match = BULLET.match(self.typed)
        return re.sub("[a-z]+", "a", re.sub(r"\d+", "1", match[0].strip())) if match else ""

    @property
    def text(self) -> str:
        return without_bullet(self.typed)

    @property
    def has_weight(self) -> bool:
        own, _ = split_guidance(self.text)
        return weighed(own, WEIGHTS + BARE_WEIGHTS + PERCENTS + CODES)[1] is not None

    @property
    def is_plain(self) -> bool:
        return not (self.typed.endswith((".", "!", "?")) or self.bullet or self.has_weight)


def weighed(text: str, patterns: Sequence[re.Pattern[str]]) -> tuple[str, float | None]:
    for match in filter(None, (pattern.search(text) for pattern in patterns)):
        typed = match[match.lastindex or 1].lower().replace(",", ".").replace("−", "-")
        weight = float(_IN_WORDS.get(typed, typed))
        return (text[: match.start()] + text[match.end() :]).strip(), weight
    return text, None


def weighed_parts(source: str, text: str) -> list[Entry]:
    """The parts of a line such as "by osmosis (1) through a membrane (1)"."""
    *pieces, rest = _PART.split(text)
    texts, weights = pieces[::2], pieces[1::2]
    if rest or len(texts) < 2:
        return []
    pairs = zip(texts, weights, strict=True)
    return [Entry(source, text.strip(), float(weight)) for text, weight in pairs]


def read_lines(text: str, language: Language, remarks: list[str]) -> list[Line]:
    """Lines that a hard wrap or a table's cells have split are joined again.

    Many schemes start each point with a small letter, so that alone shows no wrap.
    """
    text = _AFTER_WEIGHT.sub("\\g<0>\n", text.expandtabs(4))
    given = [(len(line) - len(line.lstrip()), tidy(line)) for line in text.splitlines()]
    numbers = [int(match[1]) for _, typed in given if (match := _COUNTED.match(typed))]
    if len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1)):
        given = [(indent, _COUNTED.sub(r"\1. ", typed)) for indent, typed in given]
    cells = sum(bool(re.fullmatch(_NUMBER, typed)) for _, typed in given) > 1
    widest = max((len(typed) for _, typed in given), default=0)
    lines, before = [Line(0, "")], ""
    for number, (indent, typed) in enumerate(given, 1):
        above = lines[-1]
        goes_on = typed[:1].islower() and not (BULLET.match(typed) or guidance(typed))
        is_open = len(before) >= NARROWEST_WRAP and not ends_sentence(before)
        if cells and above.typed and re.fullmatch(_NUMBER, typed):
            above.typed += f" ({typed} points)"
        elif goes_on and is_open and not Line(0, before).has_weight:
            is_cut = before[-1] == "," or before.split()[-1] in language.stop_words
            is_full = len(before) + len(typed.split()[0]) >= FULL_LINE * widest
            is_sentence = above.text[0].isupper() and not guidance(above.text)
            if is_cut or indent > above.indent or (is_full and is_sentence):
                above.typed += " " + typed
                if not (is_cut or indent > above.indent or ends_sentence(typed)):
                    remarks.append(f"line {number} was read as the rest of the line above")
            else:
                lines.append(Line(number, typed, indent=indent))
        else:
            lines.append(Line(number, typed, after_gap=not above.typed, indent=indent))
        before = typed
    return [line for line in lines if line.typed]


def marks_of_question(text: str) -> float | None:
    """From an ending such as "(4 marks)", if that is the only such mark."""
    is_stated = text.rstrip(". ").endswith((")", "]")) and len(WEIGHTS[0].findall(text)) == 1
    return weighed(text, WEIGHTS[:1])[1] if is_stated else None
