"""The JSON forms of what spaces, assignments and corpora hold."""

from collections.abc import Mapping, Sequence
from typing import Any

from lsa_index.core.ontology import ENTITY_FIELDS, Entity, Ontology, Relation
from lsa_index.core.store import Json, Reader, Writer
from lsa_index.language.words import Language, get_language
from lsa_index.lsa.space.counts import Counts

Saved = Mapping[str, Any]


def dump_language(language: Language) -> Json:
    return {"language": language.code, "stop_words": sorted(language.stop_words)}


def restore_language(saved: Saved) -> Language:
    return get_language(saved["language"], saved["stop_words"])


def dump_counts(counts: Counts, writer: Writer) -> Json:
    return {"features": list(counts.features), "matrix": writer.sparse(counts.matrix)}


def restore_counts(saved: Saved, reader: Reader) -> Counts:
    counts = Counts(saved["features"], reader.sparse(saved["matrix"]))
    if counts.matrix.shape[1] != len(counts.features):
        raise ValueError("its counts and its terms differ in number")
    return counts


def _dump_entities(entities: Sequence[Entity]) -> list[Json]:
    return [{f: value for f in ENTITY_FIELDS if (value := getattr(e, f))} for e in entities]


def _restore_entities(saved: list[Json]) -> tuple[Entity, ...]:
    return tuple(
        Entity(entry.pop("iri"), entry.pop("label", ""), **{f: tuple(v) for f, v in entry.items()})
        for entry in saved
    )


def dump_ontology(ontology: Ontology) -> Json:
    return {
        "name": ontology.name,
        "classes": _dump_entities(ontology.classes),
        "properties": _dump_entities(ontology.properties),
        "links": ontology.links,
        "iris": ontology.iris,
        "imports": ontology.imports,
        "individuals": _dump_entities(ontology.individuals),
    }


def restore_ontology(saved: Saved) -> Ontology:
    return Ontology(
        saved["name"],
        _restore_entities(saved["classes"]),
        _restore_entities(saved["properties"]),
        tuple(map(Relation._make, saved["links"])),
        tuple(saved["iris"]),
        tuple(saved["imports"]),
        _restore_entities(saved.get("individuals", [])),  # version 1 has none
    )
