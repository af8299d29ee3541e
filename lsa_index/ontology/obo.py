"""A tolerant reader of OBO 1.2 and 1.4, which looks only at the tags that it needs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lsa_index.ontology.model import Entity, Ontology, Relation, distinct, merge_entities
from lsa_index.ontology.names import OBO

Stanza = dict[str, list[str]]

_HEADING = re.compile(r"^[ \t]*\[(\w+)\][ \t]*(?:!.*)?$", re.MULTILINE)
_SYNONYMS = ("synonym", "exact_synonym", "related_synonym", "narrow_synonym", "broad_synonym")
_TAGS = (
    *_SYNONYMS,
    *"id name def comment is_a relationship intersection_of is_obsolete disjoint_from".split(),
    *"domain range xref ontology import idspace".split(),
)
_LINE = re.compile(rf"^[ \t]*({'|'.join(_TAGS)}):[ \t]*(\S.*)", re.MULTILINE)
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_TRAILER = re.compile(r"\s(?:!.*|\{[^{}]*=[^{}]*\}\s*(?:!.*)?)$")


def _unescape(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\\(.)", lambda found: " " if found[1] in "ntW" else found[1], text)
    return text.strip()


def _plain(value: str) -> str:
    return _unescape(_TRAILER.sub("", value) if "!" in value or "{" in value else value)


def _quoted(value: str) -> str:
    return _unescape(found[1]) if (found := _QUOTED.match(value)) else _plain(value)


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


def read_obo(text: str, name: str) -> Ontology:
    head, *parts = _HEADING.split(text.replace("\r\n", "\n").replace("\r", "\n"))
    header = _stanza(head)
    short_name = _plain(header["ontology"][0]) if header["ontology"] else name.partition(".")[0]
    spaces = dict(pair for line in header["idspace"] if len(pair := line.split()[:2]) == 2)

    shorthands = dict(_shorthands(parts))

    @cache
    def iri(identifier: str) -> str:
        identifier = identifier.partition("!")[0]
        identifier = shorthands.get(identifier, identifier)
        prefix, colon, rest = identifier.partition(":")
        if rest.startswith("//"):
            return identifier
        return (
            spaces.get(prefix, f"{OBO}{prefix}_") + rest if colon else f"{OBO}{short_name}#{prefix}"
        )

    def iris(values: list[str]) -> list[str]:
        return [iri(value.split(None, 1)[0]) for value in values]

    obsolete = set()
    links: set[Relation] = set()
    found: dict[str, list[Entity]] = {"term": [], "typedef": []}
    for kind, stanza in _stanzas(parts):
        own = iris(stanza["id"])[0]
        if any(_plain(value).lower() == "true" for value in stanza["is_obsolete"]):
            obsolete.add(own)
        if own in obsolete or kind not in found:
            continue
        stated = [
            _plain(value).split() for value in stanza["relationship"] + stanza["intersection_of"]
        ]
        related = [Relation(own, iri(ids[0]), iri(ids[1])) for ids in stated if len(ids) > 1]
        domains, ranges = iris(stanza["domain"]), iris(stanza["range"])
        links.update(related if kind == "term" else ())
        links.update(Relation(domain, own, end) for domain in domains for end in ranges)
        label = _plain(stanza["name"][0] if stanza["name"] else stanza["id"][0])
        described = (_QUOTED.search(value) for value in stanza["xref"] if '"' in value)
        found[kind].append(
            Entity(
                own,
                label,
                synonyms=distinct(
                    (_quoted(v) for tag in _SYNONYMS for v in stanza.get(tag, ())), label
                ),
                definitions=distinct(map(_quoted, stanza["def"] or stanza["comment"])),
                parents=distinct(
                    iris(stanza["is_a"] + [ids[0] for ids in stated if len(ids) == 1]), own
                ),
                properties=distinct(link.predicate for link in related),
                linked=distinct(
                    _unescape(x[1]) for x in described if x and "{" not in x.string[: x.start()]
                ),
                disjoint=distinct(iris(stanza["disjoint_from"])),
                domains=distinct(domains),
                ranges=distinct(ranges),
            )
        )
    classes, properties = (
        tuple(
            entity
            for own, entity in sorted(merge_entities(found[kind]).items())
            if own not in obsolete
        )
        for kind in ("term", "typedef")
    )
    return Ontology(
        name,
        classes,
        properties,
        links=tuple(sorted(link for link in links if obsolete.isdisjoint(link))),
        iris=(f"{OBO}{short_name}.obo", f"{OBO}{short_name}.owl"),
        imports=distinct(map(_plain, header["import"])),
    )
