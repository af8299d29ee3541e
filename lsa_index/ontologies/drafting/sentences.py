"""The sentences of notes that a draft may rely on, each with its heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsa_index.core.errors import notes, quoted
from lsa_index.formats.documents.model import Document
from lsa_index.language.apparatus import apparatus
from lsa_index.language.segments import BULLET, ends_sentence, split_sentences, tidy
from lsa_index.language.words import Language, words
from lsa_index.ontologies.drafting.wording import any_of, get_wording

HEADING_WORDS = 8  # for a file that marks no headings; more would include short statements
ITEM_WORDS = 25  # a longer paragraph ends the list that a line such as "Common myths:" began
VERDICT_WORDS = 1  # a doubt with so few other words is about the sentence before it
LONGEST_SENTENCE = 600  # characters; a longer one is a table or pasted data, and is slow to parse

_ASKED_OR_CROSSED_OUT = re.compile("[?✗✘❌≠]")
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*\.?\s+")


@dataclass(frozen=True)
class Sentence:
    text: str
    is_heading: bool = False
    follows: bool = False  # the sentence before it in its paragraph was kept too


def trusted_sentences(document: Document, language: Language) -> Iterator[Sentence]:
    """Without questions, exercises, the bibliography, and what is reported or called wrong."""
    paragraphs = [tidy(paragraph) for paragraph in document.paragraphs]
    headings = document.headings or _likely_headings(paragraphs)
    parts = apparatus(paragraphs, language)
    exercises = any_of(get_wording(language.code).exercises)
    doubted_section = doubted_list = False
    for place, paragraph in enumerate(paragraphs):
        if parts.get(place + 1) == "bibliography":
            continue
        marker = BULLET.match(paragraph) or (place in headings and _SECTION_NUMBER.match(paragraph))
        text = paragraph[marker.end() :] if marker else paragraph
        if place in headings:
            doubted_section = _reports(text, language) or bool(exercises.search(text))
            if doubted_section:
                notes.info(f"left out the section {quoted(text)}, which may not state facts")
            doubted_list = False
            yield Sentence("" if doubted_section else text[:LONGEST_SENTENCE], is_heading=True)
            continue
        doubted_list = doubted_list and (bool(marker) or text.count(" ") < ITEM_WORDS)
        sentences = split_sentences(text, language.code)
        if not doubted_section and not doubted_list:
            yield from _trusted(sentences, paragraphs[place + 1 : place + 2], language)
        if sentences and not text.endswith((".", "!", "?")) and _reports(sentences[-1], language):
            doubted_list |= text.endswith(":") or (not marker and text.count(" ") < 3)


def _trusted(sentences: list[str], after: list[str], language: Language) -> Iterator[Sentence]:
    follows = False
    for place, text in enumerate(sentences):
        later = sentences[place + 1 : place + 2] or [part for part in after if ends_sentence(part)]
        kept = not (
            len(text) > LONGEST_SENTENCE
            or _ASKED_OR_CROSSED_OUT.search(text)
            or _reports(text, language)
            or any(_refutes(sentence[:LONGEST_SENTENCE], language) for sentence in later)
        )
        if kept:
            yield Sentence(text, follows=follows)
        follows = kept


def _reports(text: str, language: Language) -> bool:
    plain = any_of(language.grammar.neutral).sub("", " ".join(words(text)))
    return bool(any_of(get_wording(language.code).doubts).search(plain))


def _refutes(text: str, language: Language) -> bool:
    """Does this sentence deny the one before it?"""
    wording, tokens = get_wording(language.code), words(text)
    if tokens and tokens[0] in language.grammar.contrasts.split():
        tokens = tokens[1:]
    plain = " ".join(tokens)
    if refusal := any_of(wording.refusals).match(plain):
        denies = any_of(language.grammar.negations).search
        return refusal.end() == len(plain) if denies(refusal[0]) else bool(denies(plain))
    if ":" in text or not _reports(text, language):
        return False
    own_words = language.content_words(any_of(wording.doubts).sub("", plain))
    pointers, doubts = any_of(wording.pointers).pattern, any_of(wording.doubts).pattern
    points_back = re.search(rf"^{pointers}|{pointers} \w+ {doubts}", plain)  # "... this was wrong"
    return bool(points_back) or len(own_words) <= VERDICT_WORDS


def _likely_headings(paragraphs: Sequence[str]) -> frozenset[int]:
    """Short lines with no full stop, before prose or a bullet."""
    return frozenset(
        place
        for place, text in enumerate(paragraphs[:-1])
        if text.count(" ") < HEADING_WORDS
        and not (ends_sentence(text) or BULLET.match(text) or re.search(r": | [-–—=] ", text))
        and (ends_sentence(paragraphs[place + 1]) or BULLET.match(paragraphs[place + 1]))
    )
