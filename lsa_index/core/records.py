"""Pickles frozen dataclasses, using only their fields."""

from dataclasses import fields
from typing import Any, cast


class Record:
    """A dataclass that is pickled without its cached properties. Each process makes its own."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(cast(Any, self)))
