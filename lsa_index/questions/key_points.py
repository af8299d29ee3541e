"""The key points in a model answer or a rubric."""

import re
from dataclasses import dataclass

from lsa_index.text.language import Language, words
from lsa_index.text.segments import BULLET, NARROWEST_WRAP, ends_sentence, split_sentences, tidy

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_UNIT = r"(?:points?|pts?|marks?|punt[oi]|punkte?|%)\.?"
_WEIGHTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s[(\[]\s*{_NUMBER}\s*{_UNIT}\s*[)\]]\.?$",  # text (2 points)
        rf"\s[-–:|]\s*{_NUMBER}\s*{_UNIT}$",  # text - 2 points
        rf"^[(\[]?\s*{_NUMBER}\s*{_UNIT}\s*[)\]:|–-]\s*[:–-]?",  # 2 points: text
    )
]
# A bare number in brackets is a weight only if most lines have one: "O(1)" and "[3]" are not.
_BARE_WEIGHTS = [re.compile(rf"\s[(\[]{_NUMBER}[)\]]\.?$"), re.compile(rf"^\[{_NUMBER}\]\s")]


@dataclass(frozen=True)
class KeyPoint:
    text: str
    weight: float = 1.0


def _lines(reference: str) -> list[str]:
    """The lines, with those that a hard wrap has cut put together again."""
    found = [""]
    for line in map(tidy, reference.splitlines()):
        above = found[-1]
        cut = (
            len(above) >= NARROWEST_WRAP
            and not ends_sentence(above)
            and not _weight(above, _WEIGHTS + _BARE_WEIGHTS)
        )
        if cut and line[:1].islower() and not BULLET.match(line) and not above[0].islower():
            found[-1] += " " + line
        else:
            found.append(line)
    return [
        line[bullet.end() :] if (bullet := BULLET.match(line)) else line for line in found if line
    ]


def _weight(line: str, patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
    return next((found for pattern in patterns if (found := pattern.search(line))), None)


def key_points(reference: str, language: Language) -> list[KeyPoint]:
    """A line with a weight is one key point; any other gives one for each sentence."""
    lines = _lines(reference)
    bare = sum(bool(_weight(line, _BARE_WEIGHTS)) for line in lines)
    patterns = _WEIGHTS + _BARE_WEIGHTS * (bare > 1 and 2 * bare > len(lines))
    weighted = sum(bool(_weight(line, patterns)) for line in lines)
    points = []
    for number, line in enumerate(lines):
        if found := _weight(line, patterns):
            text = (line[: found.start()] + line[found.end() :]).strip()
            points.append(KeyPoint(text, float(found[1].replace(",", "."))))
        elif (
            not _is_heading(line, first=number == 0 and weighted == len(lines) - 1 > 0)
            or len(lines) == 1
        ):
            points += map(KeyPoint, split_sentences(line, language.code))
    unique = {point.text: point for point in points if point.weight and words(point.text)}
    return list(unique.values())


def _is_heading(line: str, first: bool) -> bool:
    titled = re.fullmatch(
        r"(model answer|answer|rubric|key points|mark(ing)? scheme)\W*", line, re.I
    )
    return bool(titled) or (first and not line.endswith("."))
