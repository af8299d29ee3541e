"""A person's decisions, as they apply to the ontologies that are being aligned."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.ontology import Entity, Ontology
from lsa_index.formats.ontology.mappings import BROAD, EXACT, MANUAL, NARROW, Cell, Match
from lsa_index.language.words import name_key
from lsa_index.ontologies.alignment.reasons import match_of

NOTED_DECISIONS = 20
_TURNED = {BROAD: NARROW, NARROW: BROAD}


class _Entities:
    """An ontology's entities by IRI, or by a label that only one of them has."""

    def __init__(self, ontology: Ontology) -> None:
        self.name = ontology.name
        kinds = {
            "individual": ontology.individuals,
            "property": ontology.properties,
            "class": ontology.classes,
        }
        self._by_iri = {e.iri: (kind, e) for kind, own in kinds.items() for e in own}

    @cached_property
    def _by_label(self) -> dict[str, tuple[str, Entity]]:
        keyed = [(name_key(entity.label), (kind, entity)) for kind, entity in self._by_iri.values()]
        uses = Counter(key for key, _ in keyed)
        return {key: own for key, own in keyed if uses[key] == 1}

    def get(self, name: str) -> tuple[str, Entity] | None:
        """The entity's kind, and the entity."""
        return self._by_iri.get(name) or self._by_label.get(name_key(name))

    def __getitem__(self, name: str) -> tuple[str, Entity]:
        return self._by_iri.get(name) or self._by_label[name_key(name)]


def _located(cell: Cell, entities: Sequence[_Entities]) -> tuple[_Entities, _Entities, Cell] | None:
    """The two ontologies of a decision, and the decision in their order."""
    predicate = _TURNED.get(cell.predicate, cell.predicate)
    turned = replace(cell, subject=cell.object, object=cell.subject, predicate=predicate)
    for ours, theirs in combinations(entities, 2):
        for own in (cell, turned):
            if ours.get(own.subject) and theirs.get(own.object):
                return ours, theirs, own
    return None


def decided_matches(cells: Iterable[Cell], ontologies: Sequence[Ontology]) -> Iterator[Match]:
    entities = list(map(_Entities, ontologies))
    known: dict[tuple[str, str, str], bool] = {}
    unknown = []
    for given in cells:
        status = "accepted" if given.holds else "rejected"
        if not (located := _located(given, entities)):
            ends = given.subject, given.object
            lost = [end for end in ends if not any(own.get(end) for own in entities)] or ends
            unknown.append(f"{' = '.join(ends)} ({status}; not found: {listing(lost)})")
            continue
        ours, theirs, cell = located
        first, second, predicate = ours[cell.subject], theirs[cell.object], cell.predicate
        (kind, one), (_, other) = first, second
        if (key := (one.iri, other.iri, predicate)) in known:
            if known[key] != cell.holds:
                raise InputError(
                    f"{one.label} and {other.label} are both accepted and rejected; keep one row"
                )
            continue
        known[key] = cell.holds
        yield replace(
            match_of(one, other, (ours.name, theirs.name), score=1.0, kind=kind, status=status),
            reason=cell.comment or f"a person {status} it",
            predicate_id=predicate or EXACT,
            mapping_justification=MANUAL,
        )
    if unknown and not known:
        names = " and ".join(ontology.name for ontology in ontologies)
        raise InputError(f"none of the decisions is about {names}; check the file")
    for decision in unknown[:NOTED_DECISIONS]:
        notes.warning(
            f"left out a decision about something that is not in the ontologies: {decision}"
        )
    if len(unknown) > NOTED_DECISIONS:
        notes.warning(f"left out {len(unknown) - NOTED_DECISIONS:,} more such decisions")


def equivalences_decided(decided: Iterable[Match]) -> dict[tuple[str, str], bool]:
    """Whether each decided pair is equivalent. It is not, if one was accepted as broader."""
    verdicts = {}
    for match in decided:
        pair = match.subject_id, match.object_id
        if match.predicate_id == EXACT:
            verdicts[pair] = match.in_mapping
        elif match.in_mapping:
            verdicts.setdefault(pair, False)
    return verdicts
