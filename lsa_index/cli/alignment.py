"""The commands that set ontologies side by side."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    Common,
    Encoder,
    Method,
    PageOutput,
    Tuning,
    argument,
    option,
    output_option,
)


def compare(
    ontologies: Annotated[
        list[Path], argument("ONTOLOGY...", "Two or more ontologies, or one saved space.")
    ],
    *,
    top: Annotated[int, option("N", "Nearest classes for each class. Default: 5.", min=1)] = 5,
    name: Annotated[
        list[str] | None, option("NAME", "Only this class: a label, FILE:label or IRI. Repeatable.")
    ] = None,
    matrix: Annotated[
        bool, option(None, "Give every pair among the --name classes.", None, "--matrix")
    ] = False,
    relations: Annotated[
        bool, option(None, "Compare relations, not classes.", None, "--relations")
    ] = False,
    output: PageOutput = None,
    common: Common,
    tuning: Tuning,
) -> None:
    """Find each class's most related classes in other ontologies.

    Example: lsa-index compare ontologies/newspaper.ttl ontologies/university.ttl --name Editor
    """
    from lsa_index.alignment.compare import Comparison, Neighbour
    from lsa_index.base.errors import notes
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.reports.compare_page import write_compare_page
    from lsa_index.reports.terminal import print_matrix

    destination = Destination(output, (ontologies, tuning), [".html"])
    comparison = Comparison(
        inputs.named_space(ontologies, tuning, common, apart=False), relations=relations
    )
    pairs = comparison.neighbours(name or (), top, matrix)
    if not pairs:
        notes.warning("nothing is related: no pair has a cosine above 0")
    if output and destination.format == ".html":
        write_compare_page(output, comparison, pairs)
    elif matrix and destination.is_terminal:
        print_matrix(pairs)
    else:
        destination.write(
            Neighbour, pairs, "subject_label object_label object_ontology score terms".split()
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
