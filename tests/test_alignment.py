import numpy as np
import pytest
from support import NEWSPAPER, UNIVERSITY

from lsa_index import (
    SemanticSpace,
    compare_ontologies,
    read_ontology,
)


def test_compare_gives_the_nearest_classes_in_the_other_ontology_with_their_terms():
    space = SemanticSpace.build(map(read_ontology, (NEWSPAPER, UNIVERSITY)), rank=12)
    classes_, vectors = space.documents.classes, space.lsa.fold_in(space.documents.of_classes())
    own = [c.iri for c in classes_].index("http://example.org/newspaper#Reporter")
    cosines = {
        c.label: float(v @ vectors[own])
        for c, v in zip(classes_, vectors, strict=True)
        if "university" in c.iri
    }
    found = compare_ontologies(space, names=["reporter"], top=3)
    assert [pair.score for pair in found] == pytest.approx(
        sorted(cosines.values())[:-4:-1], abs=1e-5
    )
    assert found[0].object_label == max(cosines, key=cosines.get)
    assert "person" in found[0].terms


def test_compare_gives_a_symmetric_matrix_and_relations(cli):
    rows = cli(
        "compare",
        NEWSPAPER,
        UNIVERSITY,
        "--matrix",
        "--name",
        "Editor",
        "--name",
        "university:Newspaper",
    ).rows
    matrix = np.array([float(row["score"]) for row in rows]).reshape(2, 2)
    assert matrix == pytest.approx(np.array([[1, matrix[1, 0]], [matrix[0, 1], 1]]), abs=1e-5)
    [row] = cli(
        "compare",
        NEWSPAPER,
        UNIVERSITY,
        "--relations",
        "--top",
        1,
        "--name",
        "writes(Reporter, Article)",
    ).rows
    assert row["object_label"] == "writes(Researcher, JournalArticle)"


def test_an_unknown_name_gets_the_nearest_and_an_ambiguous_one_its_iris(cli):
    assert (
        "nearest names are Editor"
        in cli("compare", NEWSPAPER, UNIVERSITY, "--name", "Editer").error
    )
    assert (
        "newspaper#Person, http://example.org/university#Person"
        in cli("compare", NEWSPAPER, UNIVERSITY, "--name", "person").error
    )
