"""How the library tells the user about problems: one exception, and notes through `logging`."""

import difflib
import errno
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from typing import TypeVar

Item = TypeVar("Item")

notes = logging.getLogger("lsa_index")


class InputError(ValueError):
    """A mistake that the user can correct. The message names the file, the cause and the fix."""


_FULL = "the disk is full; free some space"
_FORBIDDEN = (
    "it is read-only, or open in another program; close that program, or choose another folder"
)
_CAUSES: dict[object, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL"), _FULL),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS, "SQLITE_READONLY"), _FORBIDDEN),
    errno.EFBIG: "the file is too large for this disk; choose one with more free space",
    errno.ENAMETOOLONG: "a name or a path is too long; make it shorter",
    errno.ENOENT: "there is no such file or folder; check the path, and that it is not too long",
    "SQLITE_CANTOPEN": "its file cannot be opened; check that its folder is not read-only",
    "SQLITE_BUSY": "another program is using its file; close that program",
}


def cause_of(error: BaseException) -> str:
    """Why reading or writing failed, and what to do about it."""
    sqlite_name = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    known = _CAUSES.get(sqlite_name or getattr(error, "errno", None))
    # NumPy says only how much it could write.
    unnamed = f"{' '.join(map(str, error.args))}; check the free space"
    return known or getattr(error, "strerror", None) or unnamed


def listing(items: Iterable[object], most: int = 10) -> str:
    """The first few items, and a count of the rest."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def repeated(items: Iterable[Item]) -> list[Item]:
    """Those that occur more than once, such as ids that should be unique."""
    return [item for item, count in Counter(items).items() if count > 1]


def quoted(text: str, most: int = 60) -> str:
    """The start of a user's text, for a message."""
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def nearest_names(name: str, names: Iterable[str]) -> str:
    """The known names that are most similar to a mistyped one."""
    by_folded = {known.casefold(): known for known in names}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=5, cutoff=0)
    return listing(by_folded[folded] for folded in nearest)


def check_choice(what: str, value: str, choices: Iterable[str]) -> None:
    if value not in (known := list(choices)):
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(known)}")


def check_positive(what: str, value: int | None) -> None:
    if value is not None and value < 1:
        raise InputError(f"{what} must be 1 or more, not {value}")


def expect(value: object, kind: type[Item], maker: str) -> Item:
    """Checks an argument's type, and says what to use, such as `read_ontology` for a path."""
    if not isinstance(value, kind):
        raise InputError(f"expected {kind.__name__}, not {type(value).__name__}; use {maker}")
    return value


def each_of(values: object, kind: type[Item], maker: str) -> Iterator[Item]:
    if not isinstance(values, Iterable) or isinstance(values, Mapping):
        return iter([expect(values, kind, maker)])
    return (expect(value, kind, maker) for value in values)


def check_gensim(purpose: str) -> None:
    if not find_spec("gensim"):
        raise InputError(
            f"{purpose} needs gensim, which is not installed; "
            "it has no version for Python 3.14, so install lsa-index on Python 3.11 to 3.13"
        )


def missing_extra(extra: str) -> InputError:
    return InputError(
        f"this needs the optional extra {extra!r}; in the project's folder, run: "
        f'pip install ".[{extra}]" (.venv/bin/pip, if you use scripts/run)'
    )
