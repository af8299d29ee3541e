"""Finds the topic's word that a student meant: another form, another spelling, or a typo."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lsa_index.text.language import Language

ONE_TYPO_FROM = 4  # letters: shorter words have too many neighbours to guess
TWO_TYPOS_FROM = 8


class Speller:
    """`known` are the topic's words, the likeliest first."""

    def __init__(self, language: Language, known: Sequence[str]) -> None:
        self._language = language
        self._rules = [rule.split(" > ") for rule in language.grammar.spellings]
        self.stems = frozenset(map(language.stem, known))
        self._spelled = {self._plain_stem(word): word for word in reversed(known)}
        self._by_initial = defaultdict(list)
        for word in known:
            self._by_initial[word[0]].append(word)

    def _plain_stem(self, word: str) -> str:
        """The same for the British and the American spelling of a word."""
        for pattern, replacement in self._rules if len(word) > ONE_TYPO_FROM else ():
            word = re.sub(pattern, replacement, word)
        return self._language.stem(word)

    def term(self, word: str) -> str:
        stem = self._language.stem(word)
        if stem in self.stems or not self.stems or not word.isalpha():
            return stem
        if spelled := self._spelled.get(self._plain_stem(word)):
            return self._language.stem(spelled)
        if (base := self._language.stem(self._language.lemma(word))) in self.stems:
            return base
        return self._language.stem(self.corrected(word))

    def corrected(self, word: str) -> str:
        """A real word is never corrected: "hypertonic" is no typo for "hypotonic"."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        if len(word) < ONE_TYPO_FROM or not word.isalpha():
            return word
        typos = 1 + (len(word) >= TWO_TYPOS_FROM)
        nearest = extractOne(
            word, self._by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=typos
        )
        if not nearest or len(nearest[0]) < ONE_TYPO_FROM or self._language.in_dictionary(word):
            return word
        # Technical opposites differ in a prefix, and dictionaries lack them.
        known = nearest[0]
        return (
            word if nearest[1] > 1 and word[-5:] == known[-5:] and word[:4] != known[:4] else known
        )
