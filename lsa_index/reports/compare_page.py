"""A comparison as a page: each item with its neighbours, and a map of which groups are near."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lsa_index.ontologies.alignment.compare import Comparison, Neighbour
from lsa_index.ontologies.alignment.heat import heat_map
from lsa_index.reports.pages import write_page


def write_compare_page(
    path: Path, comparison: Comparison, asked: Sequence[int], pairs: Sequence[Neighbour]
) -> None:
    """`asked` has the places of the items whose neighbours were looked for."""
    names = [ontology.name for ontology in comparison.space.ontologies]
    items = comparison.items
    number = {(names[item.ontology], item.id): n for n, item in enumerate(items)}
    ends = [
        (number[p.subject_ontology, p.subject_id], number[p.object_ontology, p.object_id])
        for p in pairs
    ]
    heat = heat_map(comparison, ends, [pair.score for pair in pairs])
    linked = {one for one, _ in ends}
    lonely = Counter(names[items[n].ontology] for n in asked if n not in linked)
    data = {
        "items": [[item.label, names[item.ontology], item.id] for item in items],
        "asked": list(asked),
        "pairs": [
            [*own, round(p.score, 3), p.reason, ", ".join(p.terms)]
            for own, p in zip(ends, pairs, strict=True)
        ],
        "rows": heat.rows,
        "columns": heat.columns,
    }
    write_page(
        path,
        "compare.html",
        names=names,
        kinds="relations" if comparison.kind == "relation" else "classes",
        uses_names=comparison.uses_names,
        items=items,
        heat=heat,
        sides=[
            list(dict.fromkeys(names[items[n].ontology] for group in groups for n in group))
            for groups in (heat.rows, heat.columns)
        ],
        lonely=lonely,
        sizes=Counter(names[items[n].ontology] for n in asked),
        data=data,
    )
