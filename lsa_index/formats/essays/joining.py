"""Joins one student's files into one document, with a list of what was not read."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.model import Submission
from lsa_index.formats.documents.model import Cell, Document
from lsa_index.formats.documents.read import read_document

SAME_TEXT = 0.9  # of their words: a .docx and its .pdf differ in headers and list numbers
# A text with at most this many words beside a link is only a pointer to the work. The second number
# is for a link to a shared file.
WORDS_BESIDE_A_LINK, WORDS_BESIDE_A_FILE = 8, 30
LONGEST_POINTER, LONGEST_HTML = 2000, 100_000  # characters; longer texts are not checked for that
FEW_FILES = 10  # with more, only files with the same name are compared
SHORT_ATTEMPT = 0.25  # of the attempt before it; a shorter one may only add a file or a remark
_LINK = re.compile(r"https?://\S+")
# A source stands in brackets, or after a finished sentence: "They eat leaves. Source: ...".
_CITED = re.compile(r"[(\[][^()\[\]]*https?://[^)\]]*[)\]]|(?<=[.!]) +(\S+ +){0,2}https?://\S+")
SHORTEST_CLAIM = 3  # words
_FILE_LINK = re.compile(r"(docs|drive)\.google|sharepoint|onedrive|1drv|dropbox|icloud|/files/")
_ANCHOR = re.compile(
    r"""<a\s[^<>]*href=["']?([^"'\s>#]+)[^<>]*>.*?</a>""", re.IGNORECASE | re.DOTALL
)


def _words(document: Document) -> list[str]:
    return " ".join(document.paragraphs).split()


def _points_to_work(text: str) -> bool:
    links, beside = _LINK.findall(text), len(_LINK.sub("", text).split())
    if any(map(_FILE_LINK.search, links)):
        return beside <= WORDS_BESIDE_A_FILE
    answer = _CITED.sub("", text)
    is_cited = not _LINK.search(answer) and len(answer.split()) >= SHORTEST_CLAIM
    return bool(links) and beside <= WORDS_BESIDE_A_LINK and not is_cited


def with_links_checked(document: Document, name: str, html: str = "") -> Document:
    """`html` is the document's source, in which a link may be hidden behind other words."""
    if sum(map(len, document.paragraphs)) > LONGEST_POINTER:
        return document
    texts: Sequence[str] = document.paragraphs
    if "href" in html and len(html) < LONGEST_HTML:
        from lsa_index.formats.documents.html import html_paragraphs

        texts = html_paragraphs(_ANCHOR.sub(r" http://\1 ", html))
    if _points_to_work(" ".join(texts)):
        message = f"{name}: it is a link to work that was not read; open it, and mark by hand"
        return replace(document, unread=(*document.unread, message))
    return document


def _is_same(one: Document, other: Document) -> bool:
    ours, theirs = (Counter(_words(d)) for d in (one, other))
    return (ours & theirs).total() >= SAME_TEXT * max(ours.total(), theirs.total())


def joined(documents: Sequence[Document]) -> Document:
    paragraphs: list[str] = []
    numbers: dict[int, str] = {}
    headings: set[int] = set()
    cells: dict[int, Cell] = {}
    for document in documents:
        start = len(paragraphs)
        cells |= {start + n: c._replace(table=start + c.table) for n, c in document.cells.items()}
        numbers |= {start + n: number for n, number in document.numbers.items()}
        headings |= {start + n for n in document.headings}
        paragraphs += document.paragraphs
    unread = tuple(message for document in documents for message in document.unread)
    flags = tuple(dict.fromkeys(flag for document in documents for flag in document.flags))
    return Document(tuple(paragraphs), unread, flags, numbers, frozenset(headings), cells)


def read_submission(submission: Submission, options: ReadOptions, *, is_one_file: bool) -> Document:
    """With `is_one_file`, several files are copies in other formats, and must say the same."""
    read: dict[str, Document] = {}
    failed = [submission.problem] if submission.problem else []
    for source in submission.sources:
        try:
            data = source.read()
            document = read_document(data, source.shown, options)
        except InputError as error:
            failed.append(str(error))
            continue
        stem = source.shown.rpartition(".")[0]
        # Canvas gives each attachment its own name, so with few files all of them are compared.
        rivals = [
            n for n in read if len(submission.sources) < FEW_FILES or n.rpartition(".")[0] == stem
        ]
        if first := next((name for name in rivals if _is_same(read[name], document)), None):
            notes.info(f"{source.shown} has the same text as {first}, so it is read once")
            document = Document((), document.unread, document.flags)
        html = data.decode("latin-1") if source.suffix in (".html", ".htm") else ""
        read[source.shown] = with_links_checked(document, source.shown, html)
    differing = [name for name in read if read[name].paragraphs]
    if is_one_file and len(differing) > 1:
        cause = "have one name but different texts; remove or rename one"
        return Document((), (f"{listing(differing)} {cause}",))
    if submission.earlier:
        before = read_submission(submission.earlier, options, is_one_file=False)
        if sum(len(_words(each)) for each in read.values()) < SHORT_ATTEMPT * len(_words(before)):
            failed.append("the last attempt is far shorter than the one before; look at both")
    return joined([*read.values(), Document((), tuple(failed))])
