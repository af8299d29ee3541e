import random
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ESSAYS, KOALA, NEWSPAPER, essays_of

from lsa_index import (
    Essay,
    Question,
    SemanticSpace,
    index_paragraphs,
    rank_relations,
    read_ontology,
)
from lsa_index.formats.essays.batch import Sample


def test_relation_score_equals_the_dense_formulas():
    space = SemanticSpace.build(read_ontology(KOALA), method="paper", rank=8)
    counts = space.counts()
    f = counts.matrix.toarray().astype(float)
    p = f / np.maximum(f.sum(axis=0), 1)
    g = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(axis=0) / np.log(len(f))
    u = np.linalg.svd((np.log2(1 + f) * g).T)[0][:, :8]

    def folded(row):
        vector = np.log2(1 + row) * g @ u
        return vector / np.linalg.norm(vector)

    def of(*terms):
        return folded(np.array([terms.count(term) for term in counts.features]))

    relations = np.array([folded(row) for row in f[len(space.documents.classes) :]])
    top = relations[np.argsort(-relations @ of("wombat", "grass"))[:5]]
    [hit] = index_paragraphs(
        essays_of("A wombat eats food, and wombats dig."), space, "eat(wombat, grass)"
    )
    expected = (top @ of("wombat", "wombat", "eat", "food")).mean()
    assert hit.relevance == hit.relation_score == pytest.approx(expected, abs=1e-5)


def test_relation_score_of_a_worked_example(write):
    # Two unrelated classes: the one top relation is the koala axis, and the text lies at 45
    # degrees.
    space = SemanticSpace.build(
        read_ontology(write("g.csv", "term\nkoala\nwombat\n")), method="paper"
    )
    [hit] = index_paragraphs(essays_of("koala wombat"), space, "about(koala)")
    assert (hit.relation_score, hit.relations) == (pytest.approx(0.5**0.5, abs=1e-6), ("koala",))


def test_a_question_finds_the_relation_that_it_names(space):
    top = rank_relations(space, "Do koalas eat eucalypt leaves?")[0]
    assert (top.rank, top.subject, top.predicate, top.object) == (
        1,
        "Koala",
        "eats",
        "EucalyptLeaf",
    )


@pytest.mark.parametrize(
    ("question", "paragraph"),
    [("What do koalas eat?", 2), ("Where does the joey grow?", 3), ("What threatens koalas?", 4)],
)
def test_one_essay_alone_has_its_right_paragraph_first(space, essays, question, paragraph):
    assert [hit.paragraph for hit in index_paragraphs(essays[:1], space, question, best=1)] == [
        paragraph
    ]


def test_the_order_of_essays_and_of_ontologies_changes_nothing(essays):
    def indexed(essays, paths):
        space = SemanticSpace.build(map(read_ontology, paths))
        return sorted(
            map(
                astuple,
                index_paragraphs(essays, space, ["Where do koalas live?", "What is a joey?"]),
            )
        )

    assert indexed(essays, [KOALA, NEWSPAPER]) == indexed(
        random.Random(0).sample(essays, 12), [NEWSPAPER, KOALA]
    )


@given(st.lists(st.text("ab", max_size=9), max_size=30), st.randoms())
def test_the_sample_is_bounded_and_ignores_order(texts, chance):
    def sampled(texts):
        sample = Sample(6, 25)
        for text in texts:
            sample.add(text)
        return sample.texts()

    found = sampled(texts)
    assert found == sampled(chance.sample(texts, len(texts)))
    assert len(found) <= 6
    assert sum(map(len, found)) <= 25


@pytest.mark.parametrize("method", ["paper", "combined"])
def test_unknown_words_give_zero_and_are_named(space, method, caplog):
    space = space.rebuilt(method)
    known, unknown, blank = index_paragraphs(
        essays_of("Koalas sleep.", "Zyx qwv.", "?!"), space, "What is a quasar?"
    )
    assert [(hit.relevance, hit.relation_score) for hit in (known, unknown, blank)] == [(0, 0)] * 3
    assert "not in the space: 'quasar'" in caplog.text


def test_an_essay_with_a_question_id_meets_only_that_question(space):
    essays = [
        Essay.from_text("a", "Koalas eat.", question_id="food"),
        Essay.from_text("b", "Koalas eat."),
    ]
    hits = index_paragraphs(
        essays,
        space,
        [
            Question("Where do koalas live?", question_id="home"),
            Question("What do they eat?", question_id="food"),
        ],
    )
    assert [(hit.essay_id, hit.question_id) for hit in hits] == [
        ("a", "food"),
        ("b", "home"),
        ("b", "food"),
    ]


def test_without_a_question_a_paragraph_gets_its_nearest_relations(space):
    [hit] = index_paragraphs(essays_of("The wombat eats grass."), space)
    assert hit.relations[0] == "eats(Wombat, Grass)"


def test_an_empty_essay_keeps_a_row(space):
    [hit] = index_paragraphs(essays_of(""), space, "What is a koala?")
    assert (hit.paragraph, hit.relevance, hit.problem) == (None, None, "empty")


@pytest.mark.parametrize("options", [[], ["--method", "paper", "--rank", "7"]])
def test_a_saved_space_indexes_as_its_ontology_does(cli, options):
    cli("build", KOALA, "-o", "space")
    asked = "index", ESSAYS, "--question", "What do koalas eat?", *options
    assert cli(*asked, "--space", "space").rows == cli(*asked, "--ontology", KOALA).rows
