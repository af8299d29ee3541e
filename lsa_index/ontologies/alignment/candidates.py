"""Which pairs of entities to compare. Each entity is compared with a limited number of others."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from lsa_index.lsa.measures.cosine import Cosine
from lsa_index.lsa.measures.ranking import best, blocks
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts, document_frequency
from lsa_index.ontologies.alignment.lexical import Lexical, phrases
from lsa_index.ontologies.alignment.names import Name
from lsa_index.ontologies.alignment.side import Side

Pair = tuple[int, int]  # places in the source and in the target

CANDIDATES = 8  # for each name; more find little, and take more time
NAMESAKES = 100  # the most entities with the same label that each is compared with
COMMONEST = 200  # a key that more names have is not looked up, so that time stays linear
START = 4  # the first letters of a word, which its other forms share
PAIRED_WORDS = 8  # pairs of this many words of a long name are keys too


def candidates(lexical: Lexical) -> set[Pair]:
    sides = source, target = lexical.source, lexical.target
    (ours, our_keys), (theirs, their_keys) = (_keys(side, lexical) for side in sides)
    # An entity whose exact label is on the other side needs no search for similar names.
    both = set(source.labels) & set(target.labels)
    open_ours = [n for n, owner in enumerate(ours) if source.labels[owner] not in both]
    open_theirs = [n for n, owner in enumerate(theirs) if target.labels[owner] not in both]
    return {
        *((ours[a], theirs[b]) for a, b in _nearest(our_keys, open_ours, their_keys)),
        *((ours[a], theirs[b]) for b, a in _nearest(their_keys, open_theirs, our_keys)),
        *sharing(*([[label] for label in side.labels] for side in sides), most=NAMESAKES),
        *sharing(*([_short_forms(names) for names in s.names] for s in sides), most=CANDIDATES),
    }


def sharing(
    ours: Sequence[Iterable[Hashable]], theirs: Sequence[Iterable[Hashable]], *, most: int
) -> Iterator[Pair]:
    """The pairs with a key in common. If very many share it, only nearby positions are paired."""
    holders: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for number, side in enumerate((ours, theirs)):
        for place, keys in enumerate(side):
            for key in keys:
                holders[key][number].append(place)
    for ones, others in holders.values():
        for n, one in enumerate(ones if others else ()):
            yield from ((one, other) for other in others[max(0, n - most) : n + most])


def _short_forms(names: Iterable[Name]) -> set[str]:
    """Each name with its words joined, with its words sorted, and as initials."""
    return {
        form
        for name in names
        for form in ("".join(name), "".join(sorted(name)), "".join(word[0] for word in name))
        if len(form) > 2
    }


def _keys(side: Side, lexical: Lexical) -> tuple[list[int], Counts]:
    """For each name, its owner and the keys that it is looked up by."""
    synonyms, stem = lexical.thesaurus.synonyms, lexical.words.stem

    def keys(name: Name) -> list[str]:
        others = (min(synonyms[run]) for run in phrases(name) if run in synonyms)
        stems = list(dict.fromkeys(map(stem, (*name, *(word for run in others for word in run)))))
        starts = sorted({own[:START] if own.isalpha() else own for own in stems[:PAIRED_WORDS]})
        return [*stems, *(f"{start}-" for start in starts), *map(" ".join, combinations(starts, 2))]

    owned = [(owner, name) for owner, names in enumerate(side.names) for name in names]
    return [owner for owner, _ in owned], Counts.of(keys(name) for _, name in owned).summed()


def _nearest(queries: Counts, rows: list[int], targets: Counts) -> Iterator[Pair]:
    if not rows or not len(targets):
        return
    cosine = Cosine(targets, Weights.idf(targets))
    vectors = cosine.vectors(queries)[rows]
    vectors.data[(document_frequency(targets.matrix) > COMMONEST)[vectors.indices]] = 0
    vectors.eliminate_zeros()
    for block in blocks(len(rows), COMMONEST * PAIRED_WORDS):
        cosines = cosine.sparse(vectors[block])
        cosines.sort_indices()
        for row in np.flatnonzero(np.diff(cosines.indptr)).tolist():
            cells = slice(cosines.indptr[row], cosines.indptr[row + 1])
            yield from (
                (rows[block.start + row], n)
                for n in cosines.indices[cells][best(cosines.data[cells], CANDIDATES)].tolist()
            )
