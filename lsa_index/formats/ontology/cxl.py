"""Reads a concept map that CmapTools exported as .cxl."""

from collections import defaultdict

from lsa_index.core.errors import listing, notes
from lsa_index.core.ontology import Ontology
from lsa_index.core.tables import Row
from lsa_index.core.xml import Element
from lsa_index.formats.ontology.tabular import ontology_from_rows
from lsa_index.language.segments import tidy

UNNAMED = "????"  # what CmapTools writes in a box that is not filled in
PLAIN_LINK = "is linked to"  # for a line with no linking phrase


def _labels(root: Element, tag: str) -> dict[str, str]:
    return {
        box.get("id"): tidy(box.get("label", "")).replace(UNNAMED, "")
        for box in root.iter("{*}" + tag)
    }


def read_cxl(root: Element, name: str) -> Ontology:
    concepts, phrases = _labels(root, "concept"), _labels(root, "linking-phrase")
    lines = [(line.get("from-id"), line.get("to-id")) for line in root.iter("{*}connection")]
    targets = defaultdict(list)
    for start, end in lines:
        targets[start].append(end)
    links = [(start, PLAIN_LINK, end) for start, end in lines if end in concepts]
    links += [
        (start, phrases[phrase] or PLAIN_LINK, end)
        for start, phrase in lines
        if phrase in phrases
        for end in targets[phrase]
    ]
    whole = [(a, said, b) for a, said, b in links if concepts.get(a) and concepts.get(b)]
    cells = [
        {"subject": concepts[a], "relation": said, "object": concepts[b]} for a, said, b in whole
    ]
    if loose := set(filter(None, phrases.values())) - {said for _, said, _ in whole}:
        notes.warning(
            f"{name}: these linking phrases join no two concepts: {listing(sorted(loose))}"
        )
    for box in root.iter("{*}concept"):
        if label := concepts[box.get("id")]:
            comment = f"{box.get('short-comment', '')} {box.get('long-comment', '')}"
            cells.append({"term": label, "definition": comment})
    return ontology_from_rows([Row(number, own) for number, own in enumerate(cells, 1)], name)
