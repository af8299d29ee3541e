"""From notes to a draft: a glossary and a concept map for the teacher to edit."""

from collections.abc import Iterator, Sequence

from lsa_index.core.errors import InputError, listing
from lsa_index.formats.documents.model import Document
from lsa_index.language.grammar import LANGUAGES
from lsa_index.language.text import Reader
from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.definitions import Alias, Definer
from lsa_index.ontologies.drafting.links import LinkReader, Statement
from lsa_index.ontologies.drafting.model import Draft, Link, Term
from lsa_index.ontologies.drafting.phrases import Name, Parsed, parse
from lsa_index.ontologies.drafting.sentences import trusted_lines
from lsa_index.ontologies.drafting.terms import Pool

__all__ = ["NOTES_CHARACTERS", "Draft", "Link", "Term", "check_length", "draft_ontology"]

NOTES_CHARACTERS = 1_000_000  # about 300 pages; more gives a draft too long for anyone to edit


def check_length(characters: int) -> None:
    if characters > NOTES_CHARACTERS:
        raise InputError(
            f"the notes are longer than the limit of {NOTES_CHARACTERS:,} characters; "
            "draft from one topic at a time"
        )


def draft_ontology(documents: Sequence[Document], language: Language) -> Draft:
    """The terms and links that the notes state, the surest first. Either list may be empty.

    Raises `InputError` for a language that is not built in, and for notes past the limit.
    """
    if language.code not in LANGUAGES:
        raise InputError(
            f"notes in {language.code!r} cannot be drafted from, "
            f"only those in {listing(LANGUAGES, len(LANGUAGES))}"
        )
    check_length(sum(len(text) for document in documents for text in document.paragraphs))
    reader, definer = Reader(language), Definer(language.grammar)
    texts = [[parse(line, reader) for line in trusted_lines(d, language)] for d in documents]
    pool = Pool(reader.lexicon)
    for alias in (alias for text in texts for line in text for alias in definer.aliases(line)):
        pool.add_alias(alias)
    names = {name.key: name for text in texts for line in text for name in line.names.values()}
    for key, name in names.items():
        if key[-1] in reader.senses.roles["amounts"] and key[:-1] in names:
            pool.add_alias(Alias(names[key[:-1]], name))  # "glucose level" for "glucose"
    for text in texts:
        earlier = ""
        for parsed, statements in zip(text, _statements(text, reader), strict=True):
            definitions = definer.definitions(parsed, earlier)
            pool.add(parsed.line, parsed.names.values(), definitions, statements)
            earlier = parsed.line.text
    return pool.draft()


def _statements(text: Sequence[Parsed], reader: Reader) -> Iterator[list[Statement]]:
    """For each line. A line may leave its subject to the heading, or to the line before it."""
    topic: Name | None = None
    parent: Name | None = None  # of the items under a heading such as "Types of tax"
    for parsed in text:
        layout, names = parsed.layout, list(parsed.names.values())
        if parsed.line.is_heading:
            topic = names[0] if len(names) == 1 else None
            parent = topic if layout.has(0, "kinds") else None
            yield []
        elif parent and layout.is_name(0) and parsed.after(0).strip()[:1] in ":–—-":
            yield [Statement(names[0], reader.language.grammar.is_a, parent)]
        else:
            yield list(LinkReader(parsed, reader, topic).statements())
            if not parsed.line.is_item:
                topic = parsed.names.get(1 if layout.has(0, "determiners") else 0, topic)
