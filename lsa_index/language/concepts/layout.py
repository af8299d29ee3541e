"""A sentence with one token for each name in it, so that its grammar can be read.

The words inside a name, as in "law of supply and demand", then start no clause and deny nothing.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from lsa_index.language.claims import Claim
from lsa_index.language.concepts.names import NameIndex
from lsa_index.language.concepts.occurrences import Occurrence, ReadSentence
from lsa_index.language.senses import Senses
from lsa_index.language.tokens import PAUSE, is_value

NAME = "@"  # starts the token of a name
_NONE: frozenset[str] = frozenset()
_CLAUSE_STARTS = "contrasts", "conditions", "reasons", "results", "relatives", "unless"


class Layout:
    def __init__(
        self, sentence: ReadSentence, names: Iterable[Occurrence], index: NameIndex, senses: Senses
    ) -> None:
        self.sentence, self.senses, self._index = sentence, senses, index
        words = sentence.words.tokens
        tokens: list[str] = []
        self.ranges: list[tuple[int, int]] = []  # each token's first and last word
        last_of: dict[int, int] = {}
        for name in names:
            for run in _runs(name.places, words, senses):
                last_of[run[0]] = max(run[1], last_of.get(run[0], 0))
        place = 0
        while place < len(words):
            last = last_of.get(place, place)
            is_dot = words[place] == PAUSE and sentence.text([place]) == "."
            if not is_dot or place == len(words) - 1:  # any other dot belongs to an abbreviation
                tokens.append(f"{NAME}{place}" if place in last_of else words[place])
                self.ranges.append((place, last))
            place = last + 1
        for start, end, phrase in reversed(index.lexicon.phrases(tokens)):
            own, whole = self.ranges[start:end], (self.ranges[start][0], self.ranges[end - 1][1])
            kept = dict(zip(tokens[start:end], own, strict=True))
            tokens[start:end] = phrase
            self.ranges[start:end] = [kept.get(token, whole) for token in phrase]
        self.tokens = tokens
        widest_first = sorted(enumerate(self.ranges), key=lambda r: r[1][0] - r[1][1])
        self._at = {word: n for n, (a, b) in widest_first for word in range(a, b + 1)}

    def place_of(self, name: Occurrence) -> int:
        """The place of a name's first word. For "hand [and foot] pain", that is "hand"."""
        return self._at[name.places[0]]

    def text(self, place: int) -> str:
        return self.sentence.text(self.ranges[place])

    def is_name(self, place: int) -> bool:
        return 0 <= place < len(self.tokens) and self.tokens[place][0] == NAME

    def has(self, place: int, *roles: str) -> bool:
        """Whether the token at this place is in one of these lists of the grammar."""
        if not 0 <= place < len(self.tokens):
            return False
        return not self.senses.roles_of.get(self.tokens[place], _NONE).isdisjoint(roles)

    def is_separator(self, place: int) -> bool:
        """Whether the token separates the items of a list."""
        if not 0 <= place < len(self.tokens):
            return False
        is_comma = self.tokens[place] == PAUSE and self.text(place) == ","
        return is_comma or self.has(place, "additions", "alternatives")

    def is_break(self, place: int) -> bool:
        """Whether the token always starts a new clause."""
        if self.tokens[place] == PAUSE:
            return self.text(place) not in (",", "-", "–", "—")
        return self.has(place, *_CLAUSE_STARTS)

    def is_particular(self, place: int) -> bool:
        """Whether a name is a proper name or has a number in it."""
        first, last = self.ranges[place]
        words = self.sentence.words.tokens[first : last + 1]
        return any(is_value(word) or word in self._capitalised for word in words)

    @cached_property
    def _capitalised(self) -> frozenset[str]:
        span = self.sentence.span
        return self._index.lexicon.names(self.sentence.paragraph[span.start : span.end])

    @cached_property
    def roots(self) -> list[frozenset[str]]:
        """For each token, the roots of its words."""
        words, root = self.sentence.words.tokens, self._index.roots.__getitem__
        return [
            frozenset(map(root, words[first : last + 1] if token[0] == NAME else [token]))
            for token, (first, last) in zip(self.tokens, self.ranges, strict=True)
        ]

    @cached_property
    def claim(self) -> Claim:
        return Claim(self.tokens, (), frozenset(), self.senses, frozenset())


def _runs(places: Sequence[int], words: Sequence[str], senses: Senses) -> list[tuple[int, int]]:
    """The continuous parts of a name. Other items of a list may lie between them."""
    roles, runs = senses.roles, [(places[0], places[0])]
    for place in places[1:]:
        gap = words[runs[-1][1] + 1 : place]
        joins = not (roles["additions"].isdisjoint(gap) and roles["alternatives"].isdisjoint(gap))
        if joins and any(map(senses.is_content, gap)):
            runs.append((place, place))
        else:
            runs[-1] = (runs[-1][0], place)
    return runs
