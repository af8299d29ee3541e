"""Whether two different words of two names stand for the same thing."""

import re
from functools import cache

from lsa_index.language.spelling import Speller
from lsa_index.language.words import Language
from lsa_index.ontologies.alignment.names import PER, without_accents

# The value of two different words. The same word has 1.
MISSPELLED, SAME_ROOT, INITIAL = 0.92, 0.88, 0.75
SHORTEST_ROOT = 4
LONGEST_ENDING = 5
SHORTEST_MISSPELLED = 6  # a shorter word has too many similar words
# Latin and Greek endings, which science uses in every language. A noun has the same meaning in all
# its cases (trabeculum, trabecula), and as an adjective (cortex, cortical).
_CASES = frozenset(["", *"a ae e es i is on um us".split()])
_ADJECTIVES = frozenset("al ial eal ar ary ic ical ine ian ean ous alis ales aris".split())
_LATIN_X = re.compile(r"(?<=n)x$|[ei]x$")
_SAME_SOUNDS = str.maketrans("zky", "sci")


class WordMatcher:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._speller = Speller(language, ())
        families = language.grammar.word_forms
        self._family: dict[str, object] = {w: own for own in families for w in own.split()}
        self.plain = cache(self._plain)
        self.stem = cache(self._stem)
        self.likeness = cache(self._likeness)
        self._roots = cache(self._roots_of)

    def _plain(self, word: str) -> str:
        """The same with and without accents, and in British and American spelling."""
        return self._speller.plain(without_accents(word))

    def _stem(self, word: str) -> str:
        return self._language.stem(self.plain(word))

    def _roots_of(self, word: str) -> dict[str, bool]:
        """What is left without an ending, and whether that ending is an adjective's."""
        word = _LATIN_X.sub(lambda match: "g" if match[0] == "x" else "ic", word)
        return {
            word[:cut]: word[cut:] in _ADJECTIVES
            for cut in range(max(SHORTEST_ROOT, len(word) - 4), len(word) + 1)
            if word[cut:] in _CASES or word[cut:] in _ADJECTIVES
        }

    def _likeness(self, one: str, other: str, are_heads: bool) -> float:
        """A head noun says what a thing is.

        So as heads, "presenter" and "presentation" do not match.
        """
        if one[0] == other[0] == PER:
            return self.likeness(one[1:], other[1:], True)
        ours, theirs = self.plain(one), self.plain(other)
        if ours == theirs:
            return 1.0
        if not are_heads and self._family.get(ours, 0) == self._family.get(theirs, 1):
            return SAME_ROOT
        if ours[0] != theirs[0] or not (ours.isalpha() and theirs.isalpha()):
            return 0.0
        shortest, longest = sorted(map(len, (ours, theirs)))
        if shortest == 1:
            return INITIAL * (longest > 3 and not are_heads)
        are_known = self._language.in_dictionary(one) and self._language.in_dictionary(other)
        if not are_known and longest >= SHORTEST_MISSPELLED and _is_typo(ours, theirs):
            return MISSPELLED
        our_roots, their_roots = self._roots(ours), self._roots(theirs)
        shared = our_roots.keys() & their_roots.keys()
        if are_heads:
            are_cases = any(not (our_roots[root] or their_roots[root]) for root in shared)
            return SAME_ROOT * (are_cases and not are_known)
        is_adjective = _is_adjective_of(ours, theirs) or _is_adjective_of(theirs, ours)
        return SAME_ROOT * bool(shared or is_adjective or self.stem(one) == self.stem(other))


def _is_adjective_of(adjective: str, noun: str) -> bool:
    """True for "abdominal" and "abdomen", and for "ovarian" and "ovary"."""
    root = noun[: max(SHORTEST_ROOT, len(noun) - 2)]
    is_near = len(noun) > SHORTEST_ROOT and len(adjective) - len(root) <= LONGEST_ENDING
    return is_near and adjective.startswith(root) and adjective.endswith(tuple(_ADJECTIVES))


def _is_typo(one: str, other: str) -> bool:
    """A letter is left out, or two are swapped.

    A changed letter gives another word: sulfite, sulfate.
    """
    from rapidfuzz.distance import OSA

    if one.translate(_SAME_SOUNDS) == other.translate(_SAME_SOUNDS):
        return True
    is_replaced = len(one) == len(other) and sorted(one) != sorted(other)
    return not is_replaced and one[-1] == other[-1] and OSA.distance(one, other) == 1
