"""Spells out a key point's shorthand: "thin / narrow (cell) walls" is four wordings."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.language.grammar import Grammar, pattern_of
from lsa_index.language.segments import split_sentences, tidy
from lsa_index.language.words import Language

MOST_FORMS = 8  # of one wording
SHORT = 5  # words; if each side of an "or" is this short, each is an answer by itself
LONG = 12  # words; in a longer sentence, nothing shows what an "or" joins
_OPTIONAL = re.compile(r"(?<!\S)\(((?:[^\W\d]|[ '’/-]){2,})\)")
_UNIT_IN_BRACKETS = re.compile(r"(?<=\d) \(([^\W\d][^\s()]{0,11}|°\w?|%)\)")
# Two words of three letters or more, so that "m/s" and "mol/dm3" stay whole.
_SLASHED = re.compile(r"(?<![\w/])(?<!\d )(?!and/or)[^\W\d]{3,}(?:/[^\W\d]{3,})+\b")
_WORD = r"[\w'’-]+"


@cache
def _opening(grammar: Grammar) -> re.Pattern[str]:
    return re.compile(f"^(?:{'|'.join(grammar.openings) or '(?!)'})", re.IGNORECASE)


def content_of(text: str, language: Language) -> str:
    """Without an opening such as "Correct answers will recognize that"."""
    return _opening(language.grammar).sub("", text).strip() or text


def _either(text: str, language: Language) -> list[str]:
    """The first choice in the text, made in each way."""
    if slashed := _SLASHED.search(text):
        return [text.replace(slashed[0], word, 1) for word in slashed[0].split("/")]
    grammar = language.grammar
    is_denied = re.search(rf"n['’]t\b|{pattern_of(grammar.negations)}", text)
    either = "(?!)" if is_denied or len(text.split()) > LONG else pattern_of(grammar.alternatives)
    if not (link := re.search(rf"(?<![\d.]) / |(?<=\d) / (?!\d)|,? (?:and/)?{either} ", text)):
        return []
    before, after = text[: link.start()], text[link.end() :]
    nearest = [len(side.split()) for side in (before, re.split(f" / | {either} ", after)[0])]
    are_numbers = re.search(r"\d", before[-8:]) and re.match(r"[-.]?\d", after)
    is_short = max(nearest) <= SHORT
    if (min(nearest) > 1 and ("/" in link[0] or is_short)) or (are_numbers and is_short):
        subject = re.match(rf".*{pattern_of(grammar.be)} ", before)
        has_own = re.search(pattern_of(grammar.be), after)
        return [before, subject[0] + after if subject and not has_own else after]
    # One word replaces its neighbour.
    return [before + re.sub(f"^{_WORD}", "", after), re.sub(f"{_WORD}$", "", before) + after]


def _forms(text: str, language: Language, depth: int = 0) -> Iterator[str]:
    others = [] if "=" in text or depth >= MOST_FORMS else _either(text, language)
    if not others:
        yield tidy(text)
    for other in others:
        yield from _forms(other, language, depth + 1)


def spelled_out(point: KeyPoint, language: Language) -> tuple[str, ...]:
    """Each wording that is enough for the point."""
    wordings: list[str] = []
    texts = list(point.looked_for)
    if point.kind is Kind.MISCONCEPTION:  # "Do not accept osmosis or active transport"
        either = f" / | {pattern_of(language.grammar.alternatives)} "
        short = [text for text in texts if len(text.split()) <= SHORT]
        texts += [part for text in short for part in re.split(either, text)]
    elif point.is_claim and point.weight <= 1:  # one mark is for one idea; the rest explains it
        texts += [split_sentences(text, language.code)[0] for text in texts if ". " in text]
    if point.kind is Kind.QUANTITY:  # without its unit, another unit would pass too
        texts = [_UNIT_IN_BRACKETS.sub(r" \1", text) for text in texts]
    for typed in (content_of(text, language) for text in texts):
        bare = typed if "=" in typed else re.sub(r" +(?=[.,;])", "", _OPTIONAL.sub("", typed))
        for text in dict.fromkeys([typed, bare] if language.terms(bare) else [typed]):
            wordings += islice(_forms(text, language), MOST_FORMS)
    return tuple(dict.fromkeys(filter(None, wordings)))
