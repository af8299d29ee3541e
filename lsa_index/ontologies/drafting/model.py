"""The rows of a draft. Their fields are the columns that `--ontology` reads."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    term: str
    definition: str
    synonyms: tuple[str, ...]
    sentence: str


@dataclass(frozen=True)
class Link:
    subject: str
    relation: str
    object: str
    sentence: str


@dataclass(frozen=True)
class Draft:
    """A glossary and a concept map, each with its surest rows first."""

    terms: tuple[Term, ...]
    links: tuple[Link, ...]
