"""Finds the concepts that a sentence names, and gives each the teacher's name for it."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from lsa_index.language.analysis import Mention
from lsa_index.language.lexicon import Lexicon
from lsa_index.language.tokens import CLOSE, OPEN, PUNCTUATION, is_term

LONGEST_NAME_TOKENS = 6  # tokens


@dataclass(frozen=True)
class QuestionConcepts:
    """The concepts that matter for one question."""

    names: Mapping[str, str] = field(default_factory=dict)  # each name as typed, and its concept
    wording: Mapping[str, str] = field(default_factory=dict)  # the teacher's name, as tokens
    # The teacher's terms that a concept can replace: its parent's name, and its definition's terms.
    implied: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    hinted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Siblings and disjoint classes. Naming one of these in place of the concept is an error.
    rivals: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def name_key(tokens: Sequence[str]) -> str:
    return " ".join(t for t in tokens if t not in PUNCTUATION) if any(map(is_term, tokens)) else ""


def name_ranges(
    tokens: Sequence[str], is_name: Callable[[str], bool], openers: Set[str] | None = None
) -> Iterator[tuple[int, int]]:
    """From left to right, the longest name at each place. Names do not overlap."""
    end = 0
    for start, token in enumerate(tokens):
        if start >= end and (openers is None or token in openers):
            ends = range(min(start + LONGEST_NAME_TOKENS, len(tokens)), start, -1)
            if name_end := next((n for n in ends if is_name(" ".join(tokens[start:n]))), 0):
                yield start, (end := name_end)


class Renamer:
    def __init__(self, concepts: QuestionConcepts, lexicon: Lexicon) -> None:
        keys = ((name_key(lexicon.tokens(name)), c) for name, c in concepts.names.items())
        self._names = {key: concept for key, concept in keys if key}
        self._openers = frozenset(name.split()[0] for name in self._names)
        self._wording = {concept: name.split() for concept, name in concepts.wording.items()}

    def __call__(self, tokens: list[str]) -> tuple[list[str], list[Mention]]:
        """The tokens, with each name replaced by the teacher's name, and the mentions in them."""
        renamed: list[str] = []
        mentions: list[Mention] = []
        done = 0
        for start, end in name_ranges(tokens, self._names.__contains__, self._openers):
            concept = self._names[" ".join(tokens[start:end])]
            if mentions and mentions[-1].concept == concept and tokens[done:start] == [OPEN]:
                done = end + (tokens[end] == CLOSE)  # "KE (kinetic energy)" names it once
                continue
            renamed += tokens[done:start]
            name = self._wording.get(concept) or tokens[start:end]
            mentions.append(Mention(concept, len(renamed), len(renamed) + len(name)))
            renamed += name
            done = end
        return (renamed + tokens[done:] if done else tokens), mentions
