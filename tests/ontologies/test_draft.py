"""Drafting a glossary and a concept map. The notes here are model-written."""

import csv
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from lsa_index import read_ontology
from lsa_index.core.errors import InputError
from lsa_index.formats.documents.model import Document
from lsa_index.language.segments import tidy
from lsa_index.language.words import get_language
from lsa_index.ontologies.drafting.draft import NOTES_CHARACTERS, draft_ontology

NOTES = ROOT / "essays/koala-notes.md"


def drafted(*lines, code="en"):
    """A line that starts with "# " is a heading."""
    headings = frozenset(place for place, line in enumerate(lines) if line.startswith("# "))
    document = Document(tuple(line.removeprefix("# ") for line in lines), headings=headings)
    return draft_ontology([document], get_language(code))


def links(*lines, code="en"):
    return {f"{k.subject} | {k.relation} | {k.object}" for k in drafted(*lines, code=code).links}


def terms(*lines, code="en"):
    return {term.term: term for term in drafted(*lines, code=code).terms}


@pytest.mark.parametrize(
    ("text", "term", "definition"),
    [
        ("A tariff is a tax on imports.", "tariff", "a tax on imports"),
        ("Bandwidth refers to the rate of a link.", "bandwidth", "the rate of a link"),
        ("Inflation: a rise in prices", "inflation", "a rise in prices"),
        ("- Deflation – a fall in prices", "deflation", "a fall in prices"),
        ("The point above the focus is called the epicentre.", "epicentre", "The point above the focus"),
        ("Basalt, a dark rock, covers the floor.", "basalt", "a dark rock"),
        ("Blood enters the glomerulus (a knot of capillaries).", "glomerulus", "a knot of capillaries"),
        ("Water turns to gas. This is called evaporation.", "evaporation", "Water turns to gas"),
    ],
)  # fmt: skip
def test_each_form_of_definition_is_found(text, term, definition):
    found = terms(text)[term]
    assert found.definition == definition
    assert found.sentence in text


@pytest.mark.parametrize(
    ("text", "term", "synonyms"),
    [
        ("The consumer price index (CPI) tracks prices.", "consumer price index", ("CPI",)),
        ("CPI (consumer price index) tracks prices.", "consumer price index", ("CPI",)),
        ("GDP = gross domestic product", "gross domestic product", ("GDP",)),
        ("The focus, also known as the hypocentre, lies deep.", "focus", ("hypocentre",)),
        ("Latency, or delay, annoys users.", "latency", ("delay",)),
        ("Enzymes (amylase) digest starch.", "enzymes", ()),
        ("Mass (kg) affects weight.", "mass", ()),
    ],
)
def test_other_names_are_synonyms_but_examples_and_units_are_not(text, term, synonyms):
    assert terms(text)[term].synonyms == synonyms


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Friction produces heat and noise."], {"friction | produces | heat", "friction | produces | noise"}),
        (["The valve is controlled by a spring."], {"valve | is controlled by | spring"}),
        (["Basalt and granite are rocks."], {"basalt | is a | rocks", "granite | is a | rocks"}),
        (["A sonnet is a kind of poem. It contains a turning point."], {"sonnet | is a | poem", "sonnet | contains | turning point"}),
        (["# Types of tax", "Income tax", "Excise duty"], {"income tax | is a | tax", "excise duty | is a | tax"}),
        (["# The liver", "Stores glycogen", "Does not make insulin"], {"liver | stores | glycogen"}),
        (["Drought → famine → migration"], {"drought | leads to | famine", "famine | leads to | migration"}),
        (["Heat causes the metal to lose strength."], set()),
        (["Unlike plants, fungi absorb nutrients."], {"fungi | absorb | nutrients"}),
        (["When snow melts, the river erodes the bank."], {"river | erodes | bank"}),
        (["Plants need light but not soil."], {"plants | need | light"}),
        (["Less exercise causes obesity."], {"less exercise | causes | obesity"}),
        (["Drought and heat cause fires."], {"drought | cause | fires", "heat | cause | fires"}),
        (["A lack of iron causes anaemia.", "Falling prices raise demand."], set()),
        (["Without oxygen the cell makes lactate."], {"cell | makes | lactate"}),
    ],
)  # fmt: skip
def test_links_say_what_the_notes_say(lines, expected):
    assert links(*lines) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["Antibiotics do not kill viruses."],
        ["No vaccine causes autism."],
        ["A whale isn't a fish."],
        ["Mass has little effect on the period."],
        ["Neither salt nor sugar contains protein."],
        ["Pluto was once a planet."],
        ["A common misconception is that plants eat soil."],
        ["Aristotle taught that force causes velocity."],
        ["In the old theory, wood releases phlogiston."],
        ["Magnets attract copper. This is wrong."],
        ["The sun circles the earth. Copernicus showed that this was wrong."],
        ["Do magnets attract copper?"],
        ["If the dam breaks, water floods the town."],
        ["Coffee may cause cancer."],
        ["Myth: Camels store water."],
        ["Common mistakes:", "- Plants eat soil"],
        ["# Misconceptions", "Plants eat soil."],
        ["# Quiz", "Bats lay eggs."],
    ],
    ids=lambda lines: lines[0],
)
def test_what_is_denied_doubted_or_asked_gives_no_link_and_no_definition(lines):
    draft = drafted(*lines)
    assert draft.links == ()
    assert not any(term.definition for term in draft.terms)


def test_the_next_heading_ends_a_doubted_section():
    found = links("# Myths", "Plants eat soil.", "# Growth", "Plants absorb water.")
    assert found == {"plants | absorb | water"}


def test_a_link_uses_the_term_for_its_abbreviation():
    found = links("A central bank (CB) issues money.", "The CB controls inflation.")
    assert found == {"central bank | issues | money", "central bank | controls | inflation"}


def test_a_defined_and_repeated_term_comes_first_and_so_does_its_link():
    draft = drafted("Wind moves sand.", "A glacier is a river of ice. Glaciers carry rocks.")
    assert draft.terms[0].term == draft.links[0].subject == "glacier"
    assert draft.links[-1].subject == "wind"


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Der Zellkern enthält die Chromosomen. Das Virus enthält keinen Zellkern.", "Zellkern | enthält | Chromosomen"),
        ("es", "El núcleo contiene el ADN. El virus no contiene agua.", "núcleo | contiene | ADN"),
        ("fr", "Le chloroplaste contient la chlorophylle. Le virus ne contient pas la cellule.", "chloroplaste | contient | chlorophylle"),
        ("it", "La clorofilla è un pigmento. Il virus non è una cellula.", "clorofilla | è un | pigmento"),
        ("nl", "De celkern bevat de chromosomen. De lever maakt insuline niet.", "celkern | bevat | chromosomen"),
        ("pt", "A clorofila absorve a luz. O vírus não tem núcleo.", "clorofila | absorve | luz"),
    ],
)  # fmt: skip
def test_each_language_drafts_a_plain_statement_and_not_a_denial(code, text, expected):
    assert links(text, code=code) == {expected}


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("es", "La clorofila es un pigmento.", "clorofila | es un | pigmento"),
        ("fr", "La chlorophylle est un pigment.", "chlorophylle | est un | pigment"),
        ("nl", "Chlorofyl is een pigment.", "Chlorofyl | is een | pigment"),
        ("pt", "A clorofila é um pigmento.", "clorofila | é um | pigmento"),
    ],
)
def test_is_a_is_drafted_in_the_language_of_the_notes_and_read_back(code, text, expected, write):
    assert {link.lower() for link in links(text, code=code)} == {expected.lower()}
    table = write("map.csv", "subject,relation,object\n" + expected.replace(" | ", ","))
    assert [len(c.parents) for c in read_ontology(table).classes if c.parents] == [1]


def test_a_language_that_is_not_built_in_is_refused():
    with pytest.raises(InputError, match=r"'fi'.*only those in en, de"):
        draft_ontology([Document(("Solu on pieni.",))], get_language("fi", ["on"]))


def test_the_limit_is_on_all_the_notes_together():
    half = Document(("x" * (NOTES_CHARACTERS // 2 + 1),))
    with pytest.raises(InputError, match="limit of 1,000,000 characters"):
        draft_ontology([half, half], get_language("en"))


PIECES = """the a an cell cells membrane ATP water high is are not contains causes called means made
rising of in by to and or which that it this such as two types , , . ( ) : ; → = der ist von è un l'
""".split()


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(), max_size=8),
    st.sampled_from(["en", "en", "de", "it"]),
)
def test_any_text_gives_whole_distinct_rows_that_quote_it(lines, code):
    draft = drafted(*lines, code=code)
    assert draft == drafted(*lines, code=code)
    for row in (*draft.terms, *draft.links):
        assert any(row.sentence in tidy(line) for line in lines)
    assert all(k.subject and k.relation and k.object and k.sentence for k in draft.links)
    assert len({(k.subject, k.relation, k.object) for k in draft.links}) == len(draft.links)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_both_outputs_are_ontologies_as_they_are(cli, tmp_path, suffix):
    assert cli("draft", NOTES, "-o", f"map{suffix}", "--glossary", f"terms{suffix}").status == 0
    concept_map, glossary = (
        {entity.label: entity for entity in read_ontology(tmp_path / f"{name}{suffix}").classes}
        for name in ("map", "terms")
    )
    assert concept_map["koala"].parents == (concept_map["marsupial"].iri,)
    assert "bears" not in concept_map and "grass" not in concept_map
    assert glossary["caecum"].synonyms == ("blind gut",)
    assert glossary["caecum"].definitions == ("a long branch of the intestine",)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_drafting_again_keeps_a_copy_only_of_what_differs(cli, tmp_path, suffix):
    for _ in range(2):
        assert cli("draft", NOTES, "-o", f"map{suffix}").status == 0
    assert not list(tmp_path.glob("*earlier*"))
    for number, edited in enumerate((b"my edits", b"more edits"), 1):
        (tmp_path / f"map{suffix}").write_bytes(edited)
        assert f"map.earlier-{number}{suffix}" in cli("draft", NOTES, "-o", f"map{suffix}").err
        assert (tmp_path / f"map.earlier-{number}{suffix}").read_bytes() == edited


def test_folders_and_zips_are_read_and_a_bad_file_is_named(cli, write, tmp_path):
    write("notes/one.txt", "Friction produces heat.")
    write("notes/talk.mp3", b"ID3\0\0")
    with zipfile.ZipFile(tmp_path / "notes/more.zip", "w") as archive:
        archive.writestr("two.md", "Heat melts ice.")
    for _ in range(2):  # the second run finds its own output in the folder
        done = cli("draft", "notes", "-o", "notes/map.csv")
        assert done.status == 3 and done.err.count("not read:") == 1 and "talk.mp3" in done.err
    with (tmp_path / "notes/map.csv").open(encoding="utf-8-sig") as file:
        assert {row["subject"] for row in csv.DictReader(file)} == {"friction", "heat"}


def test_bad_input_is_refused_before_anything_is_written(cli, write, tmp_path):
    table, empty = write("notes.csv", "Heat melts ice."), write("empty.txt", "Well, yes.")
    assert "also an input" in cli("draft", table, "-o", table).error
    assert "two outputs" in cli("draft", NOTES, "-o", "a.csv", "--glossary", "a.csv").error
    assert "no terms" in cli("draft", empty, "-o", "a.csv").error
    assert "missing.md" in cli("draft", "missing.md", "-o", "a.csv").error
    assert table.read_text() == "Heat melts ice." and not (tmp_path / "a.csv").exists()
