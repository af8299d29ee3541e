"""Ancestors, well defined for several parents and for cycles."""

from collections.abc import Iterator, Sequence

from scipy.sparse import csr_array, eye_array

from lsa_index.core.ontology import Entity
from lsa_index.language.concepts.hierarchy import DEPTH
from lsa_index.lsa.space.counts import binary, incidence


def link_matrix(entities: Sequence[Entity], field: str, targets: Sequence[Entity]) -> csr_array:
    """1 where an entity's `field` (such as "parents") names a target."""
    place = {target.iri: column for column, target in enumerate(targets)}
    rows = ([place[iri] for iri in getattr(e, field) if iri in place] for e in entities)
    return incidence(rows, len(targets))


def generations(parents: csr_array) -> Iterator[csr_array]:
    """Parents, grandparents and so on: each ancestor once, at its shortest distance."""
    seen = frontier = eye_array(parents.shape[0], dtype="float32", format="csr")
    for _ in range(DEPTH):
        reached = binary(frontier @ parents)
        frontier = reached - reached.multiply(seen)
        frontier.eliminate_zeros()
        if not frontier.nnz:
            return
        seen = seen + frontier
        yield frontier


def ancestors(parents: csr_array) -> csr_array:
    return sum(generations(parents), csr_array(parents.shape, dtype="float32"))
