"""A tolerant reader of OBO 1.2 and 1.4, which looks only at the tags that it needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from lsa_index.core.ontology import (
    Entity,
    Ontology,
    Relation,
    both_ways,
    distinct,
    merge_entities,
    synonym_fields,
)
from lsa_index.formats.ontology.names import OBO

Stanza = dict[str, list[str]]

_HEADING = re.compile(r"^[ \t]*\[(\w+)\][ \t]*(?:!.*)?$", re.MULTILINE)
_OLD_SYNONYMS = {f"{s.lower()}_synonym": s for s in ("EXACT", "RELATED", "NARROW", "BROAD")}
# The tags that are true in both directions, and the fields that they fill.
_MUTUAL = {"disjoint_from": "disjoint", "equivalent_to": "equivalents", "inverse_of": "inverses"}
_TAGS = (
    *"id name def comment synonym xref is_a relationship intersection_of union_of".split(),
    *"instance_of is_obsolete is_symmetric domain range ontology import idspace".split(),
    *_OLD_SYNONYMS,
    *_MUTUAL,
)
_LINE = re.compile(rf"^[ \t]*({'|'.join(_TAGS)}):[ \t]*(\S.*)", re.MULTILINE)
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_TRAILER = re.compile(r"\s(?:!.*|\{[^{}]*=[^{}]*\}\s*(?:!.*)?)$")
_SYNONYM = re.compile(_QUOTED.pattern + r"\s*(?i:(EXACT|BROAD|NARROW)\b)?")
_QUALIFIER = re.compile(rf"([\w:]+)\s*=\s*(?:{_QUOTED.pattern}|([^\s,}}]*))")


def _unescape(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\\(.)", lambda match: " " if match[1] in "ntW" else match[1], text)
    return text.strip()


def _plain(value: str) -> str:
    return _unescape(_TRAILER.sub("", value) if "!" in value or "{" in value else value)


def _quoted(value: str) -> str:
    return _unescape(match[1]) if (match := _QUOTED.match(value)) else _plain(value)


def _is_true(stanza: Stanza, tag: str) -> bool:
    return tag in stanza and any(_plain(value).lower() == "true" for value in stanza[tag])


def _qualifiers(value: str) -> dict[str, str]:
    """The {name="value", ...} after a line's ids."""
    ids, brace, rest = value.partition("{")
    if not brace or "!" in ids:
        return {}
    return {name: quoted or bare for name, quoted, bare in _QUALIFIER.findall(rest)}


def _always(values: list[str]) -> list[str]:
    """Without the lines that hold only in some context, such as one species."""
    return [v for v in values if "gci_" not in v or "gci_relation" not in _qualifiers(v)]


def _is_forbidden(value: str) -> bool:
    qualifiers = _qualifiers(value)
    return "0" in (qualifiers.get("cardinality"), qualifiers.get("maxCardinality"))


def _synonyms(stanza: Stanza) -> list[tuple[str, str]]:
    """(name, scope). One with no scope is RELATED."""
    scoped = []
    for value in stanza["synonym"]:
        if parts := _SYNONYM.match(value):
            scoped.append((_unescape(parts[1]), (parts[2] or "RELATED").upper()))
        else:
            scoped.append((_plain(value), "RELATED"))
    for tag in stanza.keys() & _OLD_SYNONYMS.keys():
        scoped += [(_quoted(value), _OLD_SYNONYMS[tag]) for value in stanza[tag]]
    return scoped


def _xref(value: str) -> tuple[str, str]:
    """Its id, and its description."""
    if described := _QUOTED.search(value):
        before = value[: described.start()]
        if not re.search(r"\{|\s!", before):  # or the quotes are in a qualifier or a comment
            return _unescape(before), _unescape(described[1])
    return _plain(value), ""


def _stanza(text: str) -> Stanza:
    stanza = defaultdict(list)
    for tag, value in _LINE.findall(text):
        stanza[tag].append(value)
    return stanza


def _stanzas(parts: list[str]) -> Iterator[tuple[str, Stanza]]:
    for kind, body in zip(parts[::2], parts[1::2], strict=True):
        if (stanza := _stanza(body))["id"]:
            yield kind.lower(), stanza


def _shorthands(parts: list[str]) -> Iterator[tuple[str, str]]:
    """A relation with a plain id, such as part_of, has the IRI of its BFO or RO xref."""
    for kind, body in zip(parts[::2], parts[1::2], strict=True):
        if kind.lower() == "typedef" and (stanza := _stanza(body))["id"]:
            name, xrefs = _plain(stanza["id"][0]), sorted(x.split()[0] for x in stanza["xref"])
            if ":" not in name and (known := [x for x in xrefs if x.startswith(("BFO:", "RO:"))]):
                yield name, known[0]


def _expander(header: Stanza, short_name: str, shorthands: dict[str, str]) -> Callable[[str], str]:
    """A function from a value that starts with an id to that id's IRI."""
    spaces = dict(pair for line in header["idspace"] if len(pair := line.split()[:2]) == 2)

    @cache
    def iri(value: str) -> str:
        identifier = value.split(None, 1)[0].partition("!")[0].partition("{")[0]
        identifier = shorthands.get(identifier, identifier)
        prefix, colon, rest = identifier.partition(":")
        if rest.startswith("//"):
            return identifier
        if not colon:
            return f"{OBO}{short_name}#{prefix}"
        return spaces.get(prefix, f"{OBO}{prefix}_") + rest

    return iri


class _Reader:
    def __init__(self, iri: Callable[[str], str]) -> None:
        self.iri = iri
        self.obsolete: set[str] = set()
        self.links: set[Relation] = set()
        self.by_kind: dict[str, list[Entity]] = {"term": [], "typedef": [], "instance": []}
        self.mutual: dict[str, list[tuple[str, str]]] = defaultdict(list)
        # What other stanzas say of an entity, by its IRI and field.
        self.added: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

    def read(self, kind: str, stanza: Stanza) -> None:
        own = self.iri(stanza["id"][0])
        if _is_true(stanza, "is_obsolete"):
            self.obsolete.add(own)
        if own in self.obsolete or kind not in self.by_kind:
            return
        label = _plain(stanza["name"][0] if stanza["name"] else stanza["id"][0])
        fields = synonym_fields(label, _synonyms(stanza))
        fields["definitions"] = distinct(map(_quoted, stanza["def"] or stanza["comment"]))
        if "xref" in stanza:
            xrefs = map(_xref, stanza["xref"])
            fields["xrefs"], fields["linked"] = map(distinct, zip(*xrefs, strict=True))
        for tag in stanza.keys() & _MUTUAL.keys():
            self.mutual[_MUTUAL[tag]] += [(own, self.iri(v)) for v in _always(stanza[tag])]
        if kind == "term":
            fields |= self._term(own, stanza)
        elif kind == "typedef":
            fields |= self._typedef(own, stanza)
        else:
            fields["parents"] = distinct(map(self.iri, stanza["instance_of"]))
            if stanza["name"]:
                for parent in fields["parents"]:
                    self.added[parent]["linked"].add(label)
        self.by_kind[kind].append(Entity(own, label, **fields))

    def _term(self, own: str, stanza: Stanza) -> dict[str, tuple[str, ...]]:
        parents, properties = _always(stanza["is_a"]), []
        for value in _always(stanza["relationship"] + stanza["intersection_of"]):
            ids = _plain(value).split()
            if len(ids) < 2:
                parents += ids
                continue
            properties.append(self.iri(ids[0]))
            if not _is_forbidden(value):
                self.links.add(Relation(own, properties[-1], self.iri(ids[1])))
        for member in stanza.get("union_of", ()):
            self.added[self.iri(member)]["parents"].add(own)
        return {
            "parents": distinct(map(self.iri, parents), own),
            "properties": distinct(properties) if properties else (),
        }

    def _typedef(self, own: str, stanza: Stanza) -> dict[str, tuple[str, ...]]:
        domains, ranges = (distinct(map(self.iri, stanza[tag])) for tag in ("domain", "range"))
        self.links.update(Relation(domain, own, end) for domain in domains for end in ranges)
        if _is_true(stanza, "is_symmetric"):
            self.mutual["inverses"].append((own, own))
        return {
            "parents": distinct(map(self.iri, stanza["is_a"]), own),
            "domains": domains,
            "ranges": ranges,
            "required_domains": domains,
            "required_ranges": ranges,
        }

    def entities(self) -> list[tuple[Entity, ...]]:
        """The classes, the properties and the individuals, once every stanza is read."""
        for field, pairs in self.mutual.items():
            for own, others in both_ways(pairs).items():
                self.added[own][field] |= others - self.obsolete
        return [
            tuple(
                self._completed(entity) if own in self.added else entity
                for own, entity in sorted(merge_entities(entities).items())
                if own not in self.obsolete
            )
            for entities in self.by_kind.values()
        ]

    def _completed(self, entity: Entity) -> Entity:
        fields: dict[str, Any] = {
            field: distinct([*getattr(entity, field), *values])
            for field, values in self.added[entity.iri].items()
        }
        return replace(entity, **fields)


def read_obo(text: str, name: str) -> Ontology:
    head, *parts = _HEADING.split(text.replace("\r\n", "\n").replace("\r", "\n"))
    header = _stanza(head)
    short_name = _plain(header["ontology"][0]) if header["ontology"] else name.partition(".")[0]
    reader = _Reader(_expander(header, short_name, dict(_shorthands(parts))))
    for kind, stanza in _stanzas(parts):
        reader.read(kind, stanza)
    classes, properties, individuals = reader.entities()
    return Ontology(
        name,
        classes,
        properties,
        links=tuple(sorted(link for link in reader.links if reader.obsolete.isdisjoint(link))),
        iris=(f"{OBO}{short_name}.obo", f"{OBO}{short_name}.owl"),
        imports=distinct(map(_plain, header["import"])),
        individuals=individuals,
    )
