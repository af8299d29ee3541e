"""A saved index answers as `index` does, and can be moved, filtered and added to."""

import shutil
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ESSAYS, KOALA

from lsa_index import InputError, SavedIndex, index_paragraphs
from lsa_index.formats.essays import batch
from lsa_index.language.words import get_language
from lsa_index.lsa.indexing import relevance, saving
from lsa_index.lsa.space.bulk import bulk_texts
from lsa_index.lsa.space.texts import Texts

QUESTIONS = ["What do koalas eat?", "What threatens the forest?"]


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(batch, "SHARD_ROWS", 5)
    monkeypatch.setattr(saving, "SEGMENT_SHARDS", 2)


@pytest.mark.parametrize("method", ["combined", "paper"])
def test_ask_gives_the_best_rows_of_index(tmp_path, essays, space, small_shards, method):
    space = space.rebuilt(method)
    SavedIndex.create(tmp_path / "first", essays, space, workers=2)
    index = SavedIndex.load(shutil.move(tmp_path / "first", tmp_path / "moved"))
    every = sorted(
        index_paragraphs(essays, space, QUESTIONS),
        key=lambda h: (h.question_id, -(h.relevance or 0)),
    )
    expected = [hit for q in ("q1", "q2") for hit in [h for h in every if h.question_id == q][:4]]
    hits = index.ask(QUESTIONS, top=4)
    assert [astuple(hit)[:-2] for hit in hits] == list(map(astuple, expected))
    texts = {essay.essay_id: essay.paragraphs for essay in essays}
    assert [hit.text for hit in hits] == [texts[hit.essay_id][hit.paragraph - 1] for hit in hits]


def test_a_small_index_with_added_essays_is_the_same_as_one_made_at_once(tmp_path, essays, space):
    grown = SavedIndex.create(tmp_path / "grown", essays[:3], space)
    grown.add(essays[3:])
    assert grown.ask(QUESTIONS) == SavedIndex.create(tmp_path / "whole", essays, space).ask(
        QUESTIONS
    )


def test_a_large_index_finds_a_word_that_only_an_added_essay_has(
    tmp_path, essays, space, monkeypatch
):
    monkeypatch.setattr(relevance, "SAMPLE_PARAGRAPHS", 10)
    index = SavedIndex.create(tmp_path / "index", essays, space)
    size = len(index)
    index.add({"late": "Nothing here.\n\nChlamydia makes them blind."})
    assert len(index) == size + 2
    [hit] = SavedIndex.load(tmp_path / "index").ask("Does chlamydia matter?", top=1)
    assert (hit.essay_id, hit.paragraph) == ("late", 2)
    with pytest.raises(InputError, match="it has late already"):
        index.add({"late": "Again."})


def test_filters_keep_to_an_essay_or_to_a_concept_and_its_subclasses(tmp_path, space, small_shards):
    texts = {
        "a": "Koalas eat leaves.",
        "b": "Koalas eat after a bushfire.",
        "c": "Koalas eat in the bush, by a fire.",
        "d": "Koalas eat after deforestaton.",
    }
    index = SavedIndex.create(tmp_path / "index", texts, space)

    def ids(**options):
        return sorted(hit.essay_id for hit in index.ask(QUESTIONS[0], **options))

    assert ids(concepts="Threat") == ["b", "d"]
    assert ids(concepts=["Koala", "Bushfire"]) == ["b"]
    assert ids(essays=["a", "c"]) == ["a", "c"]
    with pytest.raises(InputError, match="it has no essay z"):
        ids(essays="z")


def test_a_damaged_file_is_reported_whichever_it_is(tmp_path, space):
    SavedIndex.create(tmp_path / "index", {"a": "Koalas eat leaves.", "b": "Fire."}, space)
    for path in sorted((tmp_path / "index").glob("*.npy")):
        whole = path.read_bytes()
        path.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        with pytest.raises(InputError, match="is damaged"):
            SavedIndex.load(tmp_path / "index").ask(QUESTIONS[0], essays="a")
        path.write_bytes(whole)


def test_the_commands_save_add_and_ask(cli, write):
    done = cli("index", ESSAYS, "--ontology", KOALA, "--save", "kept")
    assert (done.status, done.out) == (0, "")
    assert (
        cli("index", write("late.txt", "Dogs and cars kill koalas."), "--add", "kept").status == 0
    )
    [row] = cli("ask", "kept", "--question", "Do dogs and cars kill koalas?", "--top", 1).rows
    assert (row["essay_id"], row["text"]) == ("late", "Dogs and cars kill koalas.")
    assert "not a saved" in cli("ask", ESSAYS, "--question", "Why?").error


@given(st.lists(st.text(st.sampled_from("ab é\n\t\u00a0\u2003\x1c.'"), max_size=20), max_size=5))
def test_splitting_in_bulk_gives_the_same_terms(strings):
    ours, theirs = (make(strings, get_language()).terms for make in (bulk_texts, Texts))
    assert ours.features == theirs.features
    assert (ours.matrix != theirs.matrix).nnz == 0
