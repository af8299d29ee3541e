"""The classes of several ontologies, by the names and ids that a user types."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from lsa_index.core.errors import InputError, listing
from lsa_index.core.ontology import Ontology, reachable
from lsa_index.formats.ontology.curies import Curies
from lsa_index.language.words import name_key


class Directory:
    """A class that several files have belongs to the first of them."""

    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        self._ontologies = ontologies
        self.home = {c.iri: ontology for ontology in reversed(ontologies) for c in ontology.classes}

    @cached_property
    def _curies(self) -> tuple[dict[str, str], dict[str, str]]:
        curie = Curies()
        curies = {
            c.iri: curie(c.iri, self.home[c.iri]) for o in self._ontologies for c in o.classes
        }
        return curies, curie.prefixes

    @property
    def curies(self) -> dict[str, str]:
        """Each class's CURIE, by its IRI."""
        return self._curies[0]

    @property
    def prefixes(self) -> dict[str, str]:
        return self._curies[1]

    @cached_property
    def _by_id(self) -> dict[str, str]:
        return {curie.casefold(): iri for iri, curie in self.curies.items()}

    def with_id(self, text: str) -> str | None:
        """The IRI of the class with this IRI or CURIE. HP_0001250 stands for HP:0001250."""
        if (text := text.strip().strip("<>")) in self.home:
            return text
        text = text.casefold()
        return self._by_id.get(text) or self._by_id.get(text.replace("_", ":", 1))

    def identified(self, text: str) -> str | None:
        """The IRI of the class with this id, or with "FILE:label"."""
        if iri := self.with_id(text):
            return iri
        file, _, label = text.strip().partition(":")
        files = (
            o for o in self._ontologies if label and file in (o.name, o.name.partition(".")[0])
        )
        named = (c.iri for o in files for c in o.classes if name_key(c.label) == name_key(label))
        return next(named, None)

    def named(self, text: str) -> set[str]:
        """The classes with this id, or else with this label, or else with this synonym."""
        if iri := self.with_id(text):
            return {iri}
        classes, name = [c for o in self._ontologies for c in o.classes], name_key(text)
        by_label = {c.iri for c in classes if name_key(c.label) == name}
        return by_label or {c.iri for c in classes if name in map(name_key, c.synonyms)}

    def branch(self, roots: Iterable[str]) -> set[str]:
        """The IRIs of these classes, and of all the classes under them."""
        children = defaultdict(list)
        for entity in (c for o in self._ontologies for c in o.classes):
            for parent in entity.parents:
                children[parent].append(entity.iri)
        tops = [iri for root in roots for iri in self._roots(root)]
        return set(reachable(tops, lambda iri: children[iri]))

    def _roots(self, root: str) -> set[str]:
        if iris := self.named(root):
            return iris
        raise InputError(
            f"the branch {root!r} is not a class of {listing(o.name for o in self._ontologies)}; "
            "give a class's IRI, CURIE or label, which `search` can find"
        )
