"""One student's files as one document, with an account of what was not read."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.tables import ReadOptions
from lsa_index.course_systems.model import Submission
from lsa_index.documents.model import Document
from lsa_index.documents.read import read_document

SAME_TEXT = 0.9  # of their words: a .docx and its .pdf differ in headers and list numbers
WORDS_BESIDE_A_LINK = 8  # with no more, the text only points to the work
_LINK = re.compile(r"https?://\S+")


def with_links_checked(document: Document, name: str) -> Document:
    if sum(map(len, document.paragraphs)) < 2000:
        rest, links = _LINK.subn("", " ".join(document.paragraphs))
        if links and len(rest.split()) <= WORDS_BESIDE_A_LINK:
            message = f"{name}: it is a link to work that was not read; open it, and mark by hand"
            return replace(document, unread=(*document.unread, message))
    return document


def _is_same(one: Document, other: Document) -> bool:
    ours, theirs = (Counter(" ".join(d.paragraphs).split()) for d in (one, other))
    return (ours & theirs).total() >= SAME_TEXT * max(ours.total(), theirs.total())


def _joined(documents: Sequence[Document]) -> Document:
    paragraphs: list[str] = []
    numbers: dict[int, str] = {}
    headings: set[int] = set()
    for document in documents:
        numbers |= {len(paragraphs) + n: number for n, number in document.numbers.items()}
        headings |= {len(paragraphs) + n for n in document.headings}
        paragraphs += document.paragraphs
    unread = tuple(message for document in documents for message in document.unread)
    flags = tuple(dict.fromkeys(flag for document in documents for flag in document.flags))
    return Document(tuple(paragraphs), unread, flags, numbers, frozenset(headings))


def read_submission(submission: Submission, options: ReadOptions, *, is_one_file: bool) -> Document:
    """With `is_one_file`, several files are copies in other formats, and must say the same."""
    read: dict[str, Document] = {}
    failed = [submission.problem] * bool(submission.problem)
    for source in submission.sources:
        try:
            document = read_document(source.read(), source.shown, options)
        except InputError as error:
            failed.append(str(error))
            continue
        stem = source.shown.rpartition(".")[0]
        # Canvas puts each attachment's own number in its name, so few files are all compared.
        rivals = [n for n in read if len(submission.sources) < 10 or n.rpartition(".")[0] == stem]
        if first := next((name for name in rivals if _is_same(read[name], document)), None):
            notes.info(f"{source.shown} has the same text as {first}, so it is read once")
            document = replace(document, paragraphs=(), numbers={}, headings=frozenset())
        read[source.shown] = with_links_checked(document, source.shown)
    if is_one_file and len(differing := [n for n in read if read[n].paragraphs]) > 1:
        cause = "have one name but different texts; remove or rename one"
        return Document((), (f"{listing(differing)} {cause}",))
    return _joined([*read.values(), Document((), tuple(failed))])
