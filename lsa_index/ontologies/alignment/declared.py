"""The links between two ontologies that their own files declare."""

import re
from collections import defaultdict
from typing import NamedTuple

from lsa_index.core.ontology import local_name
from lsa_index.ontologies.alignment.names import ID
from lsa_index.ontologies.alignment.pairs import DeclaredLink
from lsa_index.ontologies.alignment.side import Ends, Side

EQUIVALENT, XREF = "skos:exactMatch", "oboInOwl:hasDbXref"
# An xref may point to a class that is only similar. The same is true of a shared xref.
STATED_TRUST, XREF_TRUST, SHARED_TRUST = 1.0, 0.9, 0.75
_NOT_A_CLASS = re.compile(r"(?i)(pmid|doi|isbn|issn|url|orcid|goc|https?):")


def _key(identifier: str) -> str:
    """The same for an OBO IRI and its CURIE."""
    name = local_name(identifier) if "/" in identifier else identifier
    is_obo = re.fullmatch(r"[A-Za-z]+[_:][A-Za-z]*\d\w*", name)
    return name.replace("_", ":", 1).casefold() if is_obo else identifier


class _Id(NamedTuple):
    """An id that an entity has, or points to."""

    place: int  # of the entity
    field: str
    text: str  # as it is written


def _ids(side: Side) -> dict[str, _Id]:
    """An id that several entities share is left out."""
    holders = defaultdict(list)
    for place, entity in enumerate(side.entities):
        fields = (ID, [entity.iri]), (EQUIVALENT, entity.equivalents), (XREF, entity.xrefs)
        for name, texts in fields:
            for text in texts:
                if name == ID or text not in side.place:
                    holders[_key(text)].append(_Id(place, name, text))
    return {key: ids[0] for key, ids in holders.items() if ids[0].place == ids[-1].place}


def _trust(ours: _Id, theirs: _Id) -> float:
    fields = {ours.field, theirs.field}
    if fields == {ID} and ours.text != theirs.text:  # two files may both number from C_1
        return 0
    if XREF not in fields:
        return STATED_TRUST
    if ID in fields:
        return XREF_TRUST
    names_a_class = ":" in ours.text and not _NOT_A_CLASS.match(ours.text)
    return SHARED_TRUST if names_a_class else 0


def declared_links(source: Side, target: Side) -> dict[Ends, DeclaredLink]:
    """For each pair that is linked, its most trusted link."""
    our_ids, their_ids = _ids(source), _ids(target)
    links: dict[Ends, DeclaredLink] = {}
    for key in sorted(our_ids.keys() & their_ids.keys()):
        ours, theirs = our_ids[key], their_ids[key]
        ends, trust = (ours.place, theirs.place), _trust(ours, theirs)
        if not trust or (ends in links and links[ends].trust > trust):
            continue
        links[ends] = DeclaredLink(
            subject_field=ours.field,
            object_field=theirs.field,
            text=theirs.text if ours.field == ID else ours.text,
            trust=trust,
        )
    return links
