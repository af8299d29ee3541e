"""A mark scheme's notes to the marker: what to accept, what to reject, and what to ignore."""

import re
from enum import Enum
from typing import NamedTuple

from lsa_index.language.segments import tidy


class Advice(Enum):
    ACCEPT = (
        r"(?:also )?(?:accept|allow|credit|condone)|or|alternative(?:ly)?"
        r"|accepter|aceptar|aceitar|ook goed|auch richtig|akzeptieren|accettare|se acepta"
    )
    # The first stops the point above it. The second is about the whole answer.
    REJECT = r"reject|(?:do not|don['’]t) (?:accept|allow|credit)|no se acepta|nicht akzeptieren"
    MISCONCEPTION = (
        r"(?:common )?(?:misconception|mistake)s?|common errors?|watch (?:out )?for"
        r"|erreurs? fréquentes?|errore comune|misvatting|error común|erro comum|häufiger fehler"
    )
    IGNORE = r"ignore|note|nb"
    RIGHT = r"(?:examples? of (?:an? )?|sample |example )?(?:correct|right|good|acceptable) (?:answer|response|example)s?"  # noqa: E501
    WRONG = r"(?:examples? of (?:an? )?|sample |example )?(?:incorrect|wrong|poor|unacceptable) (?:answer|response|example)s?"  # noqa: E501


_START = re.compile(
    rf"(?:{'|'.join(f'(?P<{advice.name}>{advice.value})' for advice in Advice)})"
    r"(?P<end>\s*:\s*|\s*$|\s+(?:[-–]\s+)?)",
    re.IGNORECASE,
)
_VERBS = r"(?:also )?(?:accept|allow)|reject|ignore|(?:do not|don['’]t) (?:accept|allow|credit)"
_IN_BRACKETS = re.compile(rf"\s*[(\[]((?:{_VERBS})\b[^()\[\]]+)[)\]]", re.IGNORECASE)
_AFTER = re.compile(
    rf"(?:;|\s[-–|]|(?<=[.)\]]))\s+(?=(?i:{_VERBS})\b)|\s(?<!NOT )(?=(?:ACCEPT|ALLOW|REJECT|IGNORE"
    r"|DO NOT (?:ACCEPT|ALLOW|CREDIT))\b.*[a-z])"
)
_SHORT_VERBS = {"A": "accept", "R": "reject", "I": "ignore", "NOT": "reject"}
_LETTERS = re.compile(r" ; ([ARI]) (?=[a-z])|(?<=\d[)\]]) (NOT) (?=[a-z])")
# Short forms that tell the marker to be generous, such as "or words to that effect".
_SHORT_FORMS = re.compile(
    r"\s*(?:/|,|\bor\b)?\s*[(\[]?\b(?:(?i:owtte|ecf|cao|isw)|ORA|AW|(?<=[(/])\s?(?:ora|oe|eq)|or equivalent)\b[)\]]?"  # noqa: E501
)


class Guidance(NamedTuple):
    advice: Advice
    text: str  # empty if it is on the lines that follow
    is_sure: bool  # False for "Allow the mixture to cool", which may be a key point


def guidance(line: str) -> Guidance | None:
    if not (match := _START.match(line)):
        return None
    advice = next(advice for advice in Advice if match[advice.name])
    word, text = match[advice.name], line[match.end() :]
    is_sure = ":" in match["end"] or not text or (word.isupper() and text != text.upper())
    if is_sure or re.fullmatch(f"{_VERBS}|condone|or", word, re.IGNORECASE):
        return Guidance(advice, text, is_sure)
    return None


def split_guidance(line: str) -> tuple[str, list[Guidance]]:
    """A line without the guidance that follows its own words, and that guidance."""
    line = _LETTERS.sub(lambda short: f"; {_SHORT_VERBS[short[1] or short[2]]}: ", line)
    own, *after = _AFTER.split(_IN_BRACKETS.sub("", line))
    parts = filter(None, map(guidance, (*_IN_BRACKETS.findall(line), *after)))
    return own.strip().removesuffix(" ;"), list(parts)


def each_note(cell: str) -> list[str]:
    """In a column of guidance, a verb starts a new note, even where a line's end was lost."""
    return re.split(rf"(?i)\n|(?<=\w)(?<!\bnot)(?<!n['’]t)(?<!\balso) (?=(?:{_VERBS})\b)", cell)


def without_short_forms(text: str) -> str:
    return tidy(_SHORT_FORMS.sub("", text)) if text != text.upper() else text


def in_place(point: str, accepted: str) -> str | None:
    """The point's wording after "Accept X for Y", or None if the point does not have Y."""
    for link in re.finditer(" (?:for|instead of|in place of) ", accepted):
        new, old = (
            part.strip(" .\"'‘’“”") for part in (accepted[: link.start()], accepted[link.end() :])
        )
        if old and (
            found := re.search(rf"(?<!\w){re.escape(old)}\w{{0,2}}\b", point, re.IGNORECASE)
        ):
            return point[: found.start()] + new + point[found.end() :]
    return None
