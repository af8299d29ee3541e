"""Mentions, `annotate` and its outputs. The texts and their labels are model-written."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic
from support import ESSAYS, KOALA, graph_in, turtle

from lsa_index import (
    InputError,
    SemanticSpace,
    annotate_concepts,
    annotate_relations,
    index_paragraphs,
    read_ontology,
)
from lsa_index.formats.essays import batch

TERMS = """finding|; pain|finding; hand pain|pain; foot pain|pain; kidney cyst|finding; seizure|finding;
ataxia|finding; fever|finding; short finger|finding; tumor|finding; skin tumor|tumor; edema|finding;
abnormality of the face|finding; retinitis|finding; polyphagia|finding; body part|; hand|body part;
house boat|; kinetic energy|; CAT|; leaf|; cell wall|"""


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    rows = [term.strip().split("|") for term in TERMS.split(";")]
    ids = {name: f"T:{number}" for number, (name, _) in enumerate(rows)}
    stanzas = (
        f"[Term]\nid: {ids[name]}\nname: {name}\n" + (f"is_a: {ids[parent]}\n" if parent else "")
        for name, parent in rows
    )
    path = tmp_path_factory.mktemp("clinic") / "clinic.obo"
    path.write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    return SemanticSpace.build(read_ontology(path))


def labels(space, text, **options):
    found = annotate_concepts({"a": text}, space, **options)
    return ["not " * m.negated + m.label for m in found]


CASES = """
She had two seizures. | seizure
Renal cysts were seen. | kidney cyst
There is shortening of the fingers. | short finger
A cyst of the left kidney was found. | kidney cyst
He has hand and foot pain. | hand pain, foot pain, pain
He has pain in the hand and foot. | pain, hand pain, foot pain
Oedema and a tumour appeared. | edema, tumor
She had siezures. | seizure
Kinetic energy (KE) falls. KE is then zero. | kinetic energy, kinetic energy, kinetic energy
The wall of the cell is thick. | cell wall
Gum leaves are tough. | leaf
We built a boat house. |
The cat sat. |
Retinal scans were polyphasic. |
An abnormality and a flat face were seen. |
She has ataxia, but no seizures. | ataxia, not seizure
There was no fever, ataxia or edema. | not fever, not ataxia, not edema
Seizures were not observed. | not seizure
Ataxia was absent. | not ataxia
He did not have a fever. | not fever
She had ataxia without seizures. | ataxia, not seizure
Sleep does not prevent seizures. | seizure
There was no increase in seizures. | seizure
No fever was found, and ataxia was frequent. | not fever, ataxia
Not only fever occurred. | fever
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_name_is_found_in_its_usual_forms_and_not_by_chance(clinic, case):
    text, expected = (part.strip() for part in case.split("|"))
    assert labels(clinic, text) == list(filter(None, expected.split(", ")))


def test_a_mention_has_its_offsets_ids_and_ontology(clinic):
    [found] = annotate_concepts({"a": "All was well.\n\nThen — two SEIZURES."}, clinic)
    assert (found.paragraph, found.start, found.end, found.text) == (2, 11, 19, "SEIZURES")
    assert (found.iri, found.curie) == ("http://purl.obolibrary.org/obo/T_5", "T:5")
    assert found.ontology == "clinic.obo"


WORDS = [
    "no",
    "hand",
    "and",
    "pain",
    "of",
    "the",
    "Kidney",
    "cysts",
    "(KE)",
    "kinetic energy",
    ",",
    ".",
    "é\u0301",
    "\u200b",
    "ﬁnger",
    "short",
    "was",
    "absent",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join))
def test_offsets_always_cut_the_mention_out_of_its_paragraph(clinic, text):
    for found in annotate_concepts({"a": text}, clinic):
        assert found.text and text[found.start : found.end] == found.text == found.text.strip()


@pytest.mark.parametrize("branch", ["T:0", "finding", "http://purl.obolibrary.org/obo/T_0"])
def test_a_branch_keeps_to_its_classes(clinic, branch):
    assert labels(clinic, "Fever made her hand shake.") == ["fever", "hand"]
    assert labels(clinic, "Fever made her hand shake.", branch=branch) == ["fever"]


def test_an_unknown_branch_is_refused(clinic):
    with pytest.raises(InputError, match="the branch 'organ' is not a class"):
        labels(clinic, "Fever.", branch="organ")


def test_the_context_chooses_between_classes_of_one_name(write):
    def ontology(name, *others):
        body = "".join(f":{other} a owl:Class . :Cell :has :{other} .\n" for other in others)
        return read_ontology(
            write(
                f"{name}.ttl", turtle(":Cell a owl:Class .\n" + body, f"http://example.org/{name}#")
            )
        )

    space = SemanticSpace.build(
        [ontology("life", "Nucleus", "Membrane"), ontology("power", "Voltage", "Anode")]
    )
    texts = {"a": "The cell gives a low voltage.", "b": "A membrane surrounds the cell."}
    found = [m.ontology for m in annotate_concepts(texts, space) if m.label == "Cell"]
    assert found == ["power.ttl", "life.ttl"]


def test_a_series_keeps_its_ids_and_may_have_gaps(clinic):
    texts = pd.Series({"x": "Fever.", "y": float("nan"), "z": "Ataxia."})
    assert [(m.essay_id, m.label) for m in annotate_concepts(texts, clinic)] == [
        ("x", "fever"),
        ("z", "ataxia"),
    ]


def test_an_inverse_property_says_the_relation_backwards(write):
    body = """:Owl a owl:Class . :Mouse a owl:Class . :feeds a owl:ObjectProperty ; owl:inverseOf :hunts .
    :hunts a owl:ObjectProperty ; rdfs:domain :Owl ; rdfs:range :Mouse ."""
    space = SemanticSpace.build(read_ontology(write("t.ttl", turtle(body))))
    [found] = annotate_relations({"a": "It is night. Mice feed owls."}, space)
    assert (found.subject, found.predicate, found.object, found.status) == (
        "Owl",
        "hunts",
        "Mouse",
        "stated",
    )
    assert (found.start, found.end, found.sentence) == (13, 28, "Mice feed owls.")


@pytest.fixture
def class_files(write):
    write("map.csv", "subject,relation,object\nmass,affects,period\nlength,affects,period\n")
    write(
        "essays.csv",
        'essay_id,text\nyes,Mass does affect the period.\n"no <1>",Mass does not affect the period.\n',
    )
    return "essays.csv", "--ontology", "map.csv"


def test_a_triple_store_can_be_asked_who_stated_what(cli, class_files, tmp_path):
    graphs = []
    for name in ("out.ttl", "out.jsonld"):
        assert cli("annotate", *class_files, "--relations", "-o", name).status == 0
        graphs.append(graph_in(tmp_path / name))
    assert isomorphic(*graphs)
    context = json.loads((tmp_path / "out.jsonld").read_text())["@context"]
    assert context[0] == "http://www.w3.org/ns/anno.jsonld"
    query = """PREFIX oa: <http://www.w3.org/ns/oa#> PREFIX dcterms: <http://purl.org/dc/terms/>
    PREFIX lsa: <http://lsa-index.invalid/terms#>
    SELECT ?id ?status ?name ?end WHERE {
      ?a lsa:status ?status ; oa:hasBody/rdf:subject/rdfs:label ?name ; oa:hasTarget ?target .
      ?target oa:hasSource/dcterms:isPartOf/dcterms:identifier ?id ; oa:hasSelector/oa:end ?end }"""
    rows = {tuple(cell.toPython() for cell in row) for row in graphs[0].query(query)}
    assert rows == {("yes", "stated", "mass", 28), ("no <1>", "denied", "mass", 32)}


@pytest.mark.parametrize("name", ["out.ttl", "out.jsonld", "out.csv"])
def test_shards_change_no_annotation(cli, tmp_path, monkeypatch, name):
    def written():
        assert cli("annotate", ESSAYS, "--ontology", KOALA, "--workers", 1, "-o", name).status == 0
        path = tmp_path / name
        return path.read_text() if name == "out.csv" else set(graph_in(path))

    whole = written()
    monkeypatch.setattr(batch, "SHARD_CHARACTERS", 1500)
    assert len(whole) > 500 and written() == whole


def test_index_names_only_relations_of_the_paragraph_s_concepts(clinic):
    [hit] = index_paragraphs({"a": "The kidney is fine, but the child has ataxia."}, clinic)
    assert hit.relations == ("is_a(ataxia, finding)",)
    assert hit.ontologies == ("clinic.obo",)
    assert hit.relation_ids[0].split()[::2] == [
        f"http://purl.obolibrary.org/obo/T_{n}" for n in (6, 0)
    ]


def test_with_a_question_index_needs_the_ends_that_the_question_does_not_name(
    cli, class_files, write
):
    write(
        "essays.csv",
        "essay_id,text\na,Masses change periods.\nb,The period was timed.\nc,The length does.\n",
    )
    rows = cli("index", *class_files, "--question", "What affects the period?").rows
    assert [row["relations"] for row in rows] == [
        "affects(mass, period)",
        "",
        "affects(length, period)",
    ]


def test_a_term_of_a_glossary_and_of_a_map_is_one_concept(write):
    tables = (
        write("map.csv", "subject,relation,object\nguard cell,controls,stoma\n"),
        write(
            "glossary.csv", "term,definition,synonyms\nstoma,a small opening,pore\nleaf,an organ,\n"
        ),
    )
    space = SemanticSpace.build([read_ontology(table) for table in tables])
    rows = annotate_concepts(
        {"a": "A guard cell controls a stoma.", "b": "A pore is a small opening."}, space
    )
    assert len(iris := [row.iri for row in rows if row.label == "stoma"]) == 2
    assert len(set(iris)) == 1


def test_a_word_that_many_classes_have_as_a_synonym_names_none(write):
    stanzas = (
        f'[Term]\nid: T:{n}\nname: {name} fever\nsynonym: "heat" EXACT []\n'
        for n, name in enumerate(("yellow", "scarlet", "hay", "valley"))
    )
    path = write("t.obo", "format-version: 1.2\n" + "".join(stanzas))
    assert labels(SemanticSpace.build(read_ontology(path)), "Hay fever comes with heat.") == [
        "hay fever"
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Fever: No. Ataxia: Yes.", ["not fever", "ataxia"]),
        ("A tumor cannot be excluded.", ["tumor"]),
    ],
)
def test_forms_and_doubts_are_read_the_right_way(clinic, text, found):
    assert labels(clinic, text) == found
