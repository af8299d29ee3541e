"""The `align` command."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from lsa_index.cli.options import (
    SSSOM,
    CommonOptions,
    Encoder,
    MethodOptions,
    ModelOptions,
    argument,
    option,
    output_option,
)
from lsa_index.core.errors import InputError, notes

if TYPE_CHECKING:
    from lsa_index.formats.ontology.mappings import Match

NOTED_DROPS = 5


@dataclass(frozen=True)
class MatchOptions:
    decisions: Annotated[
        list[Path] | None,
        option("FILE", "Keep the decisions in this reviewed mapping. Repeatable."),
    ] = None
    synonyms: Annotated[
        Path | None, option("TABLE", "Words that mean the same, or translations: a row for each.")
    ] = None
    broader: Annotated[
        bool, option(None, "Also propose broader and narrower matches.", None, "--broader")
    ] = False
    individuals: Annotated[bool, option(None, "Also match individuals.", None, "--individuals")] = (
        False
    )


def _check_counts(ontologies: int, output_format: str) -> None:
    if ontologies < 2:
        raise InputError("give two ontologies or more")
    if ontologies > 2 and output_format == ".rdf":
        raise InputError("the format .rdf holds only two ontologies; write .sssom.tsv")


def _shown(ontologies: int, matching: MatchOptions, model: ModelOptions) -> list[str]:
    """The columns for a terminal."""
    columns = ["subject_label", "object_label", "score", "kind", "reason"]
    if matching.broader:
        columns.insert(1, "predicate_id")
    if ontologies > 2:
        columns += ["subject_source", "object_source"]
    return [*columns, "opinion"] if model.model else columns


def align(
    ontologies: Annotated[
        list[Path],
        argument("ONTOLOGY ONTOLOGY...", "The ontology to map from, and those to map to."),
    ],
    *,
    threshold: Annotated[
        float | None, option("X", "The lowest confidence to keep. Default: 0.66.", min=0, max=1)
    ] = None,
    near_misses: Annotated[
        Path | None,
        option("FILE", "Write a table of the pairs that were dropped or just below the threshold."),
    ] = None,
    merged: Annotated[
        Path | None, option("FILE", "Also write the ontologies and their matches as one, in .ttl.")
    ] = None,
    match_options: MatchOptions,
    output: Annotated[
        Path | None, output_option(".html (to review), .sssom.tsv, .rdf (Alignment format), .ttl, ")
    ] = None,
    encoder: Encoder = None,
    common: CommonOptions,
    tuning: MethodOptions,
    model_options: ModelOptions,
) -> None:
    """Map the equivalent classes and properties of two ontologies or more, one to one.

    Example: lsa-index align ontologies/newspaper.ttl ontologies/university.ttl -o mapping.sssom.tsv
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, check_distinct, check_new
    from lsa_index.core.files import write_text
    from lsa_index.formats.ontology.mapping_files import (
        read_decisions,
        read_metadata,
        read_synonyms,
    )
    from lsa_index.formats.ontology.mappings import Match
    from lsa_index.ontologies.alignment.align import THRESHOLD, align_ontologies, named_apart
    from lsa_index.reports.mappings import RDF_FORMATS, sssom
    from lsa_index.reports.merged import merged_turtle
    from lsa_index.reports.review_page import write_review_page

    given = ontologies, match_options
    destination = Destination(output, given, [".html", SSSOM, *RDF_FORMATS])
    _check_counts(len(ontologies), destination.format)
    if merged:
        check_new(merged, given)
        if merged.suffix.lower() != ".ttl":
            raise InputError(f"{merged}: the merged ontology is Turtle; end its name with .ttl")
    check_distinct(output, near_misses, merged)
    review = Destination(near_misses, given)
    language, options = inputs.language(common), inputs.read_options(common)
    read = named_apart(inputs.ontology_files(ontologies, common).closures())
    threshold = THRESHOLD if threshold is None else threshold
    reviewed = match_options.decisions or []
    metadata: dict[str, Any] = {}
    for path in reviewed:
        metadata = read_metadata(path, options) | metadata
    pairs = align_ontologies(
        *read,
        threshold=threshold,
        near_misses=True,
        method=tuning.method or "combined",
        rank=tuning.rank,
        language=language.code,
        stop_words=language.stop_words,
        encoder=encoder,
        decisions=[cell for path in reviewed for cell in read_decisions(path, options)],
        synonyms=read_synonyms(match_options.synonyms, options) if match_options.synonyms else (),
        broader=match_options.broader,
        individuals=match_options.individuals,
        model=model_options.model or "",
        server=model_options.server or "",
        send_to=model_options.send_to or "",
    )
    matches = [match for match in pairs if match.in_mapping]
    rejected = [match for match in pairs if match.status == "rejected"]
    if output and destination.format == ".html":
        write_review_page(output, pairs, read, threshold, metadata)
    elif output and destination.format == SSSOM:
        write_text(output, sssom(matches + rejected, read, metadata))
    elif output and destination.format in RDF_FORMATS:
        write_text(output, RDF_FORMATS[destination.format](matches, read))
    else:
        shown = _shown(len(read), match_options, model_options)
        destination.write(Match, matches, shown)
    if rejected and output and destination.format not in (".html", SSSOM):
        notes.info(
            f"{output} does not list the rejected pairs, so keep your --decisions for the next run"
        )
    if merged:
        write_text(merged, merged_turtle(read, matches))
    if near_misses:
        review.write(Match, [match for match in pairs if not match.in_mapping])
    _summarise(pairs, is_listed=bool(near_misses) or destination.format == ".html")


def _summarise(pairs: Sequence["Match"], *, is_listed: bool) -> None:
    from lsa_index.core.errors import notes

    for match in [match for match in pairs if match.status == "dropped"][:NOTED_DROPS]:
        notes.info(f"dropped {match.subject_label} = {match.object_label}: {match.reason}")
    counts = Counter(match.status for match in pairs)
    parts = [f"matches: {counts['match'] + counts['accepted']:,}"]
    parts.append(f"near misses: {counts['near-miss']:,}")
    parts += [f"{s}: {counts[s]:,}" for s in ("dropped", "accepted", "rejected") if counts[s]]
    if (counts["near-miss"] or counts["dropped"]) and not is_listed:
        parts.append("--near-misses FILE lists the pairs that were left out")
    notes.info("; ".join(parts))
