import os
import re
import subprocess
import sys

import pytest
from support import ESSAYS, GRADES, KOALA, NEWSPAPER, QUESTIONS, ROOT, UNIVERSITY

from lsa_index.cli.main import COMMANDS

NAMES = [command.__name__ for commands in COMMANDS.values() for command in commands]


@pytest.mark.parametrize("name", NAMES)
def test_each_commands_help_has_an_example(cli, name):
    assert f"Example: lsa-index {name} " in cli(name, "--help").out


def test_help_loads_nothing_heavy():
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lsa_index", "--help"],
        capture_output=True,
        text=True,
    )
    assert "Usage" in loaded.stdout
    assert not {"numpy", "scipy", "gensim", "jinja2"} & set(loaded.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["info", "absent.ttl"], "absent.ttl: No such file"),
        (["paragraphs", "absent"], "absent: No such file"),
        (["index", ESSAYS], "--ontology FILE or --space DIR"),
        (["index", ESSAYS, "--space", ESSAYS], "not a saved space"),
        (["index", ESSAYS, "--ontology", KOALA, "--method", "best"], "combined, paper"),
        (["index", ESSAYS, "--ontology", KOALA, "--rank", "0"], "--rank"),
        (["index", ESSAYS, "--ontology", KOALA, "-o", "out.doc"], ".csv"),
        (["index", ESSAYS, "--ontology", KOALA, "-o", "no/out.csv"], "does not exist"),
        (["index", ESSAYS, "--ontology", KOALA, "--resume"], "needs -o"),
        (["index", ESSAYS, "--ontology", KOALA, "--question", " "], "empty"),
        (["score", ESSAYS], "--question"),
        (["score", ESSAYS, "--question", "Why?", "--method", "paper"], "--ontology"),
        (["score", ESSAYS, "--questions", QUESTIONS, "-o", QUESTIONS], "also an input"),
        (["paragraphs", ESSAYS, "--column", "text"], "FIELD=HEADER"),
        (["search", "--ontology", KOALA], "TEXT"),
        (["paragraphs", ESSAYS, "-o", "a.csv", "--output=b.csv"], "--output / -o takes one"),
        (["evaluate", GRADES, "--grades", "a", "--grades", "b"], "--grades takes one"),
        (["build", KOALA, "-o", "s", "--rank", "2", "--rank", "3"], "given '2' and '3'"),
        (["paragraphs", ESSAYS, "--column", "text=A", "--column", "Text =B"], "'A' and 'B'"),
        (["evaluate", "report.html", "--grades", GRADES], "a page is not a table"),
        (["scroe"], "score"),
    ],
)
def test_a_mistake_gets_one_line_and_no_output(cli, tmp_path, arguments, cause):
    done = cli(*arguments)
    assert cause in done.error
    assert (done.out, list(tmp_path.iterdir())) == ("", [])


def test_an_option_may_be_repeated_if_nothing_is_lost(cli, write):
    path = write("a.csv", "who,what\n1,One.\n")
    twice = ["--encoding", "utf-8", "--column", "essay_id=who", "--column", "text=what"] * 2
    assert [row["text"] for row in cli("paragraphs", path, *twice).rows] == ["One."]


def test_the_commands_other_files_are_not_essays(cli, write):
    write("a.txt", "Koalas eat leaves.")
    write("answer.txt", "Koalas eat leaves.")
    asked = "score", ".", "--question", "Diet?", "--reference", "answer.txt"
    assert [row["essay_id"] for row in cli(*asked).rows] == ["a"]


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_a_table_in_which_text_is_only_text(write):
    import pty

    screen, terminal = pty.openpty()
    essay = write("a.txt", "[bold]Koalas[/bold] \x1b]0;title\x07 eat.")
    subprocess.run(
        [sys.executable, "-m", "lsa_index", "paragraphs", essay], stdout=terminal, check=True
    )
    shown = os.read(screen, 10_000).decode()
    assert "──" in shown
    assert "[bold]Koalas[/bold]" in shown
    assert "\x1b]0" not in shown


def test_the_papers_experiments_run_on_any_ontologies():
    script = ROOT / "scripts/paper_experiments.py"
    done = subprocess.run(
        [sys.executable, script, KOALA, NEWSPAPER, UNIVERSITY],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.count("Experiment") == 3
    assert int(done.stdout.split()[-1].rstrip("%")) >= 90


def test_an_output_among_the_essays_replaces_only_an_earlier_one(cli, write):
    essays = write("class/answers.csv", "essay_id,text\na,Koalas eat leaves.")
    asked = "score", "class", "--question", "Diet?"
    assert "also an input" in cli(*asked, "-o", essays).error
    assert [cli(*asked, "-o", "class/report.html").status for _ in range(2)] == [0, 0]
    assert [row["essay_id"] for row in cli(*asked).rows] == ["a"]


@pytest.mark.parametrize("command", [(), ("score",), ("align",)])
def test_help_shows_no_python_types(cli, command):
    shown = cli(*command, "--help").out
    assert "--help" in shown and not re.search(r"<[a-z]+[>\[]", shown)


def test_without_gensim_the_commands_that_need_it_say_so(cli, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert "export needs gensim" in cli("export", "--ontology", KOALA, "-o", "out").error
    dump = write("wiki.xml", "<mediawiki/>")
    assert "dump needs gensim" in cli("articles", dump, "-o", "out").error
