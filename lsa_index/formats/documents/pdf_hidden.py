"""Text in a PDF that no reader sees. The page is drawn only if some text is in doubt."""

from collections.abc import Sequence
from typing import Any

from lsa_index.formats.documents.appearance import FAINT, WHITE, alike
from lsa_index.formats.documents.lines import Box
from lsa_index.formats.documents.pdf_objects import (
    PageObjects,
    Patch,
    Piece,
    render,
    string_from,
    without,
)

SIDE = 1400  # pixels along the page. More tells thin, pale letters from none, and is slower.
MOST_PAIRS = 50_000  # of a piece and a patch; with more, it is quicker to draw the page
MOST_PIECES = 200  # whose text is fetched; PDFium searches the whole page for each


def unseen_pieces(page: Any, contents: PageObjects) -> list[Piece]:
    frame, patches = contents.frame, contents.patches
    crowded = len(patches) * len(contents.pieces) > MOST_PAIRS
    unseen, doubtful = [], []
    for piece in contents.pieces:
        box = piece.box
        if box.right <= box.left or box.top <= box.bottom:
            continue  # spaces
        outside = (
            box.right < frame.left
            or box.left > frame.right
            or box.top < frame.bottom
            or box.bottom > frame.top
        )
        if piece.clear or piece.tiny or outside:
            unseen.append(piece)
        elif crowded or alike(piece.colour, WHITE) or (patches and _may_be_lost(piece, patches)):
            doubtful.append(piece)
    if doubtful:
        unseen += _leaving_no_trace(page, frame, doubtful)
    return unseen


def _may_be_lost(piece: Piece, patches: Sequence[Patch]) -> bool:
    """Whether the text is under something, or on a background of its own colour."""
    return any(
        (patch.order > piece.order or alike(patch.colour, piece.colour))
        and patch.box.holds_middle_of(piece.box)
        for patch in patches
    )


def _leaving_no_trace(page: Any, frame: Box, pieces: list[Piece]) -> list[Piece]:
    """The pieces whose area looks the same when the page is drawn without them."""
    import numpy as np
    from PIL import ImageChops

    drawn = render(page, frame, frame, SIDE, notes=False)
    with without(pieces):
        bare = render(page, frame, frame, SIDE, notes=False)
    changed = np.asarray(ImageChops.difference(drawn, bare)) >= FAINT
    scale = drawn.width / frame.width

    def shows(box: Box) -> bool:
        top, left = int((frame.top - box.top) * scale), int((box.left - frame.left) * scale)
        bottom, right = int((frame.top - box.bottom) * scale), int((box.right - frame.left) * scale)
        return bool(changed[max(top, 0) : bottom + 2, max(left, 0) : right + 2].any())

    return [piece for piece in pieces if not shows(piece.box)]


def text_of(page: Any, pieces: list[Piece]) -> str:
    """The start of their text, enough to tell words from stray marks."""
    from pypdfium2 import raw

    text_page, texts = page.get_textpage(), []
    for piece in sorted(pieces, key=lambda piece: piece.order)[:MOST_PIECES]:
        texts.append(string_from(raw.FPDFTextObj_GetText, piece.handle, text_page.raw))
    text_page.close()
    return "".join(texts)
