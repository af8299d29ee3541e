"""The rows that `annotate` gives. `start` and `end` are string offsets into the paragraph."""

from dataclasses import dataclass


@dataclass(slots=True)
class ConceptMention:
    """`negated` says that the sentence calls the thing absent, as in "no seizures"."""

    essay_id: str
    paragraph: int
    start: int
    end: int
    text: str
    iri: str
    curie: str
    label: str
    ontology: str
    negated: bool
    question_id: str


@dataclass(slots=True)
class RelationMention:
    """`status` is stated, denied, reversed, or mentioned if the sentence only names both ends."""

    essay_id: str
    paragraph: int
    start: int
    end: int
    subject: str
    predicate: str
    object: str
    status: str
    sentence: str
    subject_id: str
    predicate_id: str
    object_id: str
    ontology: str
    question_id: str
