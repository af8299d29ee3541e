"""Text from pictures, by the Tesseract program on this computer."""

import io
import os
import shutil
import subprocess
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from lsa_index.core import limits
from lsa_index.core.errors import InputError
from lsa_index.formats.documents.furniture import PAGE_NUMBER
from lsa_index.formats.documents.layout import join_lines
from lsa_index.formats.documents.pictures import evenly_lit, share_of_writing_in
from lsa_index.language.segments import BULLET, ends_sentence

if TYPE_CHECKING:
    from PIL.Image import Image

# Tesseract gives each word a confidence out of 100. Lower limits read more photographs, but more
# students are then marked on words that they did not write.
SURE_WORD = 75
SURE_SHARE = 0.85  # of the characters must lie in such words
# Tesseract silently skips handwriting beside print, so its words must cover this much of the
# writing.
COVERED = 0.9
SHORTEST_SIDE, LONGEST_SIDE = 2000, 3500  # pixels on the longer side; it reads tiny letters badly

_LANGUAGES = {
    "ar": "ara", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu", "el": "ell", "en": "eng",
    "es": "spa", "et": "est", "eu": "eus", "fi": "fin", "fr": "fra", "ga": "gle", "hi": "hin",
    "hu": "hun", "hy": "hye", "id": "ind", "it": "ita", "lt": "lit", "ne": "nep", "nl": "nld",
    "no": "nor", "pl": "pol", "pt": "por", "ro": "ron", "ru": "rus", "sr": "srp", "sv": "swe",
    "ta": "tam", "tr": "tur", "yi": "yid",
}  # fmt: skip


@cache
def _installed_languages(program: str) -> list[str]:
    listed = subprocess.run([program, "--list-langs"], capture_output=True, text=True, check=False)
    return listed.stdout.splitlines()[1:]


def _program() -> str:
    """Its installer for Windows does not add it to the PATH."""
    installed = os.path.join(os.environ.get("PROGRAMFILES", os.sep), "Tesseract-OCR")
    return shutil.which("tesseract") or shutil.which("tesseract", path=installed) or ""


def check_ocr(language: str) -> None:
    """Raises unless Tesseract is installed, with its data for this language."""
    program, code = _program(), _LANGUAGES.get(language, language)
    if not program:
        raise InputError(
            "--ocr needs the program Tesseract, which is not on the PATH; install it "
            "(winget install UB-Mannheim.TesseractOCR, brew install tesseract, or "
            "apt install tesseract-ocr), or leave out --ocr"
        )
    if code not in _installed_languages(program):
        raise InputError(
            f"--ocr needs Tesseract's data for the language {code!r}; install it "
            f"(apt install tesseract-ocr-{code}, or brew install tesseract-lang)"
        )


def recognise(image: "Image", language: str) -> list[str]:
    """The paragraphs in a picture, or none if Tesseract is not sure of them."""
    check_ocr(language)
    side = max(image.size)
    scale = min(max(side, SHORTEST_SIDE), LONGEST_SIDE) / side
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    image = evenly_lit(image.convert("L").resize(size))
    words = _words(image, _LANGUAGES.get(language, language))
    sure = [word for word in words if float(word["conf"]) >= SURE_WORD]
    if not sure or _length(sure) < SURE_SHARE * _length(words):
        return []
    boxes = [[int(word[key]) for key in ("left", "top", "width", "height")] for word in words]
    return _paragraphs(words) if share_of_writing_in(image, boxes) >= COVERED else []


def _length(words: list[dict[str, str]]) -> int:
    return sum(len(word["text"]) for word in words)


def _words(image: "Image", language: str) -> list[dict[str, str]]:
    picture = io.BytesIO()
    image.save(picture, "PPM")
    try:
        done = subprocess.run(
            # Mode 1 also turns a page that lies on its side.
            [_program(), "stdin", "stdout", "-l", language, "--psm", "1", "--dpi", "300", "tsv"],
            input=picture.getvalue(),
            capture_output=True,
            timeout=limits.OCR_SECONDS,
            check=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads only slow our workers
        )
    except subprocess.SubprocessError:
        return []
    header, *rows = (line.split("\t") for line in done.stdout.decode().split("\n"))
    words = (dict(zip(header, map(str.strip, row), strict=False)) for row in rows)
    return [word for word in words if word.get("text")]


def _paragraphs(words: list[dict[str, str]]) -> list[str]:
    """Tesseract often takes each line of double-spaced text for a paragraph."""
    paragraphs: list[list[str]] = []
    for _, own in groupby(words, lambda word: (word["block_num"], word["par_num"])):
        for place, (_, line) in enumerate(groupby(own, lambda word: word["line_num"])):
            text = " ".join(word["text"] for word in line)
            ended = not paragraphs or ends_sentence(paragraphs[-1][-1])
            runs_on = not ended and text[0].islower()
            if (ended and BULLET.match(text)) or (place == 0 and not runs_on):
                paragraphs.append([])
            paragraphs[-1].append(text)
    texts = [join_lines(lines, set()) for lines in paragraphs]
    edges = (0, len(texts) - 1) if len(texts) > 1 else ()
    return [
        text for n, text in enumerate(texts) if not (n in edges and PAGE_NUMBER.fullmatch(text))
    ]
