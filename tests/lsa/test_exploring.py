"""Neighbours, spaces without an ontology, and what a question finds."""

import numpy as np
import pandas as pd
import pytest
from rdflib import URIRef
from support import ESSAYS, KOALA, NEWSPAPER, UNIVERSITY, essays_of, graph_in

import lsa_index as api

JUNGLE = "Do koalas live in the jungle?"


def test_a_neighbours_score_is_its_cosine_and_its_label_is_a_word(space):
    found = api.find_neighbours("gum leaves", space, top=50)
    assert {near.kind for near in found} == {"word", "class", "relation"}
    words = {near.label for near in found if near.kind == "word"}
    assert "energy" in words and "energi" not in words
    [leaf] = api.find_neighbours("gum leaves", space, kind="class", top=1)
    assert leaf.label == "EucalyptLeaf" and leaf.why.startswith("leaf, eucalypt")
    there, back = (
        {near.label: near.score for near in api.find_neighbours(name, space, kind="class", top=50)}
        for name in ("koala:Rainforest", "http://example.org/koala#Forest")
    )
    assert there["Forest"] == back["Rainforest"] and "Rainforest" not in there


def test_a_corpus_alone_makes_a_space_that_can_be_saved(cli, write):
    topics = "cats purr", "cats and kittens purr", "kittens purr", "engines rattle", "engines smoke"
    write("notes.txt", "\n\n".join(topics))
    assert cli("build", "--corpus", "notes.txt", "--rank", 2, "-o", "space").status == 0
    rows = cli("neighbours", "kitten", "--space", "space").rows
    assert {row["label"] for row in rows} == {"cats", "purr"}
    assert np.allclose([float(row["score"]) for row in rows], 1)
    assert "zebra" in cli("neighbours", "zebra", "--space", "space").error
    assert cli("build", "-o", "nothing").error


def test_the_map_of_neighbours_has_a_dot_for_each(cli, tmp_path):
    assert cli("neighbours", "jungle", "--ontology", KOALA, "-o", "map.html").status == 0
    page = (tmp_path / "map.html").read_text(encoding="utf-8")
    assert page.count("<circle") > 3 and ">Rainforest</text>" in page


def test_the_asked_link_ranks_above_a_subclass_that_shares_its_words(space):
    [first, *_] = api.rank_relations(space, [JUNGLE])
    assert (first.subject, first.predicate) == ("Koala", "livesIn")


def test_an_answer_beats_a_paragraph_that_repeats_the_question(space):
    texts = JUNGLE, "Koalas live in eucalypt forest.", "Koalas are grey.", "Editors write."
    hits = api.index_paragraphs(essays_of(*texts), space, [JUNGLE])
    assert max(hits, key=lambda hit: hit.relevance).excerpt == texts[1]


def test_a_table_of_answers_keeps_their_questions():
    answers = pd.DataFrame(
        {
            "essay_id": [1, 1, 2],
            "question_id": ["eat", "live", "eat"],
            "text": ["They eat leaves.", "In forest.", None],
        }
    )
    questions = pd.DataFrame(
        {
            "question_id": ["eat", "live"],
            "question": ["What do koalas eat?", "Where do koalas live?"],
            "reference": ["Koalas eat leaves.", "Koalas live in forest."],
        }
    )
    scores = api.score_essays(answers, questions)
    assert [(s.essay_id, s.question_id) for s in scores] == [
        ("1", "eat"),
        ("1", "live"),
        ("2", "eat"),
    ]
    series = answers.set_index(["essay_id", "question_id"])["text"]
    assert api.score_essays(series, questions) == scores


def test_a_notebook_shows_results_as_a_table_of_text(space):
    shown = api.score_essays({"<b>": "Koalas eat leaves."}, "What do koalas eat?")._repr_html_()
    assert "<table" in shown and "&lt;b&gt;" in shown and "<b>" not in shown
    assert "koala.ttl" in space._repr_html_()


@pytest.mark.parametrize("suffix", [".ttl", ".jsonld"])
def test_an_index_and_a_comparison_leave_as_rdf(cli, tmp_path, suffix):
    def values(name, *command):
        graph = cli(*command, "-o", f"out{suffix}").status or graph_in(tmp_path / f"out{suffix}")
        term = URIRef(f"http://lsa-index.invalid/terms#{name}")
        found = sorted(float(value) for _, value in graph.subject_objects(term))
        return found, sorted(float(row[name]) for row in cli(*command).rows)

    cli("index", ESSAYS, "--ontology", KOALA, "--save", "saved")
    for found, wanted in (
        values("relevance", "index", ESSAYS, "--ontology", KOALA, "--question", JUNGLE),
        values("relevance", "ask", "saved", "--question", JUNGLE),
        values("score", "compare", NEWSPAPER, UNIVERSITY),
    ):
        assert wanted and found == pytest.approx(wanted)
