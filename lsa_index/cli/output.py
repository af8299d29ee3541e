"""Sends results where the user asked: a file, a terminal or a pipe."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lsa_index.cli.options import BatchOptions
from lsa_index.cli.progress import clear_line, progress
from lsa_index.core.errors import InputError, listing, repeated
from lsa_index.core.files import atomic_file, check_writable, is_our_page
from lsa_index.core.results import columns_of
from lsa_index.core.runs import Run
from lsa_index.reports.part_files import PartFiles
from lsa_index.reports.resuming import job_digest
from lsa_index.reports.stream import write_file, write_stream
from lsa_index.reports.tables import FORMATS, Format
from lsa_index.reports.terminal import print_table
from lsa_index.reports.workbook import write_workbook

PARQUET = ".parquet"


def paths_in(*values: Any) -> Iterator[Path]:
    """The paths among options, lists of them and groups of options."""
    for value in values:
        if isinstance(value, Path):
            yield value
        elif isinstance(value, list | tuple):
            yield from paths_in(*value)
        elif hasattr(value, "__dataclass_fields__"):
            yield from paths_in(*vars(value).values())


def _format_of(path: Path, endings: Sequence[str]) -> str:
    for ending in endings:
        if path.name.lower().endswith(ending):
            return ending
    raise InputError(f"{path}: its extension picks the format; use {listing(endings, 20)}")


class Destination:
    """Where results go. It is made before the work starts, so a bad name is refused at once.

    `inputs` are the options that affect the results. A batch is resumed only with the same ones.
    """

    def __init__(
        self,
        path: Path | None,
        inputs: Sequence[Any],
        other_formats: Iterable[str] = (),
        *,
        batch_options: BatchOptions | None = None,
        more_tables: Mapping[str, Callable[[Sequence[str]], Format]] | None = None,
    ) -> None:
        self._tables = {**(more_tables or {}), **FORMATS}
        batch_options = batch_options or BatchOptions()
        self.path, self._inputs, self.resume = path, inputs, batch_options.resume
        known = [*other_formats, *self._tables, ".xlsx", PARQUET]
        self.format = _format_of(path, known) if path else ""
        if path and not batch_options.parts:
            check_new(path, inputs)
        if batch_options.parts:
            if self.format not in (formats := [PARQUET, *self._tables]):
                raise InputError(f"--parts needs -o with a name that ends in {listing(formats)}")
        elif self.resume and self.format not in self._tables:
            raise InputError(f"--resume needs -o with one of {listing(self._tables)}")

    @property
    def is_terminal(self) -> bool:
        return not self.path and sys.stdout.isatty()

    def part_files(self, kind: Any) -> PartFiles:
        return PartFiles(Path(self.path or "").resolve(), self.format, columns_of(kind))

    def digest(self, *, by_content: bool = True) -> str:
        return job_digest(self._inputs, paths_in(*self._inputs), self.path, by_content=by_content)

    def write(self, kind: Any, results: Iterable[Any], shown: Sequence[str] = ()) -> None:
        """Writes the results.

        `kind` is their class, or their columns. A terminal shows only the columns in `shown`.
        """
        run = with_progress(results) if isinstance(results, Run) else Run.of(results)
        types = kind if isinstance(kind, dict) else columns_of(kind)
        columns = list(types)
        if self.is_terminal:
            clear_line()
            print_table(run, shown or columns)
        elif not self.path:
            write_stream(run, FORMATS[".csv"](columns), sys.stdout.buffer)
        elif self.format == ".xlsx":
            write_workbook(self.path, columns, run)
        elif self.format == PARQUET:
            from lsa_index.reports.parquet import write_parquet

            with atomic_file(self.path) as file:
                write_parquet(file, types, run.shards(0))
        else:
            write_file(
                run,
                self._tables[self.format](columns),
                self.path,
                self.digest,
                resume=self.resume,
            )


def check_new(path: Path, inputs: Sequence[Any]) -> None:
    """Refuses an output that would replace an input, or a user's file in an input folder."""
    check_writable(path)
    if not path.exists():
        return
    given = [other for other in paths_in(*inputs) if other.exists()]
    inside = any(other.resolve() in path.resolve().parents for other in given)
    if any(other.samefile(path) for other in given) or (inside and not _is_result(path)):
        raise InputError(f"{path}: it is also an input; write to another file")


def _is_result(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(500)
    return is_our_page(head) or bool(
        re.match(rb"essay_id.(paragraph|question_id.(score|point_id))", head)
    )


def check_distinct(*outputs: Path | None) -> None:
    if twice := repeated(path.resolve() for path in outputs if path):
        raise InputError(f"{twice[0]}: two outputs would be written there; give each its own name")


def with_progress(run: Run[Any]) -> Run[Any]:
    return Run(run.total, lambda start: progress(run.shards(start), "working", run.total, start))
