"""Ranks an ontology's concepts for free text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from lsa_index.base.errors import InputError, check_positive, listing, notes
from lsa_index.base.files import StrPath
from lsa_index.base.given import GivenTexts, texts_by_id
from lsa_index.base.runs import Run, batched
from lsa_index.base.spool import Spool
from lsa_index.base.store import Array
from lsa_index.base.workers import Workers
from lsa_index.measures.ranking import BLOCK_CELLS, DIGITS, best, rounded
from lsa_index.measures.registry import Resources
from lsa_index.search.concepts import Concepts, Queries, query_parts
from lsa_index.search.model import SearchModel
from lsa_index.search.queries import Query
from lsa_index.space.documents import texts_of
from lsa_index.space.semantic import SemanticSpace
from lsa_index.space.texts import trigrams

SHARD_QUERIES = 200
QUERY_CHARACTERS = 20_000  # a longer text is a document, with too many topics for one ranking


@dataclass(frozen=True)
class ConceptHit:
    """`matched_text` is the concept's text that is closest to the query's `sentence`."""

    query_id: str
    rank: int
    iri: str
    label: str
    score: float
    matched_text: str
    sentence: str


def search_concepts(
    texts: GivenTexts,
    space: SemanticSpace,
    *,
    top: int | None = 10,
    threshold: float | None = None,
    measures: str | Iterable[str] | Mapping[str, float] = (),
    aggregate: str = "max",
    ancestors: float | None = None,
    model: StrPath | None = None,
    articles: StrPath | None = None,
    wordnet: StrPath | None = None,
    encoder: str | None = None,
) -> list[ConceptHit]:
    """The best concepts for each text; the query ids are q1, q2, and so on.

    `top=None` gives all above `threshold`. `model` is a folder from `search --train --save`.
    """
    concepts = Concepts(space, Resources(articles, wordnet, encoder))
    if model:
        chosen = SearchModel.load(model)
    else:
        chosen = SearchModel.chosen(
            measures, aggregate, ancestors, encoder=bool(encoder), paper=space.method == "paper"
        )
    queries = (Query(*pair) for pair in texts_by_id(texts).items())
    return list(search_batch(queries, Searcher(concepts, chosen, top, threshold), Workers()))


def query_blocks(queries: Iterable[Query], concepts: Concepts) -> Iterator[list[Query]]:
    """Runs of queries whose sentences make a score matrix of bounded size."""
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
class Searcher:
    """The work on one shard of queries."""

    concepts: Concepts
    model: SearchModel
    top: int | None
    threshold: float | None = None

    def __post_init__(self) -> None:
        check_positive("top", self.top)

    def ranked(self, queries: Iterable[Query]) -> Iterator[tuple[Query, Array, Array]]:
        """Each query with the places of its best concepts, and their scores."""
        floor = max(0.0, (self.threshold or 0) - 10.0**-DIGITS / 2)
        for block in query_blocks(queries, self.concepts):
            texts = Queries([query.text for query in block], self.concepts.language)
            for query, scores in zip(block, self.concepts.scores(self.model, texts), strict=True):
                places = best(scores * self._is_known(query.text), self.top, floor)
                yield query, places, rounded(scores[places])

    def _is_known(self, text: str) -> bool:
        """Stray 3-grams match anything, so a query needs one word that is known, or nearly."""
        terms = self.concepts.language.terms(text)
        if any(
            name.startswith(("encoder", "esa", "gvsm", "mihalcea", "lsa"))
            for name in self.model.measures
        ):
            return bool(terms)  # these know words that the concepts lack
        return self.concepts.knows(terms)

    def __call__(self, queries: list[Query]) -> list[ConceptHit]:
        language, classes = self.concepts.language, self.concepts.classes

        @lru_cache(50_000)
        def spelling(text: str) -> frozenset[str]:
            return frozenset(gram for term in language.terms(text) for gram in trigrams(term))

        def closeness(pair: tuple[str, str]) -> float:
            ours, theirs = map(spelling, pair)
            return float(len(ours & theirs) ** 2 / (len(ours) + 10))

        hits = []
        for query, places, scores in self.ranked(queries):
            parts = query_parts(query.text, language)
            for rank, (place, score) in enumerate(
                zip(places.tolist(), scores.tolist(), strict=True), 1
            ):
                concept = classes[place]
                texts = texts_of(concept, "texts")
                pair = max(
                    ((text, part) for text in texts for part in parts[1:] or parts), key=closeness
                )
                hits.append(
                    ConceptHit(query.query_id, rank, concept.iri, concept.label, score, *pair)
                )
        return hits


def search_batch(queries: Iterable[Query], searcher: Searcher, workers: Workers) -> Run[ConceptHit]:
    spool: Spool[Query] = Spool()
    for shard in batched(queries, SHARD_QUERIES):
        spool.add(shard)

    if searcher.concepts.resources.encoder:
        workers = workers.for_models()

    def shards(start: int) -> Iterator[list[ConceptHit]]:
        for shard, hits in workers.run(searcher, spool.shards(start), len(spool) - start):
            answered = {hit.query_id for hit in hits}
            _explain([query for query in shard if query.query_id not in answered], searcher)
            yield hits

    return Run(len(spool), shards)


def _explain(unanswered: list[Query], searcher: Searcher) -> None:
    reasons: dict[str, list[str]] = {}
    for query in unanswered:
        terms = searcher.concepts.language.terms(query.text)
        if not terms:
            reason = "it has only stop words" if query.text.strip() else "it is empty"
        elif searcher.concepts.knows(terms):
            reason = f"no concept scores above {searcher.threshold or 0:g}"
        else:
            reason = "the ontology knows none of its words"
        reasons.setdefault(reason, []).append(query.query_id)
    for reason, ids in reasons.items():
        notes.warning(f"nothing found for {listing(ids)}: {reason}")
