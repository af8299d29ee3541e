"""What the confident matches say about the other pairs."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.ontology import Entity
from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.formats.ontology.triples import XSD
from lsa_index.lsa.space.counts import incidence
from lsa_index.lsa.space.weighting import row_sums
from lsa_index.ontologies.alignment.side import Side

# How well two domains, or two ranges, agree: matched, one under the other, or not stated.
SAME_END, NESTED_END, UNKNOWN_END = 1.0, 0.75, 0.55


class Anchors:
    """Confident matches between classes, as places in the two sides."""

    def __init__(self, source: Side, target: Side, matched: Mapping[int, int]) -> None:
        self._source, self._target, self._forward = source, target, matched
        self._backward = {other: one for one, other in matched.items()}
        rows = ([matched[n]] if n in matched else [] for n in range(len(source.entities)))
        self._matrix = incidence(rows, len(target.entities))

    def agreement(self, ours: csr_array, theirs: csr_array, pairs: Array) -> Array:
        """For each pair, the cosine between their sets of matched neighbours."""
        mapped = (ours @ self._matrix)[pairs[:, 0]]
        theirs = theirs[pairs[:, 1]]
        sizes = row_sums(mapped) * (theirs @ self._matrix.sum(axis=0))
        return np.asarray(row_sums(mapped.multiply(theirs)) * reciprocal(np.sqrt(sizes)))

    def ends_agreement(self, ours: Entity, theirs: Entity) -> float:
        """How well two properties' domains and ranges agree. The worse of the two counts more."""
        both = (
            self.classes_agreement(ours.domains, theirs.domains),
            self.classes_agreement(ours.ranges, theirs.ranges),
        )
        return (min(both) + sum(both) / 2) / 2

    def classes_agreement(self, ours: Sequence[str], theirs: Sequence[str]) -> float:
        if not ours or not theirs:
            return UNKNOWN_END
        if set(ours) & set(theirs):
            return SAME_END
        source, target = self._source, self._target
        own = {source.place[iri] for iri in ours if iri in source.place}
        other = {target.place[iri] for iri in theirs if iri in target.place}
        if not own or not other:
            are_values = all(map(_is_datatype, (*ours, *theirs)))
            return NESTED_END if are_values else 0.0
        if any(self._forward.get(n) in other for n in own):
            return SAME_END
        under = any(self._forward.get(above) in other for n in own for above in source.above[n])
        over = any(self._backward.get(above) in own for n in other for above in target.above[n])
        return NESTED_END if under or over else 0.0


def _is_datatype(iri: str) -> bool:
    return iri.startswith(XSD) or iri.endswith("#Literal")
