"""The `compare` command."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    BuildOptions,
    CommonOptions,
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
    output: Annotated[Path | None, output_option(".html, .ttl, .jsonld, ")] = None,
    common: CommonOptions,
    tuning: BuildOptions,
) -> None:
    """Find each class's most related classes in other ontologies.

    Example: lsa-index compare ontologies/newspaper.ttl ontologies/university.ttl --name Editor
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.core.errors import notes
    from lsa_index.ontologies.alignment.compare import Comparison, Neighbour
    from lsa_index.reports.compare_page import write_compare_page
    from lsa_index.reports.tables import RDF_FORMATS
    from lsa_index.reports.terminal import print_matrix

    destination = Destination(output, (ontologies, tuning), [".html"], more_tables=RDF_FORMATS)
    comparison = Comparison(
        inputs.named_space(ontologies, tuning, common, apart=False), relations=relations
    )
    pairs = comparison.neighbours(name or (), top, matrix)
    if not pairs:
        notes.warning("nothing is related: no pair has a score above 0")
    if output and destination.format == ".html":
        write_compare_page(output, comparison, comparison.places(name or ()), pairs)
    elif matrix and destination.is_terminal:
        print_matrix(pairs)
    else:
        destination.write(
            Neighbour,
            pairs,
            "subject_label object_label object_ontology score reason terms".split(),
        )
