import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import rdflib
from model_server import serving
from support import ENCODER, KOALA, NEWSPAPER, UNIVERSITY, needs_encoder, turtle

from lsa_index import (
    SemanticSpace,
    align_ontologies,
    rank_relations,
    read_ontology,
)


@pytest.fixture
def matched(write):
    def align(ours, theirs, **options):
        sides = (
            read_ontology(write(f"{n}.ttl", turtle(body, f"urn:{n}:")))
            for n, body in enumerate((ours, theirs))
        )
        return {
            (m.subject_label, m.object_label): m.score for m in align_ontologies(*sides, **options)
        }

    return align


def classes(*labels):
    return "".join(f':c{n} a owl:Class ; rdfs:label "{label}" .' for n, label in enumerate(labels))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("ConferencePapers", "conference_paper"),
        ("foot phalanx", "Phalanx of the Foot"),
        ("hindbrain", "Hind-Brain"),
        ("Organisation", "Organization"),
        ("PC member", "Program Committee Member"),
        ("lumbar vertebra 2", "L2 Vertebra"),
        ("ovarian follicle", "ovary follicle"),
        ("collagen type II", "collagen type 2"),
    ],
)
def test_forms_of_one_name_match(matched, ours, theirs):
    assert list(matched(classes(ours, "river"), classes("mountain", theirs))) == [(ours, theirs)]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("left lung", "right lung"),
        ("vitamin A", "vitamin C"),
        ("rib 1", "rib 2"),
        ("room 12", "room 1 2"),
        ("Presenter", "Presentation"),
        ("Copper", "Cooperation"),
        ("Radiance", "Radian"),
        ("sodium sulfite", "sodium sulfate"),
        ("metre per second", "second per metre"),
    ],
)
def test_names_that_differ_in_meaning_do_not(matched, ours, theirs):
    assert not matched(classes(ours, "river"), classes("mountain", theirs))


def test_word_synonyms_are_learned_from_the_ontologies(matched):
    taught = ':a a owl:Class ; rdfs:label "bowel vein" ; skos:altLabel "gut vein" . :b a owl:Class ; rdfs:label "bowel duct" ; skos:altLabel "gut duct" .'
    assert not matched(classes("bowel cortex"), classes("gut cortex"))
    assert list(matched(classes("bowel cortex") + taught, classes("gut cortex"))) == [
        ("bowel cortex", "gut cortex")
    ]


def test_parents_choose_between_namesakes_one_to_one(write):
    def side(name, parents):
        body = "".join(
            f':{p} a owl:Class . :c{n} a owl:Class ; rdfs:label "bank" ; rdfs:subClassOf :{p} .'
            for n, p in enumerate(parents)
        )
        return read_ontology(write(f"{name}.ttl", turtle(body, f"urn:{name}:")))

    found = align_ontologies(side("a", ["River", "Money"]), side("b", ["Money", "River"]))
    assert {(m.subject_id, m.object_id) for m in found if m.subject_label == "bank"} == {
        ("urn:a:c0", "urn:b:c1"),
        ("urn:a:c1", "urn:b:c0"),
    }


def test_properties_need_their_domains_and_ranges_to_agree(matched):
    body = ":Author a owl:Class . :Paper a owl:Class . :writes a owl:ObjectProperty ; rdfs:domain :{} ; rdfs:range :{} ."
    assert ("writes", "writes") in matched(
        body.format("Author", "Paper"), body.format("Author", "Paper")
    )
    assert ("writes", "writes") not in matched(
        body.format("Author", "Paper"), body.format("Paper", "Author")
    )


def test_skos_concepts_match_through_any_language(matched):
    ours = ':c1 a skos:Concept ; skos:prefLabel "forest"@en, "Wald"@de .'
    assert list(matched(ours, ':c2 a skos:Concept ; skos:prefLabel "Wald"@de .')) == [
        ("forest", "Wald")
    ]


@needs_encoder
def test_an_encoder_raises_a_pair_of_synonymous_words(matched):
    sides = classes("grey matter", "river"), classes("gray matter", "mountain")
    assert not matched(*sides)
    assert list(matched(*sides, encoder=ENCODER)) == [("grey matter", "gray matter")]


@pytest.mark.parametrize("name", ["m.sssom.tsv", "m.rdf", "m.ttl", "m.xlsx", "m.jsonl"])
def test_every_mapping_format_reads_back_the_same(cli, name):
    for output in (name, "m.csv"):
        cli("align", NEWSPAPER, UNIVERSITY, "-o", output)
    [row] = cli("evaluate", name, "--mapping", "m.csv").rows
    assert (row["found"], row["f1"]) == ("8", "1")


def test_other_tools_accept_the_mappings(cli, write):
    odd = write("1 odd: name.csv", 'term\nPerson\n"Newspaper ""#"""\nPublication\n')
    for name in ("m.sssom.tsv", "m.rdf", "m.ttl"):
        cli("align", odd, UNIVERSITY, "-o", name, "--threshold", 0.4)
    checked = subprocess.run(
        [Path(sys.executable).with_name("sssom"), "validate", "m.sssom.tsv"],
        capture_output=True,
        text=True,
    )
    assert (checked.returncode, "ERROR" in checked.stdout + checked.stderr) == (0, False), (
        checked.stderr
    )
    from sssom.parsers import parse_alignment_xml, parse_sssom_table

    table = parse_sssom_table("m.sssom.tsv")
    assert len(table.df) == len(parse_alignment_xml("m.rdf", prefix_map=table.prefix_map).df) == 3
    assert len(list(rdflib.Graph().parse("m.ttl").subjects(rdflib.SKOS.exactMatch))) == 3


@pytest.mark.parametrize("mark", ["", "#"])
def test_evaluate_counts_only_a_references_equivalences(cli, write, mark):
    cells = "".join(
        f'<map><Cell><entity1 rdf:resource="urn:a{n}"/><entity2 rdf:resource="urn:b{n}"/><relation>{relation}</relation></Cell></map>'
        for n, relation in enumerate(["=", "=", "=", "=", "<", "&gt;"])
    )
    namespaces = f'xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment{mark}" xmlns:rdf="{rdflib.RDF}"'
    reference = write("r.rdf", f"<rdf:RDF {namespaces}><Alignment>{cells}</Alignment></rdf:RDF>")
    found = write(
        "f.sssom.tsv",
        "# curie_map:\n#   u: "
        "'urn:'\nsubject_id\tpredicate_id\tobject_id\nu:b0\tskos:exactMatch\tu:a0\nu:a4\towl:equivalentClass\tu:b4\nu:a1\tskos:broadMatch\tu:b1\n",
    )
    [row] = cli("evaluate", found, "--mapping", reference).rows
    assert (row["precision"], row["recall"], row["f1"]) == ("0.5", "0.25", "0.3333")


@pytest.mark.parametrize("name", ["m.sssom.tsv", "m.rdf", "m.ttl"])
def test_nothing_in_common_gives_a_valid_empty_mapping(cli, write, name):
    assert "mapping is empty" in cli("align", KOALA, NEWSPAPER, "-o", name).err
    assert (
        cli(
            "evaluate", name, "--mapping", write("r.csv", "subject_id,object_id\nurn:a,urn:b")
        ).rows[0]["found"]
        == "0"
    )


def test_near_misses_are_listed_apart(cli, tmp_path):
    rows = cli(
        "align", NEWSPAPER, UNIVERSITY, "--threshold", 0.85, "--near-misses", "near.csv"
    ).rows
    assert "JournalArticle" not in {row["object_label"] for row in rows}
    assert "JournalArticle" in (tmp_path / "near.csv").read_text()


def test_a_mapping_lets_one_ontologys_words_find_the_others_relations(write):
    ours = read_ontology(
        write("a.csv", "subject,relation,object\nphysician,treats,patient\nnurse,fills,chart")
    )
    theirs = read_ontology(
        write("b.csv", "subject,relation,object\ndoctor,orders,scan\nporter,pushes,bed")
    )
    pair = ours.classes[3].iri, theirs.classes[1].iri

    def predicates(pairs):
        return {
            hit.predicate
            for hit in rank_relations(
                SemanticSpace.build([ours, theirs], equivalences=pairs), "about(physician)"
            )
        }

    assert (predicates([]), predicates([pair])) == ({"treats"}, {"treats", "orders"})


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("age < 18", "age > 18"),
        ("(+)-limonene", "(-)-limonene"),
        ("vitamin A deficiency", "vitamin deficiency"),
    ],
)
def test_a_sign_or_a_letter_tells_two_classes_apart(matched, ours, theirs):
    assert matched(classes(ours), classes(theirs)) == {}
    assert set(matched(classes(ours, theirs), classes(theirs, ours))) == {
        (ours, ours),
        (theirs, theirs),
    }


def test_a_verb_is_not_its_passive(matched):
    ours, theirs = (
        f"{classes('bank')} :{n} a owl:ObjectProperty ." for n in ("issues", "issued-by")
    )
    assert list(matched(ours, theirs)) == [("bank", "bank")]


@pytest.fixture
def three(write):
    """The third has one class for two that the first tells apart."""
    bodies = (
        classes("car", "automobile", "wheel"),
        classes("automobile", "wheel"),
        classes("car", "wheel") + ':c0 skos:altLabel "automobile" .',
    )
    return [write(f"{n}.ttl", turtle(body, f"urn:o{n}:")) for n, body in enumerate(bodies)]


def test_no_chain_of_matches_joins_two_classes_of_one_ontology(cli, three, tmp_path):
    rows = cli("align", *three, "--merged", "all.ttl").rows
    groups = {}
    for row in rows:
        ends = row["subject_id"], row["object_id"]
        joined = {*ends, *groups.get(ends[0], ()), *groups.get(ends[1], ())}
        groups |= dict.fromkeys(joined, joined)
    assert groups["urn:o0:c2"] == {"urn:o0:c2", "urn:o1:c1", "urn:o2:c1"}
    assert all(len({iri[:6] for iri in group}) == len(group) for group in groups.values())
    merged = rdflib.Graph().parse(tmp_path / "all.ttl")
    assert len(list(merged.subject_objects(rdflib.OWL.equivalentClass))) == len(rows)
    assert len(read_ontology(tmp_path / "all.ttl").classes) == 7


def test_a_decision_moves_the_pairs_that_differ_by_the_same_word(write):
    names = "paper", "poster", "review"
    ours, theirs = (
        read_ontology(
            write(f"{n}.ttl", turtle(classes(*(own + end for own in names)), f"urn:{n}:"))
        )
        for n, end in enumerate(("", " document"))
    )
    options = {"threshold": 0.6, "near_misses": True}
    before = {m.subject_label: m for m in align_ontologies(ours, theirs, **options)}

    def after(status):
        decided = [replace(before["paper"], status=status)]
        found = align_ontologies(ours, theirs, decisions=decided, **options)
        return next((m.score for m in found if m.subject_label == "poster"), 0)

    assert after("rejected") < before["poster"].score < after("accepted")


def test_a_models_opinion_changes_no_match(cli, three):
    with serving(lambda prompt: {"answer": "different"}) as server:
        rows = cli("align", *three, "--model", "m", "--server", server.url).rows
    assert {row.pop("opinion") for row in rows} == {"different"}
    assert rows == [{name: row[name] for name in rows[0]} for row in cli("align", *three).rows]


@pytest.mark.parametrize(
    ("last", "warning"),
    [
        ("urn:o0:c0,urn:o2:c0,rejected", "you kept car of 0.ttl apart from car of 2.ttl"),
        ("urn:o0:c1,urn:o2:c0,accepted", "join car, automobile of 0.ttl"),
    ],
)
def test_decisions_that_conflict_through_a_third_ontology_are_named(
    cli, three, write, last, warning
):
    rows = (
        "subject_id,object_id,status\nurn:o0:c0,urn:o1:c0,accepted\nurn:o1:c0,urn:o2:c0,accepted\n"
    )
    assert "warning" not in cli("align", *three, "--decisions", write("d.csv", rows)).err
    assert warning in cli("align", *three, "--decisions", write("d.csv", rows + last)).err
