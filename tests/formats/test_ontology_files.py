import gzip
import json
from dataclasses import replace

import pytest
import rdflib
from support import DATA, EX, needs_data, turtle

from lsa_index import InputError, read_ontology
from lsa_index.core.ontology import local_name
from lsa_index.formats.ontology import syntaxes

TURTLE = turtle("""
:Animal a owl:Class . :Forest a owl:Class ; rdfs:label "forêt" .
:livesIn a owl:ObjectProperty .
:Koala a owl:Class ; rdfs:subClassOf :Animal,
    [ a owl:Restriction ; owl:onProperty :livesIn ; owl:someValuesFrom :Forest ] .""")
GRAPH = rdflib.Graph().parse(data=TURTLE)
RDF_XML = f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE rdf:RDF [ <!ENTITY owl 'http://www.w3.org/2002/07/owl#'> <!ENTITY t "{EX}"> ]>
<rdf:RDF xmlns:rdf="{rdflib.RDF}" xmlns:rdfs="{rdflib.RDFS}" xmlns:owl="&owl;" xml:base="{EX[:-1]}">
<owl:Class rdf:ID="Animal"/><owl:Class rdf:ID="Forest"><rdfs:label>forêt</rdfs:label></owl:Class>
<owl:Class rdf:ID="Koala"><rdfs:subClassOf rdf:resource="&t;Animal"/></owl:Class>
<owl:Class rdf:ID="Koala"><rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="#livesIn"/>
<owl:someValuesFrom rdf:resource="#Forest"/></owl:Restriction></rdfs:subClassOf></owl:Class></rdf:RDF>"""
OWL_XML = f"""<?xml version="1.0"?>
<Ontology xmlns="{rdflib.OWL}" xml:base="{EX[:-1]}" ontologyIRI="{EX[:-1]}">
<Prefix name="rdfs" IRI="{rdflib.RDFS}"/>
<Declaration><Class IRI="#Animal"/></Declaration><Declaration><Class IRI="#Forest"/></Declaration>
<Declaration><Class IRI="#Koala"/></Declaration>
<SubClassOf><Class IRI="#Koala"/><Class IRI="#Animal"/></SubClassOf>
<SubClassOf><Class IRI="#Koala"/>
<ObjectSomeValuesFrom><ObjectProperty IRI="#livesIn"/><Class IRI="#Forest"/></ObjectSomeValuesFrom></SubClassOf>
<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#Forest</IRI>
<Literal>forêt</Literal></AnnotationAssertion></Ontology>"""
FUNCTIONAL = f"""Prefix(:=<{EX}>) Prefix(rdfs:=<{rdflib.RDFS}>)
Ontology(<{EX[:-1]}> Declaration(Class(:Animal)) Declaration(Class(:Forest)) Declaration(Class(:Koala))
AnnotationAssertion(rdfs:label :Forest "forêt")
SubClassOf(:Koala :Animal) SubClassOf(:Koala ObjectSomeValuesFrom(:livesIn :Forest)))"""
MANCHESTER = f"""Prefix: : <{EX}>
Prefix: rdfs: <{rdflib.RDFS}>
Ontology: <{EX[:-1]}>
ObjectProperty: livesIn
Class: Animal
Class: Forest
    Annotations: rdfs:label "forêt"
Class: Koala
    SubClassOf: Animal, livesIn some Forest
"""
OBO = f"""format-version: 1.4
idspace: T {EX}

[Term]
id: T:Animal
name: Animal

[Term]
id: T:Forest
name: forêt ! a comment
xref: Some Book:page 4

[Term]
id: T:Koala
name: Koala
is_a: T:Animal ! Animal
relationship: T:livesIn T:Forest {{source="x"}} ! forêt

[Term]
id: T:Old
is_obsolete: true
"""
SYNTAXES = {
    "turtle": TURTLE.encode(),
    "utf-16": TURTLE.encode("utf-16"),
    "n-triples": GRAPH.serialize(format="nt").encode(),
    "json-ld": GRAPH.serialize(format="json-ld").encode(),
    "rdf/xml": GRAPH.serialize(format="xml").encode(),
    "latin-1, entities, repeated id": RDF_XML.encode("latin-1"),
    "owl/xml": OWL_XML.encode(),
    "functional": FUNCTIONAL.encode(),
    "manchester": MANCHESTER.encode(),
    "obo": OBO.encode(),
}


def named(relations):
    return {" ".join(map(local_name, relation)) for relation in relations}


@pytest.mark.parametrize(
    "packing", [bytes, gzip.compress, lambda data: data.replace(b"\n", b"\r\n")]
)
@pytest.mark.parametrize("syntax", [name for name in SYNTAXES if name != "utf-16"])
def test_every_syntax_gives_the_same_ontology(write, syntax, packing):
    found = read_ontology(write("any.owl", packing(SYNTAXES[syntax])))
    assert [(c.iri, c.label) for c in found.classes] == [
        (EX + "Animal", "Animal"),
        (EX + "Forest", "forêt"),
        (EX + "Koala", "Koala"),
    ]
    assert named(found.relations) == {"Koala livesIn Forest", "Koala is_a Animal"}


@pytest.mark.parametrize("syntax", ["turtle", "utf-16", "rdf/xml", "json-ld", "obo", "functional"])
def test_a_byte_order_mark_changes_nothing(write, syntax):
    marked = b"\xef\xbb\xbf" * (syntax != "utf-16") + SYNTAXES[syntax]
    classes = read_ontology(write("any.owl", marked)).classes
    assert tuple(replace(c, xrefs=()) for c in classes) == read_ontology(GRAPH).classes


def test_relations_come_from_every_kind_of_statement(write):
    body = """:A a owl:Class . :B a owl:Class . :C a owl:Class . :c a :C .
    :Old a owl:Class ; owl:deprecated true ; rdfs:subClassOf :A .
    :union rdfs:domain [ owl:unionOf (:A :B) ] ; rdfs:range :C .
    :loose <https://schema.org/domainIncludes> :A ; <https://schema.org/rangeIncludes> :B .
    :age rdfs:domain :A ; rdfs:range <http://www.w3.org/2001/XMLSchema#int> .
    :A skos:related :B ; owl:equivalentClass [ owl:intersectionOf (:B [ owl:onProperty :only ; owl:allValuesFrom :C ]) ] .
    :B rdfs:subClassOf [ owl:onProperty :value ; owl:hasValue :c ],
        [ owl:onProperty :two ; owl:onClass :A ; owl:minQualifiedCardinality 2 ],
        [ owl:onProperty :never ; owl:onClass :A ; owl:maxQualifiedCardinality 0 ] ."""
    assert named(read_ontology(write("r.ttl", turtle(body))).relations) == {
        *(
            "A union C",
            "B union C",
            "A loose B",
            "A related B",
            "A only C",
            "B value C",
            "B two A",
            "A is_a B",
        )
    }


def test_labels_in_the_chosen_language_come_first(write):
    body = """:x1 a skos:Concept ; skos:prefLabel "Wald"@de, "forest"@en-GB ; skos:altLabel "woods" ;
        <http://www.geneontology.org/formats/oboInOwl#hasRelatedSynonym> :s1 .
    :s1 rdfs:label "woodland" ."""
    path = write("l.ttl", turtle(body))
    assert read_ontology(path).classes[0].names == ("forest", "woodland", "woods")
    assert read_ontology(path, language="de").classes[0].label == "Wald"


def test_a_class_has_the_labels_that_its_individual_links_to(write):
    body = ':Reading a owl:Class . :r a :Reading ; :code :F81 . :F81 rdfs:label "dyslexia" .'
    assert read_ontology(write("i.ttl", turtle(body))).classes[0].linked == ("dyslexia",)


def test_an_obo_parent_need_not_be_declared(write):
    found = read_ontology(
        write("x.obo", '[Term]\nid: X:1\nname: one\nsynonym: "a \\"1\\"" EXACT []\nis_a: X:0\n')
    )
    assert [c.names for c in found.classes] == [("one", 'a "1"')]
    assert found.classes[0].parents == ("http://purl.obolibrary.org/obo/X_0",)


def test_imports_resolve_to_given_files_or_a_catalog_and_are_never_fetched(cli, write):
    main = write(
        "main.ttl",
        turtle("<urn:main> a owl:Ontology ; owl:imports <urn:base> . :Koala a owl:Class ."),
    )
    base = write(
        "lib/b c.ttl",
        turtle("<urn:base> a owl:Ontology ; owl:imports <urn:main> . :Animal a owl:Class ."),
    )
    assert "urn:base" in cli("info", main).err
    assert cli("info", main, base).err == ""
    write(
        "catalog-v001.xml",
        '<catalog xmlns="urn:x"><uri name="urn:base" uri="lib/b%20c.ttl"/></catalog>',
    )
    assert [row["ontology"] for row in cli("info", main).rows] == ["main.ttl", "b c.ttl"]
    assert [c.label for c in read_ontology(main).classes] == ["Koala", "Animal"]


@pytest.mark.parametrize(
    "content",
    [
        "Subject;Relation;Object\nKoala;lives in;forest\n\nkoala;is a;animal\n",
        "My map\nfrom,link,to\nKoala,lives in,forest\nKoala,is a kind of,animal\n",
        "```csv\nsubject,relation,object\nKoala,lives in,forest.\nＫoala,is a,animal\n```\n",
        "Koala\tlives in\tforest\nKoala\tis an\tanimal\n",
    ],
)
def test_a_concept_map_is_a_table(write, content):
    found = read_ontology(write("map.txt", content))
    assert [c.label for c in found.classes] == ["animal", "forest", "Koala"]
    assert named(found.relations) == {"koala lives_in forest", "koala is_a animal"}


def test_a_glossary_is_a_table(write):
    [joey] = read_ontology(
        write("g.csv", 'Term,Definition,Synonyms\nJoey,A baby.,"pup; young"\n')
    ).classes
    assert (joey.names, joey.definitions) == (("Joey", "pup", "young"), ("A baby.",))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (turtle(":a :b :c ."), "no class"),
        (turtle(":A a owl:Class"), "not valid Turtle"),
        ("<?xml version='1.0'?><a><b></a>", "malformed XML"),
        ("<!DOCTYPE html><html><body>x</body></html>", "web page"),
        ("Prefix(:=<urn:x>) Ontology(Oops(", "OWL functional"),
        ('{"@context": "context.jsonld", "@id": "urn:a"}', "paste it"),
        ("subject,relation,object\na,b,\n", "row 2"),
        ("Just a letter to a friend.", "subject, relation and object"),
        (gzip.compress(TURTLE.encode(), mtime=0)[:-20], "damaged gzip"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r>&e9;</r>', "limit"),
        ("Ontology(" + "ObjectComplementOf(" * 5000, "limit"),
        ('{"a":' * 5000, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_one_line_with_its_name_and_cause(cli, write, content, cause):
    error = cli("info", write("bad.owl", content)).error
    assert "bad.owl" in error
    assert cause in error


def test_an_external_entity_is_not_read(write):
    secret = write("secret.txt", "forêt")
    xml = RDF_XML.replace(
        "<!ENTITY t", f'<!ENTITY s SYSTEM "{secret.as_uri()}"> <!ENTITY t'
    ).replace("forêt", "&s;")
    with pytest.raises(InputError, match="malformed"):
        read_ontology(write("x.owl", xml))


def test_gzip_is_refused_past_the_limit(write, monkeypatch):
    monkeypatch.setattr(syntaxes, "ONTOLOGY_BYTES", 10_000)
    with pytest.raises(InputError, match="limit"):
        read_ontology(write("big.gz", gzip.compress(b" " * 100_000)))


@needs_data
def test_real_ontologies_have_the_classes_and_relations_counted_by_others():
    for name, expected in json.loads((DATA / "ontologies/expected.json").read_text()).items():
        found = read_ontology(DATA / "ontologies" / name)
        assert len(found.classes) == pytest.approx(expected["classes"], rel=0.05), name
        assert len(found.links) >= expected["relations"], name


def test_standard_prefixes_need_no_declaration_and_errors_have_a_line(write):
    text = f'Prefix: : <{EX}>\nOntology:\nObjectProperty: eats\nClass: Fish\nClass: Cat Annotations: rdfs:label "a that b"\n SubClassOf: owl:Thing that eats some Fish\n'
    found = read_ontology(write("m.omn", text))
    assert (found.classes[0].label, named(found.relations)) == ("a that b", {"Cat eats Fish"})
    with pytest.raises(InputError, match="line 7"):
        read_ontology(write("m.omn", text + "Oops ("))


def test_markup_in_a_literal_is_not_vocabulary(write):
    xml = RDF_XML.replace(
        "<rdfs:label>forêt", '<rdfs:label rdf:parseType="Literal">a <b>dry</b> wood'
    )
    assert read_ontology(write("x.owl", xml)).classes[1].label == "a dry wood"


def test_an_obo_relation_has_the_iri_that_its_owl_form_has(write):
    text = "[Term] ! first\nid: X:1\nis_a: X:2!two\nrelationship: part_of X:3\n[Typedef]\nid: part_of\nxref: BFO:0000050\n"
    assert named(read_ontology(write("x.obo", text)).relations) == {
        "X_1 is_a X_2",
        "X_1 BFO_0000050 X_3",
    }
