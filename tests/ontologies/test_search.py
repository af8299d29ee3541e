import sys
from math import exp, sqrt

import pytest
from support import ENCODER, KOALA, QUERIES, needs_encoder, turtle

from lsa_index import SemanticSpace, read_ontology, search_concepts
from lsa_index.ontologies.search.quality import reciprocal_ranks


@pytest.fixture
def scores(write):
    def search(body, query, **options):
        space = SemanticSpace.build(read_ontology(write("o.ttl", turtle(body))))
        return {
            hit.label: hit.score
            for hit in search_concepts(query, space, **{"measures": "tf", **options})
        }

    return search


def test_the_papers_worked_example():
    ranks = {name: int(name) for name in "12345"}
    assert round(reciprocal_ranks(ranks, ["2", "3", "5"]), 2) == 0.56


HALF = 1 / sqrt(2)
SOFT = (exp(10) + HALF * exp(10 * HALF)) / (exp(10) + exp(10 * HALF))


@pytest.mark.parametrize(
    ("aggregate", "expected"),
    [("max", 1), ("min", HALF), ("mean", (1 + HALF) / 2), ("softmax", SOFT)],
)
def test_a_concept_aggregates_over_its_texts(scores, aggregate, expected):
    found = scores(':cat a owl:Class ; skos:definition "wild cat" .', "cat", aggregate=aggregate)
    assert found == {"cat": pytest.approx(expected, abs=1e-5)}


def test_ancestors_count_geometrically_with_several_parents_and_cycles(scores):
    body = ":oak rdfs:subClassOf :elm, :ash . :elm rdfs:subClassOf :fir . :ash rdfs:subClassOf :fir . :fir rdfs:subClassOf :oak ."
    # From oak: itself, then {elm, ash}, then fir. From fir: itself, oak, {elm, ash}.
    found = scores(body, "elm", ancestors=0.5)
    assert found["oak"] == pytest.approx(0.5 * (1 / 2) / 1.75, abs=1e-5)
    assert found["fir"] == pytest.approx(0.25 * (1 / 2) / 1.75, abs=1e-5)


def test_measures_combine_linearly(scores):
    found = scores(
        ':x a owl:Class ; rdfs:label "wild cat" .', "cat", measures=["tf=3", "query-coverage=1"]
    )
    assert found == {"wild cat": pytest.approx((3 * HALF + 1) / 4, abs=1e-5)}


def test_a_threshold_keeps_all_that_reach_it(scores):
    body = ':cat a owl:Class . :x a owl:Class ; rdfs:label "wild cat" . :y a owl:Class ; rdfs:label "big old wild cat" .'
    assert list(scores(body, "cat", top=None, threshold=0.5)) == [
        "cat",
        "wild cat",
        "big old wild cat",
    ]
    assert list(scores(body, "cat", top=None, threshold=0.51)) == ["cat", "wild cat"]


def test_each_topic_of_a_paragraph_surfaces_with_its_sentence(space):
    hits = search_concepts(
        "We saw a cassowary by the road. Later a wildfire closed it.", space, top=2
    )
    assert {(hit.label, hit.matched_text, hit.sentence) for hit in hits} == {
        ("Cassowary", "Cassowary", "We saw a cassowary by the road."),
        ("Bushfire", "wildfire", "Later a wildfire closed it."),
    }


@pytest.mark.parametrize(
    ("text", "why"), [("", "empty"), ("of the", "stop words"), ("quasar", "knows none")]
)
def test_a_query_with_no_known_word_returns_nothing_and_says_why(cli, text, why):
    done = cli("search", text, "--ontology", KOALA)
    assert done.rows == []
    assert why in done.err


@pytest.mark.parametrize(
    ("measure", "how"),
    [
        ("esa", "dumps.wikimedia.org"),
        ("gvsm-synonym", "wordnet-base"),
        ("encoder", "MiniLM"),
        ("nope", "bm25"),
    ],
)
def test_a_missing_resource_says_how_to_get_it(cli, measure, how):
    assert how in cli("search", "koala", "--ontology", KOALA, "--measure", measure).error


def test_a_missing_extra_names_its_install_command(cli, monkeypatch, write):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    folder = write("model.onnx", "").parent
    assert (
        'pip install ".[encoder]"'
        in cli("search", "koala", "--ontology", KOALA, "--encoder", folder).error
    )


def test_training_learns_that_definitions_matter_and_can_be_saved(cli, write):
    # Each query has one concept's name, and is about the one whose definition has both its words.
    pairs = [(f"name{n}x", f"clue{n}x") for n in range(12)]
    ontology = write(
        "o.ttl",
        turtle(
            "".join(
                f':{a} a owl:Class . :c{n} a owl:Class ; skos:definition "{a} {b} filler" .'
                for n, (a, b) in enumerate(pairs)
            )
        ),
    )
    rows = "".join(f"{a} {b},http://example.org/t#c{n}\n" for n, (a, b) in enumerate(pairs[1:], 1))
    train = write("t.csv", f"text,relevant\n{rows}odd,urn:unknown\n")
    asked = "search", "name0x clue0x", "--ontology", ontology
    start = "--measure", "tf@names=0.2", "--measure", "query-coverage=0.25"
    assert cli(*asked, *start).rows[0]["label"] == "name0x"
    trained = cli(*asked, *start, "--train", train, "--save", "model")
    assert trained.rows[0]["label"] == "c0"
    assert "q12 (urn:unknown)" in trained.err
    assert "cross-validated quality 1.000, untrained 0.500" in trained.err
    assert cli(*asked, "--model", "model").rows == trained.rows


def test_a_grid_ends_at_each_measure_alone(cli):
    asked = "search", "--queries", QUERIES, "--ontology", KOALA

    def alone(measure):
        cli(*asked, "--measure", measure, "--top", 100, "-o", "found.csv")
        return cli("evaluate", "found.csv", "--queries", QUERIES).rows[0]["reciprocal_ranks"]

    grid = cli(*asked, "--measure", "tf@names", "--measure", "bm25", "--grid", "bm25").rows
    assert (grid[0]["reciprocal_ranks"], grid[-1]["reciprocal_ranks"]) == (
        alone("tf@names"),
        alone("bm25"),
    )
    assert alone("tf@names") != alone("bm25")


@needs_encoder
def test_an_encoder_finds_a_concept_with_no_shared_word(space):
    assert search_concepts("flames and smoke", space, encoder=ENCODER)[0].label == "Bushfire"
