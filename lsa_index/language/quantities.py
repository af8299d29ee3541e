"""Numbers and their units. As tokens, "twenty-five", "25" and "25.0" are equal."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from lsa_index.language.grammar import Grammar
from lsa_index.language.tokens import is_number

MOST_DIGITS = 25  # a longer run of digits is pasted data
# These mark the role of a number word, until it is joined with its neighbours.
WORD, TIMES, MINUS = "=", "*", "=minus"
ROUGHLY = 0.1  # the relative error that "about" allows


class Quantity(NamedTuple):
    """A number, or a letter that names something, as in "vitamin A"."""

    place: int
    value: str
    unit: frozenset[str]  # the terms right after a number
    is_rough: bool  # it is said with a word such as "about"

    @property
    def is_number(self) -> bool:
        return is_number(self.value)

    def equals(self, other: "Quantity") -> bool:
        """Whether the values are equal after rounding, as 9.8 and 9.81 are."""
        if not (self.is_number and other.is_number):
            return self.value == other.value
        ours, theirs = float(self.value), float(other.value)
        is_year = ours.is_integer() and 1000 <= ours <= 2100
        if (self.is_rough or other.is_rough) and not is_year:
            return abs(ours - theirs) <= ROUGHLY * abs(ours)
        digits = min(len(number.partition(".")[2]) for number in (self.value, other.value))
        if not digits and abs(ours) < 10:  # 2 is not 2.4
            return ours == theirs
        return round(ours, digits) == round(theirs, digits)


def number_token(digits: str, decimal_comma: bool) -> str:
    """`digits` may have a sign, a decimal mark, and marks between thousands."""
    thousands = re.escape("." if decimal_comma else ",")
    if re.fullmatch(rf"-?[1-9]\d{{0,2}}({thousands}\d{{3}})+(\D\d+)?", digits):
        digits = re.sub(thousands, "", digits)
    digits = digits.replace(",", ".")
    if digits.count(".") > 1 or len(digits) > MOST_DIGITS:
        return digits
    return _written(Decimal(digits))


def _written(value: Decimal) -> str:
    return f"{value.normalize():f}"


def number_words(grammar: Grammar) -> Mapping[str, str]:
    words = {word: f"{WORD}{value}" for value, word in enumerate(grammar.numbers.split())}
    words |= {word: f"{WORD}{10 * n}" for n, word in enumerate(grammar.tens.split(), 2)}
    sizes = (100, 10**3, 10**6, 10**9)
    words |= {w: f"{TIMES}{n}" for w, n in zip(grammar.multipliers.split(), sizes, strict=False)}
    return words | dict.fromkeys(grammar.minus.split(), MINUS)


def with_numbers(tokens: list[str]) -> tuple[list[str], list[int]]:
    """Joins adjacent number words into one number. Also returns where each new token started."""
    joined: list[str] = []
    firsts: list[int] = []
    for place, token in enumerate(tokens):
        last = Decimal(joined[-1]) if joined and is_number(joined[-1]) else None
        if token == MINUS:
            joined.append("minus")
        elif token[0] == TIMES and last is not None:
            joined[-1] = _written(last * int(token[1:]))
        elif token[0] == WORD and last and 20 <= last < 1000 and _adds(last, token[1:]):
            joined[-1] = _written(last + int(token[1:]))
        else:
            value = token[1:] if token[0] in (WORD, TIMES) else token
            # "Ten minus two" is a subtraction.
            is_sign = joined[-1:] == ["minus"] and not any(map(is_number, joined[-2:-1]))
            if is_sign and is_number(value):
                value = _written(-Decimal(value))
                joined.pop()
            joined.append(value)
        firsts += [place] * (len(joined) - len(firsts))
    return joined, firsts


def _adds(round_number: Decimal, rest: str) -> bool:
    return not round_number % 10 ** len(rest)
