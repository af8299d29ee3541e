"""Every measure of concept search, on four sets of labelled queries."""

import re
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lsa_index import SemanticSpace, read_ontology
from lsa_index.core.tables import ReadOptions
from lsa_index.lsa.measures.registry import MEASURES, Resources
from lsa_index.ontologies.search.concepts import ConceptIndex
from lsa_index.ontologies.search.confidence import WEIGHTS
from lsa_index.ontologies.search.model import SearchModel
from lsa_index.ontologies.search.quality import quality
from lsa_index.ontologies.search.queries import Query, read_queries
from lsa_index.ontologies.search.ranking import Cut, Ranker
from lsa_index.ontologies.search.train import train
from measure import Table

TRAINING = 60  # the first queries of each set; the rest are measured
SETS = ("hpo-lay", "hpo-gsc", "esco-it", "edam")
# The lay queries were taken from these synonyms, so they must not be searched.
LAY_SYNONYM = re.compile(r'(?m)^synonym: ".*" \w+ (?:layperson|uk_spelling|plural_form) .*\n')


def load(name: str, arguments: Namespace) -> tuple[ConceptIndex, list[Query]]:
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
    return ConceptIndex(space, resources), list(queries)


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


def figure(concepts: ConceptIndex, model: SearchModel, queries: list[Query]) -> str:
    english_only = ("esa", "tfidf-corpus", "encoder")
    if concepts.language.code != "en" and any(
        name.startswith(english_only) for name in model.measures
    ):
        return ""
    is_blend = model.name.startswith(("blend", "trained"))
    found = quality(Ranker(concepts, model, as_typed=not is_blend), queries[TRAINING:])
    return f"{found.reciprocal_ranks:.3f} ({found.recall_at_10:.2f})".replace("0.", ".")


def search(arguments: Namespace) -> Table:
    sets = [load(name, arguments) for name in SETS]
    yield ["Reciprocal ranks (recall at 10)", *SETS]
    for name, model in models(bool(arguments.encoder)):
        yield [name, *(figure(concepts, model, queries) for concepts, queries in sets)]
    learned = (train(c, SearchModel.chosen(), queries[:TRAINING]) for c, queries in sets)
    yield [
        f"`--train`, {TRAINING} queries",
        *(figure(c, m, q) for (c, q), m in zip(sets, learned, strict=True)),
    ]


def labelled_hits(concepts: ConceptIndex, queries: list[Query]) -> tuple[np.ndarray, np.ndarray]:
    """The features of each query's ten most similar concepts, and whether each is right."""
    rows, right = [], []
    for found in Ranker(concepts, SearchModel.chosen()).ranked(queries, Cut(10)):
        if not found.named:
            rows += list(found.features[: len(found.places)])
            right += [concepts.classes[place].iri in found.query.relevant for place in found.places]
    return np.array(rows), np.array(right)


def fitted(sets: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """A logistic regression in which every set has the same weight."""

    def loss(weights: np.ndarray) -> float:
        return sum(np.mean(np.logaddexp(0, x @ weights) - y * (x @ weights)) for x, y in sets)

    return minimize(loss, np.zeros(len(WEIGHTS))).x


def confidence(arguments: Namespace) -> Table:
    """Each set is judged by a formula that was fitted to the other three."""
    sets = [labelled_hits(*load(name, arguments)) for name in SETS]
    chances = [expit(x @ fitted(sets[:n] + sets[n + 1 :])) for n, (x, _) in enumerate(sets)]
    yield ["Share that are right (hits)", *SETS]
    for low, high in ((0, 0.1), (0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 1)):
        rights = [y[(low <= p) & (p < high)] for p, (_, y) in zip(chances, sets, strict=True)]
        cells = (f"{y.mean():.2f} ({len(y)})".removeprefix("0") if len(y) else "" for y in rights)
        yield [f"Confidence {low} to {high}", *cells]
    print("Weights from all the sets:", fitted(sets).round(2).tolist())
