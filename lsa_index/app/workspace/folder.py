"""The folder of assignments: one file for each."""

import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import as_file, files
from pathlib import Path

from lsa_index.app.workspace import planning, sharing
from lsa_index.app.workspace.asking import choice_file
from lsa_index.app.workspace.assignment import OpenAssignment
from lsa_index.app.workspace.concepts import concepts_in
from lsa_index.app.workspace.model import ONLY, Concepts, Settings, Upload, Workbench
from lsa_index.app.workspace.project import OpenProject
from lsa_index.app.workspace.store import Origin, Store
from lsa_index.app.workspace.suggesting import learned_habits
from lsa_index.app.workspace.uploads import keep_files
from lsa_index.app.workspace.workbench import OpenWorkbench
from lsa_index.core.errors import InputError
from lsa_index.core.files import write_text
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.read import read_ontology
from lsa_index.formats.questions.read import read_questions
from lsa_index.language.segments import tidy
from lsa_index.language.words import get_language
from lsa_index.marking.markbook.entries import Edit
from lsa_index.marking.markbook.plan import PlannedQuestion, new_key

SUFFIX = ".lsa-index"
MARKER_FILE = ".lsa-index-marker"
LONGEST_TITLE = 200
_KEY = re.compile(r"[\w-]+")


class NoSuchAssignmentError(InputError):
    """The assignment was deleted, or never existed."""


@dataclass(frozen=True)
class Listed:
    key: str
    title: str
    changed: datetime
    problem: str = ""
    is_workbench: bool = False


def checked_title(title: str) -> str:
    if not 0 < len(tidy(title)) <= LONGEST_TITLE:
        raise InputError(f"give the assignment a title, of {LONGEST_TITLE} characters at most")
    return tidy(title)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, threading.Lock()
        self._open: dict[str, OpenProject] = {}
        self._scratch = folder / ".lsa-index-scratch"
        shutil.rmtree(self._scratch, ignore_errors=True)  # left by a run that was killed
        self._scratch.mkdir(mode=0o700, parents=True)

    @property
    def marker(self) -> str:
        """The name under which marks are given in this folder. At first, the account's name."""
        with suppress(OSError):
            return (self.folder / MARKER_FILE).read_text(encoding="utf-8")
        return Path.home().name

    def set_marker(self, name: str) -> None:
        if not 0 < len(tidy(name)) <= LONGEST_TITLE:
            raise InputError(f"type your name, in {LONGEST_TITLE} characters at most")
        write_text(self.folder / MARKER_FILE, tidy(name))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder for uploads and downloads."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            yield Path(folder).absolute()

    def _path(self, key: str) -> Path:
        if not (_KEY.fullmatch(key) and (path := self.folder / f"{key}{SUFFIX}").is_file()):
            raise NoSuchAssignmentError("that assignment has been deleted")
        return path

    def store(self, key: str) -> Store:
        """A store to read from. The assignment's background work is not started."""
        return self._open[key].store if key in self._open else Store(self._path(key))

    def listed(self) -> list[Listed]:
        assignments = []
        for path in (p for p in self.folder.glob(f"*{SUFFIX}") if _KEY.fullmatch(p.stem)):
            changed = datetime.fromtimestamp(path.stat().st_mtime)
            try:
                store = self.store(path.stem)
                title, is_workbench = store.settings.title, bool(store.get(Workbench, ONLY))
                assignments.append(Listed(path.stem, title, changed, is_workbench=is_workbench))
            except InputError as error:
                assignments.append(Listed(path.stem, path.name, changed, str(error)))
        return sorted(assignments, key=lambda listed: listed.changed, reverse=True)

    def __getitem__(self, key: str) -> OpenProject:
        with self._lock:
            if key not in self._open:
                store = Store(self._path(key))
                kind = OpenWorkbench if store.get(Workbench, ONLY) else OpenAssignment
                self._open[key] = kind(store)
            return self._open[key]

    def _made(self, make: Callable[[Path], object]) -> str:
        """Makes an assignment, which appears in the list only when it is complete."""
        with self.scratch() as scratch:
            make(draft := scratch / "new")
            draft.chmod(0o600)
            draft.rename(self.folder / f"{(key := new_key())}{SUFFIX}")
        return key

    def create(self, title: str, like: str = "") -> str:
        """`like` is the key of an assignment to start from."""
        title = checked_title(title)
        edits = [Edit(Settings, ONLY, Settings(title))]
        if like:
            store, other = self.store(like), self._open.get(like)
            known = other.suggestions if isinstance(other, OpenAssignment) else {}
            edits = sharing.next_years(store, title, learned_habits(store, known))
        return self._made(lambda path: Store.create(path, edits))

    def add_copy(self, source: Store) -> str:
        return self._made(lambda path: sharing.copy_to(source, path, "", with_gradebook=True))

    def add_example(self) -> str:
        def make(path: Path) -> None:
            store = Store.create(path)
            with as_file(files("lsa_index.app.workspace") / "example") as folder:
                asked = read_questions(folder / "question.csv", ReadOptions())
                [question] = planning.added(asked, [], get_language())
                upload = keep_files(path, [folder / "essays.csv"], folder)
                concepts = concepts_in(read_ontology(folder / "map.csv"))
            edits = [
                Edit(Settings, ONLY, Settings("Example: koalas (model-written essays)")),
                Edit(PlannedQuestion, (question.key,), question),
                Edit(Concepts, ONLY, concepts),
                Edit(Upload, (upload,), Upload("essays.csv", 1)),
            ]
            store.change("", edits, Origin())

        return self._made(make)

    def create_workbench(self, title: str) -> str:
        settings = Settings(checked_title(title))
        edits = [Edit(Settings, ONLY, settings), Edit(Workbench, ONLY, Workbench())]
        return self._made(lambda path: Store.create(path, edits))

    def add_workbench_example(self) -> str:
        def make(path: Path) -> None:
            title = Settings("Example: four ontologies (model-written)")
            edits = [Edit(Settings, ONLY, title), Edit(Workbench, ONLY, Workbench())]
            store = Store.create(path)
            with as_file(files("lsa_index.app.workspace") / "example") as folder:
                given = [(own, "ontology") for own in sorted(folder.glob("*.ttl"))]
                for position, (own, role) in enumerate([*given, (folder / "essays.csv", "essays")]):
                    key = keep_files(path, [own], folder)
                    edits.append(Edit(Upload, (key,), Upload(own.name, position, role)))
            store.change("", edits, Origin())

        return self._made(make)

    def delete(self, key: str) -> None:
        """Deletes the file, with the essays, the uploads and the history in it."""
        with self._lock:
            path = self._path(key)
            if assignment := self._open.pop(key, None):
                assignment.close()
            path.unlink()
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
            choice_file(path).unlink(missing_ok=True)

    def close(self) -> None:
        for assignment in self._open.values():
            assignment.close()
        shutil.rmtree(self._scratch, ignore_errors=True)
