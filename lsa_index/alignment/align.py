"""One-to-one equivalences between two ontologies' classes, and between their properties."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_index.alignment.lexical import Lexical
from lsa_index.alignment.side import Side
from lsa_index.alignment.structure import Anchors
from lsa_index.alignment.synonyms import WordPairs, learn_synonyms
from lsa_index.base.errors import InputError, check_choice, check_positive, each_of, notes
from lsa_index.base.store import Array
from lsa_index.measures.ranking import best, blocks, rounded
from lsa_index.models.encoder import get_encoder
from lsa_index.ontology.mappings import Match
from lsa_index.ontology.model import Ontology
from lsa_index.space.counts import stacked
from lsa_index.space.documents import Documents
from lsa_index.space.lsa import Lsa
from lsa_index.space.semantic import METHODS
from lsa_index.text.language import get_language, split_name

THRESHOLD = 0.66
NEAR = 0.15  # under the threshold: what is still listed as a near miss
ANCHOR = 0.8  # the likeness of names from which a match is evidence for other pairs
WORTH_A_LOOK = 0.4  # and below which a pair is dropped
LSA_RANK = 100
NEAREST = 3  # candidates for each entity by a cosine of vectors
UNLIKE = 0.5  # an encoder's cosine that counts as no likeness; lower lets in related names
# Shares of a class pair's confidence. Names decide; the rest part close rivals.
NAMES, HEAD, ABOVE, BELOW, LATENT = 0.73, 0.12, 0.04, 0.08, 0.03
CLASH = 0.06  # is taken off; not more, as real ontologies do disagree about true matches
OTHER_WORD = 0.68  # "presenter" and "presentation" share a stem, and are not the same
ENDS = 0.55  # of a property pair's confidence rests on its domain and range


@dataclass(frozen=True)
class _Scored:
    source: Side
    target: Side
    pairs: Array
    scores: Array

    def one_to_one(self, floor: float) -> dict[int, tuple[int, float]]:
        """Greedily, from the highest score down. Of equals, a pair with one IRI goes first."""
        chosen: dict[int, tuple[int, float]] = {}
        taken = set()
        ours, theirs = self.source.entities, self.target.entities
        rows = [
            (one, other, s)
            for (one, other), s in zip(
                self.pairs.tolist(), rounded(self.scores).tolist(), strict=True
            )
            if s >= floor
        ]
        for one, other, score in sorted(
            rows, key=lambda r: (-r[2], ours[r[0]].iri != theirs[r[1]].iri)
        ):
            if one not in chosen and other not in taken:
                chosen[one] = other, score
                taken.add(other)
        return chosen

    def matches(self, kind: str, threshold: float, near_misses: bool) -> Iterator[Match]:
        for one, (other, score) in self.one_to_one(threshold - NEAR * near_misses).items():
            ours, theirs = self.source.entities[one], self.target.entities[other]
            status = "match" if score >= threshold else "near-miss"
            yield Match(ours.iri, ours.label, theirs.iri, theirs.label, score, kind, status)

    def anchors(self, floor: float) -> dict[int, int]:
        return {one: other for one, (other, _) in self.one_to_one(floor).items()}


def align_ontologies(
    source: Ontology,
    target: Ontology,
    *,
    threshold: float = THRESHOLD,
    near_misses: bool = False,
    method: str = "combined",
    rank: int | None = None,
    language: str = "en",
    stop_words: Iterable[str] | None = None,
    encoder: str | None = None,
) -> list[Match]:
    """Matches with a confidence of `threshold` or more, from the most confident down.

    With `near_misses`, the best pairs just under it follow. `method="paper"` matches classes by
    their LSA cosine alone.
    """
    source, target = each_of([source, target], Ontology, "read_ontology")
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
    check_choice("method", method, METHODS)
    check_positive("rank", rank)
    analyser = get_language(language, stop_words)
    ours, theirs = (Side(o.classes, o, analyser) for o in (source, target))
    counts = [
        Documents([o], analyser, rich=method != "paper").of_classes() for o in (source, target)
    ]
    lsa = Lsa.fit(stacked(*counts), rank or LSA_RANK)
    left, right = map(lsa.fold_in, counts)
    if method == "paper":
        pairs = _as_pairs(_nearest(left, right))
        scored = {"class": _Scored(ours, theirs, pairs, _dots(left, right, pairs).clip(0, 1))}
    else:
        synonyms = learn_synonyms(ours, theirs)
        named = _by_names(ours, theirs, synonyms, encoder)
        classes = _with_structure(named, _dots(left, right, named.pairs).clip(0, 1))
        our_properties, their_properties = (
            Side(o.properties, o, analyser) for o in (source, target)
        )
        named = _by_names(our_properties, their_properties, synonyms, encoder)
        anchors = Anchors(ours, theirs, classes.anchors(THRESHOLD - NEAR))
        scored = {"class": classes, "property": _with_ends(named, anchors)}
    found = [
        m
        for kind, pairs_of in scored.items()
        for m in pairs_of.matches(kind, threshold, near_misses)
    ]
    if not any(match.status == "match" for match in found):
        notes.warning(
            f"{source.name} and {target.name} have no match with a confidence of {threshold}; "
            "the mapping is empty"
        )
    return sorted(found, key=lambda match: (-match.score, match.subject_id))


def _by_names(ours: Side, theirs: Side, synonyms: WordPairs, encoder: str | None) -> _Scored:
    if not ours.entities or not theirs.entities:
        return _Scored(ours, theirs, np.zeros((0, 2), int), np.zeros(0))
    lexical = Lexical(ours, theirs, synonyms)
    candidates = set(lexical.candidates())
    if encoder:
        left, right = (
            get_encoder(encoder).vectors(
                [split_name(e.label) for e in side.entities], as_query=True
            )
            for side in (ours, theirs)
        )
        candidates.update(_nearest(left, right))
    pairs = _as_pairs(candidates)
    scores = np.array([lexical.similarity(one, other) for one, other in pairs.tolist()])
    if encoder:
        scores = np.maximum(scores, (_dots(left, right, pairs) - UNLIKE) / (1 - UNLIKE))
    return _Scored(ours, theirs, pairs[scores >= WORTH_A_LOOK], scores[scores >= WORTH_A_LOOK])


def _dots(left: Array, right: Array, pairs: Array) -> Array:
    parts = (
        np.einsum("ij,ij->i", left[pairs[b, 0]], right[pairs[b, 1]])
        for b in blocks(len(pairs), left.shape[1])
    )
    return np.concatenate([np.zeros(0), *parts])


def _nearest(left: Array, right: Array) -> Iterator[tuple[int, int]]:
    for block in blocks(len(left), len(right)):
        for one, cosines in enumerate(left[block] @ right.T, block.start):
            yield from ((one, other) for other in best(cosines, NEAREST).tolist())


def _as_pairs(pairs: Iterable[tuple[int, int]]) -> Array:
    return np.array(sorted(pairs), int).reshape(-1, 2)


def _with_structure(named: _Scored, latent: Array) -> _Scored:
    ours, theirs, pairs = named.source, named.target, named.pairs
    anchors = Anchors(ours, theirs, named.anchors(ANCHOR))
    listed = pairs.tolist()
    heads = [ours.labels[a][-1:] == theirs.labels[b][-1:] for a, b in listed]
    scores = (
        NAMES
        * named.scores
        * [OTHER_WORD if _only_stems_agree(ours, theirs, a, b) else 1 for a, b in listed]
        + HEAD * np.maximum(heads, named.scores >= 0.9)
        + ABOVE * anchors.agreement(ours.outward, theirs.outward, pairs)
        + BELOW * anchors.agreement(csr_array(ours.outward.T), csr_array(theirs.outward.T), pairs)
        + LATENT * latent
    )
    plausible = np.flatnonzero(scores > THRESHOLD - NEAR)
    scores[plausible] -= [CLASH * anchors.clashes(*listed[n]) for n in plausible]
    return _Scored(ours, theirs, pairs, scores.clip(0, 1))


def _only_stems_agree(ours: Side, theirs: Side, one: int, other: int) -> bool:
    if len(ours.labels[one]) != 1 or ours.labels[one] != theirs.labels[other]:
        return False
    lemmas = ours.language.lemmas
    own, match = ours.entities[one], theirs.entities[other]
    return own.label.lower() != match.label.lower() and all(
        lemmas(a) != lemmas(b) for a in own.names for b in match.names
    )


def _with_ends(named: _Scored, anchors: Anchors) -> _Scored:
    ours, theirs = named.source.entities, named.target.entities
    ends = np.array([anchors.ends_agreement(ours[a], theirs[b]) for a, b in named.pairs.tolist()])
    return _Scored(named.source, named.target, named.pairs, named.scores * (1 - ENDS + ENDS * ends))
