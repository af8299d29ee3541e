"""One wording for each idea: misspellings mended, and synonyms replaced by the teacher's word."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from lsa_index.ontology.model import Entity
from lsa_index.text.language import LONGEST_WORD, MEMO_WORDS, Language, words

ONE_SLIP_FROM = 4  # letters: shorter words have too many neighbours to guess
TWO_SLIPS_FROM = 8
LONGEST_NAME = 5  # tokens
STOP = "_"  # marks a stop word among tokens; the others are terms
_NEGATIVE_PREFIX = re.compile(r"(?:un|non|dis(?=conn|agr|sim))(\w{5,})")


def is_term(token: str) -> bool:
    return token[0] != STOP


def _as_tokens(listed: Iterable[str], language: Language) -> frozenset[str]:
    return frozenset(STOP + w if w in language.stop_words else language.stem(w) for w in listed)


class Lexicon:
    """`spellings` are the topic's words, the likeliest first. `synonyms` maps tokens to tokens."""

    def __init__(
        self,
        language: Language,
        spellings: Sequence[str] = (),
        synonyms: Mapping[str, str] | None = None,
    ) -> None:
        self.language, self.spellings, self.synonyms = language, spellings, dict(synonyms or {})
        self._stems = set(map(language.stem, spellings))
        self._by_initial = defaultdict(list)
        for word in spellings:
            self._by_initial[word[0]].append(word)
        self.negations = _as_tokens(language.negations, language)
        self.clause_words = _as_tokens(language.clause_words, language)
        self._openers = {name.split()[0] for name in self.synonyms}
        self._read: Callable[[str], tuple[str, ...]] = lru_cache(MEMO_WORDS)(self._read_token)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.language, self.spellings, self.synonyms)

    def _read_token(self, token: str) -> tuple[str, ...]:
        found = []
        for word in words(token):
            if word in self.language.stop_words or len(word) > LONGEST_WORD:
                found.append(STOP + word)
            elif (stem := self.language.stem(word)) in self._stems:
                found.append(stem)
            elif (
                self.language.code == "en"
                and (rest := _NEGATIVE_PREFIX.fullmatch(word))
                and self.language.stem(rest[1]) in self._stems
            ):
                found += [STOP + "not", self.language.stem(rest[1])]
            else:
                found.append(self.language.stem(self._mended(word)))
        return tuple(found)

    def _mended(self, word: str) -> str:
        """A real word is never mended: "hypertonic" is no slip for "hypotonic"."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        if len(word) < ONE_SLIP_FROM or not word.isalpha():
            return word
        slips = 1 + (len(word) >= TWO_SLIPS_FROM)
        found = extractOne(
            word, self._by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=slips
        )
        if not found or len(found[0]) < ONE_SLIP_FROM or self.language.in_dictionary(word):
            return word
        # Technical opposites differ in a prefix, and dictionaries lack them.
        return (
            word
            if found[1] > 1 and word[-5:] == found[0][-5:] and word[:4] != found[0][:4]
            else found[0]
        )

    def tokens(self, text: str) -> list[str]:
        tokens = [token for part in text.split() for token in self._read(part)]
        if self._openers.isdisjoint(tokens):
            return tokens
        found, place = [], 0
        while place < len(tokens):
            lengths = range(LONGEST_NAME, 0, -1) if tokens[place] in self._openers else ()
            size = next(
                (n for n in lengths if " ".join(tokens[place : place + n]) in self.synonyms), 0
            )
            found += (
                self.synonyms[" ".join(tokens[place : place + size])].split()
                if size
                else [tokens[place]]
            )
            place += size or 1
        return found

    def terms(self, text: str) -> list[str]:
        return list(filter(is_term, self.tokens(text)))


class Synonyms:
    """The names of an ontology's classes, as tokens."""

    def __init__(self, classes: Iterable[Entity], language: Language) -> None:
        self._plain = Lexicon(language)
        self._sharing: dict[str, list[list[str]]] = defaultdict(list)
        for entity in (entity for entity in classes if entity.synonyms):
            names = [
                " ".join(t) for t in map(self._plain.tokens, entity.names) if any(map(is_term, t))
            ]
            for name in names:
                self._sharing[name].append(names)

    def used_in(self, *groups: Collection[str]) -> dict[str, str]:
        """Each other name of a class that the texts name, and the name that they use for it.

        An earlier group's wording outranks a later one's.
        """
        found: dict[str, str] = {}
        said: dict[str, None] = {}
        for texts in groups:
            for tokens in map(self._plain.tokens, texts):
                sizes = range(LONGEST_NAME, 0, -1)
                spans = (
                    " ".join(tokens[n : n + size]) for size in sizes for n in range(len(tokens))
                )
                said.update(dict.fromkeys(span for span in spans if span not in found))
            for name in said:
                # A name with several senses says too little about which one is meant.
                if len(senses := self._sharing.get(name, [])) == 1:
                    # If the teacher uses two names, each stands for itself.
                    found |= {
                        other: name
                        for other in senses[0]
                        if other not in said and other not in found
                    }
        return found
