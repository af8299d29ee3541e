"""The kinds of token.

A token is a string. A term is the stem of a content word, a number or a single letter. A stop
word or a punctuation mark starts with `STOP`.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

STOP = "_"
PAUSE, OPEN, CLOSE = "_,", "_(", "_)"
PUNCTUATION = frozenset((PAUSE, OPEN, CLOSE))
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def is_term(token: str) -> bool:
    return token[0] != STOP


def is_number(token: str) -> bool:
    return token[-1].isdigit() and bool(_NUMBER.fullmatch(token))


def is_value(token: str) -> bool:
    """A number, or a letter that names something, as in "vitamin A"."""
    return len(token) == 1 or is_number(token)


def pairs(tokens: Sequence[str]) -> Iterator[str]:
    """Pairs of adjacent words. Stop words are included, for pairs such as "not connected"."""
    return (f"{one} {other}" for one, other in pairwise(tokens) if is_term(one) or is_term(other))
