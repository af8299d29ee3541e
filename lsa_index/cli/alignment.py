"""The `align` command."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    Common,
    Encoder,
    Method,
    argument,
    option,
    output_option,
)


def align(
    source: Annotated[Path, argument("ONTOLOGY", "The mapping's subjects.")],
    target: Annotated[Path, argument("ONTOLOGY", "The mapping's objects.")],
    *,
    threshold: Annotated[
        float | None, option("X", "The lowest confidence to keep. Default: 0.66.", min=0, max=1)
    ] = None,
    near_misses: Annotated[
        Path | None, option("FILE", "Write the pairs just under it to a table, for review.")
    ] = None,
    output: Annotated[
        Path | None, output_option(".sssom.tsv, .rdf (Alignment format), .ttl, ")
    ] = None,
    encoder: Encoder = None,
    common: Common,
    tuning: Method,
) -> None:
    """Map the equivalent classes and properties of two ontologies, one to one.

    Example: lsa-index align ontologies/newspaper.ttl ontologies/university.ttl -o mapping.sssom.tsv
    """
    from lsa_index.alignment.align import THRESHOLD, align_ontologies
    from lsa_index.base.errors import notes
    from lsa_index.base.files import write_text
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, check_distinct
    from lsa_index.ontology.mappings import Match
    from lsa_index.reports.mappings import MAPPING_FORMATS

    destination = Destination(output, (source, target), MAPPING_FORMATS)
    check_distinct(output, near_misses)
    review = Destination(near_misses, (source, target))
    language = inputs.language(common)
    ours, theirs = inputs.ontology_files([source, target], common).closures()
    found = align_ontologies(
        ours,
        theirs,
        threshold=THRESHOLD if threshold is None else threshold,
        near_misses=True,
        method=tuning.method or "combined",
        rank=tuning.rank,
        language=language.code,
        stop_words=language.stop_words,
        encoder=encoder,
    )
    matches, near = ([m for m in found if m.status == status] for status in ("match", "near-miss"))
    if output and destination.format in MAPPING_FORMATS:
        write_text(output, MAPPING_FORMATS[destination.format](matches, ours, theirs))
    else:
        destination.write(Match, matches, "subject_label object_label score kind".split())
    if near_misses:
        review.write(Match, near)
    hint = "; --near-misses FILE lists them" * bool(near and not near_misses)
    notes.info(f"matches: {len(matches):,}; near misses: {len(near):,}{hint}")
