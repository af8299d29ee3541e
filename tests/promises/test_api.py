"""The library, as it is used from a notebook."""

import pandas as pd
import pytest
from support import KOALA, NEWSPAPER, UNIVERSITY

import lsa_index as api


def test_every_jobs_results_become_a_frame_in_one_line(space, essays, question):
    sides = [api.read_ontology(path) for path in (NEWSPAPER, UNIVERSITY)]
    matches = api.align_ontologies(*sides)
    for column, results in {
        "relevance": api.index_paragraphs(essays, space, question),
        "covered": api.score_essays(
            essays, question, grades=pd.Series([9, 8, 6, 3, 1], [e.essay_id for e in essays[:5]])
        ),
        "similarity": api.rank_relations(space, question),
        "iri": api.search_concepts("koala", space),
        "terms": api.compare_ontologies(api.SemanticSpace.build(sides, equivalences=matches)),
        "status": matches,
    }.items():
        assert len(pd.DataFrame(results)[column])


def test_a_lone_question_fits_essays_that_all_name_one(space):
    essays = [api.Essay.from_text(name, "Koalas eat.", question_id="lab") for name in "ab"]
    assert len(list(api.index_paragraphs(essays, space, "What do koalas eat?"))) == 2
    with pytest.raises(api.InputError, match="several questions"):
        api.score_essays([*essays, api.Essay.from_text("c", "No.", question_id="other")], "Why?")


def test_one_text_is_one_vector(space):
    assert space.vectors("koala").shape == (1, space.rank)


@pytest.mark.parametrize("kind", [dict, pd.Series])
@pytest.mark.parametrize("empty", [None, float("nan"), pd.NA])
def test_a_mapping_or_a_series_gives_ids_and_texts(space, kind, empty):
    texts = kind({"forest": "koala", 7: empty})
    [hit] = api.search_concepts(texts, space, top=1)
    assert (hit.query_id, hit.label) == ("forest", "Koala")
    assert (space.vectors(texts) == space.vectors(["koala", ""])).all()
    scores = api.score_essays(texts, kind({"food": "What do koalas eat?"}), space)
    assert [(s.essay_id, s.question_id) for s in scores] == [("forest", "food"), ("7", "food")]


def test_a_series_of_essays_or_of_numbered_questions_is_read_as_a_list(space, essays):
    questions = ["What do koalas eat?", "Where do they live?"]
    hits = api.index_paragraphs(pd.Series(essays), space, pd.Series(questions))
    assert list(hits) == list(api.index_paragraphs(essays, space, questions))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda space, essays: api.index_paragraphs("essays/koalas", space),
        lambda space, essays: api.index_paragraphs(pd.DataFrame({"a": [1], "b": [2]}), space),
        lambda space, essays: api.index_paragraphs(essays, space.ontologies[0]),
        lambda space, essays: api.index_paragraphs(
            essays, space, pd.DataFrame({"a": [1], "b": [2]})
        ),
        lambda space, essays: api.search_concepts(pd.DataFrame({"koala": ["forest"]}), space),
        lambda space, essays: api.search_concepts(pd.Series(["koala", "leaf"], [1, 1]), space),
        lambda space, essays: api.search_concepts([["koala"]], space),
        lambda space, essays: api.score_essays(
            essays, pd.Series({"question": "Why?", "reference": "So."})
        ),
        lambda space, essays: api.search_concepts(b"koala", space),
        lambda space, essays: space.vectors(pd.DataFrame({"koala": ["forest"]})),
        lambda space, essays: api.SemanticSpace.build(
            space.ontologies, stop_words=pd.DataFrame({"word": ["the"]})
        ),
        lambda space, essays: api.index_paragraphs(essays + essays, space),
        lambda space, essays: api.score_essays(essays, api.Question("Why?", reference=["a", "b"])),
        lambda space, essays: api.SemanticSpace.build([KOALA]),
        lambda space, essays: api.SemanticSpace.build(space.ontologies, corpus=["book.txt"]),
        lambda space, essays: api.SemanticSpace.build(space.ontologies, stop_words="english"),
        lambda space, essays: api.align_ontologies(KOALA, KOALA),
        lambda space, essays: api.compare_ontologies(space.ontologies),
        lambda space, essays: api.Essay.from_text("a", float("nan")),
    ],
)
def test_a_natural_mistake_is_an_input_error(space, essays, mistake):
    with pytest.raises(api.InputError):
        mistake(space, essays)
