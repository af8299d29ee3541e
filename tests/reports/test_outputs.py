"""What is written is whole and harmless, and replaces nothing of the user's."""

import csv
import io
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ESSAYS, GRADES, KOALA, QUESTIONS, needs_gensim

from lsa_index import Assignment, InputError, SemanticSpace
from lsa_index.core.cells import unescaped
from lsa_index.core.files import write_text
from lsa_index.reports.cells import inert
from lsa_index.reports.tables import FORMATS

CONTROLS = "\r\x00\x07\x0b\x1b\x7f\x85\x9b\u2028"
HOLD = """import sys
from pathlib import Path
from lsa_index.core.locks import sole_writer
with sole_writer(Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


@given(
    st.lists(st.tuples(*[st.text(f'aé ,;"\t\n=+-@{CONTROLS}', max_size=6)] * 2), max_size=4),
    st.sampled_from([(".csv", ","), (".tsv", "\t")]),
)
def test_any_text_stays_in_its_cell_with_its_offsets_and_runs_no_formula(rows, kind):
    form = FORMATS[kind[0]](["a", "b"])
    written = form.rows([SimpleNamespace(a=a, b=b) for a, b in rows]).decode()
    read = csv.reader(io.StringIO(written, newline=""), delimiter=kind[1])
    for row, cells in zip(rows, read, strict=True):
        for text, cell in zip(row, cells, strict=True):
            spaced = "".join(" " if char in CONTROLS else char for char in text)
            assert cell == "'" * spaced.lstrip().startswith(tuple("=+-@")) + spaced
            assert unescaped(cell) == spaced


@pytest.mark.parametrize("text", ["\xa0=1+1", "\u200b@SUM(A1)", "＝1+1", "\n-1+1"])
def test_a_disguised_formula_stays_text(text):
    assert inert(text) == "'" + text


def test_control_characters_reach_neither_a_pipe_nor_a_message(cli, write):
    essays = write("a.csv", 'id,name,text\na,"A\r=1+1\x1b[2J",Koalas eat leaves.\n')
    [row] = cli("score", essays, "--question", "Diet?").rows
    assert row["name"] == "A =1+1 [2J"
    assert "a [2J b" in cli("paragraphs", "a\x1b[2J\rb").error


@pytest.mark.parametrize(
    "name", ["lsi.model.backup", "lsi.model_old/results.csv", "terms.kv.vectors.npy/notes.txt"]
)
@needs_gensim
def test_an_export_replaces_an_earlier_one_but_nothing_else(cli, write, name):
    export = "export", "--ontology", KOALA, "-o", "out"
    assert [cli(*export).status for _ in range(2)] == [0, 0]
    own = write(f"out/{name}", "mine")
    assert name.split("/")[0] in cli(*export).error
    assert own.read_text() == "mine"


@needs_gensim
def test_an_export_keeps_the_users_own_model_of_the_same_name(cli, write):
    own = write("out/lsi.model", "mine")
    assert "other things" in cli("export", "--ontology", KOALA, "-o", "out").error
    assert own.read_text() == "mine"


def test_saving_again_clears_only_its_own_drafts(space, write, tmp_path):
    space.save(tmp_path / "space")
    names = ".thesis.partial", ".notes.txt.0123abcd.partial", ".space.json.0123abcd.partial"
    files = [write(f"space/{name}", "text") for name in names]
    space.save(tmp_path / "space")
    assert [file.exists() for file in files] == [True, True, False]


def test_a_file_may_have_the_longest_name_that_the_system_takes(tmp_path):
    write_text(path := tmp_path / ("学" * 83 + ".html"), "page")
    assert list(tmp_path.iterdir()) == [path]


@pytest.fixture
def other_run(tmp_path_factory, monkeypatch):
    """Another process that is writing a path, and is then killed."""
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("locks")))
    monkeypatch.setattr(tempfile, "tempdir", None)

    @contextmanager
    def writing(path):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as process:
            assert process.stdout.readline()
            yield
            process.kill()

    return writing


@pytest.mark.parametrize(
    ("option", "name"), [("-o", "out.csv"), ("-o", "out.xlsx"), ("--feedback", "pages")]
)
def test_a_second_run_is_refused_and_a_killed_one_blocks_nothing(
    cli, other_run, tmp_path, option, name
):
    score = "score", ESSAYS, "--question", "Diet?", option, name
    with other_run(tmp_path / name):
        assert f"{name}: another run is writing it" in cli(*score).error
    assert cli(*score).status == 0
    assert os.listdir(tmp_path) == [name]
    assert os.listdir(tempfile.gettempdir()) == []


def test_two_saves_cannot_clear_each_others_arrays(space, other_run, tmp_path):
    space.save(tmp_path)
    with other_run(tmp_path), pytest.raises(InputError, match="another run"):
        space.save(tmp_path)
    assert SemanticSpace.load(tmp_path).rank == space.rank


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX limits")
@pytest.mark.parametrize("rows", [1, 20, 500])  # it fails in the zip, the last rows or the first
def test_a_full_disk_under_a_workbook_gets_one_line(write, tmp_path, rows):
    import resource

    essays = write("e.csv", "id,text\n" + "".join(f"{n},Koalas eat.\n" for n in range(rows)))
    output = write("out.xlsx", "earlier")
    done = subprocess.run(
        [sys.executable, "-m", "lsa_index", "paragraphs", essays, "-o", output],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    [line] = done.stderr.splitlines()
    assert (done.returncode, "out.xlsx" in line, "free space" in line) == (1, True, True)
    assert (output.read_text(), sorted(tmp_path.iterdir())) == ("earlier", [essays, output])


@pytest.mark.parametrize("suffix", [".tsv", ".xlsx", ".json", ".jsonl"])
def test_evaluate_reads_every_table_that_score_writes(cli, suffix):
    def measured(name):
        assert cli("score", ESSAYS, "--questions", QUESTIONS, "-o", name).status == 0
        return cli("evaluate", name, "--grades", GRADES).rows

    assert measured(f"scores{suffix}") == measured("scores.csv") != []


@pytest.mark.parametrize("grade", [1e308, -1e200, 10**400, float("nan")], ids=range(4))
def test_an_absurd_grade_is_refused(essays, question, grade):
    with pytest.raises(InputError, match=f"grades of {essays[0].essay_id} are not numbers"):
        Assignment.fit(essays, question, grades={essays[0].essay_id: grade})
