"""Pickles and saves frozen dataclasses, using only their fields."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array, Reader, Writer

Kind = TypeVar("Kind")


class Record:
    """A dataclass that is pickled without its cached properties. Each process makes its own."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(cast(Any, self)))


def dump(value: Any, writer: Writer, shared: Collection[type]) -> Any:
    """The JSON form of a value. Values of the `shared` types are saved once, by the caller."""

    def inner(part: Any) -> Any:
        if type(part) in shared:
            return True
        if is_dataclass(part):
            return {field.name: inner(getattr(part, field.name)) for field in fields(part)}
        if isinstance(part, np.ndarray):
            return writer.array(part)
        if isinstance(part, csr_array):
            return writer.sparse(part)
        if isinstance(part, Mapping):
            return {key: inner(item) for key, item in part.items()}
        if isinstance(part, frozenset):
            return sorted(part)
        if isinstance(part, np.generic):
            return part.item()
        return list(map(inner, part)) if isinstance(part, list | tuple) else part

    return inner(value)


_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def restore(kind: type[Kind], saved: Any, reader: Reader, shared: Mapping[type, object]) -> Kind:
    """The reverse of `dump`. The classes come from type hints, never from the saved file."""

    def inner(hint: Any, part: Any) -> Any:
        origin, inside = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):  # the only unions are `X | None`
            return None if part is None else inner(inside[0], part)
        if hint in shared:
            return shared[hint]
        if hint == Array:
            return reader.array(part)
        if hint is csr_array:
            return reader.sparse(part)
        if is_dataclass(hint):
            values = {name: inner(_hints(hint)[name], item) for name, item in part.items()}
            return cast(Any, hint)(**values)
        if origin is None and issubclass(hint, tuple):
            return hint(*part)
        if origin is None:
            return hint(part)
        if issubclass(origin, Mapping):
            return {key: inner(inside[1], item) for key, item in part.items()}
        return (frozenset if origin is frozenset else tuple)(inner(inside[0], p) for p in part)

    return cast(Kind, inner(kind, saved))
