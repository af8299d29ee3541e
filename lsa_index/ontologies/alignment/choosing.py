"""Chooses the matches among all the ontologies together, so that they agree with each other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from lsa_index.core.errors import listing, notes, repeated
from lsa_index.formats.ontology.mappings import BROAD, EXACT, NARROW, Match
from lsa_index.ontologies.alignment.coherence import Coherence, equivalence
from lsa_index.ontologies.alignment.pairs import Pair, one_to_one
from lsa_index.ontologies.alignment.reasons import as_match
from lsa_index.ontologies.alignment.scoring import Candidates

NEAR = 0.15  # a pair this far under the threshold is still listed as a near miss
KINDS = "class", "property", "individual"  # in the order in which they are chosen


class Member(NamedTuple):
    ontology: str
    iri: str


def members_of(match: Match) -> tuple[Member, Member]:
    return Member(match.subject_source, match.subject_id), Member(
        match.object_source, match.object_id
    )


def _labels(matches: Sequence[Match]) -> dict[Member, str]:
    return {
        member: label
        for match in matches
        for member, label in zip(
            members_of(match), (match.subject_label, match.object_label), strict=True
        )
    }


def _members(group: Candidates, pair: Pair) -> tuple[Member, Member]:
    one, other = group.iris(pair)
    return Member(group.source.ontology.name, one), Member(group.target.ontology.name, other)


class Chooser:
    """Equivalent entities form a concept.

    It gets at most one of each ontology, unless a person says otherwise, and never two that a
    person has kept apart.
    """

    def __init__(self, coherence: Coherence, decided: Sequence[Match]) -> None:
        self.coherence = coherence
        self._concepts: dict[Member, frozenset[Member]] = {}
        self._apart: set[frozenset[Member]] = set()
        for match in decided:
            self._add_decided(match)
        self._note_contradictions(decided)

    def _note_contradictions(self, decided: Sequence[Match]) -> None:
        """Several accepted pairs may together join what should stay apart."""
        labels = _labels(decided)
        for one, other in map(members_of, decided):
            if frozenset((one, other)) in self._apart and other in self._concept(one):
                notes.warning(
                    f"you kept {labels[one]} of {one.ontology} apart from {labels[other]} of "
                    f"{other.ontology}, but pairs that you accepted join them; change a decision"
                )
        for concept in dict.fromkeys(self._concepts.values()):
            for ontology in repeated(member.ontology for member in sorted(concept)):
                joined = listing(labels[own] for own in sorted(concept) if own.ontology == ontology)
                notes.warning(f"pairs that you accepted join {joined} of {ontology}; all are kept")

    def _add_decided(self, m: Match) -> None:
        """A match that a person accepted is kept even if it conflicts. A warning then says so."""
        if m.predicate_id == EXACT and m.in_mapping:
            self._join(*members_of(m))
        elif m.predicate_id == EXACT or m.in_mapping:
            self._apart.add(frozenset(members_of(m)))
        edges = {
            EXACT: equivalence(m.subject_id, m.object_id, m.kind),
            BROAD: [(m.subject_id, m.object_id)],
            NARROW: [(m.object_id, m.subject_id)],
        }
        if m.in_mapping and (
            conflict := self.coherence.add(edges.get(m.predicate_id, ()), force=True)
        ):
            notes.warning(f"you accepted {m.subject_label} and {m.object_label}, but {conflict}")

    def _concept(self, member: Member) -> frozenset[Member]:
        return self._concepts.get(member) or frozenset([member])

    def _join(self, one: Member, other: Member) -> None:
        both = self._concept(one) | self._concept(other)
        self._concepts.update(dict.fromkeys(both, both))

    def _may_join(self, one: Member, other: Member) -> bool:
        pairs = ((a, b) for a in self._concept(one) for b in self._concept(other))
        return not any(
            a.ontology == b.ontology or frozenset((a, b)) in self._apart for a, b in pairs
        )

    def chosen(self, groups: Sequence[Candidates], threshold: float) -> Iterator[Match]:
        """The matches, the pairs that would make a class unsatisfiable, and the near misses."""
        passing = [
            (g, p) for g in groups for p in g.pairs if p.passes(threshold) and not p.is_decided
        ]
        settled = set()
        for group, pair in sorted(
            passing, key=lambda own: (KINDS.index(own[0].kind), own[1].order())
        ):
            one, other = _members(group, pair)
            if other in self._concept(one):
                yield as_match(group, pair, "match")
            elif not self._may_join(one, other):
                continue
            elif conflict := self.coherence.add(equivalence(one.iri, other.iri, group.kind)):
                yield replace(as_match(group, pair, "dropped"), reason=conflict)
            else:
                self._join(one, other)
                yield as_match(group, pair, "match")
            settled.add(pair)
        for group in groups:
            rest = (p for p in group.pairs if p.passes(threshold - NEAR) and p not in settled)
            free = (p for p in rest if not p.is_decided and self._may_join(*_members(group, p)))
            yield from (as_match(group, p, "near-miss") for p in one_to_one(free, threshold - NEAR))

    def implied(self, matches: Sequence[Match], names: Sequence[str]) -> Iterator[Match]:
        """If A is B, and B is C, then A is C. `names` are the ontologies', in their order."""
        listed = {frozenset(members_of(match)) for match in matches if match.predicate_id == EXACT}
        equivalences = [m for m in matches if m.in_mapping and m.predicate_id == EXACT]
        labels = _labels(equivalences)
        weakest: dict[frozenset[Member], Match] = {}
        for match in sorted(equivalences, key=lambda match: match.score):
            weakest.setdefault(self._concept(members_of(match)[0]), match)
        for concept, link in weakest.items():
            if repeated(member.ontology for member in concept):
                continue  # a person has joined two of one ontology, perhaps by mistake
            members = sorted(concept, key=lambda own: (names.index(own.ontology), own.iri))
            for one, other in combinations(members, 2):
                if frozenset((one, other)) in listed:
                    continue
                third = next(own for own in members if own not in (one, other))
                yield Match(
                    one.iri,
                    labels[one],
                    other.iri,
                    labels[other],
                    link.score,
                    link.kind,
                    "match",
                    reason=f"it follows from the matches with {labels[third]} of {third.ontology}",
                    mapping_justification="semapv:MappingChaining",
                    subject_source=one.ontology,
                    object_source=other.ontology,
                )
