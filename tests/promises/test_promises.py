"""What a release promises: its calls keep working, and its saved folders keep opening.

The files in promises/ are a release's record. Add to them; never change what they hold.
"""

import csv
import inspect
import json
import shutil
from contextlib import closing
from dataclasses import fields

import pytest
import typer
from app_support import Teacher
from support import ROOT

import lsa_index
from lsa_index.cli.main import app
from lsa_index.formats.ontology.mappings import Match
from lsa_index.lsa.indexing.hits import ParagraphHit
from lsa_index.lsa.indexing.relations import RelationHit
from lsa_index.lsa.indexing.saved import SavedHit
from lsa_index.lsa.measures.registry import MEASURES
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


WRONG_TICKS = json.loads((PROMISES / "wrong-ticks.json").read_text(encoding="utf-8"))
CORRECTED = json.loads((PROMISES / "corrected.json").read_text(encoding="utf-8"))


def assert_same(rows, results):
    with (PROMISES / results).open(encoding="utf-8", newline="") as file:
        expected = list(csv.DictReader(file))
    assert expected
    for row, wanted in zip(rows, expected, strict=True):
        name = f"{row.get('essay_id')} {row.get('question_id')}"
        if wrong := WRONG_TICKS.get(results, {}).get(name):
            right = [tick for tick in wanted["covered"].split(" | ") if tick not in wrong]
            missing = {*wanted.pop("missing").split(" | "), *(t.split(" [")[0] for t in wrong)}
            assert set(row["missing"].split(" | ")) == missing - {""}
            wanted["covered"] = " | ".join(right)
        wanted |= CORRECTED.get(results, {}).get(
            f"{row.get('essay_id')} {row.get('paragraph')}", {}
        )
        for column, value in wanted.items():
            assert row[column] == value or float(row[column]) == pytest.approx(
                float(value), abs=1e-5
            )


@pytest.mark.parametrize("results", CASES)
def test_what_a_release_saved_opens_and_gives_the_same_results(cli, monkeypatch, results):
    monkeypatch.chdir((PROMISES / results).parent)
    assert_same(cli(*CASES[results]).rows, results)


def test_a_version_1_assignment_can_be_saved_again(cli):
    lsa_index.Assignment.load(PROMISES / "v1-class/assignment").save("copy")
    rows = cli("score", PROMISES / "v1-class/late.csv", "--assignment", "copy").rows
    assert_same(rows, "v1-class/late-scores.csv")


def test_a_version_1_assignment_says_that_it_takes_no_more_grades(cli, monkeypatch):
    monkeypatch.chdir(PROMISES / "v1-class")
    done = cli("score", "class.csv", "--assignment", "assignment", "--grades", "grades.csv")
    assert "score the whole class again" in done.error


def test_an_assignment_of_the_app_opens_whole_with_its_history(tmp_path):
    shutil.copytree(PROMISES / "app-v1", tmp_path / "data")
    expected = json.loads((PROMISES / "app-v1/expected.json").read_text(encoding="utf-8"))
    her = Teacher(tmp_path / "data")
    her.root = "/secret/a/koalas/"
    with closing(her.workspace):
        for what, rows in expected["sheets"].items():
            found = [{column: row[column] for column in rows[0]} for row in her.sheet(what)]
            assert found == rows
        assert her.download("gradebook").decode() == expected["gradebook"]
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
        assert her.download("gradebook").decode() == expected["gradebook"]
        assert len(her.open("back").xpath("//*[@id='disagreements']/div")) == 2
