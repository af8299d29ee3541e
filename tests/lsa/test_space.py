import json
import shutil
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array, eye_array, random_array
from support import KOALA, NEWSPAPER, UNIVERSITY, essays_of, needs_gensim, turtle

from lsa_index import InputError, SemanticSpace, read_ontology
from lsa_index.lsa.space import svd
from lsa_index.lsa.space.weighting import entropy_weights, log_entropy

FAMILY = turtle("""
:Animal a owl:Class . :Forest a owl:Class .
:Koala a owl:Class ; rdfs:subClassOf :Animal ; skos:altLabel "bear" ; skos:definition "Grey." .
:hasHabitat a owl:ObjectProperty ; rdfs:domain :Animal ; rdfs:range :Forest .""")


def as_dicts(counts):
    return [
        {t: n for t, n in zip(counts.features, row, strict=True) if n}
        for row in counts.matrix.toarray()
    ]


def test_log_entropy_of_a_worked_example():
    counts = csr_array(np.array([[3.0, 1, 1], [1, 0, 1]]))
    uneven = 1 + (0.75 * log(0.75) + 0.25 * log(0.25)) / log(2)
    weights = entropy_weights(counts)
    assert weights == pytest.approx([uneven, 1, 0])
    assert log_entropy(counts, weights).toarray() == pytest.approx(
        np.array([[2 * uneven, 1, 0], [uneven, 0, 0]])
    )


@given(arrays(float, (5, 4), elements=st.integers(0, 6)))
def test_weights_equal_the_dense_formula(counts):
    counts[0] += 1
    p = counts / counts.sum(axis=0)
    expected = 1 + (p * np.log(np.where(p > 0, p, 1))).sum(axis=0) / np.log(5)
    assert entropy_weights(csr_array(counts)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("shape", [(300, 200), (200, 300)])
@pytest.mark.parametrize("dense_side", [1500, 10])
def test_svd_equals_lapack_by_either_route(shape, dense_side, monkeypatch):
    monkeypatch.setattr(svd, "DENSE_SIDE", dense_side)
    matrix = csr_array(random_array(shape, density=0.05, rng=1))
    _, values, rows = np.linalg.svd(matrix.toarray())
    basis, found = svd.truncated_svd(matrix, 12)
    assert found == pytest.approx(values[:12], rel=1e-5)
    assert basis @ basis.T == pytest.approx(rows[:12].T @ rows[:12], abs=2e-3)
    assert np.array_equal(basis, svd.truncated_svd(matrix, 12)[0])


def test_lanczos_copes_with_low_rank_and_with_equal_values(monkeypatch):
    monkeypatch.setattr(svd, "DENSE_SIDE", 10)
    low = csr_array(
        random_array((200, 3), density=0.5, rng=0) @ random_array((3, 150), density=0.5, rng=1)
    )
    assert svd.truncated_svd(low, 20)[1] == pytest.approx(np.linalg.svd(low.toarray())[1][:3])
    assert svd.truncated_svd(eye_array(200, format="csr"), 40)[1] == pytest.approx(
        [1] * 40, abs=1e-5
    )


def test_pseudo_documents_are_the_papers(write):
    documents = SemanticSpace.build(read_ontology(write("f.ttl", FAMILY)), method="paper").documents
    animal, forest, koala = as_dicts(documents.of_classes())
    assert (animal, forest) == ({"anim": 2, "habitat": 1}, {"forest": 2})
    assert koala == {"koala": 2, "anim": 1, "habitat": 1}
    assert as_dicts(documents.of_relations()) == [
        {"anim": 2, "habitat": 1, "forest": 2},
        {"koala": 2, "anim": 3, "habitat": 2},
    ]


def test_the_default_adds_synonyms_definitions_and_predicates(write):
    documents = SemanticSpace.build(read_ontology(write("f.ttl", FAMILY))).documents
    assert as_dicts(documents.of_classes())[2] == {
        "koala": 2,
        "anim": 1,
        "habitat": 1,
        "bear": 1,
        "grey": 1,
    }
    assert as_dicts(documents.of_relations())[0] == {"anim": 2, "habitat": 2, "forest": 2}


def test_cycles_and_diamonds_count_each_ancestor_once(write):
    body = ":Oak rdfs:subClassOf :Elm, :Ash . :Elm rdfs:subClassOf :Fir . :Ash rdfs:subClassOf :Fir . :Fir rdfs:subClassOf :Oak ."
    documents = SemanticSpace.build(read_ontology(write("c.ttl", turtle(body)))).documents
    assert as_dicts(documents.of_classes())[3] == {"oak": 2, "elm": 1, "ash": 1, "fir": 1}


def test_two_classes_of_one_name_stay_two():
    space = SemanticSpace.build(map(read_ontology, (NEWSPAPER, UNIVERSITY)))
    assert [c.label for c in space.documents.classes].count("Newspaper") == 2


def test_too_high_a_rank_is_lowered_with_a_note(write, caplog):
    space = SemanticSpace.build(read_ontology(write("f.ttl", FAMILY)), method="paper", rank=50)
    assert space.rank == 4
    assert "lowered from 50 to 4" in caplog.text


def test_a_one_document_space_is_refused(cli, write):
    assert (
        "two documents"
        in cli("build", write("one.ttl", turtle(":Koala a owl:Class .")), "-o", "s").error
    )


def test_background_text_teaches_the_space_new_words(space):
    taught = SemanticSpace.build(
        read_ontology(KOALA), corpus=essays_of("Chlamydia is a disease of the koala.")
    )
    assert space.unknown_words("koala chlamydia") == ["chlamydia"]
    assert not space.vectors(["chlamydia"]).any()
    disease, koala, grass = taught.vectors(["chlamydia", "koala", "grass"])
    assert disease @ koala > disease @ grass + 0.1


def test_a_saved_space_can_be_moved_and_is_memory_mapped(space, tmp_path):
    space.save(tmp_path / "a")
    loaded = SemanticSpace.load(shutil.move(tmp_path / "a", tmp_path / "b"))
    assert loaded.ontologies == space.ontologies
    assert np.array_equal(
        loaded.vectors(["koalas eat leaves"]), space.vectors(["koalas eat leaves"])
    )
    assert isinstance(loaded.lsa.basis.base, np.memmap)
    assert {path.suffix for path in (tmp_path / "b").iterdir()} == {".json", ".npy"}


def test_damage_to_any_file_of_a_space_is_reported(space, tmp_path):
    space.save(tmp_path)
    for path in tmp_path.iterdir():
        whole = path.read_bytes()
        for damaged in (whole[: len(whole) // 2], whole[:-1] + bytes([whole[-1] ^ 1])):
            path.write_bytes(damaged)
            with pytest.raises(InputError, match="damaged"):
                SemanticSpace.load(tmp_path)
        path.write_bytes(whole)


def test_a_space_from_a_newer_version_says_to_upgrade(space, tmp_path):
    space.save(tmp_path)
    path = tmp_path / "space.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(InputError, match="upgrade"):
        SemanticSpace.load(tmp_path)


@pytest.mark.parametrize("name", ["thesis.txt", "space.json"])
def test_saving_never_replaces_a_folder_of_other_things(space, write, tmp_path, name):
    thesis = write(name, "mine")
    with pytest.raises(InputError, match="new folder"):
        space.save(tmp_path)
    assert list(tmp_path.iterdir()) == [thesis]


@needs_gensim
def test_the_export_has_the_same_cosines_in_gensim(cli, space):
    from gensim.corpora import Dictionary
    from gensim.matutils import cossim
    from gensim.models import KeyedVectors, LogEntropyModel, LsiModel

    assert cli("export", "--ontology", KOALA, "-o", "out").status == 0
    dictionary, lsi = Dictionary.load("out/terms.dict"), LsiModel.load("out/lsi.model")
    weighting = LogEntropyModel.load("out/log_entropy.model")
    texts = ["koalas eat leaves and more leaves", "a koala in the forest"]
    one, other = (lsi[weighting[dictionary.doc2bow(space.terms(text))]] for text in texts)
    assert cossim(one, other) == pytest.approx(np.dot(*space.vectors(texts)), abs=1e-5)
    similarity = KeyedVectors.load("out/terms.kv").similarity("koala", "wombat")
    assert similarity == pytest.approx(np.dot(*space.vectors(["koala", "wombat"])), abs=1e-5)
