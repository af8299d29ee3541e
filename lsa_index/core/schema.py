"""Stores dataclasses as JSON, under names that a schema fixes."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Kind = TypeVar("Kind")
Forms = Mapping[Any, Callable[[Any], Any]]

_NO_FORMS: Forms = {}
_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


class Schema:
    """The stored names of each class's fields, as one string: "name other stored=field".

    A stored name is that of the field, unless the field follows it. So to rename a field and keep
    the format, write "old=new". A schema that does not fit its classes fails at once.
    """

    def __init__(self, names: Mapping[type, str]) -> None:
        self._fields: dict[type, dict[str, str]] = {}
        for kind, text in names.items():
            pairs = (entry.partition("=") for entry in text.split())
            self._fields[kind] = {stored: own or stored for stored, _, own in pairs}
            if set(self._fields[kind].values()) != {f.name for f in fields(cast(Any, kind))}:
                raise TypeError(f"the schema does not name the fields of {kind.__name__}")

    def dump(self, value: Any, forms: Forms = _NO_FORMS) -> Any:
        """`forms` has a function for each type that is stored in a way of its own."""
        if form := forms.get(type(value)):
            return form(value)
        if names := self._fields.get(type(value)):
            return {stored: self.dump(getattr(value, own), forms) for stored, own in names.items()}
        if isinstance(value, Mapping):
            return {key: self.dump(item, forms) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.dump(item, forms) for item in value]
        if isinstance(value, frozenset):
            return sorted(value)
        return value.value if isinstance(value, Enum) else value

    def restore(self, kind: type[Kind], saved: Any, forms: Forms = _NO_FORMS) -> Kind:
        """The classes come from type hints, never from the stored data."""
        return cast(Kind, self._restored(kind, saved, forms))

    def _restored(self, hint: Any, saved: Any, forms: Forms) -> Any:
        if form := forms.get(hint):
            return form(saved)
        origin, inside = _parts(hint)
        if origin in (Union, UnionType):  # the only unions are `X | None`
            return None if saved is None else self._restored(inside[0], saved, forms)
        if names := self._fields.get(hint):
            own, hints = {names[stored]: item for stored, item in saved.items()}, _hints(hint)
            return hint(**{n: self._restored(hints[n], item, forms) for n, item in own.items()})
        if origin is None:
            return hint(*saved) if issubclass(hint, tuple) else hint(saved)
        if issubclass(origin, Mapping):
            return {key: self._restored(inside[1], item, forms) for key, item in saved.items()}
        items = (self._restored(inside[0], item, forms) for item in saved)
        return frozenset(items) if origin is frozenset else tuple(items)


@cache
def _parts(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(hint), get_args(hint)
