"""Plain text as the paragraphs and sentences that a reader sees."""

import re
from itertools import pairwise

WIDEST_WRAP = 135  # no editor wraps wider, so a longer line is a paragraph of its own
NARROWEST_WRAP = 30
# Share of the widest line that counts as full; lines wrapped by hand differ in length.
FULL_LINE = 0.85

BULLET = re.compile(r"\s*(?:[-*–]\s+|[•●○▪◦·]\s*|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]\s+)")
_BLANK_LINE = re.compile(r"\n\s*\n")
# Text with no full stops is cut into pieces, to limit the work on one sentence.
_PIECE = re.compile(r".{1,4000}\Z|.{1,4000}[.!?]\s|.{1,4000}\s|.{1,4000}", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?:…][\"'”’»)\]]*$")


def tidy(text: str) -> str:
    """Single spaces between words, and none around them."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-6:]))


def split_paragraphs(text: str) -> list[str]:
    """Splits text into paragraphs.

    They may be separated by blank lines, wrapped, or one on each line.
    """
    plain = text.split("\n\n")  # the usual case, which needs no slower test
    if all(part.isprintable() and "  " not in part for part in plain):
        return list(filter(None, map(str.strip, plain)))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    blocks = [block.strip("\n").rstrip() for block in _BLANK_LINE.split(text)]
    blocks = [block for block in blocks if block]
    if not any("\n" in block for block in blocks):
        return [paragraph for block in blocks if (paragraph := tidy(block))]
    # One blank line under the title does not mean that blank lines separate the paragraphs.
    spaced = sum("\n" in block or ends_sentence(block) for block in blocks) > 1
    parts = [part for block in blocks for part in _split_block(block, spaced)]
    return [paragraph for part in parts if (paragraph := tidy(part))]


def _split_block(block: str, spaced: bool) -> list[str]:
    if "\n" not in block:
        return [block]
    lines = [line.rstrip() for line in block.split("\n") if line.strip()]
    width = max(map(len, lines))

    def full(line: str, following: str) -> bool:
        return len(line) + 1 + len(following.split()[0]) > FULL_LINE * width

    breaks = list(pairwise(lines))
    wraps = sum(full(a, b) and not ends_sentence(a) and not BULLET.match(b) for a, b in breaks)
    wrapped = NARROWEST_WRAP <= width <= WIDEST_WRAP and 3 * wraps >= len(breaks)

    def starts_paragraph(line: str, following: str) -> bool:
        cut_short = full(line, following) and not ends_sentence(line)
        # But a wrapped line can start with a number or a dash by chance.
        if BULLET.match(following):
            return bool(BULLET.match(line)) or not (wrapped and cut_short)
        if width > WIDEST_WRAP:
            return not (cut_short and following.lstrip()[0].islower())
        if spaced:
            return False
        indented = following[0].isspace() and not line[0].isspace() and ends_sentence(line)
        return not wrapped or indented or not full(line, following)

    parts = [[lines[0]]]
    for line, following in breaks:
        if starts_paragraph(line, following):
            parts.append([])
        parts[-1].append(following)
    return [" ".join(part) for part in parts]


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. A list number stays with its sentence."""
    from sentencex import get_sentence_boundaries

    ends = [
        piece.start() + boundary["end_index"]
        for piece in _PIECE.finditer(text)
        for boundary in get_sentence_boundaries(language, piece[0])
        if any(map(str.isalpha, boundary["text"]))
    ]
    spans = []
    for start, end in pairwise([0, *ends, len(text)]):
        if part := text[start:end].lstrip():
            spans.append((end - len(part), end - len(part) + len(part.rstrip())))
    return spans


def split_sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]
