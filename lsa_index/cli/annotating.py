"""The command that lists the concepts and relations in essays."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    BatchOptions,
    Branches,
    CommonOptions,
    Essays,
    SpaceOptions,
    option,
    output_option,
)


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
    others, workers = (
        paths_in(output, source, common),
        Workers(common.workers, batch_options.scheduler),
    )
    if batch_options.parts:
        from lsa_index.cli.in_parts import EssaysInParts

        parts = EssaysInParts(essays, common, others)
        if relations:
            parts.run(annotator.relations, RelationMention, destination, workers)
        else:
            parts.run(annotator.mentions, ConceptMention, destination, workers)
        return
    reader = inputs.EssayInput(essays, common, others)
    batch = reader.batch(split=False)
    if relations:
        stated = annotate_batch(batch, space, annotator.relations, workers)
        shown = "essay_id paragraph status subject predicate object sentence".split()
        destination.write(RelationMention, stated, shown)
    else:
        named = annotate_batch(batch, space, annotator.mentions, workers)
        destination.write(
            ConceptMention, named, "essay_id paragraph text label curie negated".split()
        )
    reader.finish()
