"""Which pairs of entities to compare. Each entity is compared with a limited number of others."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np

from lsa_index.lsa.measures.cosine import Cosine
from lsa_index.lsa.measures.ranking import best, blocks
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts, document_frequency
from lsa_index.ontologies.alignment.lexical import Lexical, initials, phrases
from lsa_index.ontologies.alignment.names import Name
from lsa_index.ontologies.alignment.side import Ends, Side

CANDIDATES = 8  # for each name; more find little, and take more time
NAMESAKES = 100  # the most entities with the same label that each is compared with
COMMONEST = 200  # a key that more names have is not looked up, so that time stays linear
START = 4  # the first letters of a word, which its other forms share
USUAL_KEYS = 8  # of a name, to estimate the size of a block


def candidates(lexical: Lexical) -> set[Ends]:
    source, target = lexical.source, lexical.target
    our_owners, our_keys = _keys(source, lexical)
    their_owners, their_keys = _keys(target, lexical)
    # An entity whose exact label is on the other side needs no search for similar names.
    both = set(source.labels) & set(target.labels)
    open_ours = [n for n, owner in enumerate(our_owners) if source.labels[owner] not in both]
    open_theirs = [n for n, owner in enumerate(their_owners) if target.labels[owner] not in both]
    similar = {*_nearest(our_keys, open_ours, their_keys)}
    similar.update((a, b) for b, a in _nearest(their_keys, open_theirs, our_keys))
    return {
        *((our_owners[a], their_owners[b]) for a, b in similar),
        *_sharing(source, target, lambda side, place: [side.labels[place]], most=NAMESAKES),
        *_sharing(source, target, _short_forms, most=CANDIDATES),
    }


def _sharing(
    source: Side, target: Side, keys: Callable[[Side, int], Iterable[Hashable]], *, most: int
) -> Iterator[Ends]:
    """The pairs with a key in common. If very many share it, only nearby positions are paired."""

    def holders(side: Side) -> dict[Hashable, list[int]]:
        places = defaultdict(list)
        for place in range(len(side.entities)):
            for key in keys(side, place):
                places[key].append(place)
        return places

    ours, theirs = holders(source), holders(target)
    for key in ours.keys() & theirs.keys():
        for n, one in enumerate(ours[key]):
            yield from ((one, other) for other in theirs[key][max(0, n - most) : n + most])


def _short_forms(side: Side, place: int) -> set[str]:
    """Each name with its words joined, with its words sorted, and as initials."""
    return {
        form
        for name in side.names[place]
        for form in ("".join(name), "".join(sorted(name)), initials(name))
        if len(form) > 2
    }


def _keys(side: Side, lexical: Lexical) -> tuple[list[int], Counts]:
    """For each name, its owner and the keys that it is looked up by."""
    synonyms, stem = lexical.thesaurus.synonyms, lexical.words.stem

    def keys(name: Name) -> list[str]:
        others = (min(synonyms[run]) for run in phrases(name) if run in synonyms)
        stems = list(dict.fromkeys(map(stem, (*name, *(word for run in others for word in run)))))
        starts = sorted({own[:START] if own.isalpha() else own for own in stems})
        return [*stems, *(f"{start}-" for start in starts)]

    owned = [(owner, name) for owner, names in enumerate(side.names) for name in names]
    return [owner for owner, _ in owned], Counts.of(keys(name) for _, name in owned).summed()


def _nearest(queries: Counts, rows: list[int], targets: Counts) -> Iterator[Ends]:
    if not rows or not len(targets):
        return
    cosine = Cosine(targets, Weights.idf(targets))
    vectors = cosine.vectors(queries)[rows]
    vectors.data[(document_frequency(targets.matrix) > COMMONEST)[vectors.indices]] = 0
    vectors.eliminate_zeros()
    for block in blocks(len(rows), COMMONEST * USUAL_KEYS):
        cosines = cosine.sparse(vectors[block])
        cosines.sort_indices()
        for row in np.flatnonzero(np.diff(cosines.indptr)).tolist():
            cells = slice(cosines.indptr[row], cosines.indptr[row + 1])
            yield from (
                (rows[block.start + row], n)
                for n in cosines.indices[cells][best(cosines.data[cells], CANDIDATES)].tolist()
            )
