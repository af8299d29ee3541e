"""The `search` command."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from lsa_index.cli.options import (
    SSSOM,
    BatchOptions,
    Branches,
    CommonOptions,
    Encoder,
    SpaceOptions,
    argument,
    option,
    output_option,
)

if TYPE_CHECKING:
    from lsa_index.cli.output import Destination
    from lsa_index.core.workers import Workers
    from lsa_index.ontologies.search.hits import HitFinder
    from lsa_index.ontologies.search.parts import QueryPart
    from lsa_index.ontologies.search.queries import Query
    from lsa_index.ontologies.search.ranking import Ranker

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
USUAL_TOP = 10
_SHOWN = "query_id rank curie label confidence score match matched_text note".split()


@dataclass(frozen=True)
class HitOptions:
    top: Annotated[
        int | None,
        option(
            "N",
            "Concepts for each query. Default: 10, or 1 in an SSSOM file, "
            "or all with --min-confidence or --threshold.",
            min=1,
        ),
    ] = None
    min_confidence: Annotated[
        float | None, option("P", "The lowest confidence to keep, from 0 to 1.", min=0, max=1)
    ] = None
    threshold: Annotated[float | None, option("X", "The lowest score to keep.", min=0)] = None
    keep_unmatched: Annotated[
        bool, option(None, "Give a row to a query with no match.", None, "--keep-unmatched")
    ] = False
    keep_columns: Annotated[
        bool, option(None, "Copy the columns of --queries to each row.", None, "--keep-columns")
    ] = False


@dataclass(frozen=True)
class MeasureOptions:
    measure: Annotated[list[str] | None, option("NAME", _MEASURES, MEASURING)] = None
    aggregate: Annotated[
        str | None,
        option(
            "NAME",
            "How the scores of a concept's texts become one: max (default), mean, min or softmax.",
            MEASURING,
        ),
    ] = None
    ancestors: Annotated[
        float | None,
        option("A", "Ancestors count with weights A, A², and so on.", MEASURING, min=0, max=1),
    ] = None


@dataclass(frozen=True)
class ResourceOptions:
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
    text: Annotated[
        str | None, argument("[TEXT]", "A term, an id, a sentence or a paragraph.")
    ] = None,
    *,
    source: SpaceOptions,
    queries: Annotated[
        Path | None, option("TABLE", "Columns query_id and text, in place of TEXT.")
    ] = None,
    branch: Branches = None,
    hit_options: HitOptions,
    output: Annotated[Path | None, output_option(f"{SSSOM}, ")] = None,
    measure_options: MeasureOptions,
    train: Annotated[
        Path | None,
        option(
            "TABLE",
            "Learn the weights from columns text and relevant (IRIs joined by |).",
            LEARNING,
        ),
    ] = None,
    save: Annotated[
        Path | None, option("DIR", "Save the learned weights in a folder.", LEARNING)
    ] = None,
    model: Annotated[
        Path | None, option("DIR", "Use weights that were saved with --save.", LEARNING)
    ] = None,
    grid: Annotated[
        str | None,
        option(
            "NAME",
            "Vary ancestors, or a measure's share, over labelled --queries; -o x.svg draws it.",
            LEARNING,
        ),
    ] = None,
    resource_options: ResourceOptions,
    common: CommonOptions,
    batch_options: BatchOptions,
) -> None:
    """Rank the concepts that a text is about.

    Example: lsa-index search "a baby in its mother's pouch" --ontology ontologies/koala.ttl
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.core.errors import InputError
    from lsa_index.core.workers import Workers
    from lsa_index.lsa.measures.registry import Resources
    from lsa_index.ontologies.search.parts import query_parts
    from lsa_index.ontologies.search.queries import Query, read_queries
    from lsa_index.ontologies.search.search import ranker_for

    given = (
        text,
        source,
        queries,
        branch,
        hit_options,
        measure_options,
        train,
        model,
        grid,
        resource_options,
        replace(common, workers=None),
    )
    destination = Destination(
        output, given, [".svg" if grid else SSSOM], batch_options=batch_options
    )
    if hit_options.keep_columns and destination.format == SSSOM:
        raise InputError("SSSOM has its own columns; for --keep-columns, write .tsv or .csv")
    has_text = text is not None
    if (has_text and queries) or not (has_text or queries or train or save):
        raise InputError("give either a TEXT to search for, or --queries TABLE")
    if grid and not queries:
        raise InputError("--grid needs --queries, with the right concepts in a column `relevant`")
    if model and measure_options != MeasureOptions():
        raise InputError(
            "--model holds the measures; leave out --measure, --aggregate and --ancestors"
        )
    options, space = inputs.read_options(common), inputs.space(source, common)
    ranker = ranker_for(
        space,
        Resources(**vars(resource_options), options=options),
        branches=branch or (),
        measures=measure_options.measure or (),
        aggregate=measure_options.aggregate or "max",
        ancestors=measure_options.ancestors,
        saved_model=model,
        examples=list(read_queries(train, options, labelled=True)) if train else (),
    )
    if save:
        ranker.model.save(save)
    if grid and queries:
        _write_grid(list(read_queries(queries, options, labelled=True)), ranker, grid, destination)
    elif batch_options.parts:
        if not queries or hit_options.keep_columns:
            raise InputError("--parts needs --queries, and cannot be used with --keep-columns")
        workers = Workers(common.workers, batch_options.scheduler)
        _search_in_parts(query_parts(queries, options), ranker, hit_options, destination, workers)
    elif has_text or queries:
        texts: Iterable[Query] = [Query("q1", text or "")]
        if queries:
            texts = read_queries(queries, options, with_others=hit_options.keep_columns)
        workers = Workers(common.workers, batch_options.scheduler)
        _write_hits(texts, ranker, hit_options, destination, workers)


def _write_grid(
    labelled: "list[Query]", ranker: "Ranker", parameter: str, destination: "Destination"
) -> None:
    from lsa_index.cli.progress import progress
    from lsa_index.ontologies.search.quality import GRID, GridPoint, grid_search
    from lsa_index.reports.curve import write_curve

    points = list(
        progress(grid_search(ranker, labelled, parameter), "searching the grid", len(GRID))
    )
    if destination.path and destination.format == ".svg":
        write_curve(destination.path, points)
    else:
        destination.write(GridPoint, points)


def _finder(ranker: "Ranker", hit_options: HitOptions, usual_top: int = USUAL_TOP) -> "HitFinder":
    from lsa_index.ontologies.search.hits import HitFinder
    from lsa_index.ontologies.search.ranking import Cut

    is_cut = hit_options.threshold is not None or hit_options.min_confidence is not None
    top = hit_options.top or (None if is_cut else usual_top)
    cut = Cut(top=top, threshold=hit_options.threshold, min_confidence=hit_options.min_confidence)
    return HitFinder(ranker, cut)


def _search_in_parts(
    parts: "list[QueryPart]",
    ranker: "Ranker",
    hit_options: HitOptions,
    destination: "Destination",
    workers: "Workers",
) -> None:
    from lsa_index.cli.in_parts import run_in_parts
    from lsa_index.ontologies.search.hits import ConceptHit
    from lsa_index.ontologies.search.parts import QueryPart

    finder = _finder(ranker, hit_options)
    job = finder if hit_options.keep_unmatched else finder.matched
    run_in_parts(parts, QueryPart.shards, job, ConceptHit, destination, ranker.fitting(workers))


def _write_hits(
    queries: "Iterable[Query]",
    ranker: "Ranker",
    hit_options: HitOptions,
    destination: "Destination",
    workers: "Workers",
) -> None:
    from lsa_index.cli.output import with_progress
    from lsa_index.core.files import write_text
    from lsa_index.ontologies.search.hits import ConceptHit
    from lsa_index.ontologies.search.search import search_batch
    from lsa_index.reports.term_mappings import literal_sssom, with_input_columns

    as_sssom = destination.format == SSSOM
    finder = _finder(ranker, hit_options, usual_top=1 if as_sssom else USUAL_TOP)
    # These two outputs need the queries again. For any other, the queries are streamed.
    held = list(queries) if as_sssom or hit_options.keep_columns else []
    run = search_batch(held or queries, finder, workers, keep_unmatched=hit_options.keep_unmatched)
    if as_sssom and destination.path:
        texts = {query.query_id: query.text for query in held}
        mapping = literal_sssom(with_progress(run), texts, ranker.concepts.directory)
        write_text(destination.path, mapping)
    elif hit_options.keep_columns:
        columns, rows = with_input_columns(run, held)
        names = list(columns)
        theirs = names[: names.index("rank")]
        destination.write(columns, rows, [*theirs, *_SHOWN[1:]])
    else:
        destination.write(ConceptHit, run, _SHOWN)
