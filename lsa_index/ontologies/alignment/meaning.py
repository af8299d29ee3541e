"""Pairs whose labels mean the same by a sentence encoder, in one language or in two."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Indel

from lsa_index.core.models.encoder import get_encoder
from lsa_index.core.store import Array
from lsa_index.core.vectors import unit
from lsa_index.language.words import split_name
from lsa_index.lsa.measures.ranking import best, blocks
from lsa_index.ontologies.alignment.names import without_accents
from lsa_index.ontologies.alignment.side import Ends, Side

NEAREST = 3  # candidates for each entity
UNLIKE = 0.5  # a cosine that counts as no likeness; a lower one accepts related names
NEAREST_FOREIGN = 8  # across languages, where nothing else finds candidates
# Shares of the likeness across languages: of the words, of the spelling, and of the label
# together with its parents' and with its children's.
WORDS, SPELLING, AROUND = 0.5, 0.1, 0.2
WHOLE = 0.9  # of the whole labels' cosine can replace their words' likeness, for compounds
COGNATE = 0.7  # the likeness in spelling from which two words count as one: "Konferenz"
FOREIGN = 0.3  # with a smaller share of its words in the dictionary, an ontology is foreign


def nearest(left: Array, right: Array, most: int = NEAREST) -> Iterator[tuple[int, int, float]]:
    """For each row on the left, the nearest on the right, with their cosines."""
    for block in blocks(len(left), len(right)):
        for one, cosines in enumerate(left[block] @ right.T, block.start):
            yield from ((one, n, float(cosines[n])) for n in best(cosines, most).tolist())


def _both_ways(left: Array, right: Array, most: int) -> dict[Ends, float]:
    cosines = {(one, other): value for one, other, value in nearest(left, right, most)}
    return cosines | {(one, other): value for other, one, value in nearest(right, left, most)}


def _labels(side: Side) -> list[str]:
    return [split_name(entity.label).lower() for entity in side.entities]


def are_foreign(source: Side, target: Side) -> bool:
    """Whether the labels seem to be in two languages."""

    def is_known(side: Side) -> bool:
        words = {word for label in side.labels for word in label if word.isalpha()}
        return sum(map(side.language.in_dictionary, words)) >= FOREIGN * len(words)

    return source.language is not target.language or is_known(source) != is_known(target)


def alike_in_meaning(source: Side, target: Side, encoder: str) -> dict[Ends, float]:
    left, right = (
        get_encoder(encoder).vectors(_labels(s), as_query=True) for s in (source, target)
    )
    cosines = _both_ways(left, right, NEAREST)
    return {ends: (value - UNLIKE) / (1 - UNLIKE) for ends, value in cosines.items()}


class _Encoded:
    def __init__(self, side: Side, encoder: str) -> None:
        model, labels = get_encoder(encoder), _labels(side)
        self.spelled = list(map(without_accents, labels))
        self.words = [side.language.content_words(label) or [label] for label in labels]
        vocabulary = sorted({word for own in self.words for word in own})
        self.vector = dict(zip(vocabulary, model.vectors(vocabulary, as_query=True), strict=True))
        own = self.labels = model.vectors(labels, as_query=True)
        self.upwards = unit(own + side.parents @ own)
        self.downwards = unit(own + unit(side.parents.T @ own))


def _by_words(ours: _Encoded, theirs: _Encoded, one: int, other: int) -> float:
    """The mean likeness of each word to its closest in the other label."""

    def likeness(a: str, b: str) -> float:
        spelling = Indel.normalized_similarity(
            a, b, processor=without_accents, score_cutoff=COGNATE
        )
        return max(float(ours.vector[a] @ theirs.vector[b]), spelling)

    table = np.array([[likeness(a, b) for b in theirs.words[other]] for a in ours.words[one]])
    by_words = float(table.max(axis=0).mean() + table.max(axis=1).mean()) / 2
    return max(by_words, WHOLE * float(ours.labels[one] @ theirs.labels[other]))


def translations(source: Side, target: Side, encoder: str) -> dict[Ends, float]:
    """A whole label's cosine is too rough here, so its words and its neighbours count instead."""
    ours, theirs = _Encoded(source, encoder), _Encoded(target, encoder)
    pairs = {
        *_both_ways(ours.upwards, theirs.upwards, NEAREST_FOREIGN),
        *_both_ways(ours.downwards, theirs.downwards, NEAREST_FOREIGN),
    }
    return _with_leads(
        {
            (a, b): WORDS * _by_words(ours, theirs, a, b)
            + SPELLING * Indel.normalized_similarity(ours.spelled[a], theirs.spelled[b])
            + AROUND * float(ours.upwards[a] @ theirs.upwards[b])
            + AROUND * float(ours.downwards[a] @ theirs.downwards[b])
            for a, b in pairs
        }
    )


def _with_leads(values: Mapping[Ends, float]) -> dict[Ends, float]:
    """Keeps the pairs that are best for both ends, and adds their lead over the next best."""
    of_ours, of_theirs = defaultdict(list), defaultdict(list)  # each entity's values, best first
    for (one, other), value in sorted(values.items(), key=lambda item: -item[1]):
        of_ours[one].append(value)
        of_theirs[other].append(value)
    led = {}
    for (one, other), value in values.items():
        rivals = of_ours[one], of_theirs[other]
        if all(value == own[0] for own in rivals):
            next_best = fmean(own[1] if len(own) > 1 else 0 for own in rivals)
            lead = value - next_best
            led[one, other] = min(value + lead, 1)
    return led
