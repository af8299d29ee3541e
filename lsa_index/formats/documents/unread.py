"""Which pictures may hold a student's work. Those are read by OCR, or reported."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lsa_index.formats.documents.collector import PAGE_AREA, Collector, Picture
from lsa_index.formats.documents.model import OCR, Paragraph
from lsa_index.formats.documents.ocr import recognise
from lsa_index.formats.documents.pictures import Look, look_at, pages_of

if TYPE_CHECKING:
    from PIL.Image import Image

# Shares of a page. Lowering one reports more photographs of writing, and more figures too.
LOGO = 0.03  # a smaller picture is never looked at
PASSAGE = 0.07  # a smaller one is not looked at in a typed essay
PAGE_SIZED = 0.4
FEW_WORDS = 50  # a name, a title and the question take fewer
# The more lines of text a picture has, the less of its ink must be in words. Lower limits find more
# writing on squared paper, but also report more charts with long labels.
PASSAGE_LINES, MANY_LINES = 3, 6
MOSTLY_LETTERS, HALF_LETTERS = 0.7, 0.55

CAPTION = re.compile(
    r"(fig(ure|ura|uur)?|abb(ildung)?|tab(le|elle|ella|la|ela|el|leau)?|chart|graph|diagram"
    r"|gr[aá]fico|map)\.? ?[A-Z]?\d",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Setting:
    """What is typed around a picture."""

    words: int
    bare: bool
    captioned: bool


def is_bare(items: Iterable[Paragraph | Picture]) -> bool:
    """Whether what is typed is no more than names, headings and questions."""
    texts = [item.text for item in items if isinstance(item, Paragraph) and not item.heading]
    words = [len(text.split()) for text in texts]
    sentences = (n > 3 and text.endswith((".", "!")) for text, n in zip(texts, words, strict=True))
    return sum(words) < FEW_WORDS and not any(sentences)


def worth_a_look(share: float, setting: Setting) -> bool:
    if setting.words < FEW_WORDS:
        return share >= LOGO or not setting.words
    return share >= (PAGE_SIZED if setting.captioned else PASSAGE)


def may_hold_work(look: Look | None, share: float, setting: Setting) -> bool:
    """`look` is None for a picture that cannot be decoded."""
    if look and look.blank:
        return False
    if setting.bare:
        return True
    if look is None:
        return share >= PAGE_SIZED and not setting.captioned
    only_letters = look.letters >= MOSTLY_LETTERS
    if setting.captioned:
        return look.lines >= PASSAGE_LINES and only_letters
    return (
        look.lines >= MANY_LINES
        or (look.letters >= HALF_LETTERS and (look.lines >= PASSAGE_LINES or share >= PAGE_SIZED))
        or (only_letters and setting.words < FEW_WORDS)
    )


def read_picture(image: "Image | None", collector: Collector) -> list[str]:
    """Returns nothing, unless OCR was asked for and is sure of the text."""
    if image is None or not collector.options.ocr:
        return []
    paragraphs = recognise(image, collector.options.language)
    if paragraphs:
        collector.flags.add(OCR)
    return paragraphs


def remedy(collector: Collector) -> str:
    if collector.options.ocr:
        return "OCR was not sure of the text, so mark by hand"
    return "give --ocr to try OCR, or mark by hand"


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Such as "page 2" or "pages 2-4, 7"."""
    spans: list[range] = []
    for number in sorted(set(numbers)):
        if spans and spans[-1].stop == number:
            spans[-1] = range(spans[-1].start, number + 1)
        else:
            spans.append(range(number, number + 1))
    texts = [f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
    plural = "s" if len(set(numbers)) > 1 else ""
    return f"{noun}{plural} {', '.join(texts)}"


def settle_pictures(collector: Collector) -> None:
    """Each picture is dropped as a figure, replaced by its text, or reported."""
    items = collector.items
    places = [place for place, item in enumerate(items) if isinstance(item, Picture)]
    if not places:
        return
    words, bare = sum(len(text.split()) for text in collector.texts()), is_bare(items)
    numbers = {place: number for number, place in enumerate(places, 1)}
    collector.items = []
    unread: list[int] = []
    closed: list[int] = []
    looks: dict[tuple[int, int], Look] = {}  # a file may show one picture many times
    for place, item in enumerate(items):
        if isinstance(item, Paragraph):
            collector.items.append(item)
            continue
        beside = items[max(0, place - 1) : place + 2]
        captioned = any(isinstance(each, Paragraph) and CAPTION.match(each.text) for each in beside)
        setting = Setting(words, bare, captioned)
        if item.share is not None and not worth_a_look(item.share, setting):
            continue
        data = item.load()
        for page, image in enumerate(pages_of(data)):
            share = _share(image) if item.share is None else item.share
            if not worth_a_look(share, setting):
                continue
            key = (hash(data), page)
            if image and key not in looks:
                looks[key] = look_at(image)
            if may_hold_work(looks.get(key), share, setting):
                paragraphs = read_picture(image, collector)
                for text in paragraphs:
                    collector.add(text)
                if image is None:
                    closed.append(numbers[place])
                elif not paragraphs:
                    unread.append(numbers[place])
    if not (words or collector.items or unread or closed):
        unread = list(numbers.values())  # they seem blank, but nothing else was handed in
    if unread:
        collector.report(
            f"{numbered('picture', unread)} may hold writing that was not read; {remedy(collector)}"
        )
    if closed:
        collector.report(
            f"{numbered('picture', closed)} may hold writing, but could not be opened; "
            "ask for it as .jpg, .png or .pdf, or mark by hand"
        )


def _share(image: "Image | None") -> float:
    """As a browser shows it, at 96 pixels to the inch."""
    return image.width * image.height * 0.75**2 / PAGE_AREA if image else LOGO
