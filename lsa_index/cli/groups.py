"""Lets commands share options: a parameter that is a dataclass stands for its fields."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, cast


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    own = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(cast(type, parameter.annotation)).parameters
        for name, parameter in own.items()
        if is_dataclass(parameter.annotation)
    }

    @wraps(command)
    def flat(**values: Any) -> None:
        for name, members in groups.items():
            values[name] = own[name].annotation(
                **{member: values.pop(member) for member in members}
            )
        command(**values)

    parameters = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in own.items()
        for member in (groups[name].values() if name in groups else [parameter])
    ]
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat
