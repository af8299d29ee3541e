"""A search's rows: each hit with the text that explains it, or the reason why there is none."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from lsa_index.core.errors import listing, notes
from lsa_index.lsa.space.documents import texts_of
from lsa_index.lsa.space.texts import trigrams
from lsa_index.ontologies.search.concepts import query_parts
from lsa_index.ontologies.search.naming import is_id
from lsa_index.ontologies.search.queries import Query
from lsa_index.ontologies.search.ranking import Cut, Ranker, Ranking

SHORT_TEXT = 10  # 3-grams added to a text's length, so that a tiny name is not always closest
SIMILAR, NO_MATCH = "similar", "none"


@dataclass(frozen=True)
class ConceptHit:
    """`matched_text` is the concept's text that is closest to the query's `sentence`.

    `score` comes from `measure`. `confidence` is the chance that the concept is a right one.
    `match` says how the query names it, such as "id" or "label", or else is "similar". A query with
    no concept has the match "none", no numbers, and the reason in `note`.
    """

    query_id: str
    rank: int | None
    iri: str
    label: str
    score: float | None
    matched_text: str
    sentence: str
    curie: str = ""
    confidence: float | None = None
    match: str = SIMILAR
    measure: str = ""
    note: str = ""


@dataclass(frozen=True)
class HitFinder:
    """The work on one shard of queries. Each query gets a row, even with no match."""

    ranker: Ranker
    cut: Cut

    def __call__(self, queries: list[Query]) -> list[ConceptHit]:
        language = self.ranker.concepts.language

        @lru_cache(50_000)
        def spelling(text: str) -> frozenset[str]:
            return frozenset(gram for term in language.terms(text) for gram in trigrams(term))

        def closeness(pair: tuple[str, str]) -> float:
            ours, theirs = map(spelling, pair)
            return float(len(ours & theirs) ** 2 / (len(ours) + SHORT_TEXT))

        return [
            hit
            for ranking in self.ranker.ranked(queries, self.cut)
            for hit in list(self._hits(ranking, closeness)) or [self._unmatched(ranking)]
        ]

    def matched(self, queries: list[Query]) -> list[ConceptHit]:
        return without_unmatched(self(queries))

    def _hits(
        self, ranking: Ranking, closeness: Callable[[tuple[str, str]], float]
    ) -> Iterator[ConceptHit]:
        concepts, query, note = self.ranker.concepts, ranking.query, ranking.reading.note
        parts = query_parts(query.text, concepts.language)
        ranked = zip(ranking.places, ranking.scores, ranking.confidences, strict=True)
        for rank, (place, score, confidence) in enumerate(ranked, 1):
            concept, naming = concepts.classes[place], ranking.named.get(place)
            texts = [naming.text] if naming else texts_of(concept, "texts")
            pairs = ((text, part) for text in texts for part in parts[1:] or parts)
            matched_text, sentence = max(pairs, key=closeness)
            yield ConceptHit(
                query_id=query.query_id,
                rank=rank,
                iri=concept.iri,
                label=concept.label,
                score=score,
                matched_text=matched_text,
                sentence=sentence,
                curie=concepts.directory.curies[concept.iri],
                confidence=confidence,
                match=naming.match if naming else SIMILAR,
                measure=self.ranker.model.name,
                note=note,
            )

    def _unmatched(self, ranking: Ranking) -> ConceptHit:
        return ConceptHit(
            query_id=ranking.query.query_id,
            rank=None,
            iri="",
            label="",
            score=None,
            matched_text="",
            sentence=ranking.query.text,
            match=NO_MATCH,
            measure=self.ranker.model.name,
            note=self._why_not(ranking),
        )

    def _why_not(self, ranking: Ranking) -> str:
        text, reading, concepts = ranking.query.text, ranking.reading, self.ranker.concepts
        scope = " in the branch" if self.ranker.branches else ""
        terms = concepts.language.terms(reading.wanted)
        if not text.strip():
            return "it is empty"
        if not ranking.named:
            if self.ranker.reader.is_placeholder(text):
                return "it stands for an empty cell"
            if is_id(text):
                return f"no concept{scope} has this id"
            if not terms and not len(ranking.features):
                return (
                    "it only says what is absent" if reading.excluded else "it has only stop words"
                )
            if terms and not concepts.knows(terms):
                return "the ontology knows none of its words"
        threshold, least = self.cut.threshold, self.cut.min_confidence
        if not least:
            return f"no concept{scope} scores above {threshold or 0:g}"
        score = f" and a score of {threshold:g}" if threshold else ""
        return f"no concept{scope} reaches a confidence of {least:g}{score}"


def without_unmatched(hits: list[ConceptHit]) -> list[ConceptHit]:
    """Removes the rows with no match, and names their queries in a warning."""
    reasons = defaultdict(list)
    for hit in hits:
        if hit.match == NO_MATCH:
            reasons[hit.note].append(hit.query_id)
    for reason, ids in reasons.items():
        notes.warning(f"nothing found for {listing(ids)}: {reason}")
    return [hit for hit in hits if hit.match != NO_MATCH]
