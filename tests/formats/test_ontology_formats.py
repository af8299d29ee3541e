"""CmapTools files, OBO Graphs JSON and XML catalogs."""

import json

import pytest
from support import turtle

from lsa_index import InputError, SemanticSpace, read_ontology
from lsa_index.core.ontology import local_name

OBO = "http://purl.obolibrary.org/obo/"
CXL = """<?xml version="1.0"?><cmap xmlns="http://cmap.ihmc.us/xml/cmap/"><map><concept-list>
<concept id="a" label="Koala" short-comment="A tree animal."/><concept id="b" label="gum&#xa;leaves"/>
<concept id="c" label="bark"/><concept id="d" label="marsupial"/><concept id="e" label="????"/><concept id="f" label="joey"/>
</concept-list><linking-phrase-list><linking-phrase id="p" label="eats"/><linking-phrase id="q" label="is a"/>
<linking-phrase id="r" label="fears"/></linking-phrase-list><connection-list>{}</connection-list></map></cmap>"""


def test_a_cmaptools_map_gives_its_propositions(write, caplog):
    lines = "".join(
        f'<connection from-id="{a}" to-id="{b}"/>' for a, b in "ap pb pc aq qd ar re af".split()
    )
    ontology = read_ontology(write("map.cxl", CXL.format(lines)))
    assert {" ".join(map(local_name, relation)) for relation in ontology.relations} == {
        "koala eats gum_leaves",
        "koala eats bark",
        "koala is_a marsupial",
        "koala is_linked_to joey",
    }
    assert [c.definitions for c in ontology.classes if c.label == "Koala"] == [("A tree animal.",)]
    assert "join no two concepts: fears" in caplog.text


def test_cmaptools_own_format_is_refused_with_the_way_out(write):
    with pytest.raises(InputError, match="export the map as CXL"):
        read_ontology(write("map.cmap", b"\xac\xed\x00\x05sr"))


def test_obo_graphs_json_gives_what_its_obo_file_does(write):
    obo = """format-version: 1.2\nontology: t\n
[Term]\nid: T:1\nname: organ\n
[Term]\nid: T:2\nname: kidney\ndef: "It filters blood." []\nsynonym: "ren" EXACT []\nsynonym: "gland" BROAD []
xref: MSH:D1\nis_a: T:1\nrelationship: BFO:0000050 T:3\n
[Term]\nid: T:3\nname: body\n\n[Term]\nid: T:4\nname: old\nis_obsolete: true\n
[Typedef]\nid: BFO:0000050\nname: part of\n"""
    meta = {
        "definition": {"val": "It filters blood."},
        "synonyms": [
            {"pred": "hasExactSynonym", "val": "ren"},
            {"pred": "hasBroadSynonym", "val": "gland"},
        ],
        "xrefs": [{"val": "MSH:D1"}],
    }
    nodes = [
        {"id": OBO + "T_1", "lbl": "organ", "type": "CLASS"},
        {"id": OBO + "T_2", "lbl": "kidney", "type": "CLASS", "meta": meta},
        {"id": "T:3", "lbl": "body"},
        {"id": OBO + "T_4", "lbl": "old", "type": "CLASS", "meta": {"deprecated": True}},
        {"id": OBO + "BFO_0000050", "lbl": "part of", "type": "PROPERTY"},
    ]
    edges = [
        {"sub": OBO + "T_2", "pred": "is_a", "obj": OBO + "T_1"},
        {"sub": OBO + "T_2", "pred": OBO + "BFO_0000050", "obj": "T:3"},
    ]
    text = json.dumps(
        {"graphs": [{"id": OBO + "t.json", "nodes": nodes, "edges": edges}]}, indent=2
    )
    ours, theirs = read_ontology(write("t.json", text)), read_ontology(write("t.obo", obo))
    assert (ours.classes, ours.links) == (theirs.classes, theirs.links)
    assert [c.label for c in ours.classes] == ["organ", "kidney", "body"]


def test_damaged_obo_graphs_json_is_named_as_such(write):
    with pytest.raises(InputError, match="not valid OBO Graphs JSON"):
        read_ontology(write("t.json", '{"graphs": [{"nodes": [{"lbl": "no id"}]}]}'))


@pytest.mark.parametrize(
    "entry",
    [
        '<group xml:base="imports/"><uri name="http://example.org/parts/base.ttl" uri="base.ttl"/></group>',
        '<rewriteURI uriStartString="http://example.org/" rewritePrefix="x/"/><rewriteURI uriStartString="http://example.org/parts/" rewritePrefix="imports/"/>',
    ],
)
def test_a_catalog_s_base_and_rewrites_lead_to_an_import(write, entry):
    write(
        "my files/catalog-v001.xml",
        f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>',
    )
    write("my files/imports/base.ttl", turtle(":Leaf a owl:Class ."))
    main = write(
        "my files/main.ttl",
        turtle(
            "<http://example.org/t> a owl:Ontology ; owl:imports <http://example.org/parts/base.ttl> . :Koala a owl:Class ."
        ),
    )
    assert sorted(c.label for c in read_ontology(main).classes) == ["Koala", "Leaf"]


def test_a_class_with_very_many_properties_is_not_copied_into_each_relation(write):
    body = "".join(
        f":link{n}x a owl:ObjectProperty ; rdfs:domain :Hub ; rdfs:range :Rim .\n"
        for n in range(1200)
    )
    space = SemanticSpace.build(
        read_ontology(write("t.ttl", turtle(":Hub a owl:Class . :Rim a owl:Class .\n" + body)))
    )
    assert space.relation_counts.matrix.nnz == 3 * 1200  # the two ends and the predicate


def test_a_null_in_obo_graphs_json_is_nothing(write):
    node = {"id": OBO + "T_1", "lbl": "organ", "type": "CLASS", "meta": {"definition": None}}
    found = read_ontology(
        write("t.json", json.dumps({"graphs": [{"nodes": [node], "edges": None}]}))
    )
    assert [(c.label, c.definitions) for c in found.classes] == [("organ", ())]


def test_the_catalog_beside_a_file_serves_the_imports_of_its_imports(write):
    entries = '<uri name="urn:b" uri="parts/1.ttl"/><uri name="urn:c" uri="parts/2.ttl"/>'
    write("catalog-v001.xml", f'<catalog xmlns="urn:x">{entries}</catalog>')
    write("parts/1.ttl", turtle("<urn:b> a owl:Ontology ; owl:imports <urn:c> . :B a owl:Class ."))
    write("parts/2.ttl", turtle("<urn:c> a owl:Ontology . :C a owl:Class ."))
    main = write("a.ttl", turtle("<urn:a> a owl:Ontology ; owl:imports <urn:b> . :A a owl:Class ."))
    assert sorted(c.label for c in read_ontology(main).classes) == ["A", "B", "C"]
