"""Ranks an ontology's concepts for free text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from lsa_index.core.files import StrPath
from lsa_index.core.given import GivenTexts, texts_by_id
from lsa_index.core.results import Results
from lsa_index.core.runs import Run, batched
from lsa_index.core.spool import Spool
from lsa_index.core.workers import Workers
from lsa_index.lsa.measures.registry import Resources
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.ontologies.search.concepts import ConceptIndex
from lsa_index.ontologies.search.hits import ConceptHit, HitFinder, without_unmatched
from lsa_index.ontologies.search.model import SearchModel
from lsa_index.ontologies.search.queries import Query
from lsa_index.ontologies.search.ranking import Cut, Ranker
from lsa_index.ontologies.search.train import train

SHARD_QUERIES = 200


class ConceptSearcher:
    """Searches one space many times. The first search builds the indexes, which later ones use.

    Args:
        space: The ontologies.
        branch: Keep to these classes and those under them. Each is an IRI, a CURIE or a label.
        measures: Names of measures, or each name's weight. The default is a fixed blend.
        aggregate: How a concept's texts give one score: "max", "mean", "min" or "softmax".
        ancestors: The weight of a concept's parents, from 0 to 1.
        model: A folder from `search --train --save`, in place of those three.
        articles: A corpus or its saved index, for the measures that need one.
        wordnet: A wordnet's folder or file, for the measures that need one.
        encoder: A sentence encoder's folder or hub name, to join the blend.

    Example:
        searcher = ConceptSearcher(space, branch="Animal")
        hits = searcher.search({"a": "kangaroos", "b": "N/A"}, top=1, keep_unmatched=True)
    """

    def __init__(
        self,
        space: SemanticSpace,
        *,
        branch: str | Iterable[str] = (),
        measures: str | Iterable[str] | Mapping[str, float] = (),
        aggregate: str = "max",
        ancestors: float | None = None,
        model: StrPath | None = None,
        articles: StrPath | None = None,
        wordnet: StrPath | None = None,
        encoder: str | None = None,
    ) -> None:
        self._ranker = ranker_for(
            space,
            Resources(articles=articles, wordnet=wordnet, encoder=encoder),
            branches=[branch] if isinstance(branch, str) else list(branch),
            measures=measures,
            aggregate=aggregate,
            ancestors=ancestors,
            saved_model=model,
        )

    def search(
        self,
        texts: GivenTexts,
        *,
        top: int | None = 10,
        threshold: float | None = None,
        min_confidence: float | None = None,
        keep_unmatched: bool = False,
    ) -> list[ConceptHit]:
        """The best concepts for each text.

        The keys of a mapping or a pandas Series are the query ids; other texts are q1, q2, and
        so on. `threshold` is the lowest score to keep, and `top=None` gives all that pass.
        With `keep_unmatched`, a text with no concept has one hit whose `match` is "none".
        """
        queries = (Query(*pair) for pair in texts_by_id(texts).items())
        finder = HitFinder(
            self._ranker, Cut(top=top, threshold=threshold, min_confidence=min_confidence)
        )
        return Results(search_batch(queries, finder, Workers(), keep_unmatched=keep_unmatched))


def search_concepts(
    texts: GivenTexts,
    space: SemanticSpace,
    *,
    top: int | None = 10,
    threshold: float | None = None,
    min_confidence: float | None = None,
    keep_unmatched: bool = False,
    branch: str | Iterable[str] = (),
    measures: str | Iterable[str] | Mapping[str, float] = (),
    aggregate: str = "max",
    ancestors: float | None = None,
    model: StrPath | None = None,
    articles: StrPath | None = None,
    wordnet: StrPath | None = None,
    encoder: str | None = None,
) -> list[ConceptHit]:
    """One search. `ConceptSearcher` explains the arguments, and is quicker for several."""
    searcher = ConceptSearcher(
        space,
        branch=branch,
        measures=measures,
        aggregate=aggregate,
        ancestors=ancestors,
        model=model,
        articles=articles,
        wordnet=wordnet,
        encoder=encoder,
    )
    return searcher.search(
        texts,
        top=top,
        threshold=threshold,
        min_confidence=min_confidence,
        keep_unmatched=keep_unmatched,
    )


def ranker_for(
    space: SemanticSpace,
    resources: Resources,
    *,
    branches: Sequence[str],
    measures: str | Iterable[str] | Mapping[str, float],
    aggregate: str,
    ancestors: float | None,
    saved_model: StrPath | None,
    examples: Sequence[Query] = (),
) -> Ranker:
    """Starts from the saved model, or else from the measures, and learns from any `examples`."""
    concepts = ConceptIndex(space, resources)
    is_paper = space.method == "paper"
    if saved_model:
        model = SearchModel.load(saved_model)
    else:
        model = SearchModel.chosen(
            measures, aggregate, ancestors, encoder=bool(resources.encoder), paper=is_paper
        )
    if examples:
        model = train(concepts, model, examples)
    return Ranker(concepts, model, branches, as_typed=is_paper)


def search_batch(
    queries: Iterable[Query], finder: HitFinder, workers: Workers, *, keep_unmatched: bool
) -> Run[ConceptHit]:
    spool: Spool[Query] = Spool()
    for shard in batched(queries, SHARD_QUERIES):
        spool.add(shard)

    workers = finder.ranker.fitting(workers)

    def shards(start: int) -> Iterator[list[ConceptHit]]:
        for _, hits in workers.run(finder, spool.shards(start), len(spool) - start):
            yield hits if keep_unmatched else without_unmatched(hits)

    return Run(len(spool), shards)
