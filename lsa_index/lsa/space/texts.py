"""A batch of texts, analysed in each way at most once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, starmap

from lsa_index.language.words import Language
from lsa_index.lsa.space.counts import Counts


def trigrams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + 3] for start in range(len(word))]


def pair(one: str, other: str) -> str:
    """Two terms as one feature, in either order."""
    return f"{one} {other}" if one < other else f"{other} {one}"


class Texts:
    def __init__(self, strings: Sequence[str], language: Language) -> None:
        self.strings = strings
        self.language = language

    def __len__(self) -> int:
        return len(self.strings)

    @cached_property
    def tokens(self) -> Counts:
        return Counts.of(map(str.split, self.strings))

    @cached_property
    def terms(self) -> Counts:
        return self.tokens.map(self.language.token_terms)

    @cached_property
    def words(self) -> Counts:
        return self.tokens.map(self.language.content_words)

    def spellings(self) -> dict[str, str]:
        """For each term, its most frequent word. Of equal ones, the shortest."""
        uses = zip(self.words.matrix.sum(axis=0).tolist(), self.words.features, strict=True)
        ordered = sorted(uses, key=lambda use: (-use[0], len(use[1]), use[1]), reverse=True)
        return {self.language.stem(word): word for _, word in ordered}

    @cached_property
    def lemmas(self) -> Counts:
        return self.words.map(self.language.lemmas)

    @cached_property
    def pairs(self) -> Counts:
        """Adjacent terms; a text of one term has that term."""
        rows = (
            list(starmap(pair, pairwise(t))) or t for t in map(self.language.terms, self.strings)
        )
        return Counts.of(rows).summed()

    @cached_property
    def trigrams(self) -> Counts:
        return self.terms.map(trigrams)
