"""Search as a way to map a column of terms. The terms are model-written."""

import pandas as pd
import pytest

from lsa_index import ConceptSearcher, InputError, SemanticSpace, read_ontology, search_concepts

OBO = """format-version: 1.2
[Term]\nid: T:1\nname: Finding
[Term]\nid: T:2\nname: Headache\nis_a: T:1\ndef: "Pain in the head." []
[Term]\nid: T:3\nname: Migraine\nis_a: T:2\ndef: "A severe headache that returns." []\nxref: MSH:D008881
[Term]\nid: T:4\nname: Migraine without aura\nis_a: T:3
[Term]\nid: T:5\nname: Migraine with aura\nis_a: T:3
[Term]\nid: T:6\nname: Seizure\nis_a: T:1\nsynonym: "Fit" EXACT []\nsynonym: "Attack" BROAD []
[Term]\nid: T:7\nname: Head
"""


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "t.obo"
    path.write_text(OBO)
    return path


@pytest.fixture(scope="module")
def searcher(terms):
    return ConceptSearcher(SemanticSpace.build(read_ontology(terms)))


@pytest.mark.parametrize(
    ("text", "label", "match"),
    [
        ("MIGRAINE", "Migraine", "label"),
        ("T:6", "Seizure", "id"),
        ("t_6", "Seizure", "id"),
        ("MSH:D008881", "Migraine", "xref"),
        ("fit", "Seizure", "synonym"),
        ("attack", "Seizure", "broad synonym"),
        ("siezures", "Seizure", "variant"),
        ("headache (not migraine)", "Headache", "variant"),
        ("migraine, no aura", "Migraine without aura", "similar"),
    ],
)
def test_what_a_query_names_comes_first(searcher, text, label, match):
    hits = [hit for hit in searcher.search(text) if match != "similar" or hit.match == match]
    assert (hits[0].label, hits[0].match, hits[0].measure) == (label, match, "blend")


def test_what_a_query_excludes_is_left_out_with_its_subclasses(searcher):
    assert not [
        hit for hit in searcher.search("headache (not migraine)") if "Migraine" in hit.label
    ]


def test_confidence_falls_from_a_label_to_a_synonym_to_a_likeness(searcher):
    hits = searcher.search(["Seizure", "fit", "attack", "severe returning trouble"], top=1)
    values = [hit.confidence for hit in hits]
    assert values[0] == 1 and values == sorted(set(values), reverse=True)
    assert [hit.query_id for hit in searcher.search(["Seizure", "attack"], min_confidence=0.9)] == [
        "q1"
    ]


def test_a_series_keeps_its_ids_and_its_unmatched_rows(searcher):
    column = pd.Series({"a": "fit", "b": float("nan"), "c": "N/A", "d": "T:99"})
    hits = searcher.search(column, top=1, keep_unmatched=True)
    assert [(hit.query_id, hit.curie, hit.note) for hit in hits] == [
        ("a", "T:6", ""),
        ("b", "", "it is empty"),
        ("c", "", "it stands for an empty cell"),
        ("d", "", "no concept has this id"),
    ]


def test_a_frame_is_refused_and_a_branch_limits_the_hits(terms):
    space = SemanticSpace.build(read_ontology(terms))
    with pytest.raises(InputError, match="column"):
        search_concepts(pd.DataFrame({"text": ["fit"]}), space)
    assert search_concepts("head", space, top=1)[0].label == "Head"
    assert search_concepts("head", space, top=1, branch="Finding")[0].label == "Headache"


def test_the_input_s_columns_are_kept(cli, write, terms):
    write("in.csv", "patient;text;label\n7;fit;=1+1\n8;N/A;b\n")
    options = "--top", 1, "--keep-columns", "--keep-unmatched"
    rows = cli("search", "--queries", "in.csv", "--ontology", terms, *options).rows
    assert [(r["patient"], r["input_label"], r["label"]) for r in rows] == [
        ("7", "'=1+1", "Seizure"),
        ("8", "b", ""),
    ]


def test_sssom_has_literal_rows_that_another_tool_reads(cli, write, terms, tmp_path):
    from sssom.parsers import parse_sssom_table

    write("in.csv", "text\nfit\nattack\nzebra\n")
    assert (
        cli(
            "search",
            "--queries",
            "in.csv",
            "--ontology",
            terms,
            "--keep-unmatched",
            "-o",
            "x.sssom.tsv",
        ).status
        == 0
    )
    table = parse_sssom_table(tmp_path / "x.sssom.tsv").df
    assert sorted(table[["subject_label", "predicate_id", "object_id"]].to_numpy().tolist()) == [
        ["attack", "skos:narrowMatch", "T:6"],
        ["fit", "skos:exactMatch", "T:6"],
        ["zebra", "skos:exactMatch", "sssom:NoTermFound"],
    ]


@pytest.mark.parametrize(
    ("text", "label"),
    [("oedema", "Edema"), ("anaemia", "Anemia"), ("Tumour", "Tumor"), ("diarrhoea", "Diarrhea")],
)
def test_a_british_spelling_of_a_label_puts_that_class_first(write, text, label):
    names = label, f"Chronic {text}", f"{text} of the newborn", "Fever"
    stanzas = "".join(f"[Term]\nid: T:{n}\nname: {name}\n" for n, name in enumerate(names))
    space = SemanticSpace.build(read_ontology(write("t.obo", f"format-version: 1.2\n{stanzas}")))
    assert search_concepts(text, space)[0].label == label
