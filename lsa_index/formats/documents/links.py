"""Files that only point to work that is kept elsewhere."""

import re

from lsa_index.core.errors import InputError

SHORTCUTS = {".url", ".webloc", ".website", ".desktop", ".lnk", ".gdoc", ".gsheet", ".gslides"}
_ADDRESS = re.compile(r"<?https?://\S+")


def link_error(name: str) -> InputError:
    return InputError(
        f"{name}: it is a link to work that was not read; "
        "download the work and put it in this file's place, or mark it by hand"
    )


def is_only_links(paragraphs: list[str]) -> bool:
    return bool(paragraphs) and all(map(_ADDRESS.fullmatch, paragraphs))
