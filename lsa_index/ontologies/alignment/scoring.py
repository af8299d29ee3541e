"""Gives each candidate pair its confidence, from its names and from the pairs around it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.lsa.measures.ranking import blocks
from lsa_index.ontologies.alignment.candidates import candidates
from lsa_index.ontologies.alignment.declared import declared_links
from lsa_index.ontologies.alignment.lexical import Lexical
from lsa_index.ontologies.alignment.meaning import alike_in_meaning, are_foreign, translations
from lsa_index.ontologies.alignment.pairs import Pair, Priority, one_to_one
from lsa_index.ontologies.alignment.side import Side
from lsa_index.ontologies.alignment.structure import Anchors
from lsa_index.ontologies.alignment.synonyms import Thesaurus

ANCHOR = 0.8  # the likeness of names from which a match is evidence for other pairs
WORTH_A_LOOK = 0.4  # a pair with a lower likeness is dropped
# Shares of a class pair's confidence. Names decide; the rest choose between close rivals.
NAMES, HEAD, ABOVE, BELOW, LATENT = 0.72, 0.12, 0.08, 0.08, 0.04
RIVAL = 0.15  # a pair this close to the best one for a name is its rival
GENERAL = 0.93  # of a name's likeness to a longer name is kept, if that has rivals
FOREIGN_DOUBT = 0.05  # is subtracted across languages; less accepts more related pairs
SAME_NAME = 0.9  # the likeness from which two names count as having the same head noun
PLAUSIBLE = (
    0.5  # from this confidence, a pair of classes is evidence for properties and individuals
)
ENDS = 0.55  # of a property pair's confidence depends on its domain and range
KINDS = 0.4  # of the confidence of two individuals depends on their classes


@dataclass
class Candidates:
    """The pairs of classes, of properties or of individuals."""

    kind: str
    source: Side
    target: Side
    pairs: list[Pair] = field(default_factory=list)
    is_translated: bool = False

    @classmethod
    def find(
        cls, kind: str, source: Side, target: Side, thesaurus: Thesaurus, encoder: str | None
    ) -> "Candidates":
        if not (source.entities and target.entities):
            return cls(kind, source, target)
        lexical = Lexical(source, target, thesaurus)
        is_translated = bool(encoder) and are_foreign(source, target)
        by_meaning = translations if is_translated else alike_in_meaning
        meaning = by_meaning(source, target, encoder) if encoder else {}
        declared = declared_links(source, target)
        pairs = []
        for ends in sorted({*candidates(lexical), *meaning, *declared}):
            pair = Pair(
                *ends,
                names=lexical.likeness(*ends),
                meaning=meaning.get(ends, 0),
                link=declared.get(ends),
            )
            if source.spelled[pair.one] == target.spelled[pair.other]:
                pair.priority = Priority.NAMESAKE
            if pair.link or (pair.likeness >= WORTH_A_LOOK and not lexical.are_opposed(*ends)):
                pairs.append(pair)
        _doubt_general_names(pairs)
        for pair in pairs:
            pair.score = pair.likeness
        return cls(kind, source, target, pairs, is_translated=is_translated)

    def iris(self, pair: Pair) -> tuple[str, str]:
        return self.source.entities[pair.one].iri, self.target.entities[pair.other].iri

    def decide(self, decisions: Mapping[tuple[str, str], bool]) -> None:
        """Marks the pairs that a person decided, and adds those that are not among them."""
        known = {self.iris(pair): pair for pair in self.pairs}
        ours, theirs = self.source.place, self.target.place
        for (one, other), is_accepted in decisions.items():
            if one in ours and other in theirs:
                if not (pair := known.get((one, other))):
                    self.pairs.append(pair := Pair(ours[one], theirs[other]))
                pair.priority = Priority.ACCEPTED if is_accepted else Priority.REJECTED
        self.settle()

    def settle(self) -> None:
        """What a file says outweighs the names. A shared xref only raises a score."""
        for pair in self.pairs:
            if pair.link:
                pair.score = pair.link.trust + (1 - pair.link.trust) * pair.likeness
                if pair.link.trust == 1 and not pair.is_decided:
                    pair.priority = Priority.DECLARED

    def anchors(self, floor: float) -> Anchors:
        matched = {pair.one: pair.other for pair in one_to_one(self.pairs, floor)}
        return Anchors(self.source, self.target, matched)


def _doubt_general_names(pairs: Sequence[Pair]) -> None:
    """Doubts "serosa" and "stomach serosa", if there is "ureter serosa" too."""
    rivals = defaultdict(list)
    for pair in pairs:
        if pair.names.only_ours and not pair.names.only_theirs:
            rivals["target", pair.other].append(pair)
        elif pair.names.only_theirs and not pair.names.only_ours:
            rivals["source", pair.one].append(pair)
    for own in rivals.values():
        values = sorted((pair.names.value for pair in own), reverse=True)
        if len(own) > 1 and values[1] > values[0] - RIVAL:
            for pair in own:
                pair.names = pair.names._replace(value=pair.names.value * GENERAL)


def cosines(left: Array, right: Array, pairs: Sequence[Pair]) -> list[float]:
    places = _places(pairs)
    parts = (
        np.einsum("ij,ij->i", left[places[block, 0]], right[places[block, 1]])
        for block in blocks(len(places), left.shape[1])
    )
    return [value for part in parts for value in part.clip(0, 1).tolist()]


def _places(pairs: Iterable[Pair]) -> Array:
    return np.array([(pair.one, pair.other) for pair in pairs], int).reshape(-1, 2)


def score_classes(classes: Candidates, latent: Sequence[float]) -> None:
    """`latent` has each pair's LSA cosine."""
    ours, theirs, places = classes.source, classes.target, _places(classes.pairs)
    anchors = classes.anchors(ANCHOR)
    above = anchors.agreement(ours.outward, theirs.outward, places)
    below = anchors.agreement(csr_array(ours.outward.T), csr_array(theirs.outward.T), places)
    agreements = (ABOVE * above + BELOW * below).tolist()
    for pair, agreement, cosine in zip(classes.pairs, agreements, latent, strict=True):
        has_one_head = ours.labels[pair.one][-1:] == theirs.labels[pair.other][-1:]
        pair.neighbours = agreement / (ABOVE + BELOW)
        pair.score = NAMES * pair.likeness + agreement + LATENT * cosine
        if has_one_head or pair.likeness >= SAME_NAME:
            pair.score += HEAD
        if classes.is_translated:  # that likeness already includes the neighbours
            pair.score = max(pair.score, pair.meaning + agreement - FOREIGN_DOUBT)
    classes.settle()


def score_properties(properties: Candidates, anchors: Anchors) -> None:
    ours, theirs = properties.source.entities, properties.target.entities
    for pair in properties.pairs:
        pair.neighbours = anchors.ends_agreement(ours[pair.one], theirs[pair.other])
        pair.score = pair.likeness * (1 - ENDS + ENDS * pair.neighbours)
    properties.settle()


def score_individuals(individuals: Candidates, anchors: Anchors) -> None:
    ours, theirs = individuals.source.entities, individuals.target.entities
    for pair in individuals.pairs:
        pair.neighbours = anchors.classes_agreement(
            ours[pair.one].parents, theirs[pair.other].parents
        )
        pair.score = pair.likeness * (1 - KINDS + KINDS * pair.neighbours)
    individuals.settle()
