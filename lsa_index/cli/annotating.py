"""The command that lists the concepts and relations in essays."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from lsa_index.cli.options import (
    BatchOptions,
    Branches,
    CommonOptions,
    Essays,
    SpaceOptions,
    option,
    output_option,
)

_SHOWN_CONCEPTS = "essay_id paragraph text label curie negated".split()
_SHOWN_RELATIONS = "essay_id paragraph status subject predicate object sentence".split()


def annotate(
    essays: Essays,
    *,
    source: SpaceOptions,
    relations: Annotated[
        bool,
        option(
            None, "List the relations that are stated, denied or reversed.", None, "--relations"
        ),
    ] = False,
    branch: Branches = None,
    output: Annotated[Path | None, output_option(".ttl, .jsonld, ")] = None,
    common: CommonOptions,
    batch_options: BatchOptions,
) -> None:
    """List the concepts that each paragraph names, or the relations that it states.

    Example: lsa-index annotate essays/koalas --ontology ontologies/koala.ttl --relations
    """
    from dataclasses import replace

    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, paths_in
    from lsa_index.core.workers import Workers
    from lsa_index.ontologies.annotating.annotate import annotate_batch, annotator_for
    from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention
    from lsa_index.reports.tables import RDF_FORMATS

    given = (essays, source, relations, branch, replace(common, workers=None))
    destination = Destination(output, given, batch_options=batch_options, more_tables=RDF_FORMATS)
    space = inputs.space(source, common)
    annotator = annotator_for(space, branch or ())
    others = paths_in(output, source, common)
    workers = Workers(common.workers, batch_options.scheduler)
    kind = RelationMention if relations else ConceptMention
    job: Callable[..., list[Any]] = annotator.relations if relations else annotator.mentions
    if batch_options.parts:
        from lsa_index.cli.in_parts import EssaysInParts

        EssaysInParts(essays, common, others).run(job, kind, destination, workers)
        return
    reader = inputs.EssayInput(essays, common, others)
    found = annotate_batch(reader.batch(split=False), space, job, workers)
    destination.write(kind, found, _SHOWN_RELATIONS if relations else _SHOWN_CONCEPTS)
    reader.finish()
