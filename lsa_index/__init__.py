"""Read essays against ontologies: index, score, compare, align and search.

The names in `__all__` are the public API; docs/api.md describes them. They load on first use,
so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lsa_index.alignment.align import align_ontologies
    from lsa_index.alignment.compare import compare_ontologies
    from lsa_index.annotating.annotate import annotate_concepts, annotate_relations
    from lsa_index.base.errors import InputError
    from lsa_index.essays.model import Essay
    from lsa_index.essays.read import iter_essays, read_essays
    from lsa_index.indexing.index import index_paragraphs
    from lsa_index.indexing.relations import rank_relations
    from lsa_index.indexing.saved import SavedIndex
    from lsa_index.judges.verdicts import Correction
    from lsa_index.ontology.model import Ontology
    from lsa_index.ontology.read import read_ontology
    from lsa_index.questions.model import Question
    from lsa_index.rubric.read import read_rubric
    from lsa_index.scoring.assignment import Assignment, score_essays
    from lsa_index.search.search import ConceptSearcher, search_concepts
    from lsa_index.space.semantic import SemanticSpace

__version__ = "2.0.0.dev0"

_HOMES = {
    "Assignment": "scoring.assignment",
    "ConceptSearcher": "search.search",
    "Correction": "judges.verdicts",
    "Essay": "essays.model",
    "InputError": "base.errors",
    "Ontology": "ontology.model",
    "Question": "questions.model",
    "SavedIndex": "indexing.saved",
    "SemanticSpace": "space.semantic",
    "align_ontologies": "alignment.align",
    "annotate_concepts": "annotating.annotate",
    "annotate_relations": "annotating.annotate",
    "compare_ontologies": "alignment.compare",
    "index_paragraphs": "indexing.index",
    "iter_essays": "essays.read",
    "rank_relations": "indexing.relations",
    "read_essays": "essays.read",
    "read_ontology": "ontology.read",
    "read_rubric": "rubric.read",
    "score_essays": "scoring.assignment",
    "search_concepts": "search.search",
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
