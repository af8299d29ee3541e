"""Read essays against ontologies: index, score, compare, align and search.

The names in `__all__` are the public API; the manual describes them. They load on first use,
so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lsa_index.core.errors import InputError
    from lsa_index.core.ontology import Ontology
    from lsa_index.formats.essays.model import Essay
    from lsa_index.formats.essays.read import iter_essays, read_essays
    from lsa_index.formats.ontology.read import read_ontology
    from lsa_index.formats.questions.model import Question
    from lsa_index.formats.rubric.read import read_rubric
    from lsa_index.lsa.exploring import find_neighbours
    from lsa_index.lsa.indexing.index import index_paragraphs
    from lsa_index.lsa.indexing.relations import rank_relations
    from lsa_index.lsa.indexing.saved import SavedIndex
    from lsa_index.lsa.space.semantic import SemanticSpace
    from lsa_index.marking.judges.verdicts import Correction
    from lsa_index.marking.scoring.assignment import Assignment, score_essays
    from lsa_index.marking.scoring.evaluate import evaluate_scores
    from lsa_index.ontologies.alignment.align import align_ontologies
    from lsa_index.ontologies.alignment.compare import compare_ontologies
    from lsa_index.ontologies.annotating.annotate import annotate_concepts, annotate_relations
    from lsa_index.ontologies.search.search import ConceptSearcher, search_concepts

__version__ = "3.0.0"

_HOMES = {
    "Assignment": "marking.scoring.assignment",
    "ConceptSearcher": "ontologies.search.search",
    "Correction": "marking.judges.verdicts",
    "Essay": "formats.essays.model",
    "InputError": "core.errors",
    "Ontology": "core.ontology",
    "Question": "formats.questions.model",
    "SavedIndex": "lsa.indexing.saved",
    "SemanticSpace": "lsa.space.semantic",
    "align_ontologies": "ontologies.alignment.align",
    "annotate_concepts": "ontologies.annotating.annotate",
    "annotate_relations": "ontologies.annotating.annotate",
    "compare_ontologies": "ontologies.alignment.compare",
    "evaluate_scores": "marking.scoring.evaluate",
    "find_neighbours": "lsa.exploring",
    "index_paragraphs": "lsa.indexing.index",
    "iter_essays": "formats.essays.read",
    "rank_relations": "lsa.indexing.relations",
    "read_essays": "formats.essays.read",
    "read_ontology": "formats.ontology.read",
    "read_rubric": "formats.rubric.read",
    "score_essays": "marking.scoring.assignment",
    "search_concepts": "ontologies.search.search",
}

__all__ = [
    "Assignment",
    "ConceptSearcher",
    "Correction",
    "Essay",
    "InputError",
    "Ontology",
    "Question",
    "SavedIndex",
    "SemanticSpace",
    "align_ontologies",
    "annotate_concepts",
    "annotate_relations",
    "compare_ontologies",
    "evaluate_scores",
    "find_neighbours",
    "index_paragraphs",
    "iter_essays",
    "rank_relations",
    "read_essays",
    "read_ontology",
    "read_rubric",
    "score_essays",
    "search_concepts",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'lsa_index' has no attribute {name!r}")
        return getattr(import_module(f"lsa_index.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
