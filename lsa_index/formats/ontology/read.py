"""Reads ontology files, and the local files that they import."""

from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsa_index.core.errors import InputError, notes
from lsa_index.core.files import StrPath
from lsa_index.core.ontology import Ontology, base_iri, combined, reachable
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.catalogs import CATALOG, from_catalog
from lsa_index.formats.ontology.rdf import from_triples
from lsa_index.formats.ontology.syntaxes import read_file
from lsa_index.formats.ontology.triples import parse_rdf
from lsa_index.language.words import primary_code


def read_ontology(
    source: StrPath | Any,
    *,
    language: str = "en",
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Ontology:
    """Read a file in any supported syntax, with what it imports, or take an rdflib `Graph`.

    Args:
        source: A path, or a graph.
        language: Labels in this language come first.
        encoding: Of a text file, if it is detected wrongly.
        columns: A table's headers, as {"term": "Word"}.

    Example:
        ontology = read_ontology("ontologies/koala.ttl")
    """
    if hasattr(source, "serialize"):
        triples = parse_rdf(source.serialize(format="nt"), "Turtle", "graph", base_iri("graph"))
        return _with_classes(from_triples(triples, "graph", primary_code(language)), "graph")
    if not isinstance(source, str | PathLike):
        raise InputError(
            f"give a file's path or an rdflib Graph, not a {type(source).__name__}; "
            "save a table as CSV first"
        )
    return OntologyFiles([source], language, ReadOptions.of(encoding, columns)).closures()[0]


class OntologyFiles:
    """Several files read together, so that each can be another's import."""

    def __init__(self, paths: Iterable[StrPath], language: str, options: ReadOptions) -> None:
        self._language, self._options = primary_code(language), options
        self._read: dict[Path, Ontology] = {}
        self._imports: dict[Path, list[Path]] = {}
        self._shown = [Path(path) for path in paths]
        self._given = [self._add(path) for path in self._shown]
        while waiting := [path for path in self._read if path not in self._imports]:
            for path in waiting:
                targets = (self._resolve(iri, path) for iri in self._read[path].imports)
                self._imports[path] = [target for target in targets if target]
        for path, shown in zip(self._given, self._shown, strict=True):
            if not self._read[path].classes:
                _with_classes(self._closure(path, ()), str(shown))

    def each(self) -> list[Ontology]:
        """An ontology for each file: those given, in order, and then the imported ones."""
        return list(self._read.values())

    def closures(self) -> list[Ontology]:
        """An ontology for each given file, holding its imports other than the given ones."""
        return [self._closure(path, self._given) for path in self._given]

    def _closure(self, path: Path, apart: Collection[Path]) -> Ontology:
        def imports(importer: Path) -> list[Path]:
            return [target for target in self._imports[importer] if target not in apart]

        return combined([self._read[target] for target in reachable([path], imports)])

    def _add(self, path: Path) -> Path:
        if (key := path.resolve()) not in self._read:
            taken = {ontology.name for ontology in self._read.values()}
            names = ("/".join(key.parts[-n:]) for n in range(1, len(key.parts) + 1))
            name = next(name for name in names if name not in taken)
            self._read[key] = read_file(path, name, self._language, self._options)
        return key

    def _resolve(self, iri: str, importer: Path) -> Path | None:
        for path, ontology in self._read.items():
            if iri.rstrip("#/") in (own.rstrip("#/") for own in ontology.iris):
                return path
        # The catalog beside a given file also serves the files that it imports.
        for folder in dict.fromkeys(path.parent for path in (importer, *self._given)):
            if target := from_catalog(iri, folder):
                return self._add(target)
        wanted = unquote(iri.rstrip("#/").rpartition("/")[2]).partition(".")[0]
        for path in self._given:
            if path != importer and path.name.partition(".")[0] == wanted:
                return path
        notes.warning(
            f"{self._read[importer].name}: its import {iri} was not read, as nothing is fetched; "
            f"give that file too, or list it in a {CATALOG} beside this one"
        )
        return None


def _with_classes(ontology: Ontology, shown: str) -> Ontology:
    if not ontology.classes:
        raise InputError(
            f"{shown}: it has no class; give a file with OWL or RDFS classes, SKOS concepts, "
            "OBO terms, or the rows of a concept map or glossary"
        )
    return ontology
