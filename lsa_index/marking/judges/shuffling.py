"""Detects words in random order. They have a key point's words, but claim nothing."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from lsa_index.language.lexicon import listed_tokens
from lsa_index.language.tokens import PUNCTUATION, is_term
from lsa_index.language.words import Language

FEWEST_TOKENS = 10
BORROWED = 0.75  # a shuffled key point shares at least this much of the point's words
KEPT_PAIRS = 0.3  # and at most this much of its word pairs
UNBROKEN = 0.5  # of KEPT_PAIRS is the limit for a text with no impossible pair
BROKEN, FEWEST_BROKEN = 0.07, 3  # share and number of impossible pairs, such as "the of"


def _words(tokens: Sequence[str]) -> list[str]:
    """The tokens without single letters and numbers, because a formula is not a sentence."""
    return [t for t in tokens if t not in PUNCTUATION and len(t) > 1 and not t[-1].isdigit()]


class ShuffleTest:
    def __init__(self, points: Iterable[Sequence[str]], language: Language) -> None:
        """`points` are the tokens of the key points."""
        each = list(map(_words, points))
        tokens = [token for point in each for token in point]
        self._sources, self._pairs = [set(tokens), *map(set, each)], set(pairwise(tokens))
        grammar = language.grammar
        self._openers = listed_tokens(language, grammar.articles)
        followers = f"{grammar.articles} {grammar.prepositions} {grammar.be} {grammar.additions}"
        self._not_next = {t for t in listed_tokens(language, followers) if not is_term(t)}

    def __call__(self, marked: Sequence[str]) -> bool:
        tokens = _words(marked)
        if len(tokens) < FEWEST_TOKENS:
            is_same = len(tokens) > FEWEST_TOKENS / 2 and set(tokens) in self._sources
            return is_same and self._pairs.isdisjoint(pairwise(tokens))
        broken = sum(a in self._openers and b in self._not_next for a, b in pairwise(marked))
        if broken >= max(FEWEST_BROKEN, BROKEN * len(tokens)):
            return True
        own = set(tokens)
        if all(len(own & source) < BORROWED * len(own | source) for source in self._sources):
            return False
        kept = sum(pair in self._pairs for pair in pairwise(tokens)) / (len(tokens) - 1)
        # An honest rewording may also keep few pairs, but it has no impossible ones.
        return kept <= KEPT_PAIRS * (1 if broken else UNBROKEN)
