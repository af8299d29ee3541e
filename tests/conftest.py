import csv
import io
import logging
import shutil
from dataclasses import dataclass

import pytest
from app_support import CLASS, Teacher
from hypothesis import settings
from support import ROOT, zipped

from lsa_index import Question, SemanticSpace, read_essays, read_ontology
from lsa_index.cli.main import run

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LSA_INDEX_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("LSA_INDEX_SERVERS", "")  # a test looks only for the servers that it starts


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status in (0, 3), self.err
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    @property
    def error(self):
        """The one line that a user's mistake gets."""
        assert self.status in (1, 2)
        [line] = [
            line for line in self.err.splitlines() if not line.startswith(("note", "warning"))
        ]
        assert line.startswith("error: ")
        return line


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    logger = logging.getLogger("lsa_index")

    def call(*arguments):
        capfd.readouterr()
        try:
            return Outcome(run([str(argument) for argument in arguments]), *capfd.readouterr())
        finally:
            logger.handlers, logger.propagate = [], True

    return call


@pytest.fixture
def write(tmp_path):
    def to_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return to_file


@pytest.fixture
def teachers(tmp_path):
    """Makes users of the app, each with a folder of their own."""
    made = []

    def make(name="data"):
        made.append(Teacher(tmp_path / name))
        return made[-1]

    yield make
    for each in made:
        each.workspace.close()


@pytest.fixture
def her(teachers):
    return teachers().called("First marker").set_up({"class.zip": zipped(CLASS)})


@pytest.fixture(scope="session")
def space():
    return SemanticSpace.build(read_ontology(ROOT / "ontologies/koala.ttl"))


@pytest.fixture(scope="session")
def essays():
    return read_essays(ROOT / "essays/koalas")


@pytest.fixture(scope="session")
def question():
    reference = (ROOT / "essays/koala-answer.txt").read_text(encoding="utf-8")
    return Question(
        "Do koalas live in the jungle? Explain where koalas live, and why.",
        question_id="q1",
        reference=reference,
    )


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests")


def pytest_collection_modifyitems(config, items):
    """A test is slow if it says so, or if it needs a browser, a cluster or a model."""
    for item in () if config.getoption("--slow") else items:
        is_marked = item.get_closest_marker("slow") or item.get_closest_marker("xdist_group")
        if is_marked or {"browser", "firefox", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.skip("it is slow; run scripts/test --slow"))
