"""A model answer, or a rubric that is typed as lines of text."""

import re
from collections import deque
from dataclasses import dataclass, replace

from lsa_index.formats.rubric.entries import (
    MISCONCEPTION,
    TOTAL,
    Entry,
    RubricBuilder,
    choice,
    without_bullet,
)
from lsa_index.formats.rubric.model import Kind, Rubric
from lsa_index.language.segments import BULLET, NARROWEST_WRAP, ends_sentence, split_sentences, tidy
from lsa_index.language.words import Language, words

TITLE_WORDS = 8  # a longer line is not a heading

_NUMBER = r"([-−]?(?:\d{1,2}|100)(?:[.,]\d+)?)"  # a larger one is a year or a fact
_UNIT = r"(?:points?|pts?|p|marks?|punt[oi]|puntos|pontos?|punt(?:en)?|punkte?)\.?"
_IN_WORDS = {"½": 0.5, "half a": 0.5, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_BRACKETED = rf"\s[(\[]\s*(?:\d+ ?[-–] ?)?(?:{_NUMBER}|({'|'.join(_IN_WORDS)}))\s*{_UNIT}\s*[)\]]"
_WEIGHTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_BRACKETED}(?:\.$)?",  # text (2 points)
        rf"(?:\s[-–|]|:|(?<=[.!?]))\s+{_NUMBER}\s*{_UNIT}$",  # text - 2 points
        rf"^[(\[]?\s*{_NUMBER}\s*{_UNIT}\s*[)\]:|–-]\s*[:–-]?",  # 2 points: text
    )
]
# A bare number is a weight only if most lines have one: "O (1)" and a citation "[3]" are not.
_BARE_WEIGHTS = [
    re.compile(pattern)
    for pattern in (
        rf"\s[(\[]{_NUMBER}[)\]]\.?$",
        rf"^\[{_NUMBER}\]\s",
        rf"(?:\s\|\s|\s/ ?|\s?\.{{4,}} ?){_NUMBER}$",
    )
]
_PART = re.compile(r"(?<=\w) [(\[]([1-5])[)\]][.,;]?")
_MOST = re.compile(rf"\s*[(\[](?:max(?:imum)?\.?|up to) (\d\d?)(?: {_UNIT})?[)\]]", re.IGNORECASE)
_LIKE_A_WEIGHT = re.compile(r"\d\W*marks?\b|\s[(\[]\+?\d\d?[)\]]\.?$")
_ADVICE = re.compile(r"(?i:ignore:|(deduct|award) (\w+ ){1,3}(marks?|points?)\b)|IGNORE |EITHER:?$")
_LEVEL = re.compile(r"(level|band) \d\b", re.IGNORECASE)
_PERCENTS = [
    re.compile(rf"\s[(\[]\s*{_NUMBER}\s*%\s*[)\]]\.?$"),
    re.compile(rf"^[(\[]?\s*{_NUMBER}\s*%\s*[)\]:|–-]\s*[:–-]?"),
]
_EACH = re.compile(rf"\s*[(\[]{_NUMBER}\s*(?:{_UNIT} )?each\b[^()\[\]]*[)\]]", re.IGNORECASE)
_LABEL = re.compile(
    r"(model answer|answer|rubric|key points?|mark(ing)? scheme|criteri(on|a)"
    r"|points|marks|weight|indicative content)\W*$",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    r"(?i:(?:also )?(?:accept|allow)|or|alternative(?:ly)?|accepter|aceptar|aceitar|ook goed) ?:\s*"
    r"|(?:OR|ALLOW|ACCEPT) (?=.*[a-z])|OR$"
)
# With no colon this may also be a rule that students should know, so the teacher is told.
_PERHAPS_MISCONCEPTION = re.compile(r"(?:do not|don['’]t) (?:accept|credit) ", re.IGNORECASE)


@dataclass
class _Line:
    number: int
    typed: str
    after_gap: bool
    is_heading: bool = False  # it had # before it

    @property
    def source(self) -> str:
        return f"line {self.number}"

    @property
    def bullet(self) -> str:
        """The style of its bullet, which separates an inner list from the outer one."""
        match = BULLET.match(self.typed)
        return re.sub("[a-z]+", "a", re.sub(r"\d+", "1", match[0].strip())) if match else ""


def _weighed(text: str, patterns: list[re.Pattern[str]]) -> tuple[str, float | None]:
    for match in filter(None, (pattern.search(text) for pattern in patterns)):
        typed = match[match.lastindex or 1].lower().replace(",", ".").replace("−", "-")
        weight = float(_IN_WORDS.get(typed, typed))
        return (text[: match.start()] + text[match.end() :]).strip(), weight
    return text, None


def _has_weight(text: str) -> bool:
    return _weighed(without_bullet(text), _WEIGHTS + _BARE_WEIGHTS + _PERCENTS)[1] is not None


def _lines(text: str) -> list[_Line]:
    """Lines that a hard wrap or a table's cells have split are joined again."""
    given = [tidy(line) for line in text.splitlines()]
    cells = sum(bool(re.fullmatch(_NUMBER, line)) for line in given) > 1
    lines = [_Line(number=0, typed="", after_gap=False)]
    for number, typed in enumerate(given, 1):
        above = lines[-1].typed
        is_open = not ends_sentence(above) and not _has_weight(above[-100:])
        wrapped = len(above) >= NARROWEST_WRAP and is_open and not above[0].islower()
        if cells and above and re.fullmatch(_NUMBER, typed):
            lines[-1].typed += f" ({typed} points)"
        elif wrapped and typed[:1].islower() and not BULLET.match(typed):
            lines[-1].typed += " " + typed
        else:
            lines.append(_Line(number, typed, after_gap=not above))
    return [line for line in lines if line.typed]


def _is_plain(line: _Line) -> bool:
    return not (line.typed.endswith((".", "!", "?")) or line.bullet or _has_weight(line.typed))


def _weighed_parts(line: _Line) -> list[Entry]:
    """The parts of a line such as "by osmosis (1) through a membrane (1)"."""
    *pieces, rest = _PART.split(without_bullet(line.typed))
    texts, weights = pieces[::2], pieces[1::2]
    if rest or len(texts) < 2:
        return []
    pairs = zip(texts, weights, strict=True)
    return [Entry(line.source, text.strip(), float(weight)) for text, weight in pairs]


class _TextReader:
    def __init__(self, text: str, language: Language, question: str) -> None:
        self._language, self._builder = language, RubricBuilder(language)
        self._asked = " ".join(words(question))
        lines = [line for line in _lines(text) if self._is_content(line)]
        self._waiting = deque(lines)
        self._first = lines[0] if lines else None
        weighted = sum(_has_weight(line.typed) for line in lines)
        self._is_rubric = weighted > 1 and weighted >= len(lines) / 2
        later = lines[1:]
        self._mostly_plain = sum(map(_is_plain, later)) >= len(later) / 2
        self._patterns = list(_WEIGHTS)
        if self._is_rubric:
            self._patterns += _BARE_WEIGHTS
        if self._percents_are_weights():
            self._patterns += _PERCENTS

    def _is_content(self, line: _Line) -> bool:
        plain = " ".join(words(_weighed(without_bullet(line.typed), _WEIGHTS)[0]))
        if TOTAL.match(line.typed) and (total := re.search(r"(\d+(?:[.,]\d+)?)", line.typed)):
            self._builder.stated_total, reason = float(total[1].replace(",", ".")), "the total"
        elif _LEVEL.match(line.typed):
            reason = "a level"
            self._builder.remarks.append(f"{line.source}: levels are read only from a grid")
        elif _LABEL.match(line.typed) or re.match("#+ ", line.typed) or not plain:
            if plain and (MISCONCEPTION.match(line.typed.lstrip("# ")) or _has_weight(line.typed)):
                line.typed, line.is_heading = line.typed.lstrip("# "), True
                return True
            reason = "a heading"
        elif _ADVICE.match(line.typed):
            reason = "advice for the marker"
        elif self._asked and re.fullmatch(rf"(\w* ?\d+ )?{re.escape(self._asked)}", plain):
            reason = "the question"
        else:
            return True
        self._builder.leave_out(line.source, line.typed, reason)
        return False

    def _percents_are_weights(self) -> bool:
        """Only if they are round and add up to 100. The teacher is told in either case."""
        read = (_weighed(without_bullet(line.typed), _PERCENTS)[1] for line in self._waiting)
        shares = [share for share in read if share is not None]
        if not shares:
            return False
        is_round = self._builder.stated_total == 100 or not any(share % 5 for share in shares)
        are_weights = len(shares) > 1 and self._is_rubric and is_round and sum(shares) == 100
        self._builder.remarks.append(
            "the percentages were read as weights"
            if are_weights
            else "a percentage was read as part of its key point; write a weight as (2 points)"
        )
        return are_weights

    def _entry(self, line: _Line) -> Entry:
        text, weight = _weighed(without_bullet(line.typed), self._patterns)
        return Entry(line.source, text, weight)

    def _next_bullet(self) -> str:
        return self._waiting[0].bullet if self._waiting else ""

    def _list_under(self, head: _Line) -> list[Entry]:
        """The lines with the same bullet. Lines without bullets end at a blank line."""
        options: list[Entry] = []
        style = self._next_bullet()
        while self._waiting and self._next_bullet() == style:
            line = self._waiting[0]
            entry = self._entry(line)
            ends = (line.after_gap and options) or entry.weight is not None
            unlike = options and (entry.weight is None) != (options[0].weight is None)
            opens = choice(entry.text, self._language) or MISCONCEPTION.match(entry.text)
            if (not style and ends) or (unlike and ends) or opens:
                break
            if style and style == head.bullet and entry.weight is not None:
                break
            options.append(entry)
            self._waiting.popleft()
        return options

    def _read(self, line: _Line) -> list[Entry]:
        """Tries each thing that a line can be. The lines that belong to it are taken too."""
        each, most = _EACH.search(line.typed), _MOST.search(line.typed)
        line.typed = _MOST.sub("", _EACH.sub("", line.typed))
        if parts := _weighed_parts(line):
            return parts
        entry = self._entry(line)
        if (wrong := self._misconceptions(line, entry)) is not None:
            return wrong
        if self._add_alternatives(entry):
            return []
        if listed := choice(entry.text, self._language):
            if not listed.options:
                entry.options = self._list_under(line)
            elif len(listed.options) > 1:
                entry.options = [Entry(line.source, text) for text in listed.options]
            if each and entry.weight is None:
                entry.weight = float(each[1].replace(",", ".")) * listed.needed
            if entry.options:
                return [entry]
        if most:
            entry.weight, entry.needed = float(most[1]), int(most[1])
        has_list_under = self._next_bullet() not in ("", line.bullet)
        if has_list_under and (most or self._is_section(line, entry)):
            entry.options = self._list_under(line)
            if entry.options and not most:
                self._builder.remarks.append(
                    f"{line.source}: its marks are shared by the lines under it"
                )
        if entry.weight is None and _LIKE_A_WEIGHT.search(entry.text):
            self._builder.remarks.append(
                f"{line.source} seems to give marks, but counts 1; write a weight as (2 marks)"
            )
        if entry.weight is not None or line.bullet:
            return [entry]
        return self._prose(line, entry.text)

    def _misconceptions(self, line: _Line, entry: Entry) -> list[Entry] | None:
        """None if the line is not about wrong answers."""
        if match := MISCONCEPTION.match(entry.text):
            entry.text = entry.text[match.end() :]
            wrong = [entry] if entry.text else self._list_under(line)
        elif entry.weight is not None and entry.weight < 0:
            wrong = [entry]
        elif entry.weight is None and (match := _PERHAPS_MISCONCEPTION.match(entry.text)):
            self._builder.remarks.append(
                f"{line.source}: {entry.text!r} was read as a wrong answer to watch for; "
                "if it is a key point, give it a weight"
            )
            wrong = [replace(entry, text=entry.text[match.end() :])]
        else:
            return None
        return [replace(each, kind=Kind.MISCONCEPTION) for each in wrong]

    def _add_alternatives(self, entry: Entry) -> bool:
        """Gives a line such as "Accept: ..." to the point above it, and says whether it was one."""
        entries, match = self._builder.entries, _ALTERNATIVE.match(entry.text)
        if not (entries and match and entry.weight is None):
            return False
        other = entry.text[match.end() :]
        if not other and self._waiting:  # "OR" may have a line of its own
            other = self._entry(self._waiting.popleft()).text
        above = entries[-1].options[-1] if entries[-1].options else entries[-1]
        above.alternatives += other.split(";")
        return True

    def _is_section(self, line: _Line, entry: Entry) -> bool:
        """Whether it is a title with marks."""
        several = len(self._waiting) > 1 and self._waiting[1].bullet == self._next_bullet()
        is_title = line.is_heading or (several and not entry.text.endswith((".", "!")))
        return is_title and entry.weight is not None

    def _prose(self, line: _Line, text: str) -> list[Entry]:
        """A line with no weight and no bullet is a heading, or a key point for each sentence."""
        short = len(line.typed.split()) <= TITLE_WORDS and _is_plain(line) and self._waiting
        if short and (self._is_rubric or line is self._first) and not self._mostly_plain:
            self._builder.leave_out(line.source, line.typed, "a heading")
            if line is not self._first:
                self._builder.remarks.append(
                    f"{line.source} was read as a heading; if it is a key point, give it a weight"
                )
            return []
        sentences = split_sentences(text, self._language.code)
        if len(sentences) > 1 and self._is_rubric:
            self._builder.remarks.append(
                f"{line.source} has no weight, so each of its sentences is a key point of weight 1"
            )
        return [Entry(line.source, sentence) for sentence in sentences if words(sentence)]

    def rubric(self) -> Rubric:
        while self._waiting:
            self._builder.entries += self._read(self._waiting.popleft())
        return self._builder.rubric(by_row=False)


def rubric_from_text(text: str, language: Language, question: str = "") -> Rubric:
    """A line with a weight or a bullet is one key point. In other lines, each sentence is one."""
    return _TextReader(text, language, question).rubric()
