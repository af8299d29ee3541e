"""Whether a picture shows lines of writing, judged from its pixels without reading it."""

import io
import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from lsa_index.core import limits

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 1100  # pixels on the longer side. More shows smaller print, and is slower.
INK = 0.86  # of the paper's brightness. Higher sees fainter pencil, and more of the paper's grain.
LINE_WIDTH = 0.4  # of the width of all the ink. Lower takes a chart's labels for lines of text.
LINE_SPACING = 8  # heights of a line; those further apart are not one passage
PAPER = 0.5  # of a line's surroundings must be even and bright, unlike leaves or fur
FEWEST_MARKS = 6  # a page with fewer is blank, apart from dust and punched holes
RULE = 45  # pixels; a straight line this long is no part of a letter
DUST = 8  # pixels; a smaller mark is no letter
DOT, SOLID = 4, 0.2  # the least radius of a filled mark: in pixels, and as a share of its size
WORD_GAP = 55  # pixels. Wider joins sprawling handwriting into lines, and a chart's labels too.
DENSE = (0.45, 0.95)  # of the usual density of ink, for a line; the higher separates close lines
DARK_GROUND = 70  # of 255: chalk on a board, or a screen in dark mode
STRONG = 60  # of 255: a difference that is neither noise nor shadow
COLOURFUL = 0.2  # of the pixels; a scan of writing has less strong colour
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")


@dataclass(frozen=True)
class Look:
    blank: bool
    lines: int  # of the longest passage
    letters: float  # the share of the ink that lies in words
    colourful: bool


def pages_of(data: bytes) -> Iterator["Image | None"]:
    """Each page of a picture file, upright and on white. None is one that cannot be decoded."""
    from PIL import Image, ImageOps

    try:
        # About size, for which we have our own limit.
        with warnings.catch_warnings(action="ignore"):
            file = Image.open(io.BytesIO(data), formats=_FORMATS)
        pages = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        for page in range(pages):
            file.seek(page)
            if file.width * file.height > limits.PICTURE_PIXELS or page >= limits.PDF_PAGES:
                yield None
                return
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I;16"):
                image = image.point(lambda value: value / 256).convert("L")
            if image.has_transparency_data:
                white = Image.new("RGBA", image.size, "white")
                image = Image.alpha_composite(white, image.convert("RGBA"))
            yield image if image.mode in ("L", "RGB") else image.convert("RGB")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        yield None


@dataclass(frozen=True)
class _Ink:
    """Masks of a picture's pixels, at the size that `SIDE` gives."""

    all: Any
    strokes: Any  # without ruled lines and dust
    even: Any  # as bright as the paper nearby
    marks: int
    has_shapes: bool


def _small(image: "Image") -> "Image":
    scale = SIDE / max(image.size)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return image.resize(size, reducing_gap=2)


def _paper(grey: Any) -> Any:
    """The paper's brightness near each pixel, since a photograph is lit unevenly."""
    from scipy import ndimage

    return ndimage.grey_closing(ndimage.uniform_filter(grey, 3), size=15)


def _ink(small: "Image") -> _Ink:
    import numpy as np
    from scipy import ndimage

    grey = np.asarray(small.convert("L"), dtype=np.float32)
    sample = grey[::4, ::4]
    usual = np.median(sample)
    if usual < DARK_GROUND:
        grey = 255 - grey
    paper = _paper(grey)
    ink = grey < INK * paper
    marks, _ = ndimage.label(ink & ~_runs(ink, (1, RULE)) & ~_runs(ink, (RULE, 1)), np.ones((3, 3)))
    kept = np.bincount(marks.ravel()) >= DUST
    kept[0] = False
    count = int(kept.sum())
    is_full = grey < ndimage.minimum_filter(grey, 9) + STRONG  # not the blur between small letters
    kept[_dots(marks, ink & is_full)] = False
    even = np.abs(grey - paper) < (1 - INK) / 2 * paper
    has_shapes = (np.abs(sample - usual) > STRONG).mean() > 0.05 or ink.mean() > 0.002
    if usual > 250:  # drawn by a program, so a dark area is part of a chart, not a shadow
        ink |= grey < usual - STRONG
    return _Ink(all=ink, strokes=kept[marks], even=even, marks=count, has_shapes=bool(has_shapes))


def _dots(marks: Any, dark: Any) -> list[int]:
    """The marks that are filled shapes, as in a scatter plot. A letter is made of thin lines."""
    import numpy as np
    from scipy import ndimage

    radii = np.zeros(marks.max() + 1)
    np.maximum.at(radii, marks[dark], ndimage.distance_transform_edt(dark)[dark])
    sizes = (  # a few dots may touch, but a small, blurred word is longer
        max(rows.stop - rows.start, (across.stop - across.start) / 1.5)
        for rows, across in ndimage.find_objects(marks)
    )
    return [n for n, size in enumerate(sizes, 1) if radii[n] >= max(DOT, SOLID * size)]


def look_at(image: "Image") -> Look:
    import numpy as np

    small = _small(image)
    colours = np.asarray(small.convert("RGB"))[::8, ::8]
    colourful = bool((np.ptp(colours, axis=2) > STRONG).mean() > COLOURFUL)
    ink = _ink(small)
    if ink.marks < FEWEST_MARKS:
        return Look(blank=not ink.has_shapes, lines=0, letters=0.0, colourful=colourful)
    lines, words = _writing(ink)
    letters = float(words.sum() / ink.all.sum())
    return Look(blank=False, lines=lines, letters=letters, colourful=colourful)


def evenly_lit(grey: "Image") -> "Image":
    """Without the shadows of a photograph, which OCR takes for ink."""
    import numpy as np
    from PIL import Image, ImageOps

    if np.median(np.asarray(_small(grey))) < DARK_GROUND:
        grey = ImageOps.invert(grey)
    paper = Image.fromarray(_paper(np.asarray(_small(grey), dtype=np.float32))).resize(grey.size)
    lit = 255 * np.asarray(grey, dtype=np.float32) / np.maximum(np.asarray(paper), 1)
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def share_of_writing_in(image: "Image", boxes: list[list[int]]) -> float:
    """How much of a picture's writing lies in these boxes: left, top, width and height."""
    ink = _ink(_small(image))
    if ink.marks < FEWEST_MARKS:
        return 1.0
    _, words = _writing(ink)
    total, scale = int(words.sum()), SIDE / max(image.size)
    for box in boxes:
        left, top, width, height = (round(each * scale) for each in box)
        words[max(0, top - 2) : top + height + 2, max(0, left - 2) : left + width + 2] = False
    return 1 - int(words.sum()) / max(total, 1)


def _writing(ink: _Ink) -> tuple[int, Any]:
    """The page may lie on its side."""
    low, high = DENSE
    if not ink.strokes.any():
        return 0, ink.strokes
    low_lines, low_words = _passage(ink.strokes, ink.even, low)
    high_lines, high_words = _passage(ink.strokes, ink.even, high)
    turned_lines, turned_words = _passage(ink.strokes.T, ink.even.T, low)
    words = low_words | high_words
    if turned_words.sum() > words.sum():
        words = turned_words.T
    return max(low_lines, high_lines, turned_lines), words


def _runs(ink: Any, shape: tuple[int, int]) -> Any:
    """The ink that lies in straight lines: ruled paper, frames and axes."""
    from scipy import ndimage

    return ndimage.maximum_filter(ndimage.minimum_filter(ink, shape), shape)


def _passage(strokes: Any, even: Any, level: float) -> tuple[int, Any]:
    """The most lines of text that follow each other, and the ink in words, read across."""
    import numpy as np
    from scipy import ndimage

    columns = np.flatnonzero(strokes.any(axis=0))
    widest = columns[-1] - columns[0]
    # Ink is dense along the middle of a line, even where letters touch the lines beside it.
    density = ndimage.uniform_filter(strokes.astype(np.float32), (5, WORD_GAP))
    bands, _ = ndimage.label(density > level * np.median(density[strokes]))
    lines, in_words = [], np.zeros_like(strokes)
    for number, (rows, across) in enumerate(ndimage.find_objects(bands), 1):
        width = across.stop - across.start
        if width <= WORD_GAP:
            continue
        band = bands[rows, across] == number
        own = strokes[rows, across] & band
        height = band.sum() / width
        crossings = (own[:, 1:] & ~own[:, :-1]).sum() / height
        around = even[max(0, rows.start - 8) : rows.stop + 8, across].mean()
        # A pen crosses a line of text about once for each letter; a curve crosses its band seldom.
        if 4 <= height < width / 4 and crossings > 0.7 * width / height and around > PAPER:
            in_words[rows, across] |= own
            lines.append(_Band(middle=(rows.start + rows.stop) / 2, height=height, width=width))
    return _longest_passage(lines, LINE_WIDTH * widest), in_words


class _Band(NamedTuple):
    middle: float
    height: float
    width: float


def _longest_passage(bands: list[_Band], least_width: float) -> int:
    """The most wide lines that follow each other closely."""
    lines: list[_Band] = []
    for band in sorted(bands):
        # A wide gap between words may cut a line in pieces.
        if lines and band.middle - lines[-1].middle < band.height:
            lines[-1] = lines[-1]._replace(width=lines[-1].width + band.width)
        else:
            lines.append(band)
    longest, run, last = 0, 0, -math.inf
    for line in lines:
        if line.width > least_width:
            is_close = line.middle - last < LINE_SPACING * line.height
            run = run + 1 if is_close else 1
            longest, last = max(longest, run), line.middle
    return longest
