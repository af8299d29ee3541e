"""What .docx, .odt and .pptx share: XML parts in a zip, read within the limits."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lsa_index.core import limits
from lsa_index.core.errors import InputError
from lsa_index.core.files import ZIP_ERRORS
from lsa_index.core.xml import Element, parse_xml
from lsa_index.formats.documents.collector import Collector

_ENTITY = tuple("<!ENTITY".encode(encoding)[:15] for encoding in ("utf-8", "utf-16-le"))


class _Link(NamedTuple):
    kind: str
    target: str  # a part's name


class Package:
    """A part that is missing is empty."""

    def __init__(self, data: bytes, collector: Collector) -> None:
        self._collector = collector
        self._corrupt = InputError(f"{collector.name}: the file is corrupt; ask for it again")
        self._links: dict[str, dict[str, _Link]] = {}
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except ZIP_ERRORS as error:
            raise self._corrupt from error
        self.parts = {entry.filename: entry for entry in self._zip.infolist()}

    def _chunks(self, part: str) -> Iterator[bytes]:
        if entry := self.parts.get(part):
            name = f"{self._collector.name}, unpacked"
            limits.check_size(name, entry.file_size, limits.DOCUMENT_BYTES)
            try:
                with self._zip.open(entry) as file:
                    while chunk := file.read(limits.MB):
                        yield chunk
            except ZIP_ERRORS as error:
                raise self._corrupt from error

    def picture(self, part: str) -> bytes:
        """Pictures are held one at a time, so they do not count towards the total."""
        return b"".join(self._chunks(part))

    def file(self, part: str) -> bytes:
        data = b"".join(self._chunks(part))
        self._collector.count_unpacked(size=len(data))
        return data

    def markup(self, part: str) -> bytes:
        """Tags are counted as they are unpacked, since parsing them is what takes the memory."""
        chunks = []
        for chunk in self._chunks(part):
            tags = chunk.count(b"<") + chunk.count(b"=")
            self._collector.count_unpacked(size=len(chunk), tags=tags)
            chunks.append(chunk)
        data = b"".join(chunks)
        if b"!" in data and any(entity in data for entity in _ENTITY):
            raise self._corrupt  # no office program writes entities, and they multiply tags
        return data

    def xml(self, part: str) -> Element:
        return parse_xml(self.markup(part) or b"<missing/>", self._collector.name)

    def _links_of(self, part: str) -> dict[str, _Link]:
        """The relationships of a Word or PowerPoint part, by id."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            links = {}
            for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels")):
                path = posixpath.join("/", folder, unquote(link.get("Target", "")))
                links[link.get("Id")] = _Link(
                    kind=link.get("Type", "").rpartition("/")[2],
                    target=posixpath.normpath(path).lstrip("/"),
                )
            self._links[part] = links
        return self._links[part]

    def target(self, part: str, link_id: str) -> str:
        link = self._links_of(part).get(link_id)
        return link.target if link else ""

    def linked(self, part: str, kind: str) -> str:
        return next(
            (link.target for link in self._links_of(part).values() if link.kind == kind), ""
        )


def attribute(element: Element | None, name: str = "val") -> str:
    """By its local name, as the strict and the usual form of a format differ in namespaces."""
    if element is None:
        return ""
    for key, value in element.items():
        if key.endswith(name) and key.rpartition("}")[2] == name:
            return str(value)
    return ""


def link_id(element: Element) -> str:
    """The id of the relationship that an element refers to."""
    return next((str(value) for key, value in element.items() if "relationships}" in key), "")


def flat(text: str | None) -> str:
    """Line ends in the XML are only spaces to the reader."""
    return (text or "").replace("\n", " ").replace("\r", " ")
