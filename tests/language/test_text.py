import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_index import InputError
from lsa_index.language.segments import split_paragraphs, split_sentences
from lsa_index.language.words import get_language, words
from lsa_index.lsa.space.texts import Texts

FIRST = "The koala lives in the dry forests of eastern Australia, and it seldom leaves the trees at all."
SECOND = "Its young finish growing in a pouch, and then they ride on the mother's back for months."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hasHabitat dry_forest sub-unit", "has habitat dry forest sub unit"),
        ("XMLParser hasURL KoalaWithPhD", "xml parser has url koala with phd"),
        ("IPv6 mRNA 1.5", "ipv6 mrna 1.5"),
        ("isn't can’t dont won't koala's", "is not can not do not will not koala"),
        ("ﬁsh cafe\u0301 for\u00adest", "fish café forest"),
    ],
)
def test_words_are_split_as_a_reader_would(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en-GB", "The small computers of research", ["small", "comput", "research"]),
        ("it", "I gatti dell'isola", ["gatt", "isol"]),
        ("de", "Die Wälder und der Wald", ["wald", "wald"]),
    ],
)
def test_built_in_languages_stem_and_drop_only_function_words(code, text, expected):
    assert get_language(code).terms(text) == expected


def test_another_language_needs_a_stop_list():
    with pytest.raises(InputError, match="--stop-words"):
        get_language("sv")
    assert get_language("sv", ["och"]).terms("hundar och katter") == ["hund", "katt"]
    with pytest.raises(InputError, match="unknown language"):
        get_language("xx")


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n\n{SECOND}",
        f"{FIRST}\r\n \r\n\r\n{SECOND}\r\n",
        f"{FIRST}\n{SECOND}",
        f"{textwrap.fill(FIRST, 40)}\n\n{textwrap.fill(SECOND, 40)}",
        f"{textwrap.fill(FIRST, 40)}\n{textwrap.fill(SECOND, 40)}",
        "\n".join(textwrap.fill(part, 52, initial_indent="    ") for part in (FIRST, SECOND)),
    ],
)
def test_paragraphs_are_the_same_however_they_were_typed(text):
    assert split_paragraphs(text) == [FIRST, SECOND]


def test_a_blank_line_under_the_title_does_not_join_the_rest():
    assert split_paragraphs(f"Koalas\n\n{FIRST}\n{SECOND}") == ["Koalas", FIRST, SECOND]


@given(st.text("ab .\n\r\t-1", max_size=120))
def test_splitting_loses_no_word(text):
    assert " ".join(split_paragraphs(text)).split() == text.split()


def test_a_list_number_stays_with_its_sentence():
    assert split_sentences("1. Dr. Lee ran. It rained.", "en") == ["1. Dr. Lee ran.", "It rained."]


@given(st.lists(st.text(max_size=40) | st.text("koala The hasHabitat,'", max_size=40), max_size=5))
def test_batched_counts_equal_those_of_each_text(texts):
    language = get_language()
    counts = Texts(texts, language).terms
    for text, row in zip(texts, counts.matrix.toarray(), strict=True):
        listed = [
            term
            for term, count in zip(counts.features, row, strict=True)
            for _ in range(int(count))
        ]
        assert listed == sorted(language.terms(text))


@pytest.mark.parametrize("unit", ["A koala sleeps here. ", "no full stop ", "x"])
def test_a_very_long_paragraph_is_split_without_loss(unit):
    found = split_sentences(unit * 9000, "en")
    assert "".join("".join(found).split()) == "".join(unit.split()) * 9000
    assert max(map(len, found)) <= 4001
    assert "." not in unit or set(found) == {unit.strip()}
