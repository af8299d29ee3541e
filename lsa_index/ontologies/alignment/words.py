"""Whether two different words of two names stand for the same thing."""

from functools import cache

from lsa_index.language.spelling import Speller
from lsa_index.language.words import Language
from lsa_index.ontologies.alignment.names import without_accents

# The value of two different words. The same word has 1.
SAME_ROOT, INITIAL = 0.88, 0.75
SHORTEST_ROOT = 4
LONGEST_ENDING = 5
# Latin and Greek endings, which science uses in every language to make an adjective of a noun.
_ADJECTIVES = tuple("al ial eal ar ary ic ical ine ian ean ous alis ales aris".split())


class WordMatcher:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._speller = Speller(language, ())
        self.plain = cache(self._plain)
        self.stem = cache(self._stem)
        self.likeness = cache(self._likeness)

    def _plain(self, word: str) -> str:
        """The same with and without accents, and in British and American spelling."""
        return self._speller.plain(without_accents(word))

    def _stem(self, word: str) -> str:
        return self._language.stem(self.plain(word))

    def _likeness(self, one: str, other: str, *, are_heads: bool) -> float:
        """Head nouns must be the same word, because a head noun says what a thing is."""
        ours, theirs = self.plain(one), self.plain(other)
        if ours == theirs:
            return 1.0
        if are_heads or not (ours.isalpha() and theirs.isalpha()):
            return 0.0
        shorter, longer = sorted((ours, theirs), key=len)
        if shorter == longer[0] and len(longer) >= SHORTEST_ROOT:
            return INITIAL
        if _is_adjective_of(ours, theirs) or _is_adjective_of(theirs, ours):
            return SAME_ROOT
        return 0.0


def _is_adjective_of(adjective: str, noun: str) -> bool:
    """True for "abdominal" and "abdomen", and for "ovarian" and "ovary"."""
    root = noun[: max(SHORTEST_ROOT, len(noun) - 2)]
    is_near = len(noun) > SHORTEST_ROOT and len(adjective) - len(root) <= LONGEST_ENDING
    return is_near and adjective.startswith(root) and adjective.endswith(_ADJECTIVES)
