"""What a sentence can say about a link."""

from enum import StrEnum
from typing import NamedTuple

from lsa_index.core.ontology import Relation
from lsa_index.language.tokens import Span


class Stance(StrEnum):
    """If a sentence can be read in several ways, the earliest of these is used."""

    STATED = "stated"
    DENIED = "denied"
    REVERSED = "reversed"
    MENTIONED = "mentioned"  # both ends are named, but nothing links them


class Reading(NamedTuple):
    stance: Stance
    words: tuple[int, ...] = ()  # the places of the words that say the predicate


class Statement(NamedTuple):
    relation: Relation
    stance: Stance
    span: Span  # the sentence


def readings(words: tuple[int, ...], *, is_forwards: bool, is_denied: bool) -> list[Reading]:
    """One reading, or none. Denying the reverse of a link says nothing about the link."""
    if is_forwards:
        return [Reading(Stance.DENIED if is_denied else Stance.STATED, words)]
    return [] if is_denied else [Reading(Stance.REVERSED, words)]
