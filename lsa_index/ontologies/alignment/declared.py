"""The links between two ontologies that their own files declare."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lsa_index.core.ontology import local_name
from lsa_index.ontologies.alignment.pairs import DeclaredLink
from lsa_index.ontologies.alignment.side import Side

ID, EQUIVALENT, XREF = "sssom:subject_id", "skos:exactMatch", "oboInOwl:hasDbXref"
# An xref may point to a class that is only similar. The same is true of a shared xref.
STATED_TRUST, XREF_TRUST, SHARED_TRUST = 1.0, 0.9, 0.75
_NOT_A_CLASS = re.compile(r"(?i)(pmid|doi|isbn|issn|url|orcid|goc|https?):")


def _key(identifier: str) -> str:
    """The same for an OBO IRI and its CURIE."""
    name = local_name(identifier) if "/" in identifier else identifier
    is_obo = re.fullmatch(r"[A-Za-z]+[_:][A-Za-z]*\d\w*", name)
    return name.replace("_", ":", 1).casefold() if is_obo else identifier


def _ids(side: Side) -> dict[str, list[tuple[int, str, str]]]:
    """For each id, the entities that have it, with the field and the id as it is written."""
    holders = defaultdict(list)
    for place, entity in enumerate(side.entities):
        fields = (ID, [entity.iri]), (EQUIVALENT, entity.equivalents), (XREF, entity.xrefs)
        for name, texts in fields:
            for text in texts:
                if name == ID or text not in side.place:
                    holders[_key(text)].append((place, name, text))
    return holders


def declared_links(source: Side, target: Side) -> Iterator[tuple[int, int, DeclaredLink]]:
    """An id that several entities of one file share is not used."""
    ours, theirs = _ids(source), _ids(target)
    for key in sorted(ours.keys() & theirs.keys()):
        (one, our_field, text), (other, their_field, their_text) = ours[key][0], theirs[key][0]
        if any(len({entry[0] for entry in side[key]}) > 1 for side in (ours, theirs)):
            continue
        fields = {our_field, their_field}
        if fields == {ID} and text != their_text:  # two files may both number from C_1
            continue
        if XREF not in fields:
            trust = STATED_TRUST
        elif ID in fields:
            trust = XREF_TRUST
        else:
            trust = 0 if _NOT_A_CLASS.match(text) or ":" not in text else SHARED_TRUST
        if trust:
            yield (
                one,
                other,
                DeclaredLink(
                    our_field, their_field, their_text if our_field == ID else text, trust
                ),
            )
