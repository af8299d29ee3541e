"""One question, with all that is known about it before the class is read."""

from dataclasses import dataclass, field

from lsa_index.core.ontology import Ontology
from lsa_index.formats.rubric.model import Kind, Rubric
from lsa_index.language.words import Language
from lsa_index.marking.judges.concepts import QuestionConcepts


@dataclass(frozen=True)
class Task:
    question_id: str
    question: str
    rubric: Rubric
    language: Language
    ontologies: tuple[Ontology, ...] = ()  # only the parts that bear on the question
    concepts: QuestionConcepts = field(default_factory=QuestionConcepts)
    background: tuple[str, ...] = ()  # what the ontologies say about those concepts

    def wordings(self, kind: Kind) -> list[str]:
        points = (point for point in self.rubric.points if point.kind is kind)
        return [text for point in points for text in point.looked_for]

    @property
    def texts(self) -> tuple[str, ...]:
        """All that the teacher wrote."""
        return self.question, *self.wordings(Kind.CONTENT), *self.wordings(Kind.MISCONCEPTION)
