"""How good a ranking is, and how that changes with one weight."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeVar

from lsa_index.core.cells import unescaped
from lsa_index.core.errors import InputError, listing
from lsa_index.core.files import StrPath
from lsa_index.core.tables import Column, ReadOptions, read_table
from lsa_index.ontologies.search.queries import Query, known_examples, read_queries
from lsa_index.ontologies.search.ranking import Cut, Ranker

DEPTH = 100  # ranks past this count as not found
GRID = [step / 20 for step in range(21)]

Concept = TypeVar("Concept", str, int)  # its IRI, or its place


def reciprocal_ranks(ranks: Mapping[Concept, int], relevant: Collection[Concept]) -> float:
    """Mirylenka et al.'s metric: the sum of 1 / rank of the relevant, over the best possible."""
    total = sum(1 / ranks[iri] for iri in relevant if iri in ranks)
    return total / sum(1 / rank for rank in range(1, len(relevant) + 1))


@dataclass(frozen=True)
class SearchQuality:
    queries: int
    reciprocal_ranks: float
    recall_at_10: float

    @classmethod
    def of(
        cls, rankings: Mapping[str, Mapping[str, int]], labelled: Sequence[Query]
    ) -> "SearchQuality":
        cases = [(rankings.get(q.query_id, {}), q.relevant) for q in labelled if q.relevant]
        if not cases:
            raise InputError("no query has a known concept; put IRIs in the column `relevant`")
        recalls = (
            fmean(ranks.get(iri, DEPTH) <= 10 for iri in relevant) for ranks, relevant in cases
        )
        return cls(
            len(cases),
            round(fmean(reciprocal_ranks(*case) for case in cases), 4),
            round(fmean(recalls), 4),
        )


def quality(ranker: Ranker, labelled: Sequence[Query]) -> SearchQuality:
    classes = ranker.concepts.classes
    rankings = {
        ranking.query.query_id: {classes[place].iri: n for n, place in enumerate(ranking.places, 1)}
        for ranking in ranker.ranked(labelled, Cut(DEPTH))
    }
    return SearchQuality.of(rankings, labelled)


def evaluate_search(results: StrPath, labelled: StrPath, options: ReadOptions) -> SearchQuality:
    """Measures a table that `search` wrote."""
    rankings: dict[str, dict[str, int]] = defaultdict(dict)
    for row in read_table(
        results,
        [Column(name) for name in ("query_id", "rank", "iri")],
        ReadOptions(options.encoding),
    ):
        if not (row["rank"] or row["iri"]):  # a query with no match
            continue
        if not row["rank"].isdecimal() or not int(row["rank"]):
            raise InputError(
                f"{results}: the rank in row {row.number} must be 1 or more; search again"
            )
        rankings[unescaped(row["query_id"])].setdefault(row["iri"], int(row["rank"]))
    queries = list(read_queries(labelled, options, labelled=True))
    if strays := rankings.keys() - {query.query_id for query in queries}:
        raise InputError(
            f"{labelled}: it lacks the queries {listing(sorted(strays))}; "
            "give the table that was searched"
        )
    return SearchQuality.of(rankings, queries)


@dataclass(frozen=True)
class GridPoint:
    parameter: str
    value: float
    reciprocal_ranks: float
    recall_at_10: float


def grid_search(ranker: Ranker, labelled: Sequence[Query], parameter: str) -> Iterator[GridPoint]:
    """Vary "ancestors", or one measure's share of the weight, from 0 to 1."""
    model, labelled = ranker.model, known_examples(labelled, ranker.concepts.place)
    others = {name: weight for name, weight in model.measures.items() if name != parameter}
    total = sum(map(abs, others.values()))
    if parameter != "ancestors" and not (total and parameter in model.measures):
        raise InputError(
            "--grid takes `ancestors`, or one of two or more measures in use: "
            f"{listing(model.measures)}"
        )
    for value in GRID:
        if parameter == "ancestors":
            varied = replace(model, ancestors=value)
        else:
            shares = {name: (1 - value) * weight / total for name, weight in others.items()}
            varied = replace(model, measures={**shares, parameter: value})
        result = quality(replace(ranker, model=varied), labelled)
        yield GridPoint(parameter, value, result.reciprocal_ranks, result.recall_at_10)
