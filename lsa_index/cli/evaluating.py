"""The commands `evaluate` and `agreement`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import CommonOptions, Output, argument, option


def evaluate(
    results: Annotated[Path, argument("RESULTS", "A file that score, align or search wrote.")],
    *,
    grades: Annotated[Path | None, option("TABLE", "For score: a teacher's grades.")] = None,
    against: Annotated[
        Path | None, option("RESULTS", "With --grades: another run of score, to compare with.")
    ] = None,
    mapping: Annotated[
        Path | None, option("FILE", "For align: a reference, in SSSOM or Alignment RDF.")
    ] = None,
    queries: Annotated[
        Path | None, option("TABLE", "For search: queries with a column relevant.")
    ] = None,
    output: Output = None,
    common: CommonOptions,
) -> None:
    """Measure scores, a mapping or a search against the right answers.

    Example: lsa-index evaluate scores.csv --grades essays/koala-grades.csv
    """
    from lsa_index.cli.inputs import read_options
    from lsa_index.cli.output import Destination
    from lsa_index.core.errors import InputError
    from lsa_index.formats.ontology.mapping_files import read_with_reference
    from lsa_index.marking.scoring.evaluate import Agreement, evaluated
    from lsa_index.ontologies.alignment.quality import MappingQuality
    from lsa_index.ontologies.search.quality import SearchQuality, evaluate_search

    destination = Destination(output, (results, grades, against, mapping, queries))
    options = read_options(common)
    if len([path for path in (grades, mapping, queries) if path]) != 1:
        raise InputError("give the right answers with one of --grades, --mapping and --queries")
    if against and not grades:
        raise InputError("--against compares two runs of score, so it needs --grades")
    if grades:
        shown = [own.name for own in fields(Agreement) if against or "gain" not in own.name]
        destination.write(Agreement, evaluated(results, grades, against, options), shown)
    elif mapping:
        proposed, expected = read_with_reference(results, mapping, options)
        destination.write(MappingQuality, [MappingQuality.of(proposed, expected)])
    elif queries:
        destination.write(SearchQuality, [evaluate_search(results, queries, options)])


def agreement(
    tables: Annotated[
        list[Path], argument("TABLES...", "One for each marker: grades, or marks by key point.")
    ],
    *,
    output: Output = None,
    common: CommonOptions,
) -> None:
    """Measure how well two or more markers agree, and list the essays to discuss.

    Example: lsa-index agreement essays/koala-grades.csv essays/koala-second-grades.csv
    """
    from lsa_index.cli.inputs import read_options
    from lsa_index.cli.output import Destination
    from lsa_index.marking.markbook.agreement import MarkerAgreement, agreement_of_tables

    destination = Destination(output, tables)
    destination.write(MarkerAgreement, agreement_of_tables(tables, read_options(common)))
