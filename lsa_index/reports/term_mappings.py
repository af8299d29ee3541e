"""A search's hits as a mapping of the user's terms: with their other columns, or as SSSOM."""

from collections.abc import Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from lsa_index.core.results import columns_of
from lsa_index.core.runs import Run
from lsa_index.formats.ontology.directory import Directory
from lsa_index.formats.ontology.mappings import BUILT_IN_PREFIXES
from lsa_index.ontologies.search.hits import NO_MATCH, SIMILAR, ConceptHit
from lsa_index.ontologies.search.queries import Query
from lsa_index.reports.mappings import sssom_line, with_sssom_header

# A term that is a concept's narrow synonym has that concept as a broader match.
_PREDICATES = {
    "narrow synonym": "skos:broadMatch",
    "broad synonym": "skos:narrowMatch",
    "related synonym": "skos:relatedMatch",
    "xref": "skos:closeMatch",
    SIMILAR: "skos:closeMatch",
}
_SSSOM_COLUMNS = """subject_label subject_type predicate_id object_id object_label
    mapping_justification confidence similarity_score similarity_measure comment""".split()


def with_input_columns(
    hits: Run[ConceptHit], queries: Sequence[Query]
) -> tuple[dict[str, Any], Run[SimpleNamespace]]:
    """The columns and the rows. A header that is taken, such as "label", becomes "input_label"."""
    types = columns_of(ConceptHit)
    first, *ours = types
    theirs: list[str] = []
    for header in ("text", *(header for header, _ in queries[0].others)):
        name = header or "column"
        while name.casefold() in map(str.casefold, (first, *ours, *theirs)):
            name = f"input_{name}"
        theirs.append(name)
    cells = {q.query_id: (q.text, *(cell for _, cell in q.others)) for q in queries}

    def row(hit: ConceptHit) -> SimpleNamespace:
        return SimpleNamespace(**vars(hit), **dict(zip(theirs, cells[hit.query_id], strict=True)))

    columns = {name: types.get(name, str) for name in (first, *theirs, *ours)}
    return columns, hits.map(lambda shard: list(map(row, shard)))


def literal_sssom(
    hits: Iterable[ConceptHit], texts: Mapping[str, str], directory: Directory
) -> str:
    """Each query is an "rdfs literal". An empty one is left out, as a literal needs a label."""
    lines, used = [sssom_line(_SSSOM_COLUMNS)], {"semapv", "skos", "sssom"}
    for hit in hits:
        if not (text := " ".join(texts[hit.query_id].split())):
            continue
        is_named = hit.match not in (SIMILAR, NO_MATCH)
        used.add(hit.curie.partition(":")[0])
        row = (
            text,
            "rdfs literal",
            _PREDICATES.get(hit.match, "skos:exactMatch"),
            hit.curie or "sssom:NoTermFound",
            hit.label,
            "semapv:LexicalMatching" if is_named else "semapv:CompositeMatching",
            hit.confidence,
            None if hit.score is None else min(hit.score, 1),
            hit.measure,
            "; ".join(filter(None, (f"query {hit.query_id}", f"match: {hit.match}", hit.note))),
        )
        lines.append(sssom_line(row))
    known = BUILT_IN_PREFIXES | directory.prefixes
    prefixes = {name: known[name] for name in used & known.keys()}
    target = ", ".join(dict.fromkeys(ontology.name for ontology in directory.home.values()))
    return with_sssom_header("".join(lines), prefixes, "terms", target)
