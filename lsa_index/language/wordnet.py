"""A wordnet, as the synsets of each word."""

from collections import defaultdict
from pathlib import Path

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath, decode, read_bytes
from lsa_index.core.limits import DOCUMENT_BYTES

Wordnet = dict[str, set[str]]

HOW_TO_GET = (
    "give --wordnet with a Princeton dict folder (Debian's wordnet-base puts one in "
    "/usr/share/wordnet) or an Open Multilingual Wordnet .tab file"
)


def _lines(path: Path) -> list[str]:
    return decode(read_bytes(path, DOCUMENT_BYTES), str(path)).splitlines()


def read_wordnet(path: StrPath) -> Wordnet:
    senses: Wordnet = defaultdict(set)
    if (source := Path(path)).is_dir():
        indexes = [source / f"index.{part}" for part in ("noun", "verb", "adj", "adv")]
        for line in (line for index in indexes if index.is_file() for line in _lines(index)):
            # lemma, part of speech, the number of synsets, ..., and last their offsets
            if len(fields := line.split()) > 3 and not line.startswith(" ") and fields[2].isdigit():
                senses[fields[0]].update(f"{n}-{fields[1]}" for n in fields[-int(fields[2]) :])
    elif source.exists():
        for line in _lines(source):
            if len(fields := line.split("\t")) == 3 and fields[1].endswith("lemma"):
                senses[fields[2].strip().lower()].add(fields[0])
    if not senses:
        raise InputError(f"{path}: no wordnet found there; {HOW_TO_GET}")
    return dict(senses)
