"""What a release promises: its calls keep working, and its saved folders keep opening.

The files in promises/ are a release's record. Add to them; never change what they hold.
"""

import csv
import inspect
import json
import shutil
from contextlib import closing, contextmanager
from dataclasses import fields

import pytest
import typer
from app_support import Teacher, text
from support import ROOT

import lsa_index
from lsa_index.cli.main import app
from lsa_index.formats.ontology.mappings import Match
from lsa_index.lsa.exploring import Near
from lsa_index.lsa.indexing.hits import ParagraphHit
from lsa_index.lsa.indexing.relations import RelationHit
from lsa_index.lsa.indexing.saved import SavedHit
from lsa_index.lsa.measures.registry import MEASURES
from lsa_index.marking.scoring.evaluate import Agreement
from lsa_index.marking.scoring.results import EssayScore, Evidence, PointResult
from lsa_index.ontologies.alignment.compare import Neighbour
from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention
from lsa_index.ontologies.search.hits import ConceptHit

PROMISES = ROOT / "tests" / "promises"
MEMBERS = {
    "Assignment": "fit corrected score save load",
    "ConceptSearcher": "search",
    "Essay": "from_text",
    "Ontology": "relations",
    "SavedIndex": "create load add ask",
    "SemanticSpace": "build save load vectors terms unknown_words rank language",
}
RESULTS = (
    ParagraphHit,
    SavedHit,
    RelationHit,
    EssayScore,
    PointResult,
    Evidence,
    ConceptHit,
    Neighbour,
    Match,
    ConceptMention,
    RelationMention,
    Near,
    Agreement,
)


def arguments(name, call):
    """An argument that may be given by position is promised its position too."""
    for place, parameter in enumerate(inspect.signature(call).parameters.values()):
        position = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        needed = "required" if parameter.default is parameter.empty else "optional"
        yield f"{name}({parameter.name}: {position}, {needed})"


def surface():
    for name in lsa_index.__all__:
        public = getattr(lsa_index, name)
        yield name
        if inspect.isfunction(public) or name in (
            "ConceptSearcher",
            "Correction",
            "Essay",
            "Question",
        ):
            yield from arguments(name, public)
        for member in MEMBERS.get(name, "").split():
            yield f"{name}.{member}"
            if callable(method := getattr(public, member)):
                yield from arguments(f"{name}.{member}", method)
    yield from (f"{kind.__name__}.{field.name}" for kind in RESULTS for field in fields(kind))
    yield from (f"measure {name}" for name in MEASURES)
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"lsa-index {name} {flag}" for parameter in command.params for flag in parameter.opts
        )


def test_nothing_public_goes_away_and_nothing_is_added_unlisted():
    promised, found = set(json.loads((PROMISES / "surface.json").read_text())), set(surface())
    assert sorted(promised - found) == [], "a program written against a release would break"
    assert sorted(found - promised) == [], (
        "list these in surface.json, if they are meant to be public"
    )


CASES = json.loads((PROMISES / "cases.json").read_text())
SPACE_CASES = [CASES.pop("v1/index.csv"), CASES.pop("v1/compare.csv")]


@pytest.mark.parametrize("command", SPACE_CASES, ids=["index", "compare"])
def test_a_version_1_space_gives_the_results_of_one_built_today(
    cli, monkeypatch, tmp_path, command
):
    old = lsa_index.SemanticSpace.load(PROMISES / "v1/space")
    assert [o.name for o in old.ontologies] == ["koala.ttl", "newspaper.ttl", "university.ttl"]
    notes = lsa_index.read_essays(ROOT / "essays/koala-answer.txt")
    new = lsa_index.SemanticSpace.build(
        old.ontologies, rank=20, corpus=notes, equivalences=old.equivalences
    )
    new.save(tmp_path / "space")
    shutil.copy(PROMISES / "v1/essays.csv", tmp_path)
    expected = cli(*command).rows
    monkeypatch.chdir(PROMISES / "v1")
    assert cli(*command).rows == expected != []


SCORES = {name: CASES.pop(name) for name, command in list(CASES.items()) if command[0] == "score"}

INDEXES = {name: CASES.pop(name) for name in ("v2/index.csv", "v2/ask.csv")}


def recorded(results):
    with (PROMISES / results).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def assert_same(rows, results, columns=None):
    assert rows
    for row, wanted in zip(rows, recorded(results), strict=True):
        if columns:
            wanted = {column: wanted[column] for column in columns if column in wanted}
        for column, value in wanted.items():
            assert row[column] == value or float(row[column]) == pytest.approx(
                float(value), abs=1e-5
            )


@pytest.mark.parametrize("results", CASES)
def test_what_a_release_saved_opens_and_gives_the_same_results(cli, monkeypatch, results):
    monkeypatch.chdir((PROMISES / results).parent)
    assert_same(cli(*CASES[results]).rows, results)


@pytest.mark.parametrize("results", INDEXES)
def test_an_older_space_or_index_gives_the_same_paragraphs(cli, monkeypatch, results):
    """Relations are ranked in another way now, so the relevance is only near."""
    monkeypatch.chdir((PROMISES / results).parent)
    new, old = (
        {(r["essay_id"], r["paragraph"], r["question_id"], r["excerpt"]): r for r in rows}
        for rows in (cli(*INDEXES[results]).rows, recorded(results))
    )
    both = new.keys() & old.keys()
    assert len(new) == len(old) and len(both) >= 0.9 * len(old)
    for key in both:
        assert new[key].get("text") == old[key].get("text")
        assert abs(float(new[key]["relevance"] or 0) - float(old[key]["relevance"] or 0)) < 0.2


@pytest.mark.parametrize("results", SCORES)
def test_an_older_assignment_keeps_its_points_and_the_teachers_grades(cli, monkeypatch, results):
    monkeypatch.chdir((PROMISES / results).parent)
    rows = cli(*SCORES[results]).rows
    assert_same(rows, results, "essay_id question_id point_id point weight relation_score".split())
    for row, old in zip(rows, recorded(results), strict=True):
        assert (row.get("graded_by") == "teacher") == (old.get("graded_by") == "teacher")
        if old.get("graded_by") == "teacher":
            assert row["grade"] == old["grade"]
        assert ("near-duplicate" in row.get("flags", "")) == (
            "near-duplicate" in old.get("flags", "")
        )


def test_an_older_assignment_of_the_papers_method_gives_the_same_scores(cli):
    rows = cli("score", LATE, "--assignment", PROMISES / "v1-class/paper-assignment").rows
    assert_same(rows, "v1-class/paper-scores.csv", ["essay_id", "score"])


CLASS, LATE = PROMISES / "v1-class/class.csv", PROMISES / "v1-class/late.csv"
GRADED = ["v1-class/assignment", "v2/assignment", "v2/assignment-from-1"]


@pytest.mark.parametrize("folder", GRADED)
def test_a_late_essay_gets_no_grade_until_an_older_assignment_is_fitted_again(cli, folder):
    late = cli("score", LATE, "--assignment", PROMISES / folder, "--save", "copy")
    assert "lsa-index score CLASS --assignment OLD --save NEW" in late.err
    assert {row["grade"] for row in late.rows} == {""}
    assert cli("score", LATE, "--assignment", "copy").rows == late.rows

    rows = cli("score", CLASS, "--assignment", "copy", "--save", "new").rows
    hers = {row["essay_id"]: row["grade"] for row in rows if row["graded_by"] == "teacher"}
    assert hers == {row["essay_id"]: row["grade"] for row in recorded("v1-class/grades.csv")}
    again = cli("score", LATE, "--assignment", "new")
    assert "older" not in again.err
    for row, old in zip(again.rows, recorded("v1-class/late-scores.csv"), strict=True):
        if old["grade"]:
            assert float(old["grade_low"]) <= float(row["grade"]) <= float(old["grade_high"])


@pytest.mark.parametrize("folder", GRADED)
def test_a_late_essay_gets_todays_verdicts_with_the_glossarys_names(folder):
    answers = [
        "When inflation is too high, the central bank raises its base rate.",
        "When inflation is too high, the central bank lowers its base rate.",
    ]
    essays = [lsa_index.Essay(f"new{n}", (own,), "rates") for n, own in enumerate(answers)]
    right, wrong = (r.points[1] for r in lsa_index.Assignment.load(PROMISES / folder).score(essays))
    assert (right.verdict, right.mark, right.reason) == ("covered", 2, "")
    assert (wrong.verdict, wrong.reason) == ("contradicted", "opposite word")


def test_a_late_essay_is_graded_by_an_assignment_of_version_3(cli):
    rows = cli("score", LATE, "--assignment", PROMISES / "v3/assignment").rows
    graded = [
        pair for pair in zip(rows, recorded("v3/late-scores.csv"), strict=True) if pair[1]["grade"]
    ]
    assert graded
    for row, old in graded:
        assert float(old["grade_low"]) <= float(row["grade"]) <= float(old["grade_high"])


@pytest.mark.parametrize("folder", ["v2/assignment-with-verdicts", "v3/assignment"])
def test_a_saved_assignment_keeps_the_teachers_verdicts_marks_and_comments(cli, folder):
    lsa_index.Assignment.load(PROMISES / folder).save("copy")
    rows = cli("score", CLASS, "--assignment", "copy", "--by-point").rows
    hers = {
        (row["essay_id"], row["point_id"]): (
            row["source"],
            row["verdict"],
            row["mark"],
            row["comment"],
        )
        for row in rows
        if row["source"] == "teacher" or row["comment"]
    }
    assert hers.pop(("s05", "8"))[::3] == ("judge", "Say who loses work.")
    assert hers == {
        ("s02", "1"): ("teacher", "covered", "1", "Well put."),
        ("s02", "3"): ("teacher", "missing", "0.5", ""),
        ("s04", "2"): ("teacher", "contradicted", "0", "It is the other way round."),
    }


@contextmanager
def opened(release, key, tmp_path):
    shutil.copytree(PROMISES / release, tmp_path / "data")
    her = Teacher(tmp_path / "data")
    her.root, her.tab = f"/secret/a/{key}/", "a later one"
    with closing(her.workspace):
        yield her


def assert_downloads(her, release):
    expected = json.loads((PROMISES / release / "expected.json").read_text(encoding="utf-8"))
    for what, rows in expected["sheets"].items():
        assert [{column: row[column] for column in rows[0]} for row in her.sheet(what)] == rows
    assert her.download("gradebook").decode() == expected["gradebook"]


def test_an_app_file_of_version_1_opens_whole_with_its_history(tmp_path):
    with opened("app-v1", "koalas", tmp_path) as her:
        assert_downloads(her, "app-v1")
        assert len(her.open("back").xpath("//*[@id='disagreements']/div")) == 2
        original = her.open(her.address_of("Student 03")).xpath("//*[@id='originals']/a/@href")[0]
        assert b"gum forest" in her.get(original).data
        assert her.undo_earlier("redo") == "Done again: a verdict."
        her.undo()
        assert her.undo_earlier() == "Undone: marks from his.lsa-index."
        assert not her.open("back").xpath("//*[@id='disagreements']")
        for _ in range(30):
            her.undo_earlier()
        for _ in range(31):
            her.undo("redo")
        assert_downloads(her, "app-v1")
        assert len(her.open("back").xpath("//*[@id='disagreements']/div")) == 2


def test_an_app_file_of_version_2_opens_whole_with_its_history(tmp_path):
    with opened("app-v2", "koalas", tmp_path) as her:
        assert_downloads(her, "app-v2")
        assert len(her.open("back").xpath("//*[@id='disagreements']/div")) == 1
        assert "handout.txt" in text(her.open("setup"))
        assert "eucalypt leaf" in text(her.open("concepts"))
        original = her.open(her.address_of("Student B")).xpath("//*[@id='originals']/a/@href")[0]
        assert b"open gum woodland" in her.get(original).data
        her.undo_earlier("redo")
        assert her.marks()["Student D"] == "1"


def test_a_workbench_of_version_2_opens_with_its_files_rank_and_decisions(tmp_path):
    def decisions():
        her.wait()
        rows = [row.split("\t") for row in her.get("mapping").text.splitlines() if row[0] != "#"]
        return [(row[0], row[3], row[4]) for row in rows[1:]]

    rejected = ("newspaper:writes", "Not", "university:writes")
    with opened("app-v2", "three", tmp_path) as her:
        names = her.open("files").xpath("//h3/text()")
        assert sorted(names) == ["koala.ttl", "newspaper.ttl", "note.txt", "university.ttl"]
        assert her.form("explore", "rank").fields["rank"] == "12"
        assert decisions() == [rejected, ("newspaper:Editor", "", "university:Student")]
        her.undo_earlier()
        assert decisions() == [rejected]
