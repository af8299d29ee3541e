"""Text from pictures, by the Tesseract program on this computer."""

import shutil
import subprocess
from functools import cache

from lsa_index.base.errors import InputError

_LANGUAGES = {
    "de": "deu", "en": "eng", "es": "spa", "fr": "fra", "it": "ita", "nl": "nld", "pt": "por",
}  # fmt: skip


@cache
def _installed_languages(program: str) -> list[str]:
    listed = subprocess.run([program, "--list-langs"], capture_output=True, text=True, check=False)
    return listed.stdout.splitlines()[1:]


def check_ocr(language: str) -> None:
    """Raises unless Tesseract is installed, with its data for this language."""
    program, code = shutil.which("tesseract"), _LANGUAGES.get(language, language)
    if not program:
        raise InputError(
            "--ocr needs the program Tesseract, which is not on the PATH; install it "
            "(apt install tesseract-ocr, or brew install tesseract), or leave out --ocr"
        )
    if code not in _installed_languages(program):
        raise InputError(
            f"--ocr needs Tesseract's data for the language {code!r}; install it "
            f"(apt install tesseract-ocr-{code}, or brew install tesseract-lang)"
        )
