import numpy as np
import pytest
from support import NEWSPAPER, UNIVERSITY, turtle

from lsa_index import (
    SemanticSpace,
    compare_ontologies,
    read_ontology,
)


def test_the_paper_s_method_gives_the_nearest_classes_by_cosine_with_their_terms():
    space = SemanticSpace.build(
        map(read_ontology, (NEWSPAPER, UNIVERSITY)), rank=12, method="paper"
    )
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


def test_a_namesake_comes_first_however_it_is_modelled_and_each_pair_says_why(write):
    ours = write(
        "a.csv",
        "subject,relation,object\nliver,is a,gut organ\ngut organ,needs,blood\nren,is a,filter",
    )
    theirs = write(
        "b.obo",
        '[Term]\nid: B:1\nname: Liver\n\n[Term]\nid: B:2\nname: stomach\ndef: "A gut organ that needs blood." []\n\n[Term]\nid: B:3\nname: kidney\nsynonym: "ren" EXACT []\n',
    )
    space = SemanticSpace.build(map(read_ontology, (ours, theirs)))
    liver, stomach, kidney = (
        *compare_ontologies(space, names=["a:liver"], top=2),
        *compare_ontologies(space, names=["ren"], top=1),
    )
    assert (liver.object_label, stomach.object_label, kidney.object_label) == (
        "Liver",
        "stomach",
        "kidney",
    )
    assert liver.score == pytest.approx(0.7 * 1 + 0.3 * liver.modelling_score, abs=1e-5)
    assert (liver.reason[:5], stomach.reason, kidney.reason[:8]) == (
        "names",
        "modelling",
        "synonyms",
    )


def test_a_class_that_two_files_share_is_not_its_own_neighbour(write):
    sides = (
        write(
            f"{n}.ttl",
            turtle(f":Person a owl:Class . :{n} a owl:Class ; rdfs:subClassOf :Person ."),
        )
        for n in ("Editor", "Student")
    )
    found = compare_ontologies(SemanticSpace.build(map(read_ontology, sides)))
    assert found and all(pair.subject_id != pair.object_id for pair in found)
