"""An essay as a list of sentences, each with its tokens and its position."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsa_index.language.segments import sentence_spans


class Span(NamedTuple):
    """A passage: its paragraph's number, from 1, and string offsets into that paragraph."""

    paragraph: int
    start: int
    end: int

    def text(self, paragraphs: Sequence[str]) -> str:
        return paragraphs[self.paragraph - 1][self.start : self.end]


class Mention(NamedTuple):
    """A concept that a sentence names, and the range of the name among its `marked` tokens."""

    concept: str
    start: int
    end: int


class Sentence(NamedTuple):
    span: Span
    text: str
    tokens: Sequence[str]  # without punctuation, and with the teacher's name for each concept
    terms: Sequence[str]
    marked: Sequence[str] = ()  # the tokens with punctuation
    mentions: Sequence[Mention] = ()
    # Extra terms that its concepts imply, such as the name of a parent class.
    implied: Sequence[str] = ()
    fresh: bool = True  # False if it mostly repeats earlier sentences
    adds: bool = True  # False if it repeats earlier sentences and has no new term


@dataclass(frozen=True)
class AnalysedText:
    paragraphs: Sequence[str]
    sentences: Sequence[Sentence]
    set_aside: Sequence[tuple[Span, str]] = ()  # passages that earn no marks, each with the reason


def sentences_of(paragraphs: Sequence[str], language: str) -> Iterator[tuple[Span, str]]:
    for number, paragraph in enumerate(paragraphs, 1):
        for start, end in sentence_spans(paragraph, language):
            yield Span(number, start, end), paragraph[start:end]
