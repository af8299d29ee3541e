"""The words with which notes define, name and doubt things. The lists are in `wording.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lsa_index.core.errors import InputError, listing


@dataclass(frozen=True)
class Wording:
    # Relations that a draft writes. `is_a` must be one that ontology/tabular.py reads as a parent.
    is_a: str = "is a"
    leads_to: str = "→"

    called: str = ""  # before another name, or after "is" before the term
    named: str = ""  # between a definition and its term
    means: str = ""  # between a term and its definition
    stands_for: str = ""
    such_as: str = ""
    kinds: str = ""  # nouns as in "a kind of"
    indefinite: str = ""
    amounts: str = ""  # phrases that act as one determiner
    genitives: str = ""  # determiners that mean "of" after a noun
    oblique: str = ""  # determiners that a subject cannot have
    pronouns: str = ""  # those that may stand for the last subject
    pointers: str = ""  # determiners of a phrase that cannot be understood alone
    verbs: str = ""  # common in concept maps, for a language that has no tagger

    doubts: str = ""  # a sentence with one may report what is not true
    refusals: str = ""  # a sentence that starts with one may correct the sentence before
    exercises: str = ""  # in the heading of a section of questions
    hedges: str = ""  # a clause with one does not plainly state anything
    views: str = ""  # as in "In the old model, ...", which reports and does not state
    qualifiers: str = ""  # amounts that stay in a name, as "less sleep" is not "sleep"
    suppositions: str = ""  # like `hedges`, but for a whole sentence
    incomplete: str = ""  # verbs that say something else if what follows their object is cut off

    fillers: str = ""  # adverbs left out of a relation
    vague_modifiers: str = ""  # left off the start of a term
    vague_nouns: str = ""  # not terms, unless the notes define them


@cache
def get_wording(code: str) -> Wording:
    lists = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
    if code not in lists:
        raise InputError(
            f"notes in {code!r} cannot be drafted from; only those in {listing(lists)}"
        )
    return Wording(**lists[code])


@cache
def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@cache
def any_of(listed: str) -> re.Pattern[str]:
    """Finds any listed word or phrase in a text."""
    phrases = (re.escape(phrase).replace("_", " ") for phrase in listed.split())
    return re.compile(rf"\b(?:{'|'.join(phrases) or '(?!)'})\b", re.IGNORECASE)
