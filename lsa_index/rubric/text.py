"""A model answer, or a rubric that is typed as lines of text."""

import re
from dataclasses import dataclass

from lsa_index.rubric.entries import (
    MISCONCEPTION,
    TOTAL,
    Entry,
    RubricBuilder,
    choice,
    without_bullet,
)
from lsa_index.rubric.model import Kind, Rubric
from lsa_index.text.language import Language, words
from lsa_index.text.segments import BULLET, NARROWEST_WRAP, ends_sentence, split_sentences, tidy

TITLE_WORDS = 8  # a longer line is no heading

_NUMBER = r"([-−]?\d+(?:[.,]\d+)?)"
_UNIT = r"(?:points?|pts?|p|marks?|punt[oi]|puntos|pontos?|punt(?:en)?|punkte?)\.?"
_WEIGHTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s[(\[]\s*{_NUMBER}\s*{_UNIT}\s*[)\]](?=:$)|\s[(\[]\s*{_NUMBER}\s*{_UNIT}\s*[)\]]\.?$",
        rf"(?:\s[-–|]|:|(?<=[.!?]))\s+{_NUMBER}\s*{_UNIT}$",  # text - 2 points
        rf"^[(\[]?\s*{_NUMBER}\s*{_UNIT}\s*[)\]:|–-]\s*[:–-]?",  # 2 points: text
    )
]
# A bare number is a weight only if most lines have one: "O (1)" and a citation "[3]" are not.
_BARE_WEIGHTS = [
    re.compile(pattern)
    for pattern in (rf"\s[(\[]{_NUMBER}[)\]]\.?$", rf"^\[{_NUMBER}\]\s", rf"\s\|\s{_NUMBER}$")
]
_PERCENTS = [
    re.compile(rf"\s[(\[]\s*{_NUMBER}\s*%\s*[)\]]\.?$"),
    re.compile(rf"^[(\[]?\s*{_NUMBER}\s*%\s*[)\]:|–-]\s*[:–-]?"),
]
_EACH = re.compile(rf"\s*[(\[]{_NUMBER}\s*(?:{_UNIT} )?each\b[^()\[\]]*[)\]]", re.IGNORECASE)
_LABEL = re.compile(
    r"(model answer|answer|rubric|key points?|mark(ing)? scheme|criteri(on|a)"
    r"|points|marks|weight)\W*$",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"(?i:(?:also )?(?:accept|allow)|or|alternative(?:ly)?):\s*|OR\s+")
# With no colon this may also be a rule that students should know, so the teacher is told.
_PERHAPS_MISCONCEPTION = re.compile(r"(?:do not|don['’]t) (?:accept|credit) ", re.IGNORECASE)


@dataclass
class _Line:
    number: int
    typed: str
    after_gap: bool

    @property
    def source(self) -> str:
        return f"line {self.number}"

    @property
    def bullet(self) -> str:
        """The style of its bullet, so that a list inside another can be told from it."""
        found = BULLET.match(self.typed)
        return re.sub("[a-z]+", "a", re.sub(r"\d+", "1", found[0].strip())) if found else ""


def _weighed(text: str, patterns: list[re.Pattern[str]]) -> tuple[str, float | None]:
    for found in filter(None, (pattern.search(text) for pattern in patterns)):
        weight = float(found[found.lastindex or 1].replace(",", ".").replace("−", "-"))
        return (text[: found.start()] + text[found.end() :]).strip(), weight
    return text, None


def _has_weight(text: str) -> bool:
    return _weighed(without_bullet(text), _WEIGHTS + _BARE_WEIGHTS + _PERCENTS)[1] is not None


def _lines(text: str) -> list[_Line]:
    """Lines that a hard wrap or a table's cells have split are joined again."""
    given = [tidy(line) for line in text.splitlines()]
    cells = sum(bool(re.fullmatch(_NUMBER, line)) for line in given) > 1
    lines = [_Line(0, "", False)]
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


class _TextReader:
    def __init__(self, text: str, language: Language, question: str) -> None:
        self._language, self._builder = language, RubricBuilder(language)
        self._asked = " ".join(words(question))
        self._waiting = [line for line in _lines(text) if self._is_content(line)][::-1]
        lines = self._waiting
        weighted = sum(_has_weight(line.typed) for line in lines)
        self._is_rubric = weighted > 1 and 2 * weighted >= len(lines)
        self._mostly_plain = 2 * sum(map(_is_plain, lines[:-1])) >= len(lines) - 1
        self._first = lines[-1] if lines else None
        self._patterns = _WEIGHTS + _BARE_WEIGHTS * self._is_rubric + self._percents()

    def _is_content(self, line: _Line) -> bool:
        plain = " ".join(words(_weighed(without_bullet(line.typed), _WEIGHTS)[0]))
        if TOTAL.match(line.typed) and (total := re.search(_NUMBER, line.typed)):
            self._builder.stated_total, reason = float(total[1].replace(",", ".")), "the total"
        elif _LABEL.match(line.typed) or re.match("#+ ", line.typed) or not plain:
            if MISCONCEPTION.match(line.typed.lstrip("# ")):
                line.typed = line.typed.lstrip("# ")
                return True
            reason = "a heading"
        elif re.match("ignore:", line.typed, re.IGNORECASE):
            reason = "advice for the marker"
        elif self._asked and re.fullmatch(rf"(\w* ?\d+ )?{re.escape(self._asked)}", plain):
            reason = "the question"
        else:
            return True
        self._builder.leave_out(line.source, line.typed, reason)
        return False

    def _percents(self) -> list[re.Pattern[str]]:
        """Percentages are weights only if they are round, and share out 100."""
        read = (_weighed(without_bullet(line.typed), _PERCENTS)[1] for line in self._waiting)
        shares = [share for share in read if share is not None]
        is_round = self._builder.stated_total == 100 or not any(share % 5 for share in shares)
        weights = len(shares) > 1 and self._is_rubric and is_round and sum(shares) == 100
        if shares:
            self._builder.remarks.append(
                "the percentages were read as weights"
                if weights
                else "a percentage was read as part of its key point; write a weight as (2 points)"
            )
        return _PERCENTS * weights

    def _entry(self, line: _Line) -> Entry:
        return Entry(line.source, *_weighed(without_bullet(line.typed), self._patterns))

    def _list_under(self, head: _Line) -> list[Entry]:
        """The lines with the same bullet, up to a gap if they have none."""
        options: list[Entry] = []
        style = self._waiting[-1].bullet if self._waiting else ""
        while self._waiting and (line := self._waiting[-1]).bullet == style:
            entry = self._entry(line)
            ends = (line.after_gap and options) or entry.weight is not None
            if (not style and ends) or choice(entry.text) or MISCONCEPTION.match(entry.text):
                break
            if style and style == head.bullet and entry.weight is not None:
                break
            options.append(entry)
            self._waiting.pop()
        return options

    def _read(self, line: _Line) -> list[Entry]:
        each = _EACH.search(line.typed)
        line.typed = _EACH.sub("", line.typed)
        entry, entries = self._entry(line), self._builder.entries
        if found := MISCONCEPTION.match(entry.text):
            entry.text = entry.text[found.end() :]
            wrong = [entry] if entry.text else self._list_under(line)
            return [Entry(e.source, e.text, e.weight, Kind.MISCONCEPTION) for e in wrong]
        if entry.weight is not None and entry.weight < 0:
            return [Entry(line.source, entry.text, entry.weight, Kind.MISCONCEPTION)]
        if entry.weight is None and (found := _PERHAPS_MISCONCEPTION.match(entry.text)):
            self._builder.remarks.append(
                f"{line.source}: {entry.text!r} was read as a wrong answer to watch for; "
                "if it is a key point, give it a weight"
            )
            return [Entry(line.source, entry.text[found.end() :], kind=Kind.MISCONCEPTION)]
        if entries and entry.weight is None and (found := _ALTERNATIVE.match(entry.text)):
            above = (entries[-1].options or entries)[-1]
            above.alternatives += entry.text[found.end() :].split(";")
            return []
        if listed := choice(entry.text):
            inline = [Entry(line.source, text) for text in listed[2]]
            entry.options = inline if len(inline) > 1 else [] if inline else self._list_under(line)
            if each and entry.weight is None:
                entry.weight = float(each[1].replace(",", ".")) * listed[0]
            if entry.options:
                return [entry]
        if entry.weight is not None or line.bullet:
            return [entry]
        short = len(line.typed.split()) <= TITLE_WORDS and _is_plain(line)
        if short and (self._is_rubric or line is self._first) and not self._mostly_plain:
            self._builder.leave_out(line.source, line.typed, "a heading")
            return []
        sentences = split_sentences(entry.text, self._language.code)
        if len(sentences) > 1 and self._is_rubric:
            self._builder.remarks.append(
                f"{line.source} has no weight, so each of its sentences is a key point of weight 1"
            )
        return [Entry(line.source, sentence) for sentence in sentences if words(sentence)]

    def rubric(self) -> Rubric:
        while self._waiting:
            self._builder.entries += self._read(self._waiting.pop())
        return self._builder.rubric(by_row=False)


def rubric_from_text(text: str, language: Language, question: str = "") -> Rubric:
    """A line with a weight or a bullet is one key point. Any other gives one for each sentence."""
    return _TextReader(text, language, question).rubric()
