"""The `lsa-index` program: its commands and its exit status."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from lsa_index import __version__
from lsa_index.cli import (
    alignment,
    annotating,
    caching,
    comparing,
    drafting,
    evaluating,
    indexing,
    reading,
    rubrics,
    scoring,
    searching,
    serving,
    spaces,
)
from lsa_index.cli.groups import CheckedCommand, Program, with_groups
from lsa_index.cli.progress import clear_line, say, show_notes
from lsa_index.core.errors import InputError, cause_of
from lsa_index.core.workers import collect_rarely

COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Essays": (
        serving.app,
        scoring.score,
        rubrics.rubric,
        evaluating.agreement,
        annotating.annotate,
        indexing.index,
        indexing.ask,
        reading.paragraphs,
        reading.columns,
        indexing.relations,
    ),
    "Ontologies": (
        drafting.draft,
        searching.search,
        spaces.neighbours,
        comparing.compare,
        alignment.align,
        spaces.info,
    ),
    "Spaces and measurements": (
        spaces.build,
        spaces.export,
        spaces.articles,
        evaluating.evaluate,
        caching.cache,
    ),
}

app = typer.Typer(
    cls=Program,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(cls=CheckedCommand, rich_help_panel=panel)(with_groups(command))


def _version(asked: bool) -> None:
    if asked:
        print(f"lsa-index {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Read essays against ontologies. Each command's --help has an example."""


def run(arguments: list[str]) -> int:
    """The exit status: 1 for bad input, 2 for bad usage, 3 if essays were unreadable."""
    show_notes()
    program = typer.main.get_command(app)
    try:
        with program.make_context("lsa-index", arguments or ["--help"]) as context:
            program.invoke(context)
    except typer.Exit as ending:
        return ending.exit_code
    except typer.TyperException as error:
        say(f"error: {error.format_message()} See --help.")
        return error.exit_code
    except InputError as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    except BrokenPipeError:
        # Without this, Python reports an error when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"error: {error.filename or 'writing'}: {cause_of(error)}")
        return 1
    except MemoryError:
        say("error: out of memory; try --workers 1, a lower --rank or a smaller input")
        return 1
    finally:
        clear_line()
    return 0


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack some characters
        sys.stdout.reconfigure(errors="replace")
    collect_rarely()
    # Idle BLAS threads would keep the other cores busy between our many small products.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    status = run(sys.argv[1:])
    gc.freeze()  # or Python would look through every object once more
    sys.exit(status)
