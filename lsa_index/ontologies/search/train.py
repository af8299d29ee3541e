"""Learns the weights of measures from labelled queries: section 3.1 of Mirylenka et al."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lsa_index.core.errors import InputError, notes
from lsa_index.core.store import Array
from lsa_index.lsa.measures.ranking import best
from lsa_index.ontologies.search.concepts import ConceptIndex, Queries
from lsa_index.ontologies.search.model import SearchModel
from lsa_index.ontologies.search.quality import quality, reciprocal_ranks
from lsa_index.ontologies.search.queries import Query, known_examples
from lsa_index.ontologies.search.ranking import Ranker, query_blocks

CANDIDATES = 200  # for each query; the rest are so easy to separate that they teach nothing
FEWEST_QUERIES = 5
FOLDS = 10
PULL = 0.1  # the strength of the pull towards the starting weights
FREE_SCALE = 0.99  # of the pull on the overall scale is removed; with 1 it could grow for ever
START_SCALE = 20  # log odds for one unit of score; fitting usually finds about this
NAMES_LOSS = 0.01  # exact names come first, unless that loses more than this on the examples


@dataclass(frozen=True)
class _Example:
    places: Array  # of the candidate concepts
    features: Array  # candidates x (measures, traits)
    relevant: frozenset[int]


def train(concepts: ConceptIndex, start: SearchModel, labelled: Sequence[Query]) -> SearchModel:
    """Logistic regression with an intercept for each query, as only its own order matters."""
    queries = known_examples(labelled, concepts.place)
    if len(queries) < FEWEST_QUERIES:
        raise InputError(
            f"training needs {FEWEST_QUERIES} labelled queries or more, and {len(queries)} are "
            "usable"
        )
    weights = start.measures
    total = sum(map(abs, weights.values()))
    traits = start.breadth, start.depth, start.synonyms
    origin = np.array([*(weight / total for weight in weights.values()), *traits, 0])
    examples = _examples(concepts, start, list(weights), origin[:-1], queries)

    after, before = _validated(examples, origin), _quality(examples, origin, Counter())
    notes.info(
        f"trained on {len(queries)} queries: cross-validated quality {after:.3f}, "
        f"untrained {before:.3f}"
    )
    chosen = _choices(examples)
    learned = _fit(examples, origin, chosen)
    scaled = learned / np.abs(learned[: len(weights)]).sum()
    *measures, breadth, depth, synonyms, prior = scaled.tolist()
    model = replace(
        start,
        measures=dict(zip(weights, measures, strict=True)),
        breadth=breadth,
        depth=depth,
        synonyms=synonyms,
        name="trained",
        prior={
            concepts.classes[place].iri: prior * float(np.log1p(n))
            for place, n in sorted(chosen.items())
        },
    )
    return _names_first_if_right(concepts, model, queries)


def _names_first_if_right(
    concepts: ConceptIndex, model: SearchModel, queries: Sequence[Query]
) -> SearchModel:
    unnamed = replace(model, names_first=False)
    first, plain = (
        quality(Ranker(concepts, m), queries).reciprocal_ranks for m in (model, unnamed)
    )
    if plain <= first + NAMES_LOSS:
        return model
    notes.info(
        "in many examples, the concept with the exact name is not the right one; "
        "so exact names will not come first"
    )
    return unnamed


def _examples(
    concepts: ConceptIndex,
    model: SearchModel,
    names: list[str],
    origin: Array,
    queries: list[Query],
) -> list[_Example]:
    examples = []
    for block in query_blocks(queries, concepts):
        texts = Queries([query.text for query in block], concepts.language)
        columns = [
            concepts.with_ancestors(concepts.measured(n, model.aggregate, texts), model.ancestors)
            for n in names
        ]
        for number, query in enumerate(block):
            features = np.column_stack(
                [*(column[:, number] for column in columns), concepts.traits]
            )
            is_found = features[:, : len(names)].any(axis=1)
            places = best(np.where(is_found, features @ origin, 0), CANDIDATES)
            relevant = frozenset(concepts.place[iri] for iri in query.relevant)
            examples.append(_Example(places, features[places], relevant))
    return examples


def _choices(examples: Sequence[_Example]) -> Counter[int]:
    """How often each concept is a right one."""
    return Counter(place for example in examples for place in example.relevant)


def _features(example: _Example, chosen: Counter[int], *, own: bool) -> Array:
    """With `own`, the example is among those counted, so its own count is subtracted."""
    counts = np.array([chosen[place] for place in example.places.tolist()])
    if own:
        counts[np.isin(example.places, list(example.relevant))] -= 1
    return np.column_stack([example.features, np.log1p(counts)])


def _fit(examples: Sequence[_Example], origin: Array, chosen: Counter[int]) -> Array:
    """Newton's method on the conditional likelihood. The overall scale is not pulled."""
    from scipy.optimize import minimize  # slow to import
    from scipy.special import softmax

    cases = []
    for example in examples:
        if (hits := np.isin(example.places, list(example.relevant))).any():
            cases.append((_features(example, chosen, own=True), hits / hits.sum()))
    direction = origin / np.linalg.norm(origin)
    penalty = PULL * (np.eye(len(origin)) - FREE_SCALE * np.outer(direction, direction))
    centre = START_SCALE * origin

    def loss(w: Array) -> tuple[float, Array]:
        fit = sum(np.logaddexp.reduce(x @ w) - y @ (x @ w) for x, y in cases)
        slope = sum((softmax(x @ w) - y) @ x for x, y in cases)
        pulled = penalty @ (w - centre)
        return float(fit + (w - centre) @ pulled / 2), slope + pulled

    def curvature(w: Array) -> Array:
        chances = ((x, softmax(x @ w)) for x, _ in cases)
        return np.asarray(
            sum(((x.T * p) @ x - np.outer(p @ x, p @ x) for x, p in chances), penalty)
        )

    return np.asarray(minimize(loss, centre, method="trust-exact", jac=True, hess=curvature).x)


def _quality(examples: Sequence[_Example], weights: Array, chosen: Counter[int]) -> float:
    figures = []
    for example in examples:
        scores = _features(example, chosen, own=False) @ weights
        order = example.places[np.argsort(-scores, kind="stable")].tolist()
        ranks = {place: rank for rank, place in enumerate(order, 1)}
        figures.append(reciprocal_ranks(ranks, example.relevant))
    return float(np.mean(figures))


def _validated(examples: list[_Example], origin: Array) -> float:
    folds, total = min(FOLDS, len(examples)), 0.0
    for fold in range(folds):
        held, rest = examples[fold::folds], [e for n, e in enumerate(examples) if n % folds != fold]
        chosen = _choices(rest)
        total += len(held) * _quality(held, _fit(rest, origin, chosen), chosen)
    return total / len(examples)
