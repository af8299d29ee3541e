"""For a class with no equivalent, finds the nearest broader class of the other ontology."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

from lsa_index.formats.ontology.mappings import BROAD, NARROW, Match
from lsa_index.ontologies.alignment.coherence import Coherence
from lsa_index.ontologies.alignment.names import Name
from lsa_index.ontologies.alignment.opposites import are_opposites
from lsa_index.ontologies.alignment.reasons import LEXICAL, match_of
from lsa_index.ontologies.alignment.side import Side

# The confidence of each kind of evidence. These are estimates, because no reference alignment here
# has such matches.
BY_SYNONYM, BY_NAME_AND_PARENT, BY_PARENT, BY_NAME = 0.9, 0.85, 0.8, 0.7


class _Proposal(NamedTuple):
    above: int
    score: float
    reason: str
    justification: str = LEXICAL


class _Proposer:
    def __init__(self, ours: Side, theirs: Side, matched: Mapping[int, int]) -> None:
        self._ours, self._theirs, self._matched = ours, theirs, matched
        self._named: dict[Name, list[int]] = defaultdict(list)
        self._narrow: dict[Name, list[int]] = defaultdict(list)
        for place, entity in enumerate(theirs.entities):
            self._named[theirs.labels[place]].append(place)
            for text in entity.narrow_synonyms:
                self._narrow[theirs.terms(text)].append(place)

    def __call__(self, place: int) -> Iterator[_Proposal]:
        """The most specific first."""
        ours, entity, label = self._ours, self._ours.entities[place], self._ours.labels[place]
        for text in entity.broad_synonyms:
            for above in self._named.get(ours.terms(text), ()):
                yield _Proposal(above, BY_SYNONYM, f"“{text}” is a broad synonym")
        for above in self._narrow.get(label, ()):
            yield _Proposal(above, BY_SYNONYM, f"“{entity.label}” is a narrow synonym")
        parents = [ours.place[iri] for iri in entity.parents if iri in ours.place]
        partners = [self._matched[parent] for parent in parents if parent in self._matched]
        # An "accepted paper" is a paper. But the parents of "sea horse" show that it is not a
        # horse.
        known = {self._matched[n] for n in ours.above[place] if n in self._matched}
        for start in range(1, len(label)):
            for above in self._named.get(label[start:], ()):
                other = self._theirs.entities[above].label
                if are_opposites(entity.label, other, ours.language):
                    continue
                if not known or known & {above, *self._theirs.above[above]}:
                    score = BY_NAME_AND_PARENT if known else BY_NAME
                    yield _Proposal(above, score, "one name ends with the other")
        for above in partners:
            reason = "the narrower class has a parent that matches the broader class"
            yield _Proposal(above, BY_PARENT, reason, "semapv:LogicalReasoning")


def broader_matches(
    source: Side,
    target: Side,
    matched: Mapping[int, int],
    coherence: Coherence,
    decided: Set[tuple[str, str]],
) -> Iterator[Match]:
    """One at most for each class. `decided` has the IRIs of the pairs that a person has judged."""
    sources = source.ontology.name, target.ontology.name
    backward = {other: one for one, other in matched.items()}
    ways = (source, target, matched, BROAD), (target, source, backward, NARROW)
    for ours, theirs, partners, predicate in ways:
        propose = _Proposer(ours, theirs, partners)
        for place, entity in enumerate(ours.entities):
            if place in partners:
                continue
            for proposal in propose(place):
                above = theirs.entities[proposal.above]
                subject, end = (entity, above) if predicate == BROAD else (above, entity)
                if (subject.iri, end.iri) in decided:
                    continue
                conflict = coherence.add([(entity.iri, above.iri)])
                if not conflict:
                    yield replace(
                        match_of(
                            subject,
                            end,
                            sources,
                            score=proposal.score,
                            kind="class",
                            status="match",
                        ),
                        reason=proposal.reason,
                        predicate_id=predicate,
                        mapping_justification=proposal.justification,
                    )
                    break
