"""What is stored about an assignment, besides its questions and the markbook's entries."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lsa_index.formats.essays.model import Essay
from lsa_index.marking.judges.sources import Source
from lsa_index.marking.judges.verdicts import Correction
from lsa_index.marking.markbook.entries import Key

ONLY: Key = ()  # the key of an item of which an assignment has only one


@dataclass(frozen=True)
class Settings:
    title: str = ""
    language: str = "en"
    judge: str = "words"
    ocr: bool = False


@dataclass(frozen=True)
class Workbench:
    """Stored in a project that is no assignment, but has ontologies and texts to explore."""

    rank: int | None = None  # None to choose it from the data


@dataclass(frozen=True)
class PairDecision:
    """Whether two entities are the same. Its key is their IRIs, sorted."""

    is_same: bool


@dataclass(frozen=True)
class Anonymity:
    """Stored while names are hidden."""

    salt: str  # shuffles the students' numbers, so that they do not follow the alphabet


@dataclass(frozen=True)
class Link:
    subject: str
    relation: str
    object: str
    sentence: str = ""  # the sentence of the notes that it was drafted from


@dataclass(frozen=True)
class Term:
    term: str
    definition: str = ""
    synonyms: str = ""
    sentence: str = ""


@dataclass(frozen=True)
class Concepts:
    links: tuple[Link, ...] = ()
    terms: tuple[Term, ...] = ()
    removed: tuple[str, ...] = ()  # the rows that the teacher took out, which no draft brings back


@dataclass(frozen=True)
class Sources:
    """The texts that the class was given."""

    texts: tuple[Source, ...] = ()


@dataclass(frozen=True)
class Examples:
    """The teacher's marks that a language model gets for one question, until she asks again."""

    given: tuple[Correction, ...]  # each has its point's key as `point_id`


@dataclass(frozen=True)
class Upload:
    """Files that were added together. Stored under the same key as those files."""

    name: str
    position: int
    role: str = "essays"  # or "gradebook", "ontology", or "notes" to draft from
    is_done: bool = False  # for notes: the draft has been made
    # If the files are one answer: the essay's id, the student's name and the question's key.
    answer: tuple[str, ...] = ()
    column: str = ""  # for a gradebook: the column that gets the marks
    # For a table: the teacher's choice for each column, by its heading. See `TableColumn.role`.
    roles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Phrases:
    """Comments to reuse, from an earlier assignment."""

    texts: tuple[str, ...]


@dataclass(frozen=True)
class ReadEssay:
    essay: Essay
    files: tuple[int, ...] = ()  # the ids of the student's own files
    question_key: str = ""  # if it is known which question it answers, whatever its number


@dataclass(frozen=True)
class TableColumn:
    heading: str
    role: str  # a question's key, or another of the roles in `column_roles`
    samples: tuple[str, ...] = ()
    # If it looks like a question that the assignment lacks: the heading of that one's first column.
    new_question: str = ""


@dataclass(frozen=True)
class Reading:
    """The essays of an upload. They are stored, so that a marked text never changes."""

    depends_on: str
    essays: tuple[ReadEssay, ...] = ()
    remarks: tuple[str, ...] = ()
    error: str = ""
    matched_by: Mapping[str, str] = field(default_factory=dict)  # each question's text, by its key
    is_final: bool = False  # it was not read from the upload's files, so it is not read again
    warnings: tuple[str, ...] = ()  # the most important remarks
    columns: tuple[TableColumn, ...] = ()
    # The question's key that was first guessed for each heading. A later reading keeps that.
    guesses: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)  # those that answers had, by key
