"""A sentence, and the names that were found in it."""

from collections.abc import Sequence
from typing import NamedTuple

from lsa_index.language.analysis import Span
from lsa_index.language.lexicon import Words


class Occurrence(NamedTuple):
    """A name in a sentence, and the classes that it fits. Classes with that label come first."""

    places: tuple[int, ...]  # of its words among the sentence's tokens
    iris: tuple[str, ...]
    is_inner: bool = False  # it is a part of a longer name


class ReadSentence(NamedTuple):
    span: Span
    paragraph: str
    words: Words
    occurrences: Sequence[Occurrence]

    def offsets(self, places: Sequence[int]) -> tuple[int, int]:
        return self.words.starts[places[0]], self.words.ends[places[-1]]

    def text(self, places: Sequence[int]) -> str:
        return self.paragraph[slice(*self.offsets(places))]

    def places_in(self, start: int, end: int) -> tuple[int, ...]:
        """The places of the tokens that start between two offsets."""
        return tuple(n for n, offset in enumerate(self.words.starts) if start <= offset < end)
