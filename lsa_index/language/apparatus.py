"""The parts of an essay that are not its answer: the title page and the bibliography."""

import re
from collections.abc import Sequence

from lsa_index.language.segments import BULLET, ends_sentence
from lsa_index.language.words import Language, words

TITLE_WORDS = 20  # a longer line is prose
FEWEST_TITLE_WORDS = 4  # a shorter line with capital letters may be the answer itself
# Prose has at least this many words, and this share of stop words.
PROSE_WORDS, PROSE_SMALL = 15, 0.35

_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_AUTHOR = r"[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?,? (?:[A-Z]\.[ -]?){1,3}"
_MORE_AUTHORS = r"(?:,? (?:&|and|et al\.?|[A-Z][\w'’-]+,?|[A-Z]\.[A-Z.]*)){0,20}"
_CITATION = re.compile(
    rf"(?:\[\d+\] |\d+\. )?{_AUTHOR}{_MORE_AUTHORS}[,.]? ?\((?:{_YEAR}|n\.d\.)\)[.:,]"
    r"|\[\d+\] (?:[A-Z]\. ?){1,3}[A-Z]"
)
_SOURCE = re.compile(r"https?://|www\.|\bdoi\b|\bISBN\b|\bpp\. |\bet al\b|\d+[-–]\d+\.?$")
_DATE_OR_CODE = re.compile(
    rf"\b\d{{1,2}}[/.-]\d{{1,2}}[/.-]\d{{2,4}}$|\b[A-Z][a-z]+ (\d{{1,2}},? )?20\d\d$"
    rf"|^[A-Z]{{2,5}} ?\d{{3,4}}\b|^{_YEAR}-\d\d-\d\d$"
)


def apparatus(paragraphs: Sequence[str], language: Language) -> dict[int, str]:
    """The title and bibliography paragraphs: the number of each (from 1), and its kind."""
    kinds = dict.fromkeys(range(1, _title_lines(paragraphs, language) + 1), "title")
    heading = re.compile(rf"(?:\d+\.? )?{_any_of(language.grammar.bibliography)}\b(:?)\s*", re.I)
    inside = False
    for number, text in enumerate(paragraphs, 1):
        opening = heading.match(text) if number > 1 else None
        rest = text[opening.end() :] if opening else text
        cited = _CITATION.match(rest)
        # The first entry may be in the heading's paragraph.
        starts = opening and (not rest or cited or (opening[1] and _is_entry(rest)))
        inside = bool(starts) or (inside and not _is_prose(text, language))
        if inside or cited:
            kinds[number] = "bibliography"
    return kinds


def _any_of(listed: str) -> str:
    phrases = sorted(listed.split(), key=len, reverse=True)
    return f"(?:{'|'.join(phrases).replace('_', ' ') or '(?!)'})"


def _is_entry(text: str) -> bool:
    return bool(_SOURCE.search(text) or re.search(rf"\({_YEAR}\)|, {_YEAR}\.$", text))


def _is_prose(text: str, language: Language) -> bool:
    own_words = words(text)
    small = sum(word in language.stop_words for word in own_words)
    if not text.endswith((".", "!", "?")) and re.match(r"(?i)(appendi|annex|anhang|bijlage)", text):
        return True
    return (
        len(own_words) >= PROSE_WORDS
        and small >= PROSE_SMALL * len(own_words)
        and not _is_entry(text)
    )


def _title_lines(paragraphs: Sequence[str], language: Language) -> int:
    """How many lines the title page has.

    Short lines at the top count if one of them is a label, a date or in title case.
    """
    top = 0
    for text in paragraphs[:-1]:
        if text.count(" ") >= TITLE_WORDS or BULLET.match(text) or text.endswith((".", ":")):
            break
        top += 1
    label = re.compile(rf"{_any_of(language.grammar.cover)}(?: \w+)?(?::| by )", re.IGNORECASE)
    signs = [
        number
        for number, text in enumerate(paragraphs[:top], 1)
        if label.match(text) or _DATE_OR_CODE.search(text) or _is_title(text, language)
    ]
    return signs[-1] if signs and any(map(ends_sentence, paragraphs[signs[-1] :])) else 0


def _is_title(text: str, language: Language) -> bool:
    content = [w for w in text.split() if w[0].isalpha() and w.lower() not in language.stop_words]
    capitals = all(word[0].isupper() for word in content) and language.code != "de"
    is_list = re.search(r"[;=,]|\d:", text)
    return (
        len({w for w in content if len(w) > 1}) >= FEWEST_TITLE_WORDS and capitals and not is_list
    )
