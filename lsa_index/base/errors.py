"""How the library speaks to its user: one exception, and notes through `logging`."""

import difflib
import logging
from collections.abc import Iterable

notes = logging.getLogger("lsa_index")


class InputError(ValueError):
    """A mistake that the user can mend. The message names the file, the cause and the fix."""


def listing(items: Iterable[object], most: int = 10) -> str:
    """The first few items, and a count of the rest."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def nearest_names(name: str, names: Iterable[str]) -> str:
    """The known names that a mistyped one most resembles."""
    by_folded = {known.casefold(): known for known in names}
    found = difflib.get_close_matches(name.casefold(), by_folded, n=5, cutoff=0)
    return listing(by_folded[folded] for folded in found)


def check_choice(what: str, value: str, choices: Iterable[str]) -> None:
    if value not in (known := list(choices)):
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(known)}")


def check_positive(what: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise InputError(f"{what} must be 1 or more, not {value}")


def missing_extra(extra: str) -> InputError:
    return InputError(
        f"this needs the optional extra {extra!r}; in the project's folder, run: "
        f'pip install ".[{extra}]" (.venv/bin/pip, if you use scripts/run)'
    )
