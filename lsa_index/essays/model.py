"""An essay, as paragraphs."""

from dataclasses import dataclass

from lsa_index.base.errors import InputError, expect
from lsa_index.documents.model import Document
from lsa_index.text.segments import split_paragraphs


@dataclass(frozen=True)
class Essay:
    """One student's text. With a `question_id` it meets that question only.

    `problem` says what could not be read; if nothing could, there are no paragraphs.
    `flags` say what was odd about its files, such as "hidden-text".
    """

    essay_id: str
    paragraphs: tuple[str, ...]
    question_id: str = ""
    name: str = ""
    problem: str = ""
    flags: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.paragraphs, str):
            raise InputError("paragraphs are several strings; for one text use Essay.from_text")

    @classmethod
    def from_text(cls, essay_id: str, text: str, *, question_id: str = "") -> "Essay":
        """Split plain text into paragraphs."""
        expect(text, str, 'a string, such as "" for an empty cell')
        whole = text.encode(errors="replace").decode()  # without halves of characters
        return cls(str(essay_id), tuple(split_paragraphs(whole)), question_id)

    @classmethod
    def of(cls, essay_id: str, name: str, document: Document) -> "Essay":
        problem = " | ".join(document.unread)
        return cls(essay_id, document.paragraphs, "", name, problem, document.flags)

    @property
    def unreadable(self) -> bool:
        return bool(self.problem) and not self.paragraphs

    def meets(self, question_id: str) -> bool:
        return self.question_id in ("", question_id)
