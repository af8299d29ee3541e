"""Every measure of concept search, on four sets of labelled queries."""

import re
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lsa_index import SemanticSpace, read_ontology
from lsa_index.base.tables import ReadOptions
from lsa_index.measures.registry import MEASURES, Resources
from lsa_index.search.concepts import Concepts
from lsa_index.search.model import SearchModel
from lsa_index.search.quality import quality
from lsa_index.search.queries import Query, read_queries
from lsa_index.search.search import Searcher
from lsa_index.search.train import train
from measure import Table

TRAINING = 60  # the first queries of each set; the rest are measured
SETS = ("hpo-lay", "hpo-gsc", "esco-it", "edam")
# The lay queries were taken from these synonyms, so they must not be searched.
LAY_SYNONYM = re.compile(r'(?m)^synonym: ".*" \w+ (?:layperson|uk_spelling|plural_form) .*\n')


def load(name: str, arguments: Namespace) -> tuple[Concepts, list[Query]]:
    data, language = arguments.data, "it" if name == "esco-it" else "en"
    path = (
        data / "ontologies/hp.obo"
        if name.startswith("hpo")
        else data / "concepts" / name / "ontology.ttl"
    )
    with tempfile.TemporaryDirectory() as folder:
        if name == "hpo-lay":
            text, path = path.read_text(encoding="utf-8"), Path(folder, "hp.obo")
            path.write_text(LAY_SYNONYM.sub("", text), encoding="utf-8")
        space = SemanticSpace.build(read_ontology(path, language=language), language=language)
    resources = Resources(
        data / "resources/wikipedia-en-leads.jsonl", arguments.wordnet, arguments.encoder
    )
    if language == "it":  # the articles and the encoder are English
        resources = Resources(wordnet=data / "resources/wn-data-ita.tab")
    queries = read_queries(data / "concepts" / name / "queries.csv", ReadOptions(), labelled=True)
    return Concepts(space, resources), list(queries)


def models(encoder: bool) -> Iterator[tuple[str, SearchModel]]:
    for name in MEASURES:
        if name != "encoder" or encoder:
            yield f"`{name}`", SearchModel({name: 1})
    baseline = SearchModel({"tf": 1})
    for aggregate in ("mean", "min", "softmax"):
        yield f"`tf`, {aggregate}", replace(baseline, aggregate=aggregate)
    for weight in (0.1, 0.34):
        yield f"`tf`, ancestors {weight}", replace(baseline, ancestors=weight)
    yield "0.3 `tf` + 0.7 `esa-jaccard`", SearchModel({"tf": 0.3, "esa-jaccard": 0.7})
    yield "Default blend", SearchModel.chosen()
    if encoder:
        yield "Default blend with `--encoder`", SearchModel.chosen(encoder=True)


def figure(concepts: Concepts, model: SearchModel, queries: list[Query]) -> str:
    english_only = ("esa", "tfidf-corpus", "encoder")
    if concepts.language.code != "en" and any(
        name.startswith(english_only) for name in model.measures
    ):
        return ""
    found = quality(Searcher(concepts, model, None), queries[TRAINING:])
    return f"{found.reciprocal_ranks:.3f} ({found.recall_at_10:.2f})".replace("0.", ".")


def search(arguments: Namespace) -> Table:
    sets = [load(name, arguments) for name in SETS]
    yield ["Reciprocal ranks (recall at 10)", *SETS]
    for name, model in models(bool(arguments.encoder)):
        yield [name, *(figure(concepts, model, queries) for concepts, queries in sets)]
    learned = (
        train(c, SearchModel.chosen(), queries[:TRAINING], extend=True) for c, queries in sets
    )
    yield [
        f"`--train`, {TRAINING} queries",
        *(figure(c, m, q) for (c, q), m in zip(sets, learned, strict=True)),
    ]
