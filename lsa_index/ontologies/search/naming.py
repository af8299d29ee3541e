"""The concepts that a query names exactly, by an id or by a whole name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple
from unicodedata import combining, normalize

from lsa_index.core.ontology import Entity
from lsa_index.language.spelling import Speller
from lsa_index.language.words import words
from lsa_index.ontologies.search.concepts import ConceptIndex

# How a query can name a concept, the most reliable way first.
MATCHES = (
    "id",
    "label",
    "synonym",
    "xref",
    "variant",
    "narrow synonym",
    "broad synonym",
    "related synonym",
)

# Signs are kept, as "CD4+" is not "CD4-". So is the hyphen in "2-3 toe syndactyly".
_UNSPOKEN = re.compile(
    r"[\s_,'\"\u2018-\u201f\u00ad\u200b\ufeff]+|-(?=[^\W\d])|(?<=[^\W\d])-(?=\d)"
)
_DASH = re.compile("[\u2010-\u2015]")
_ONLY_AN_ID = re.compile(r"<?(https?://\S+|[A-Za-z]\w*:[A-Z]?\d+|[A-Za-z]+_\d{4,})>?")


class Naming(NamedTuple):
    place: int  # of the concept
    match: str
    text: str  # its name or id


def is_id(text: str) -> bool:
    return bool(_ONLY_AN_ID.fullmatch(text.strip()))


def _key(name: str) -> str:
    """The same for names that differ only in case, spaces, hyphens and quotes."""
    if not name.isascii():
        name = _DASH.sub("-", normalize("NFKC", name))
    return _UNSPOKEN.sub("", name.casefold()).rstrip(".")


def _kind_of(name: str, concept: Entity) -> str:
    kinds = {
        "label": (concept.label,),
        "narrow synonym": concept.narrow_synonyms,
        "broad synonym": concept.broad_synonyms,
        "related synonym": concept.related_synonyms,
    }
    return next((kind for kind, names in kinds.items() if name in names), "synonym")


def surest(namings: Iterable[Naming]) -> list[Naming]:
    """Each concept once, with its most reliable match."""
    named: dict[int, Naming] = {}
    for naming in sorted(namings, key=lambda naming: MATCHES.index(naming.match)):
        named.setdefault(naming.place, naming)
    return list(named.values())


class NameLookup:
    def __init__(self, concepts: ConceptIndex) -> None:
        self._concepts, self._classes = concepts, concepts.classes
        self._plain = cache(Speller(concepts.language, ()).plain)
        self._articles = set(concepts.language.grammar.articles.split())

    def _keys(self, name: str) -> set[str]:
        """As it is written, and in one spelling for British and American words."""
        return {_key(name), _key(" ".join(map(self._plain, name.casefold().split())))} - {""}

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[int, str]]]:
        places = defaultdict(list)
        for place, concept in enumerate(self._classes):
            for name in concept.names:
                for key in self._keys(name):
                    places[key].append((place, name))
        return places

    @cached_property
    def _by_xref(self) -> dict[str, list[Naming]]:
        namings = defaultdict(list)
        for place, concept in enumerate(self._classes):
            for xref in concept.xrefs:
                namings[xref.casefold()].append(Naming(place, "xref", xref))
        return namings

    def by_name(self, text: str) -> list[Naming]:
        """A name in the other spelling, British or American, is a variant."""
        namings = []
        found = (own for key in sorted(self._keys(text)) for own in self._by_name.get(key, []))
        for place, name in found:
            if _key(name) == _key(text):
                namings.append(Naming(place, _kind_of(name, self._classes[place]), name))
            elif name in self._classes[place].exact_names:
                namings.append(Naming(place, "variant", name))
        return namings

    def by_id(self, text: str) -> list[Naming]:
        """Ids may be among words, as in "Seizure (HP:0001250)"."""
        namings = []
        tokens = (token.rstrip(".:") for token in re.split(r"[\s<>()\[\],;|\"]+", text))
        for token in dict.fromkeys(t for t in (text.strip(), *tokens) if ":" in t or "_" in t):
            if iri := self._concepts.directory.with_id(token):
                namings.append(Naming(self._concepts.place[iri], "id", token))
            else:
                namings += self._by_xref.get(token.casefold(), [])
        return namings

    def by_form(self, text: str, places: Iterable[int]) -> list[Naming]:
        """Those of these concepts that have the text as an exact name, apart from word endings."""
        head, comma, rest = text.partition(",")
        forms = {self._form(text), self._form(f"{rest} {head}" if comma else text)} - {()}
        return [
            Naming(place, "variant", name)
            for place in places
            for name in self._classes[place].exact_names
            if self._form(name) in forms
        ]

    def _form(self, text: str) -> tuple[str, ...]:
        """The last word may be a letter that looks like an article, as in "vitamin A"."""
        typed = words(text.replace("+", " plus "))
        kept = [word for word in typed[:-1] if word not in self._articles] + typed[-1:]
        stems = (normalize("NFD", self._concepts.language.stem(word)) for word in kept)
        return tuple("".join(c for c in stem if not combining(c)) for stem in stems)
