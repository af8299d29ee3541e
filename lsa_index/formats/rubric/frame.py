"""What stands around a typed rubric: its question, headings, total, levels and advice."""

import re

from lsa_index.formats.rubric.builder import RubricBuilder
from lsa_index.formats.rubric.entries import TOTAL, choice
from lsa_index.formats.rubric.guidance import guidance
from lsa_index.formats.rubric.levels import typed_level
from lsa_index.formats.rubric.lines import (
    WEIGHTS,
    Line,
    marks_of_question,
    read_lines,
    weighed,
)
from lsa_index.formats.rubric.model import Level
from lsa_index.language.words import Language, words

_ADVICE = re.compile(
    r"(?i:(deduct|award) (\S+ ){1,3}(marks?|points?|for each)\b)|EITHER:?$|SC\d\b|AVP\b"
)
# A line with nothing but marks, or advice that ends in the maximum.
_LIMIT = re.compile(r"[(\[](\d\d?)[)\]]$|(\d\d?) marks$|.*\bup to \[?(\d\d?) max", re.IGNORECASE)
_LABEL = re.compile(
    r"(model answer|answer|rubric|key points?|mark(ing)? scheme|criteri(on|a)"
    r"|points|marks|weight|indicative content)\W*$",
    re.IGNORECASE,
)


class Frame:
    """`lines` are those that are left. The builder is told the total, and what was left out."""

    def __init__(
        self, text: str, language: Language, question: str, builder: RubricBuilder
    ) -> None:
        self._language, self._builder = language, builder
        self._asked = " ".join(words(weighed(question, WEIGHTS)[0]))
        self._builder.stated_total = marks_of_question(question)
        self.levels: list[Level] = []
        lines = list(filter(self._is_content, read_lines(text, language, self._builder.remarks)))
        if len(lines) > 1 and self._is_question(*lines[:2]):
            self._builder.stated_total = weighed(lines[0].text, WEIGHTS)[1]
            self._builder.leave_out(lines[0].source, lines.pop(0).typed, "the question")
        self.lines = lines

    def _is_content(self, line: Line) -> bool:
        text, weight = weighed(line.text, WEIGHTS)
        plain = " ".join(words(text))
        if TOTAL.match(line.typed) and (totals := re.findall(r"\d+(?:[.,]\d+)?", line.typed)):
            self._builder.stated_total, reason = float(totals[-1].replace(",", ".")), "the total"
        elif (limit := _LIMIT.match(line.typed)) and line.number > 1:
            self._builder.stated_total, reason = float(limit[limit.lastindex or 1]), "the total"
        elif level := typed_level(line.text):
            self.levels.append(level)
            return False
        elif _LABEL.match(line.typed) or re.match("#+ ", line.typed) or not plain:
            if plain and (guidance(line.typed.lstrip("# ")) or line.has_weight):
                line.typed, line.is_heading = line.typed.lstrip("# "), True
                return True
            reason = "a heading"
        elif _ADVICE.match(line.text) and weight is None:
            reason = "advice for the marker"
        elif self._asked and re.fullmatch(rf"(\w* ?\d+ )?{re.escape(self._asked)}", plain):
            self._builder.stated_total, reason = (
                weight or self._builder.stated_total,
                "the question",
            )
        else:
            return True
        self._builder.leave_out(line.source, line.typed, reason)
        return False

    def _is_question(self, first: Line, second: Line) -> bool:
        """A scheme may start with the question and its marks. A key point gives no order."""
        text, weight = weighed(first.text, WEIGHTS)
        is_order = words(text)[:1] and words(text)[0] in self._language.grammar.instructions.split()
        is_one_of_several = weighed(second.text, WEIGHTS)[1] is not None and bool(
            set(words(second.text)[:1]) & set(self._language.grammar.instructions.split())
        )
        has_points = (
            second.has_weight and not is_one_of_several and not choice(text, self._language)
        )
        return bool(weight and has_points and (text.endswith("?") or (is_order and weight > 1)))
