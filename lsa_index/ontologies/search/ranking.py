"""Ranks the concepts for each query: first those that it names, and then the similar ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lsa_index.core.errors import InputError, check_positive
from lsa_index.core.store import Array
from lsa_index.core.workers import Workers
from lsa_index.language.concepts.names import LONGEST_NAME
from lsa_index.lsa.measures.ranking import BLOCK_CELLS, DIGITS, best, rounded
from lsa_index.ontologies.search import confidence
from lsa_index.ontologies.search.concepts import ConceptIndex, Queries, query_parts
from lsa_index.ontologies.search.denials import Denials
from lsa_index.ontologies.search.model import SearchModel
from lsa_index.ontologies.search.naming import MATCHES, NameLookup, Naming, is_id, surest
from lsa_index.ontologies.search.queries import Query
from lsa_index.ontologies.search.reading import QueryReader, QueryReading

QUERY_CHARACTERS = 20_000  # a longer text is a document, with too many topics for one ranking
CONFIDENCE_DIGITS = 3
WHOLE = 0.999  # the coverage of a name whose terms are all in the query


@dataclass(frozen=True)
class Cut:
    """Which hits to keep."""

    top: int | None = None
    threshold: float | None = None
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        check_positive("top", self.top)
        if not 0 <= (self.min_confidence or 0) <= 1:
            raise InputError(f"min_confidence must be from 0 to 1, not {self.min_confidence}")


@dataclass(frozen=True)
class Ranking:
    query: Query
    reading: QueryReading
    places: list[int]
    scores: list[float]
    confidences: list[float]
    named: dict[int, Naming]
    features: Array  # of the similar concepts before the cut, for fitting the confidence


def query_blocks(queries: Iterable[Query], concepts: ConceptIndex) -> Iterator[list[Query]]:
    """Groups the queries, so that each group's score matrix has a limited size."""
    block: list[Query] = []
    room = most = max(1, BLOCK_CELLS // len(concepts.scope("texts").texts))
    for query in queries:
        if len(query.text) > QUERY_CHARACTERS:
            raise InputError(
                f"query {query.query_id}: longer than the limit of {QUERY_CHARACTERS:,} "
                "characters; split it up"
            )
        size = len(query_parts(query.text, concepts.language))
        if block and size > room:
            yield block
            block, room = [], most
        block.append(query)
        room -= size
    if block:
        yield block


@dataclass(frozen=True)
class Ranker:
    """With `as_typed`, only the measures decide the ranking, and the text is not corrected."""

    concepts: ConceptIndex
    model: SearchModel
    branches: Sequence[str] = ()
    as_typed: bool = False
    allowed: Array = field(init=False, repr=False)

    def __post_init__(self) -> None:
        allowed = np.full(len(self.concepts.classes), not self.branches)
        if self.branches:
            iris = self.concepts.directory.branch(self.branches)
            allowed[[self.concepts.place[iri] for iri in iris]] = True
        object.__setattr__(self, "allowed", allowed)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ranker, (self.concepts, self.model, self.branches, self.as_typed)

    @cached_property
    def reader(self) -> QueryReader:
        return QueryReader(self.concepts)

    @cached_property
    def names(self) -> NameLookup:
        return NameLookup(self.concepts)

    @cached_property
    def _denials(self) -> Denials:
        return Denials(self.concepts, self.reader.exclusions)

    def fitting(self, workers: Workers) -> Workers:
        """The workers for this search.

        The SVD is computed here, so that all workers get the same one.
        """
        if any(name.startswith("lsa") for name in self.model.measures):
            self.concepts.space.lsa  # noqa: B018
        return workers.for_models() if self.concepts.resources.encoder else workers

    def ranked(self, queries: Iterable[Query], cut: Cut) -> Iterator[Ranking]:
        concepts = self.concepts
        for block in query_blocks(queries, concepts):
            readings = [self._read(query.text) for query in block]
            strings = dict.fromkeys(text for r in readings for text in (r.wanted, r.whole))
            row = {text: number for number, text in enumerate(strings)}
            texts = Queries(list(strings), concepts.language)
            scores = concepts.scores(self.model, texts)
            evidence = [concepts.measured(name, "max", texts) for name in confidence.EVIDENCE]
            for query, reading in zip(block, readings, strict=True):
                rows = row[reading.wanted], row[reading.whole]
                yield self._ranking(query, reading, rows, scores, evidence, cut)

    def _read(self, text: str) -> QueryReading:
        if self.as_typed:
            return QueryReading(text, text)
        return QueryReading("", "") if is_id(text) else self.reader(text)

    def _ranking(
        self,
        query: Query,
        reading: QueryReading,
        rows: tuple[int, int],
        block_scores: Array,
        evidence: Sequence[Array],
        cut: Cut,
    ) -> Ranking:
        """`rows` are those of the reading's wanted and whole text, in the block's matrices."""
        wanted, whole = rows
        scores = np.where(self.allowed, block_scores[wanted], 0)
        if not self._is_known(reading.wanted):
            scores[:] = 0
        row_of = np.full(len(scores), wanted)
        if reading.excluded:
            unread = np.where(self.allowed, block_scores[whole], 0)
            ruled_out, agreeing = self._denials(reading, unread)
            scores[ruled_out] = 0
            scores[agreeing], row_of[agreeing] = unread[agreeing], whole
        coverage = evidence[confidence.EVIDENCE.index("coverage@names")][:, whole]
        named = self._named(query.text, reading, coverage)
        for naming in named:
            if naming.match in ("id", "xref") or scores[naming.place] <= 0:
                scores[naming.place] = 1  # the measures cannot score an id, or a name of stop words
        named.sort(key=lambda n: (MATCHES.index(n.match), -round(float(scores[n.place]), DIGITS)))
        first = np.array([naming.place for naming in named], int)

        # One more than is asked for, because a hit's confidence depends on the next hit.
        most = confidence.DEEPEST if cut.min_confidence else cut.top
        similar = best(scores, most + len(named) + 1 if most else None)
        features = confidence.features(
            np.column_stack([measured[similar, row_of[similar]] for measured in evidence]),
            rounded(scores[similar]),
            len(self.concepts.language.terms(reading.whole)),
        )
        rest = ~np.isin(similar, first)
        chances = confidence.of_similar(features[rest])
        outranked = np.isin(self.concepts.homes[similar[rest]], self.concepts.homes[first])
        chances[outranked] *= confidence.OUTRANKED

        places = np.concatenate([first, similar[rest]])
        chances = np.concatenate([confidence.of_named(named, self.concepts.homes), chances])
        chances, values = chances.round(CONFIDENCE_DIGITS), rounded(scores[places])
        passes = (values >= (cut.threshold or 0)) & (chances >= (cut.min_confidence or 0))
        kept = np.flatnonzero(passes)[: cut.top]
        return Ranking(
            query=query,
            reading=reading,
            places=places[kept].tolist(),
            scores=values[kept].tolist(),
            confidences=chances[kept].tolist(),
            named={naming.place: naming for naming in named},
            features=features,
        )

    def _named(self, text: str, reading: QueryReading, coverage: Array) -> list[Naming]:
        """`coverage` is the share of each concept's best name that the query has."""
        if self.as_typed:
            return []
        if not self.model.names_first:
            return self._allowed(self.names.by_id(text))
        named = self.names.by_name(text)
        if self.reader.is_placeholder(text):  # "NA" is seldom meant as sodium
            named = [naming for naming in named if naming.match == "label"]
        named += self.names.by_id(reading.wanted if reading.excluded else text)
        named = self._allowed(named)
        if len(self.concepts.language.terms(reading.whole)) <= LONGEST_NAME:
            covered = np.flatnonzero((coverage > WHOLE) & self.allowed).tolist()
            named += self.names.by_form(reading.whole, covered)
            if reading.excluded and not named:
                named = self.names.by_form(reading.wanted, covered)
        return surest(named)

    def _allowed(self, namings: Iterable[Naming]) -> list[Naming]:
        return surest(naming for naming in namings if self.allowed[naming.place])

    def _is_known(self, text: str) -> bool:
        """A few 3-grams match anything, so a query needs one known or nearly known word."""
        terms = self.concepts.language.terms(text)
        if any(
            name.startswith(("encoder", "esa", "gvsm", "mihalcea", "lsa"))
            for name in self.model.measures
        ):
            return bool(terms)  # these know words that the concepts lack
        return self.concepts.knows(terms)
