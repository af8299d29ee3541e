"""A page on which a person accepts or rejects a mapping's pairs, and downloads it as SSSOM."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lsa_index.core.ontology import Ontology
from lsa_index.formats.essays.batch import fingerprint
from lsa_index.formats.ontology.mappings import MANUAL, Match
from lsa_index.ontologies.alignment.review import Cards, by_doubt
from lsa_index.reports.mappings import SssomTable
from lsa_index.reports.pages import write_page


def write_review_page(
    path: Path,
    matches: Sequence[Match],
    ontologies: Sequence[Ontology],
    threshold: float,
    metadata: Mapping[str, Any],
) -> None:
    """Each pair has an SSSOM line for every decision, so the page only has to choose one."""
    table = SssomTable(ontologies, metadata, with_modifier=True)
    pairs, cards = [], Cards(ontologies)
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
                "sources": [m.subject_source, m.object_source],
                "predicate": m.predicate_id,
                "status": m.status,
                "lines": lines,
                "score": round(m.score, 2),
                "reason": m.reason,
                "opinion": m.opinion,
                "cards": [card._asdict() for card in cards.of(m)],
            }
        )
    names = " ".join(name for own in ontologies for name in (*own.iris, own.name))
    # Other decisions give another key, so that older ones in the browser do not hide them.
    given = sorted(table.line(m) for m in matches if m.mapping_justification == MANUAL)
    data = {
        "key": f"lsa-index review {names} {fingerprint(''.join(given))}",
        "head": table.text([]),
        "pairs": pairs,
    }
    write_page(path, "review.html", names=[own.name for own in ontologies], data=data)
