"""A comparison as a clustered heat map and a searchable list."""

from collections.abc import Sequence
from pathlib import Path

from lsa_index.alignment.compare import Comparison, Neighbour
from lsa_index.alignment.heat import heat_map
from lsa_index.reports.pages import write_page


def write_compare_page(path: Path, comparison: Comparison, pairs: Sequence[Neighbour]) -> None:
    heat = heat_map(comparison, pairs)
    names = [ontology.name for ontology in comparison.space.ontologies]
    number = {(names[item.ontology], item.id): n for n, item in enumerate(comparison.items)}
    once = {
        frozenset([(p.subject_ontology, p.subject_id), (p.object_ontology, p.object_id)]): p
        for p in reversed(pairs)
    }
    data = {
        "items": [[item.label, names[item.ontology], item.id] for item in comparison.items],
        "pairs": [
            [
                number[p.subject_ontology, p.subject_id],
                number[p.object_ontology, p.object_id],
                round(p.score, 3),
                ", ".join(p.terms),
            ]
            for p in sorted(once.values(), key=lambda pair: -pair.score)
        ],
        **{
            side: [[number[names[item.ontology], item.id] for item in group] for group in groups]
            for side, groups in (("rows", heat.rows), ("columns", heat.columns))
        },
    }
    write_page(path, "compare.html", names=names, heat=heat, cells=heat.cells.tolist(), data=data)
