"""An essay, as paragraphs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lsa_index.core.errors import InputError, each_of, expect
from lsa_index.core.files import valid_unicode
from lsa_index.core.given import as_text, has_ids, is_frame, keyed, texts_by_id
from lsa_index.formats.documents.model import Document
from lsa_index.language.segments import split_paragraphs


@dataclass(frozen=True)
class Essay:
    """One student's text. With a `question_id` it answers only that question.

    `problem` says what could not be read; if nothing could be read, there are no paragraphs.
    `flags` say what was unusual about its files, such as "hidden-text".
    With `is_drawn`, a quiz drew this student's questions, so the others are not in the total.
    """

    essay_id: str
    paragraphs: tuple[str, ...]
    question_id: str = ""
    name: str = ""
    problem: str = ""
    flags: tuple[str, ...] = ()
    is_drawn: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.paragraphs, str):
            raise InputError("paragraphs are several strings; for one text use Essay.from_text")

    @classmethod
    def from_text(cls, essay_id: str, text: str, *, question_id: str = "") -> "Essay":
        """Split plain text into paragraphs."""
        expect(text, str, 'a string, such as "" for an empty cell')
        return cls(str(essay_id), tuple(split_paragraphs(valid_unicode(text))), question_id)

    @classmethod
    def of(cls, essay_id: str, name: str, document: Document) -> "Essay":
        problem = " | ".join(document.unread)
        return cls(essay_id, document.paragraphs, name=name, problem=problem, flags=document.flags)

    @property
    def unreadable(self) -> bool:
        return bool(self.problem) and not self.paragraphs

    def answer_count(self, questions: int) -> int:
        """How many times it is read, if this many questions are asked."""
        return 1 if self.question_id else max(questions, 1)

    def meets(self, question_id: str) -> bool:
        return self.question_id in ("", question_id)


GivenEssays = Iterable[Essay] | Mapping[Any, str | None]


def as_essays(essays: GivenEssays) -> Iterator[Essay]:
    """Also accepts a mapping or a Series from id to text, and a DataFrame with a table's columns.

    An id may be (essay id, question id).
    """
    given: Any = essays
    if is_frame(given):
        from lsa_index.formats.essays.tabular import frame_essays

        return iter(frame_essays(given))
    if has_ids(given):
        pairs = keyed(given)
        if pairs and all(isinstance(key, tuple) and len(key) == 2 for key, _ in pairs):
            return (
                Essay.from_text(name, as_text(text), question_id=str(question))
                for (name, question), text in pairs
            )
        if not any(isinstance(value, Essay) for _, value in pairs):
            return (Essay.from_text(name, text) for name, text in texts_by_id(given).items())
        given = [value for _, value in pairs]
    return each_of(given, Essay, "read_essays, Essay.from_text, or a mapping from id to text")
