"""What all commands share: groups of options, and the checks before any work starts."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from copy import copy
from dataclasses import is_dataclass
from functools import wraps
from pathlib import Path
from typing import Any, cast

from typer.core import TyperCommand, TyperGroup, TyperOption

from lsa_index.core.errors import quoted
from lsa_index.core.locks import sole_writer

OUTPUT_OPTIONS = ("output", "save", "feedback", "gradebook_output", "near_misses", "glossary")


def _without_types(parameters: list[Any]) -> list[Any]:
    """Without this, help would show a flag as <bool> and an argument as <list[Path]>."""
    for parameter in parameters:
        if not isinstance(parameter, TyperOption) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    return parameters


class Program(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class CheckedCommand(TyperCommand):
    """Refuses an option that is given twice, and an output that another run is writing."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # The parser keeps only the last value of an option. A copy of it collects them all.
        collector = copy(self)
        collector.params = [copy(parameter) for parameter in self.params]
        single = [
            option
            for option in collector.params
            if isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
        ]
        for option in single:
            option.multiple = True
        given, _, _ = collector.make_parser(ctx).parse_args(list(args))
        for option in single:
            values = list(dict.fromkeys(given.get(option.name or "", ())))
            if len(values) > 1:
                ctx.fail(
                    f"{' / '.join(option.opts)} takes one value, but was given "
                    f"{' and '.join(map(quoted, values))}; keep one."
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        # The locks are held to the end, so that all the outputs come from the same run.
        with ExitStack() as locks:
            for name in OUTPUT_OPTIONS:
                if path := ctx.params.get(name):
                    locks.enter_context(sole_writer(Path(path)))
            return super().invoke(ctx)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Lets commands share options. A dataclass parameter becomes one option for each field."""
    own = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(cast(type, parameter.annotation)).parameters
        for name, parameter in own.items()
        if is_dataclass(parameter.annotation)
    }

    @wraps(command)
    def flat(**values: Any) -> None:
        for name, members in groups.items():
            fields = {member: values.pop(member) for member in members}
            values[name] = own[name].annotation(**fields)
        command(**values)

    parameters = []
    for name, parameter in own.items():
        members = groups[name].values() if name in groups else [parameter]
        parameters += [member.replace(kind=inspect.Parameter.KEYWORD_ONLY) for member in members]
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flat
