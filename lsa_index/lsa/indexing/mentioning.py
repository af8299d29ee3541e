"""Limits a question to the saved paragraphs that mention a concept, or a subclass of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from lsa_index.core.store import Array
from lsa_index.formats.ontology.directory import Directory
from lsa_index.language.text import Reader
from lsa_index.language.tokens import is_term
from lsa_index.lsa.space.semantic import SemanticSpace

# A root with this many letters also matches with an ending, or with one letter changed.
SHORTEST_NEAR = 4


class ConceptFilter:
    def __init__(self, space: SemanticSpace, concept: str) -> None:
        iris = Directory(space.ontologies).branch([concept])
        parts = [
            replace(ontology, classes=tuple(c for c in ontology.classes if c.iri in iris))
            for ontology in space.ontologies
        ]
        self._reader = Reader(space.analyser, tuple(parts))

    def clues(self, terms: Sequence[str]) -> Array:
        """For each term, whether it can be part of a mention.

        Only paragraphs with such a term are read.
        """
        index = self._reader.names
        roots = set(index.by_roots)  # each name has one of these
        if not all(is_term(root) and root.isalpha() for root in roots):
            return np.ones(len(terms), bool)
        long = tuple(root for root in roots if len(root) >= SHORTEST_NEAR)
        clues = np.array([index.roots[t] in roots or t.startswith(long) for t in terms], bool)
        for root in long:
            near = extract(root, terms, scorer=OSA.distance, score_cutoff=1, limit=None)
            clues[[place for *_, place in near]] = True
        return clues

    def __call__(self, paragraph: str) -> bool:
        return any(sentence.mentions for sentence in self._reader.read([paragraph]).sentences)
