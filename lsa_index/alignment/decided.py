"""A person's decisions, as they apply to the two ontologies that are being aligned."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.ontology.mappings import BROAD, EXACT, MANUAL, NARROW, Cell, Match
from lsa_index.ontology.model import Entity, Ontology

_TURNED = {BROAD: NARROW, NARROW: BROAD}


def _entities(ontology: Ontology) -> dict[str, tuple[str, Entity]]:
    kinds = {
        "individual": ontology.individuals,
        "property": ontology.properties,
        "class": ontology.classes,
    }
    return {entity.iri: (kind, entity) for kind, own in kinds.items() for entity in own}


def decided_matches(cells: Iterable[Cell], source: Ontology, target: Ontology) -> Iterator[Match]:
    """A decision may have been made with the ontologies in the other order."""
    cells, ours, theirs = list(cells), _entities(source), _entities(target)
    known: dict[tuple[str, str, str], bool] = {}
    unknown = []
    for cell in cells:
        if not (cell.subject in ours and cell.object in theirs):
            turned = _TURNED.get(cell.predicate, cell.predicate)
            cell = replace(cell, subject=cell.object, object=cell.subject, predicate=turned)
        if not (cell.subject in ours and cell.object in theirs):
            unknown.append(f"{cell.object} and {cell.subject}")
            continue
        (kind, one), (_, other) = ours[cell.subject], theirs[cell.object]
        if (key := (one.iri, other.iri, cell.predicate)) in known:
            if known[key] != cell.holds:
                raise InputError(
                    f"{one.label} and {other.label} are both accepted and rejected; keep one row"
                )
            continue
        known[key] = cell.holds
        status = "accepted" if cell.holds else "rejected"
        names = one.iri, one.label, other.iri, other.label
        yield Match(*names, 1.0, kind, status, f"you {status} it", cell.predicate or EXACT, MANUAL)
    if unknown and not known:
        raise InputError(
            f"none of the decisions is about {source.name} and {target.name}; check the file"
        )
    if unknown:
        notes.warning(f"decisions about unknown entities are left out: {listing(unknown, 3)}")
