"""A page on which a person accepts or rejects a mapping's pairs, and downloads it as SSSOM."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lsa_index.core.ontology import Ontology, local_name
from lsa_index.formats.essays.batch import fingerprint
from lsa_index.formats.ontology.mappings import MANUAL, Match
from lsa_index.reports.mappings import SssomTable
from lsa_index.reports.pages import write_page

MOST_LISTED = 12  # of an entity's synonyms, parents or children


def by_doubt(matches: Sequence[Match], threshold: float) -> list[Match]:
    """The pairs nearest the threshold first, and those that are decided last."""
    decided = "accepted", "rejected"
    return sorted(matches, key=lambda m: (m.status in decided, round(abs(m.score - threshold), 6)))


def _cards(ontology: Ontology, wanted: set[str]) -> dict[str, dict[str, Any]]:
    entities = {e.iri: e for e in (*ontology.individuals, *ontology.properties, *ontology.classes)}
    children = defaultdict(list)
    for entity in (*ontology.classes, *ontology.properties):
        for parent in entity.parents:
            children[parent].append(entity.iri)

    def listed(texts: Sequence[str]) -> str:
        shown, rest = ", ".join(texts[:MOST_LISTED]), len(texts) - MOST_LISTED
        return f"{shown}, and {rest:,} more" if rest > 0 else shown

    def labels(iris: Sequence[str]) -> str:
        return listed([entities[i].label if i in entities else local_name(i) for i in iris])

    cards = {}
    for entity in map(entities.__getitem__, sorted(wanted)):
        facts = {
            "IRI": entity.iri,
            "Definition": " ".join(entity.definitions),
            "Synonyms": listed(entity.synonyms),
            "Parents": labels(entity.parents),
            "Children": labels(children[entity.iri]),
            "Domain": labels(entity.domains),
            "Range": labels(entity.ranges),
        }
        cards[entity.iri] = {"label": entity.label, "facts": [f for f in facts.items() if f[1]]}
    return cards


def write_review_page(
    path: Path,
    matches: Sequence[Match],
    source: Ontology,
    target: Ontology,
    threshold: float,
    metadata: Mapping[str, Any],
) -> None:
    """Each pair has an SSSOM line for every decision, so the page only has to choose one."""
    table = SssomTable(source, target, metadata, with_modifier=True)
    pairs = []
    for m in by_doubt(matches, threshold):
        decided = replace(m, score=1.0, mapping_justification=MANUAL, reason="", match_string="")
        decided = replace(decided, subject_match_field="", object_match_field="")
        lines = {s: table.line(replace(decided, status=s)) for s in ("accepted", "rejected")}
        if m.status in lines:  # an earlier decision keeps its comment
            lines[m.status] = table.line(m)
        lines["match"] = table.line(m) if m.status == "match" else ""
        pairs.append(
            {
                "ends": [m.subject_id, m.object_id],
                "predicate": m.predicate_id,
                "status": m.status,
                "lines": lines,
                "score": round(m.score, 2),
                "reason": m.reason,
            }
        )
    names = " ".join([*source.iris, source.name, *target.iris, target.name])
    # Other decisions give another key, so that older ones in the browser do not hide them.
    given = sorted(table.line(m) for m in matches if m.mapping_justification == MANUAL)
    data = {
        "key": f"lsa-index review {names} {fingerprint(''.join(given))}",
        "head": table.text([]),
        "cards": [
            _cards(source, {match.subject_id for match in matches}),
            _cards(target, {match.object_id for match in matches}),
        ],
        "pairs": pairs,
    }
    write_page(path, "review.html", names=(source.name, target.name), data=data)
