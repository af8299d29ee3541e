"""Background text: a Wikipedia dump, JSON Lines, a table, or documents and folders of them."""

import bz2
import re
from collections.abc import Iterator
from pathlib import Path

from lsa_index.core.errors import InputError, check_gensim, notes
from lsa_index.core.files import StrPath, open_binary
from lsa_index.core.grids import TABLE_SUFFIXES
from lsa_index.core.sources import find_sources
from lsa_index.core.tables import Column, ReadOptions, table_rows
from lsa_index.formats.documents.read import document_paragraphs
from lsa_index.language.segments import split_paragraphs

_COLUMNS = (Column("text", ("body|content|abstract|essay",)), Column("title", required=False))


def read_corpus(path: StrPath, options: ReadOptions) -> Iterator[list[str]]:
    """The paragraphs of each article, streamed."""
    is_dump = re.search(r"\.xml(-p\w+)?(\.bz2)?$", Path(path).name.lower())
    has_text = False
    articles = _dump(Path(path)) if is_dump else _files(Path(path), options)
    for article in articles:
        if article:
            has_text = True
            yield article
    if not has_text:
        raise InputError(f"{path}: no text found; give documents, JSON Lines or a Wikipedia dump")


def _files(path: Path, options: ReadOptions) -> Iterator[list[str]]:
    for source in find_sources(path):
        try:
            if source.suffix in (*TABLE_SUFFIXES, ".json"):
                with source.open() as file:
                    for row in table_rows(file, source.shown, _COLUMNS, options):
                        yield _article(row["title"], row["text"])
            else:
                yield document_paragraphs(source.read(), source.shown, options.encoding)
        except InputError as error:
            if source.is_given:
                raise
            notes.warning(f"left out of the corpus: {error}")


def _article(title: str, text: str) -> list[str]:
    paragraphs = split_paragraphs(text)
    return [f"{title} {paragraphs[0]}".strip(), *paragraphs[1:]] if paragraphs else []


def _dump(path: Path) -> Iterator[list[str]]:
    check_gensim(f"{path}: reading a Wikipedia dump")
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with open_binary(path) as file:
        try:
            pages = extract_pages(bz2.open(file) if path.suffix == ".bz2" else file, ("0",))  # noqa: SIM115
            for title, markup, _ in pages:
                if markup and not markup.lstrip().startswith("#"):  # a redirect, in any language
                    yield _article(title, filter_wiki(markup))
        except (OSError, EOFError, SyntaxError, ValueError, AttributeError) as error:
            raise InputError(
                f"{path}: not a whole Wikipedia dump ({error}); download it again"
            ) from error
