"""What is saved today has the same names as the files of a release, and loses nothing."""

import json
from dataclasses import fields, replace

import pytest
from support import ROOT

from lsa_index import Essay, Ontology, SavedIndex, SemanticSpace
from lsa_index.core.ontology import Entity
from lsa_index.core.store import loading
from lsa_index.core.tables import ReadOptions
from lsa_index.language.words import get_language
from lsa_index.lsa.indexing.saving import Contents
from lsa_index.lsa.measures.articles import Articles
from lsa_index.ontologies.search.model import SearchModel

RELEASED = ROOT / "tests" / "promises"


def record(folder, kind):
    content = json.loads((folder / f"{kind}.json").read_bytes())
    content.pop("checksum", None)
    return content


def open_articles(path):
    return Articles.open(path, get_language(), ReadOptions())


@pytest.mark.parametrize(
    ("folder", "kind", "load"),
    [
        ("v2/space", "space", SemanticSpace.load),
        ("v2/search-model", "search-model", SearchModel.load),
        ("v1/articles", "corpus", open_articles),
    ],
)
def test_saving_a_released_folder_again_changes_nothing(tmp_path, folder, kind, load):
    load(RELEASED / folder).save(tmp_path)
    released = record(RELEASED / folder, kind)
    released.pop("is_version_1", None)  # nothing reads it
    assert record(tmp_path, kind) == released


def test_a_paragraph_index_has_the_released_names_and_keeps_each_essay_whole(tmp_path, space):
    essay = Essay("a", ("Koalas eat.",), name="Ann", problem="cut", flags=("hidden-text",))
    SavedIndex.create(tmp_path, [essay], space)
    ours = record(tmp_path, "paragraph-index")
    released = record(RELEASED / "v2/paragraph-index", "paragraph-index")
    assert ours.keys() == released.keys()
    assert ours["model"].keys() == released["model"].keys()
    assert ours["segments"][0].keys() == released["segments"][0].keys()
    with loading(tmp_path, "paragraph-index") as (saved, reader):
        [segment] = Contents.restore(saved, reader).segments
        assert list(segment.essays()) == [essay]


def test_every_field_of_an_entity_is_saved(tmp_path):
    lists = {field.name: (f"urn:{field.name}",) for field in fields(Entity)[2:]}
    full = Entity("urn:koala", "koala", **lists)
    ontology = Ontology(
        "o", (full, Entity("urn:tree", "tree")), individuals=(replace(full, iri="urn:kim"),)
    )
    SemanticSpace.build(ontology).save(tmp_path)
    assert SemanticSpace.load(tmp_path).ontologies == (ontology,)


def test_what_the_user_gave_is_enough_to_fit_a_space_again():
    with loading(RELEASED / "v1/space", "space") as (saved, reader):
        given = {name: part for name, part in saved.items() if name not in ("lsa", "analysed")}
        refitted = SemanticSpace.restore_given(given, reader)
    stored = SemanticSpace.load(RELEASED / "v1/space")
    assert refitted.lsa.singular_values == pytest.approx(stored.lsa.singular_values)
