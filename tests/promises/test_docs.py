"""The examples in the README, the manual and the help all run."""

import re
import runpy
import shlex
import shutil

import pytest
from support import HAS_GENSIM, ROOT

from lsa_index.cli.main import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return re.findall(
        r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def can_run(example):
    """On Python 3.14, the examples that need gensim are left out, and the others still run."""
    return HAS_GENSIM or "gensim" not in example


@pytest.fixture
def run_line(cli, tmp_path):
    for folder in ("essays", "ontologies"):
        shutil.copytree(ROOT / folder, tmp_path / folder)

    def run(line):
        if not can_run(line):
            return
        program, *arguments = shlex.split(line)
        if program != "scripts/test" and arguments != ["app"]:  # test_app.py starts the app
            assert program in ("lsa-index", "scripts/run")
            done = cli(*arguments)
            assert done.status == 0, (line, done.err)

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name
)
def test_a_pages_examples_run_in_order(page, run_line):
    for kind, code in blocks(page):
        if kind == "python":
            if can_run(code):
                exec(code, {})
        else:
            for line in code.splitlines():
                run_line(line)


def test_the_examples_in_the_help_run(run_line):
    run_line("lsa-index score essays/koalas --questions essays/koala-question.csv -o scores.csv")
    run_line("lsa-index index essays/koalas --ontology ontologies/koala.ttl --save my-index")
    for command in (command for commands in COMMANDS.values() for command in commands):
        run_line(command.__doc__.partition("Example:")[2])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            assert re.search(
                rf"(?im)^#+ {heading.replace('-', ' ')}$", target.read_text(encoding="utf-8")
            ), heading


def test_the_reference_of_commands_is_the_help():
    writer = runpy.run_path(str(ROOT / "scripts/write_commands.py"))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["page"](), "run that script"


def test_the_constraints_do_not_pin_the_project_itself():
    assert (
        "lsa-index" not in (ROOT / "constraints.txt").read_text(encoding="utf-8").partition("==")[2]
    )
