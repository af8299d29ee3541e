"""How alike two entities' names are, and which pairs are worth asking that of."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lsa_index.alignment.side import Name, Side
from lsa_index.alignment.synonyms import WordPairs
from lsa_index.measures.cosine import Cosine
from lsa_index.measures.ranking import best, blocks, keep_best
from lsa_index.measures.weights import Weights
from lsa_index.space.counts import Counts
from lsa_index.space.texts import trigrams

CANDIDATES = 12  # for each name: more find little, and cost time in proportion
CLOSEST_NAMES = 4  # of two entities' pairs of names, those that are compared word by word
NAMESAKES = 100  # of one label, that each is compared with
RAREST_TRIGRAMS = 14  # of a name, by which candidates are looked up
# What two different words are worth, against 1 for the same word.
LEARNED, SPELLED, SAME_ROOT, INITIAL = 0.9, 0.9, 0.8, 0.75
IMPLIED = 0.6  # of a word's weight is forgiven if the other side's context has it


class Lexical:
    def __init__(self, source: Side, target: Side, synonyms: WordPairs) -> None:
        self._sides, self._synonyms = (source, target), synonyms
        words = [
            sorted({w for name in names for w in name})
            for side in self._sides
            for names in side.names
        ]
        counts = Counts.of(words)
        weights = np.sqrt(Weights.idf(counts).values)
        self._weight = dict(zip(counts.features, weights.tolist(), strict=True))
        self._related: dict[tuple[str, str], float] = {}

    def _spelled(self, side: Side) -> tuple[list[int], Counts]:
        owned = [(owner, name) for owner, names in enumerate(side.names) for name in names]
        rows = (
            [*name, *(min(self._synonyms[w]) for w in name if w in self._synonyms)]
            for _, name in owned
        )
        return [owner for owner, _ in owned], Counts.of(rows).map(trigrams)

    def candidates(self) -> list[tuple[int, int]]:
        (ours, queries), (theirs, targets) = map(self._spelled, self._sides)
        source, target = self._sides
        # An entity whose very label is on the other side needs no search for near names.
        both = set(source.labels) & set(target.labels)
        open_ours = [n for n, owner in enumerate(ours) if source.labels[owner] not in both]
        open_theirs = [n for n, owner in enumerate(theirs) if target.labels[owner] not in both]
        found = {(ours[a], theirs[b]) for a, b in _nearest(queries, open_ours, targets)}
        found.update((ours[a], theirs[b]) for b, a in _nearest(targets, open_theirs, queries))
        found.update(self._sharing_a_label())
        found.update(self._sharing_a_key())
        return sorted(found)

    def _sharing_a_label(self) -> Iterator[tuple[int, int]]:
        """Among very many namesakes, each meets only those at about its own place."""
        holders: dict[Name, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for number, side in enumerate(self._sides):
            for place, label in enumerate(side.labels):
                holders[label][number].append(place)
        for ours, theirs in holders.values():
            for n, one in enumerate(ours):
                yield from ((one, other) for other in theirs[max(0, n - NAMESAKES) : n + NAMESAKES])

    def _sharing_a_key(self) -> Iterator[tuple[int, int]]:
        """Names that are the same when run together, or as initials: 3-grams miss these."""

        def keys(name: Name) -> set[str]:
            initials = "".join(word[0] for word in name)
            return {"".join(name), "".join(sorted(name)), *[initials] * (len(name) > 2)}

        holders = defaultdict(set)
        for place, names in enumerate(self._sides[1].names):
            for key in set().union(*map(keys, names)):
                holders[key].add(place)
        for place, names in enumerate(self._sides[0].names):
            for key in set().union(*map(keys, names)):
                if len(holders.get(key, ())) <= CANDIDATES:
                    yield from ((place, other) for other in holders.get(key, ()))

    def _word(self, one: str, other: str) -> float:
        from rapidfuzz.distance import OSA, Prefix

        if other in self._synonyms.get(one, ()):
            return LEARNED
        if one[0] != other[0] or one.isdigit() or other.isdigit():
            return 0
        shortest, longest = sorted(map(len, (one, other)))
        if shortest == 1:
            return INITIAL * (longest > 3)
        if shortest >= 5 and OSA.distance(one, other, score_cutoff=1) == 1:
            return SPELLED
        root = Prefix.similarity(one, other)
        return SAME_ROOT * (root >= max(4, shortest - 2, longest / 2))

    def _names(
        self, ours: Name, theirs: Name, our_context: frozenset[str], their_context: frozenset[str]
    ) -> float:
        """The weighted share of both names' words that have a partner, each partner used once."""
        if ours == theirs or "".join(ours) == "".join(theirs):
            return 1.0
        ours, theirs = _expanded(ours, theirs), _expanded(theirs, ours)
        weight = self._weight
        left, right = [w for w in ours if w not in theirs], [w for w in theirs if w not in ours]
        if not left and not right:
            return 0.98  # the same words, in another order
        matched = 2 * sum(weight[word] for word in ours if word in theirs)
        missed = 0.0
        for word in list(left):
            for other in right:
                if (value := self._related.get((word, other))) is None:
                    value = self._related[word, other] = self._word(word, other)
                if value:
                    matched += value * (weight[word] + weight[other])
                    missed += (1 - value) * (weight[word] + weight[other])
                    left.remove(word)
                    right.remove(other)
                    break
        # A word on one side only may be a detail left unsaid; one on each side is a difference.
        forgiven = 0 if left and right else IMPLIED
        for words, context in ((left, their_context), (right, our_context)):
            missed += sum(weight[word] * (1 - forgiven * (word in context)) for word in words)
        return matched / (matched + missed)

    def similarity(self, one: int, other: int) -> float:
        source, target = self._sides
        contexts = source.context[one], target.context[other]
        ours, theirs = source.names[one], target.names[other]
        if shared := ours.keys() & theirs.keys():
            return max(ours[name] * theirs[name] for name in shared)
        pairs = [(a, b) for a in ours for b in theirs]
        if len(pairs) > CLOSEST_NAMES:
            pairs.sort(key=lambda p: len(set(p[0]) ^ set(p[1])) / (len(p[0]) + len(p[1])))
        return max(
            (ours[a] * theirs[b] * self._names(a, b, *contexts) for a, b in pairs[:CLOSEST_NAMES]),
            default=0,
        )


def _expanded(name: Name, other: Name) -> Name:
    """With an acronym, or two words run together, written out as the other name has it."""
    for place, word in enumerate(name):
        if word in other:
            continue
        for start in range(len(other) - 1):
            run = other[start : start + len(word)]
            if not (
                len(word) == len(run) > 1
                and word == "".join(w[0] for w in run)
                and (len(word) > 2 or len(name) > 1)
            ):
                run = other[start : start + 2] if word == other[start] + other[start + 1] else ()
            if run and set(run).isdisjoint(name):
                return (*name[:place], *run, *name[place + 1 :])
    return name


def _nearest(queries: Counts, rows: list[int], targets: Counts) -> Iterator[tuple[int, int]]:
    if not rows or not len(targets):
        return
    cosine = Cosine(targets, Weights.idf(targets))
    vectors = keep_best(cosine.vectors(queries)[rows], RAREST_TRIGRAMS)
    for block in blocks(len(rows), len(targets)):
        found = cosine.sparse(vectors[block])
        for row in range(found.shape[0]):
            cells = slice(found.indptr[row], found.indptr[row + 1])
            yield from (
                (rows[block.start + row], n)
                for n in found.indices[cells][best(found.data[cells], CANDIDATES)].tolist()
            )
