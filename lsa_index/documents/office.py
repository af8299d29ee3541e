"""What .docx and .odt share: XML in a zip, whose paragraphs may nest."""

import io
import zipfile
from collections.abc import Callable, Collection

from lsa_index.base.errors import InputError
from lsa_index.base.files import ZIP_ERRORS
from lsa_index.base.limits import DOCUMENT_BYTES, check_size
from lsa_index.base.xml import Element, local_tag
from lsa_index.text.segments import split_paragraphs


def package_parts(data: bytes, name: str, wanted: Callable[[str], object]) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            entries = [entry for entry in package.infolist() if wanted(entry.filename)]
            check_size(f"{name}, unpacked", sum(e.file_size for e in entries), DOCUMENT_BYTES)
            return {entry.filename: package.read(entry) for entry in entries}
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(f"{name}: the file is corrupt; ask for it again") from error


def xml_paragraphs(
    root: Element,
    paragraph_tags: Collection[str],
    unseen: Callable[[Element], bool],
    text_of: Callable[[Element], str],
    *,
    text_between_tags: bool,
) -> list[str]:
    """A text box or a note comes after the paragraph that holds it."""
    from lxml import etree

    found: list[list[str]] = []
    open_paragraphs: list[list[str]] = [[]]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        is_paragraph = local_tag(element) in paragraph_tags
        if event == "end":
            if is_paragraph:
                open_paragraphs.pop()
            open_paragraphs[-1].append(flat(element.tail) if text_between_tags else "")
            continue
        if is_paragraph:
            found.append([])
            open_paragraphs.append(found[-1])
        if unseen(element):
            walk.skip_subtree()
        else:
            open_paragraphs[-1].append(text_of(element))
    return [paragraph for parts in found for paragraph in split_paragraphs("".join(parts))]


def xml_tables(
    root: Element, tags: tuple[str, str, str], paragraphs: Callable[[Element], list[str]]
) -> list[list[list[str]]]:
    """The cells of each row of each table. `tags` are those of a table, a row and a cell."""
    table, row, cell = (f"{{*}}{tag}" for tag in tags)
    return [
        [["\n".join(paragraphs(c)) for c in r.iterchildren(cell)] for r in found.iter(row)]
        for found in root.iter(table)
        if next(found.iterancestors(table), None) is None
    ]


def flat(text: str | None) -> str:
    """Line ends in the XML are only spaces to the reader."""
    return (text or "").replace("\n", " ").replace("\r", " ")
