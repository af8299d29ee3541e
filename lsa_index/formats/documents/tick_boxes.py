"""Puts each tick box at the start of the text that it belongs to, in a paragraph of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lsa_index.formats.documents.model import Paragraph

BOXES = tuple("☐☒☑")
_BOX = re.compile(f"([{''.join(BOXES)}])")


def with_tick_boxes(paragraphs: list[Paragraph]) -> list[Paragraph]:
    return [own for paragraph in _joined_in_rows(paragraphs) for own in _options(paragraph)]


def _options(paragraph: Paragraph) -> Iterator[Paragraph]:
    """A line may have several boxes, all before their texts or all after them."""
    first, *rest = map(str.strip, _BOX.split(paragraph.text))
    if not rest:
        yield paragraph
        return
    boxes, texts = rest[::2], rest[1::2]
    if first and not texts[-1]:
        first, texts = "", [first, *texts[:-1]]
    options = (f"{box} {text}".strip() for box, text in zip(boxes, texts, strict=True))
    for place, text in enumerate(filter(None, [first, *options])):
        yield replace(paragraph, text=text, number="" if place else paragraph.number)


def _joined_in_rows(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """For a table's row with one box, in a cell of its own on either side of the text."""
    rows = defaultdict(list)
    for place, paragraph in enumerate(paragraphs):
        if paragraph.cell:
            rows[paragraph.cell[:2]].append(place)
    kept = dict(enumerate(paragraphs))
    for row in rows.values():
        boxes = [place for place in row if paragraphs[place].text in BOXES]
        if len(boxes) == 1 and len(row) > 1:
            box = kept.pop(boxes[0]).text
            own = boxes[0] + 1 if boxes[0] < row[-1] else boxes[0] - 1
            kept[own] = replace(kept[own], text=f"{box} {kept[own].text}")
    return list(kept.values())
