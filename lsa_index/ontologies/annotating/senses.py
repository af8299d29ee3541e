"""Chooses among the classes that one name fits, by the rest of the paragraph."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lsa_index.lsa.measures.ranking import rounded
from lsa_index.lsa.space.counts import Counts, incidence
from lsa_index.lsa.space.semantic import SemanticSpace

# Another class must be this much nearer than the first one, which has the name as its label. With a
# smaller margin, chance words would decide.
MARGIN = 0.05


class SenseChooser:
    def __init__(self, space: SemanticSpace) -> None:
        self._space = space

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {entity.iri: row for row, entity in enumerate(self._space.documents.classes)}

    @cached_property
    def _documents(self) -> Counts:
        return self._space.documents.of_classes()

    @cached_property
    def _linked(self) -> csr_array:
        """Classes x the classes that they are linked to, themselves among them."""
        rows, linked = self._rows, [{row} for row in self._rows.values()]
        for subject, _, end in (link for o in self._space.ontologies for link in o.links):
            if subject in rows and end in rows:
                linked[rows[subject]].add(rows[end])
                linked[rows[end]].add(rows[subject])
        return incidence(linked, len(rows))

    def __call__(self, cases: Sequence[tuple[Sequence[str], str]]) -> list[str]:
        """Each case is some IRIs, and the text around their name."""
        if not cases:
            return []
        iris = sorted({iri for own, _ in cases for iri in own})
        counts = self._linked[[self._rows[iri] for iri in iris]] @ self._documents.matrix
        counts.sort_indices()
        folded = self._space.lsa.fold_in(Counts(self._documents.features, counts))
        vectors = dict(zip(iris, folded, strict=True))
        contexts = self._space.vectors([text for _, text in cases])
        chosen = []
        for (own, _), context in zip(cases, contexts, strict=True):
            cosines = rounded(np.array([vectors[iri] @ context for iri in own]))
            cosines[0] += MARGIN
            chosen.append(own[int(cosines.argmax())])
        return chosen
