"""Finds the topic's word that a student meant: another form, another spelling, or a typo."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lsa_index.language.words import Language

ONE_TYPO_FROM = 4  # letters; a shorter word is close to too many other words
TWO_TYPOS_FROM = 8
PREFIX, ENDING = 4, 5  # letters; "hypotonic" and "hypertonic" differ in the first, not the second


def rewrite_rules(entries: Sequence[str]) -> list[tuple[re.Pattern[str], str]]:
    """From the grammar's entries of the form "pattern > replacement"."""
    parts = (entry.partition(" >") for entry in entries)
    return [(re.compile(pattern), replacement.strip()) for pattern, _, replacement in parts]


class Speller:
    """Corrects words towards the `known` words of a topic, which are listed most likely first."""

    def __init__(self, language: Language, known: Sequence[str]) -> None:
        self._language = language
        self._rules = rewrite_rules(language.grammar.spellings)
        self._plurals = rewrite_rules(language.grammar.plurals)
        self.stems = frozenset(map(language.stem, known))
        self._spelled = {self.plain_stem(word): word for word in reversed(known)}
        self._by_initial = defaultdict(list)
        for word in known:
            self._by_initial[word[0]].append(word)

    def plain(self, word: str) -> str:
        """One spelling for the British and the American form of a word."""
        for pattern, replacement in self._rules if len(word) > ONE_TYPO_FROM else ():
            word = pattern.sub(replacement, word)
        return word

    def plain_stem(self, word: str) -> str:
        return self._language.stem(self.plain(word))

    def lemmas(self, word: str) -> list[str]:
        """The possible dictionary forms of a word: "leaves" gives "leave" and "leaf"."""
        singulars = (p.sub(ending, word) for p, ending in self._plurals if p.search(word))
        return [self._language.lemma(word), *singulars]

    def term(self, word: str) -> str:
        stem = self._language.stem(word)
        if stem in self.stems or not self.stems or not word.isalpha():
            return stem
        if spelled := self._spelled.get(self.plain_stem(word)):
            return self._language.stem(spelled)
        for base in map(self._language.stem, self.lemmas(word)):
            if base in self.stems:
                return base
        return self._language.stem(self.corrected(word))

    def corrected(self, word: str) -> str:
        """Corrects one or two typos. A dictionary word is never changed."""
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
        # Technical opposites may differ only in a prefix, and dictionaries often lack them.
        known = nearest[0]
        has_other_prefix = word[-ENDING:] == known[-ENDING:] and word[:PREFIX] != known[:PREFIX]
        return word if nearest[1] > 1 and has_other_prefix else known
