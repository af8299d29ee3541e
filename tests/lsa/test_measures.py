"""Each measure, against a value worked out by hand."""

import bz2
from math import log, sqrt
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support import ENCODER, needs_encoder, needs_gensim

from lsa_index import InputError
from lsa_index.core.models.encoder import Encoder
from lsa_index.core.tables import ReadOptions
from lsa_index.language.wordnet import read_wordnet
from lsa_index.language.words import get_language
from lsa_index.lsa.measures.articles import Articles
from lsa_index.lsa.measures.coverage import max_product
from lsa_index.lsa.measures.registry import MEASURES, Context, Resources
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.texts import Texts

ENGLISH = get_language()
CONCEPTS = ["cat dog", "cat", "fox"]
CAT, DOG = log(3 / 2 + 1), log(3 / 1 + 1)  # IDF by concept; an unseen word's equals DOG


@pytest.fixture
def measure(write):
    articles = write(
        "a.jsonl", '{"text": "cat dog"}\n{"text": "cat"}\n{"text": "fox"}\n{"text": "hen"}\n'
    )
    wordnet = write(
        "w.tab",
        "# header\n1-n\tlemma\tdog\n1-n\teng:lemma\thound\n2-n\tlemma\tdog\n2-n\tdef\t0\tx\n",
    )

    def value(name, query, target, others=(), **resources):
        concepts = Texts(CONCEPTS, ENGLISH)
        context = Context(
            concepts, lambda: Lsa.fit(concepts.terms, 1), Resources(articles, wordnet, **resources)
        )
        return float(
            MEASURES[name](Texts([target, *others], ENGLISH), context)(Texts([query], ENGLISH))[
                0, 0
            ]
        )

    return value


@pytest.mark.parametrize(
    ("name", "query", "target", "expected"),
    [
        ("tf", "mice and the mouse eat", "mouse", 2 / sqrt(5)),
        ("tfidf", "cat", "cat dog", CAT / sqrt(CAT**2 + DOG**2)),
        ("tfidf-text", "cat", "cat dog", 1 / sqrt(2)),
        ("tfidf-corpus", "cat", "cat dog", log(3) / sqrt(log(3) ** 2 + log(5) ** 2)),
        ("lsa", "cat", "dog", 1),  # at rank 1, words that occur together are one
        ("lsa", "cat", "fox", 0),
        ("bm25", "cat", "cat cat dog", 2 / (2 + 1.2)),
        (
            "bm25",
            "cat fox",
            "cat",
            log(1 + 0.5 / 1.5) / 2.2 / (log(1 + 0.5 / 1.5) + log(1 + 1.5 / 0.5)),
        ),
        ("trigram", "dot", "dog", 1 / 3),  # " do" of three, all as rare as each other
        ("coverage", "cat hen", "cat dog", CAT / (CAT + DOG)),
        ("coverage", "esophagus", "oesophagus", 8 / sqrt(9 * 10)),
        ("query-coverage", "cat hen", "cat", CAT / (CAT + DOG)),
        ("phrase", "the fox of a dog", "dog fox", 2 / 3),
        ("phrase", "fox hen hen dog", "dog fox", 0),
        ("esa", "dog", "cat", (1 / sqrt(2)) / sqrt(1 / 2 + 1)),
        ("esa-jaccard", "dog fox", "cat", 1 / 3),
        ("gvsm-zero-one", "cat hound", "cat dog", 1 / 2),
        ("gvsm-synonym", "cat hound", "cat dog", 1),
        ("gvsm-overlap", "cat hound", "cat dog", (1 + 1 / 2) / 2),
        ("gvsm-overlap", "dog hound", "dog", (1 + 1 / 2) / sqrt(3)),
        ("mihalcea-zero-one", "cat", "cat dog", (1 + CAT / (CAT + DOG)) / 2),
        ("mihalcea-synonym", "hound", "cat dog", (1 + DOG / (CAT + DOG)) / 2),
        ("mihalcea-overlap", "hound", "cat dog", (1 / 2 + DOG / 2 / (CAT + DOG)) / 2),
    ],
)
def test_value(measure, name, query, target, expected):
    assert measure(name, query, target) == pytest.approx(expected, abs=1e-5)


def test_bm25_discounts_a_long_text(measure):
    assert measure("bm25", "cat", "cat dog fox", ["hen"]) == pytest.approx(
        1 / (1 + 1.2 * (0.25 + 0.75 * 3 / 2))
    )


def test_esa_jaccard_keeps_only_the_top_articles(measure):
    assert measure("esa-jaccard", "dog", "cat", top_articles=1) == 0


@pytest.mark.parametrize("name", [name for name in MEASURES if name != "encoder"])
@pytest.mark.parametrize(("query", "target"), [("", "cat"), ("cat", "the"), ("zyx", "cat")])
def test_no_known_word_is_zero(measure, name, query, target):
    assert measure(name, query, target) == 0


@given(st.integers(0, 1000))
def test_max_product_equals_the_dense_one(seed):
    chance = np.random.default_rng(seed)
    left, right = (
        chance.random(shape) * (chance.random(shape) < 0.4) for shape in ((3, 4), (4, 5))
    )
    expected = (left[:, :, None] * right[None]).max(axis=1)
    assert max_product(csr_array(left), csr_array(right)).toarray() == pytest.approx(expected)


@needs_gensim
def test_a_wikipedia_dump_is_indexed_without_markup_or_redirects(write):
    pages = [
        ("Koala", 0, "A '''[[marsupial]]'''{{cite}}"),
        ("Bear", 0, "#REDIRECT [[Koala]]"),
        ("Talk:Koala", 1, "chat"),
    ]
    body = "".join(
        f"<page><title>{t}</title><ns>{ns}</ns><id>1</id><revision><text>{x}</text></revision></page>"
        for t, ns, x in pages
    )
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'
    assert Articles.open(
        write("wiki.xml.bz2", bz2.compress(xml.encode())), ENGLISH, ReadOptions()
    ).terms == ["koala", "marsupi"]


@pytest.mark.skipif(not Path("/usr/share/wordnet").is_dir(), reason="wordnet-base is not installed")
def test_princeton_wordnet_knows_a_car_is_an_automobile():
    senses = read_wordnet("/usr/share/wordnet")
    assert (len(senses["car"]), len(senses["car"] & senses["automobile"])) == (5, 1)


@needs_encoder
def test_the_encoder_knows_meaning_and_ignores_padding(measure):
    assert measure(
        "encoder", "a puppy", "a puppy", ["a much longer text pads it"], encoder=ENCODER
    ) == pytest.approx(1, abs=1e-4)
    assert (
        measure("encoder", "a puppy", "young dog", encoder=ENCODER)
        > 0.6
        > measure("encoder", "a puppy", "tax law", encoder=ENCODER)
    )


def test_a_mistyped_folder_is_not_downloaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    for name in ("models/minilm", "./minilm", "minilm"):
        with pytest.raises(InputError, match="no such folder"):
            Encoder(name)
