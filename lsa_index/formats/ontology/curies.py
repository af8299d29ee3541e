"""Short names for IRIs, such as HP:0001250."""

import re
from urllib.parse import quote

from lsa_index.core.ontology import Ontology
from lsa_index.formats.ontology.mappings import BUILT_IN_PREFIXES
from lsa_index.formats.ontology.names import OBO

_OBO_CLASS = re.compile(re.escape(OBO) + r"([A-Za-z]+)_(\w+)")


def escaped_iri(text: str) -> str:
    """The IRI, with the characters that an IRI may not have escaped."""
    return re.sub(r'[\x00-\x20<>"{}|\\^`]', lambda match: quote(match[0]), text)


class Curies:
    """An OBO class keeps its usual prefix. Any other namespace is named after its file."""

    def __init__(self) -> None:
        self.prefixes: dict[str, str] = {}  # those in use, and their namespaces
        self._names = {space: name for name, space in BUILT_IN_PREFIXES.items()}

    def __call__(self, iri: str, ontology: Ontology) -> str:
        iri = escaped_iri(iri)
        if obo := _OBO_CLASS.fullmatch(iri):
            space, name = f"{OBO}{obo[1]}_", obo[1]
        else:
            space = iri[: max(iri.rfind(mark, 0, -1) for mark in "#/:") + 1]
            name = re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9_]", "", ontology.name.partition(".")[0]) or "ns"
        if space not in self._names:
            taken = {known.lower() for known in self._names.values()}
            choices = (f"{name}{n or ''}" for n in range(len(taken) + 1))
            self._names[space] = next(choice for choice in choices if choice.lower() not in taken)
        self.prefixes[self._names[space]] = space
        return f"{self._names[space]}:{iri[len(space) :]}"
