"""Writes docs/reference/commands.md from the commands' help."""

import inspect
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from lsa_index.cli.main import COMMANDS, app

PAGE = Path(__file__).parents[1] / "docs/reference/commands.md"
SHARED_FROM = 3  # commands; such an option is described once


def _row(parameter: Any) -> tuple[str, str]:
    names = ", ".join(parameter.opts) if parameter.param_type_name == "option" else ""
    return f"{names} {parameter.metavar or ''}".strip(), parameter.help.replace("|", "\\|")


def _table(rows: list[tuple[str, str]]) -> str:
    return "\n".join(["| | |", "|---|---|", *(f"| `{name}` | {text} |" for name, text in rows)])


def _parts() -> Iterator[str]:
    built = typer.main.get_command(app).commands
    rows = {name: list(map(_row, command.params)) for name, command in built.items()}
    uses = Counter(row for own in rows.values() for row in own if row[0].startswith("-"))
    shared = [row for row, count in uses.items() if count >= SHARED_FROM and "-o " not in row[0]]
    yield "# Commands"
    yield "`scripts/write_commands.py` writes this page from the help. In a clone, write `scripts/run` for `lsa-index`."  # noqa: E501
    for command in (command for group in COMMANDS.values() for command in group):
        text, _, example = (inspect.getdoc(command) or "").partition("Example:")
        own = rows[command.__name__]
        yield from (f"## {command.__name__}", text.strip(), f"```text\n{example.strip()}\n```")
        yield _table([row for row in own if row not in shared])
        if names := [f"`{name.split()[0]}`" for name, text in own if (name, text) in shared]:
            yield f"[Shared options](#shared-options): {', '.join(names)}."
    yield from ("## Shared options", _table(sorted(shared)))


def page() -> str:
    return "\n\n".join(_parts()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
