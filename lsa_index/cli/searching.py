"""The `search` command."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import Batching, Common, Encoder, Output, Source, argument, option

MEASURING, LEARNING, RESOURCES = (
    "Choosing measures",
    "Learning from labelled queries",
    "Optional resources",
)
_MEASURES = (
    "NAME, NAME=WEIGHT or NAME@SCOPE=WEIGHT; repeatable. Names: tf, tfidf, tfidf-text, "
    "tfidf-corpus, lsa, bm25, trigram, coverage, query-coverage, phrase, esa, esa-jaccard, "
    "encoder, and gvsm- or mihalcea- with zero-one, synonym or overlap. Default: a fixed blend."
)


@dataclass(frozen=True)
class Measuring:
    measure: Annotated[list[str] | None, option("NAME", _MEASURES, MEASURING)] = None
    aggregate: Annotated[
        str | None,
        option(
            "NAME", "Over a concept's texts: max (the default), mean, min or softmax.", MEASURING
        ),
    ] = None
    ancestors: Annotated[
        float | None,
        option("A", "Ancestors count with weights A, A², and so on.", MEASURING, min=0, max=1),
    ] = None


@dataclass(frozen=True)
class Supplied:
    articles: Annotated[
        Path | None,
        option("PATH", "For esa and tfidf-corpus: a corpus, or its saved index.", RESOURCES),
    ] = None
    top_articles: Annotated[
        int, option("K", "For esa-jaccard. Default: 100.", RESOURCES, min=1)
    ] = 100
    wordnet: Annotated[
        Path | None, option("PATH", "A Princeton dict folder, or an OMW .tab file.", RESOURCES)
    ] = None
    encoder: Encoder = None


def search(
    text: Annotated[str | None, argument("[TEXT]", "A sentence or a paragraph.")] = None,
    *,
    source: Source,
    queries: Annotated[
        Path | None, option("TABLE", "Columns query_id and text, in place of TEXT.")
    ] = None,
    top: Annotated[
        int | None,
        option("N", "Concepts for each query. Default: 10, or all above --threshold.", min=1),
    ] = None,
    threshold: Annotated[float | None, option("X", "The lowest score to keep.", min=0)] = None,
    output: Output = None,
    measuring: Measuring,
    train: Annotated[
        Path | None,
        option(
            "TABLE",
            "Learn the weights from columns text and relevant (IRIs joined by |).",
            LEARNING,
        ),
    ] = None,
    save: Annotated[Path | None, option("DIR", "Keep the weights.", LEARNING)] = None,
    model: Annotated[Path | None, option("DIR", "Use kept weights.", LEARNING)] = None,
    grid: Annotated[
        str | None,
        option(
            "NAME",
            "Vary ancestors, or a measure's share, over labelled --queries; -o x.svg draws it.",
            LEARNING,
        ),
    ] = None,
    supplied: Supplied,
    common: Common,
    batching: Batching,
) -> None:
    """Rank the concepts that a text is about.

    Example: lsa-index search "a baby in its mother's pouch" --ontology ontologies/koala.ttl
    """
    from lsa_index.base.errors import InputError
    from lsa_index.base.workers import Workers
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.cli.progress import progress
    from lsa_index.measures.registry import Resources
    from lsa_index.reports.curve import write_curve
    from lsa_index.search.concepts import Concepts
    from lsa_index.search.model import SearchModel
    from lsa_index.search.quality import GRID, GridPoint, grid_search
    from lsa_index.search.queries import numbered, read_queries
    from lsa_index.search.search import ConceptHit, Searcher, search_batch
    from lsa_index.search.train import known_examples
    from lsa_index.search.train import train as learn

    given = (
        text,
        source,
        queries,
        top,
        threshold,
        measuring,
        train,
        model,
        grid,
        supplied,
        replace(common, workers=None),
    )
    destination = Destination(output, given, [".svg"] * bool(grid), resume=batching.resume)
    asked = (text is not None) + bool(queries)
    if asked > 1 or not (asked or train or save):
        raise InputError("give either a TEXT to search for, or --queries TABLE")
    if grid and not queries:
        raise InputError("--grid needs --queries, with the right concepts in a column `relevant`")
    if model and measuring != Measuring():
        raise InputError(
            "--model holds the measures; leave out --measure, --aggregate and --ancestors"
        )
    options, space = inputs.read_options(common), inputs.space(source, common)
    concepts = Concepts(space, Resources(**vars(supplied), options=options))
    if model:
        chosen = SearchModel.load(model)
    else:
        chosen = SearchModel.chosen(
            measuring.measure or (),
            measuring.aggregate or "max",
            measuring.ancestors,
            encoder=bool(supplied.encoder),
            paper=space.method == "paper",
        )
    if train:
        chosen = learn(
            concepts,
            chosen,
            list(read_queries(train, options, labelled=True)),
            extend=not measuring.measure,
        )
    if save:
        chosen.save(save)
    searcher = Searcher(concepts, chosen, top or (10 if threshold is None else None), threshold)
    if grid and queries:
        labelled = known_examples(list(read_queries(queries, options, labelled=True)), concepts)
        points = list(
            progress(grid_search(searcher, labelled, grid), "searching the grid", len(GRID))
        )
        if output and destination.format == ".svg":
            write_curve(output, points)
        else:
            destination.write(GridPoint, points)
    elif asked:
        texts = read_queries(queries, options) if queries else numbered([text or ""])
        run = search_batch(texts, searcher, Workers(common.workers, batching.scheduler))
        destination.write(ConceptHit, run, "query_id rank label score matched_text".split())
