"""The sentences of notes that a draft may rely on."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from lsa_index.core.errors import notes, quoted
from lsa_index.formats.documents.model import Document
from lsa_index.language.apparatus import apparatus
from lsa_index.language.grammar import pattern_of
from lsa_index.language.segments import BULLET, ends_sentence, split_sentences, tidy
from lsa_index.language.words import Language

HEADING_WORDS = 8  # for a file that marks no headings; more would include short statements
LONGEST_SENTENCE = 600  # characters; a longer one is a table or pasted data, and is slow to parse

_ASKED_OR_CROSSED_OUT = re.compile("[?✗✘❌≠]")
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*\.?\s+")


class Line(NamedTuple):
    text: str
    is_heading: bool = False
    is_item: bool = False  # of a list


def trusted_lines(document: Document, language: Language) -> Iterator[Line]:
    """Without questions, exercises, the bibliography, and what is reported or called wrong."""
    paragraphs = [tidy(paragraph) for paragraph in document.paragraphs]
    headings = document.headings or _likely_headings(paragraphs)
    parts = apparatus(paragraphs, language)
    is_exercise = re.compile(pattern_of(language.grammar.exercises)).search
    in_doubted_section = in_doubted_list = False
    for place, paragraph in enumerate(paragraphs):
        marker = BULLET.match(paragraph) or (place in headings and _SECTION_NUMBER.match(paragraph))
        text = paragraph[marker.end() :] if marker else paragraph
        in_doubted_list = in_doubted_list and not (ends_sentence(text) and not marker)
        if place in headings:
            in_doubted_section = _is_doubted(text, language) or bool(is_exercise(text))
            in_doubted_list = False
            if in_doubted_section:
                notes.info(f"left out the section {quoted(text)}, which may not state facts")
            else:
                yield Line(text[:LONGEST_SENTENCE], is_heading=True)
        elif not (in_doubted_section or in_doubted_list or parts.get(place + 1) == "bibliography"):
            for sentence in _trusted(split_sentences(text, language.code), language):
                yield Line(sentence, is_item=bool(marker) or not ends_sentence(text))
            in_doubted_list = text.endswith(":") and _is_doubted(text, language)


def _trusted(sentences: list[str], language: Language) -> Iterator[str]:
    points_back = re.compile(pattern_of(language.grammar.pronouns)).search
    for text, after in zip_longest(sentences, sentences[1:], fillvalue=""):
        if len(text) > LONGEST_SENTENCE or _ASKED_OR_CROSSED_OUT.search(text):
            continue
        is_refuted = _is_doubted(after, language) and points_back(after)  # "This is wrong."
        if not (is_refuted or _is_doubted(text, language)):
            yield text


def _is_doubted(text: str, language: Language) -> bool:
    grammar = language.grammar
    plain = re.sub(pattern_of(grammar.neutral), "", text[:LONGEST_SENTENCE])
    return grammar.is_reported(plain) or bool(re.search(pattern_of(grammar.doubts), plain))


def _likely_headings(paragraphs: Sequence[str]) -> frozenset[int]:
    """Short lines with no full stop, before prose or a bullet."""
    return frozenset(
        place
        for place, text in enumerate(paragraphs[:-1])
        if text.count(" ") < HEADING_WORDS
        and not (ends_sentence(text) or BULLET.match(text) or re.search(r":| [-–—=→] ", text))
        and (ends_sentence(paragraphs[place + 1]) or BULLET.match(paragraphs[place + 1]))
    )
