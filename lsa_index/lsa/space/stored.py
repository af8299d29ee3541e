"""The JSON forms of what spaces, assignments and corpora hold.

Every stored name is written out here, so renaming a class or a field changes no file.
"""

from collections.abc import Callable, Mapping
from typing import Any

from lsa_index.core.ontology import Entity, Ontology, Relation
from lsa_index.core.store import Json, Reader, Writer
from lsa_index.language.words import Language, get_language
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.texts import Texts

Saved = Mapping[str, Any]

# The stored name of each list of an entity, and its field. An empty list is not stored.
_ENTITY_LISTS = {
    "synonyms": "synonyms",
    "definitions": "definitions",
    "parents": "parents",
    "properties": "properties",
    "linked": "linked",
    "disjoint": "disjoint",
    "translations": "translations",
    "domains": "domains",
    "ranges": "ranges",
    "broad_synonyms": "broad_synonyms",
    "narrow_synonyms": "narrow_synonyms",
    "related_synonyms": "related_synonyms",
    "xrefs": "xrefs",
    "equivalents": "equivalents",
    "inverses": "inverses",
    "required_domains": "required_domains",
    "required_ranges": "required_ranges",
}
# For each kind of counts that a space keeps of its classes' texts: the stored names of the scope
# and of the counts, and the property of `Texts`.
_ANALYSED = {
    ("names", "terms"): "terms",
    ("names", "pairs"): "pairs",
    ("concept", "terms"): "terms",
}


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


def dump_analysed(texts_in: Callable[[str], Texts], writer: Writer) -> list[Any]:
    """With these counts, a search on a saved space need not analyse every text again."""
    return [
        [scope, name, dump_counts(getattr(texts_in(scope), view), writer)]
        for (scope, name), view in _ANALYSED.items()
    ]


def restore_analysed(saved: list[Any], reader: Reader, texts_in: Callable[[str], Texts]) -> None:
    for scope, name, entry in saved:
        view = _ANALYSED[scope, name]
        texts, counts = texts_in(scope), restore_counts(entry, reader)
        if len(counts) != len(texts):
            raise ValueError("its counts and its classes differ in number")
        setattr(texts, view, counts)


def _dump_entity(entity: Entity) -> Json:
    lists = {name: items for name, own in _ENTITY_LISTS.items() if (items := getattr(entity, own))}
    return {"iri": entity.iri, "label": entity.label, **lists}


def _restore_entity(saved: Saved) -> Entity:
    lists = {
        _ENTITY_LISTS[name]: tuple(items)
        for name, items in saved.items()
        if name not in ("iri", "label")
    }
    return Entity(iri=saved["iri"], label=saved.get("label", ""), **lists)


def dump_ontology(ontology: Ontology) -> Json:
    return {
        "name": ontology.name,
        "classes": list(map(_dump_entity, ontology.classes)),
        "properties": list(map(_dump_entity, ontology.properties)),
        "links": [[link.subject, link.predicate, link.object] for link in ontology.links],
        "iris": ontology.iris,
        "imports": ontology.imports,
        "individuals": list(map(_dump_entity, ontology.individuals)),
    }


def restore_ontology(saved: Saved) -> Ontology:
    return Ontology(
        name=saved["name"],
        classes=tuple(map(_restore_entity, saved["classes"])),
        properties=tuple(map(_restore_entity, saved["properties"])),
        links=tuple(Relation(subject, verb, end) for subject, verb, end in saved["links"]),
        iris=tuple(saved["iris"]),
        imports=tuple(saved["imports"]),
        individuals=tuple(map(_restore_entity, saved.get("individuals", []))),  # not in version 1
    )
