"""The key points in a model answer or a rubric."""

import re
from dataclasses import dataclass

from lsa_index.text.language import Language, words
from lsa_index.text.segments import BULLET, NARROWEST_WRAP, ends_sentence, split_sentences, tidy

TITLE_WORDS = 8  # a longer line is no heading

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_UNIT = r"(?:points?|pts?|p|marks?|punt[oi]|punkte?|%)\.?"
_WEIGHTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s[(\[]\s*{_NUMBER}\s*{_UNIT}\s*[)\]]\.?$",  # text (2 points)
        rf"(?:\s[-–|]|:|(?<=[.!?]))\s+{_NUMBER}\s*(?!%){_UNIT}$",  # text - 2 points
        rf"^[(\[]?\s*{_NUMBER}\s*{_UNIT}\s*[)\]:|–-]\s*[:–-]?",  # 2 points: text
    )
]
# A bare number is a weight only if most lines have one: "O (1)" and a citation "[3]" are not.
_BARE_WEIGHTS = [
    re.compile(pattern)
    for pattern in (rf"\s[(\[]{_NUMBER}[)\]]\.?$", rf"^\[{_NUMBER}\]\s", rf"\s\|\s{_NUMBER}$")
]
_NO_POINT = re.compile(
    r"(model answer|answer|rubric|key points?|mark(ing)? scheme|criteri(on|a)"
    r"|points|marks|weight)\W*$"
    r"|(total[e]?|gesamt|max(imum)?)\b\W*((marks?|points?|punti|punkte|\d+)\W*)*$"
    r"|(do not|don't) (accept|allow|credit)\b|(reject|ignore):",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class KeyPoint:
    text: str
    weight: float = 1.0


def _weight(line: str, patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
    return next((found for pattern in patterns if (found := pattern.search(line))), None)


def _lines(reference: str) -> list[str]:
    """The lines, with those that a hard wrap or a table's cells have parted joined again."""
    given = [tidy(line) for line in reference.splitlines()]
    cells = sum(bool(re.fullmatch(_NUMBER, line)) for line in given) > 1
    found = [""]
    for line in given:
        above = found[-1]
        is_open = not ends_sentence(above) and not _weight(above, _WEIGHTS + _BARE_WEIGHTS)
        wrapped = len(above) >= NARROWEST_WRAP and is_open and not above[0].islower()
        if cells and above and re.fullmatch(_NUMBER, line):
            found[-1] += f" ({line} points)"
        elif wrapped and line[:1].islower() and not BULLET.match(line):
            found[-1] += " " + line
        else:
            found.append(line)
    return [line for line in found if line]


def _is_title(line: str, others: list[str]) -> bool:
    """Short and plain, where the other lines are sentences, bullets or weighted."""

    def is_plain(text: str) -> bool:
        return not (
            text.endswith((".", "!", "?"))
            or BULLET.match(text)
            or _weight(text, _WEIGHTS + _BARE_WEIGHTS)
        )

    short = len(line.split()) <= TITLE_WORDS
    return short and is_plain(line) and 2 * sum(map(is_plain, others)) < len(others)


def key_points(reference: str, language: Language, question: str = "") -> list[KeyPoint]:
    """A line with a weight is one key point; any other gives one for each sentence.

    A title, headings, a total, "do not accept" lines and a copy of the question are none.
    """
    lines = [line for line in _lines(reference) if not _NO_POINT.match(line)]
    weighted = sum(bool(_weight(line, _WEIGHTS + _BARE_WEIGHTS)) for line in lines)
    is_rubric = weighted > 1 and 2 * weighted >= len(lines)
    asked = " ".join(words(question))
    points = []
    for number, line in enumerate(lines):
        text = line[bullet.end() :] if (bullet := BULLET.match(line)) else line
        found = _weight(text, _WEIGHTS + _BARE_WEIGHTS * is_rubric)
        text = (text[: found.start()] + text[found.end() :]).strip() if found else text
        if asked and re.fullmatch(rf"(\w* ?\d+ )?{re.escape(asked)}", " ".join(words(text))):
            continue
        if found:
            points.append(KeyPoint(text, float(found[1].replace(",", "."))))
        elif not re.match("#+ ", line) and not (
            (is_rubric or not number) and _is_title(line, lines[1:])
        ):
            points += map(KeyPoint, split_sentences(text, language.code))
    return list(
        {point.text: point for point in points if point.weight and words(point.text)}.values()
    )
