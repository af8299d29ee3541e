"""What is read from an ontology's axioms and annotations, in each syntax that can state them."""

import pytest
from support import EX, turtle

from lsa_index import read_ontology
from lsa_index.core.ontology import Entity, local_name, merge_entities

OBO = f"""format-version: 1.4
idspace: T {EX}
[Term]
id: T:Animal
union_of: T:Koala
union_of: T:Quokka
name: Animal
[Term]
id: T:Koala
name: Koala
synonym: "native bear" EXACT []
synonym: "native bear" BROAD []
synonym: "Koala" RELATED []
synonym: "marsupial" BROAD layperson []
narrow_synonym: "joey" []
synonym: "drop bear" []
xref: MSH:D1 ! a "comment"
xref: http\\://example.org/k {{source="x"}}
disjoint_from: T:Quokka
equivalent_to: T:Phascolarctos
relationship: T:eats T:Quokka {{cardinality="0"}} ! never
relationship: T:eats T:Animal {{source="a, b", maxCardinality=0}}
relationship: T:eats T:Leaf {{minCardinality="0", comment="not cardinality=0"}}
relationship: T:near T:Leaf {{gci_relation="T:in", gci_filler="T:Zoo"}}
is_a: T:Leaf {{gci_filler="T:Zoo", gci_relation="T:in"}} ! only there
[Term]
id: T:Leaf
name: Leaf
[Term]
id: T:Quokka
name: Quokka
[Typedef]
id: T:eats
name: eats
inverse_of: T:feeds
[Typedef]
id: T:feeds
name: feeds
range: T:Animal
[Typedef]
id: T:near
name: near
is_symmetric: true
[Instance]
id: T:sam
name: Sam
instance_of: T:Koala
"""
TURTLE = turtle("""@prefix o: <http://www.geneontology.org/formats/oboInOwl#> .
:Animal a owl:Class ; owl:equivalentClass [ owl:unionOf (:Koala :Quokka) ] .
:Leaf a owl:Class . :Quokka a owl:Class .
:Koala a owl:Class ; o:hasExactSynonym "native bear" ; o:hasBroadSynonym "native bear", "marsupial" ;
    o:hasNarrowSynonym "joey" ; o:hasRelatedSynonym "drop bear", "Koala" ;
    o:hasDbXref "MSH:D1", <http://example.org/k> ;
    owl:disjointWith :Quokka ; owl:equivalentClass :Phascolarctos ;
    rdfs:subClassOf [ owl:onProperty :eats ; owl:allValuesFrom [ owl:complementOf :Quokka ] ],
        [ owl:onProperty :eats ; owl:someValuesFrom :Leaf ] .
[ owl:intersectionOf (:Koala [ owl:onProperty :in ; owl:someValuesFrom :Zoo ]) ] rdfs:subClassOf :Leaf .
:eats a owl:ObjectProperty ; owl:inverseOf :feeds . :feeds rdfs:range :Animal . :near a owl:SymmetricProperty .
:sam a :Koala ; rdfs:label "Sam" .""")


def iris(*names):
    return tuple(EX + name for name in names)


def by_name(entities, field):
    values = {local_name(e.iri): " ".join(map(local_name, getattr(e, field))) for e in entities}
    return {name: value for name, value in values.items() if value}


@pytest.fixture
def read(write):
    return lambda body: read_ontology(write("o.ttl", turtle(body)))


@pytest.mark.parametrize("content", [OBO, TURTLE], ids=["obo", "turtle"])
def test_scopes_links_qualifiers_and_individuals_are_read(write, content):
    zoo = read_ontology(write("zoo.txt", content))
    assert zoo.classes == (
        Entity(EX + "Animal", "Animal"),
        Entity(
            EX + "Koala",
            "Koala",
            synonyms=("drop bear", "joey", "marsupial", "native bear"),
            broad_synonyms=("marsupial",),
            narrow_synonyms=("joey",),
            related_synonyms=("drop bear",),
            xrefs=("MSH:D1", "http://example.org/k"),
            parents=iris("Animal"),
            properties=iris("eats"),
            linked=("Sam",),
            disjoint=iris("Quokka"),
            equivalents=iris("Phascolarctos"),
        ),
        Entity(EX + "Leaf", "Leaf"),
        Entity(EX + "Quokka", "Quokka", parents=iris("Animal"), disjoint=iris("Koala")),
    )
    assert zoo.links == (iris("Koala", "eats", "Leaf"),)
    assert by_name(zoo.properties, "inverses") == {"eats": "feeds", "feeds": "eats", "near": "near"}
    assert by_name(zoo.properties, "required_ranges") == {"feeds": "Animal"}
    assert zoo.individuals == (Entity(EX + "sam", "Sam", parents=iris("Koala")),)


def test_a_synonym_is_exact_if_any_file_says_so():
    loose = Entity("urn:a", "A", synonyms=("b", "c"), broad_synonyms=("b", "c"))
    exact = Entity("urn:a", "A", synonyms=("b",))
    for order in ([loose, exact], [exact, loose]):
        assert merge_entities(order)["urn:a"].exact_names == ("A", "b")


CLASSES = ":A a owl:Class . :B a owl:Class . :C a owl:Class . "


@pytest.mark.parametrize(
    ("axiom", "parents", "disjoint"),
    [
        (":C owl:disjointUnionOf (:A :B)", {"A": "C", "B": "C"}, {"A": "B", "B": "A"}),
        (":C owl:unionOf (:A :B)", {"A": "C", "B": "C"}, {}),
        ("[ owl:unionOf (:A :B) ] rdfs:subClassOf :C", {"A": "C", "B": "C"}, {}),
        (":C rdfs:subClassOf [ owl:unionOf (:A :B) ]", {}, {}),
        (":C owl:equivalentClass [ owl:intersectionOf (:A :B) ]", {"C": "A B"}, {}),
        (
            ":C owl:equivalentClass [ owl:unionOf ([ owl:intersectionOf (:A :B) ] :D) ]",
            {"D": "C"},
            {},
        ),
        ("[] a owl:AllDisjointClasses ; owl:members (:A :B)", {}, {"A": "B", "B": "A"}),
        (":A rdfs:subClassOf [ owl:complementOf :B ]", {}, {"A": "B", "B": "A"}),
        (":A rdfs:subClassOf [ owl:unionOf (:C [ owl:complementOf :B ]) ]", {}, {}),
        (":A owl:disjointWith [ owl:unionOf (:B :C) ]", {}, {"A": "B C", "B": "A", "C": "A"}),
        (":A owl:disjointWith [ owl:intersectionOf (:B :C) ]", {}, {}),
        (
            ":A owl:equivalentClass [ owl:intersectionOf (:C [ owl:complementOf :B ]) ]",
            {"A": "C"},
            {"A": "B", "B": "A"},
        ),
    ],
)
def test_parents_and_disjoint_classes_are_those_that_follow(read, axiom, parents, disjoint):
    classes = read(f"{CLASSES}{axiom} .").classes
    assert (by_name(classes, "parents"), by_name(classes, "disjoint")) == (parents, disjoint)


def test_a_union_of_domains_is_told_from_several_domains(read):
    properties = read(
        CLASSES
        + """:either rdfs:domain [ owl:unionOf (:A :B) ] . :both rdfs:domain :A, :B .
        :hint <https://schema.org/domainIncludes> :A, :B ."""
    ).properties
    assert by_name(properties, "domains") == dict.fromkeys(["both", "either", "hint"], "A B")
    assert by_name(properties, "required_domains") == {"both": "A B"}


def test_owl_functional_syntax_has_disjoint_unions_and_inverse_restrictions(write):
    text = f"""Prefix(:=<{EX}>) Ontology(Declaration(Class(:A)) Declaration(Class(:B)) Declaration(Class(:C))
    DisjointUnion(:C :A :B) SubClassOf(:A ObjectSomeValuesFrom(ObjectInverseOf(:eats) :B)))"""
    ontology = read_ontology(write("o.ofn", text))
    assert by_name(ontology.classes, "parents") == {"A": "C", "B": "C"}
    assert by_name(ontology.classes, "disjoint") == {"A": "B", "B": "A"}
    assert ontology.links == (iris("B", "eats", "A"),)


def test_a_concept_needs_no_type_of_its_own_in_skos(read):
    classes = read(
        """:Topic rdfs:subClassOf :Kind . :Kind rdfs:subClassOf skos:Concept, :Topic .
        :c1 a :Topic ; skos:altLabel "woods" ; skos:exactMatch <urn:x:forest> .
        :c2 a skos:Concept ; skos:broader <urn:x:elsewhere> .
        :scheme a skos:ConceptScheme ; skos:prefLabel "All" ; skos:hasTopConcept :t1 .
        :t2 skos:topConceptOf :scheme ."""
    ).classes
    named = {local_name(c.iri): c for c in classes}
    assert named.keys() - {"Topic", "Kind"} == {"c1", "c2", "t1", "t2"}
    assert (named["c1"].exact_names, named["c1"].equivalents) == (
        ("c1", "woods"),
        ("urn:x:forest",),
    )
