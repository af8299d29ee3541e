"""An RDF resource's label, synonyms and definitions, in the chosen language."""

from collections import defaultdict

from lsa_index.core.ontology import SCOPES, Entity, distinct, local_name, synonym_fields
from lsa_index.formats.ontology.triples import RDF, RDFS, Literal, Triples, is_named
from lsa_index.language.segments import tidy
from lsa_index.language.words import primary_code

SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

LABELS = (SKOS + "prefLabel", SKOS_XL + "prefLabel", RDFS + "label")  # the best first
SYNONYM_SCOPES = {
    **{space + name: "EXACT" for space in (SKOS, SKOS_XL) for name in ("altLabel", "hiddenLabel")},
    OBO + "IAO_0000118": "EXACT",  # alternative term
    OBO_IN_OWL + "hasSynonym": "RELATED",
    **{f"{OBO_IN_OWL}has{scope.title()}Synonym": scope for scope in ("EXACT", *SCOPES)},
}
SYNONYMS = tuple(SYNONYM_SCOPES)
XREFS = (OBO_IN_OWL + "hasDbXref",)
DEFINITIONS = (
    SKOS + "definition",
    SKOS + "scopeNote",
    OBO + "IAO_0000115",
    OBO_IN_OWL + "hasDefinition",
    "http://purl.org/dc/terms/description",
    "http://purl.org/dc/elements/1.1/description",
)
COMMENTS = (RDFS + "comment",)  # often editors' remarks, so used only if there is no definition
_BEHIND_AN_IRI = (RDFS + "label", SKOS_XL + "literalForm", RDF + "value")


class NameReader:
    def __init__(self, triples: Triples, language: str) -> None:
        self.triples = triples
        self.language = language
        self._index = {
            predicates: self._texts(predicates)
            for predicates in (LABELS, SYNONYMS, DEFINITIONS, COMMENTS, XREFS)
        }

    def _texts(self, predicates: tuple[str, ...]) -> dict[str, list[tuple[str, int, str]]]:
        """For each subject: (language, the predicate's place, text)."""
        texts_of: dict[str, list[tuple[str, int, str]]] = defaultdict(list)
        for place, predicate in enumerate(predicates):
            for subject, values in self.triples.by_predicate[predicate].items():
                for value in values:
                    texts = (
                        self.triples.values(value, *_BEHIND_AN_IRI)
                        if isinstance(value, str)
                        else [value]
                    )
                    texts_of[subject] += [
                        (
                            primary_code(text.language) if text.language else "",
                            place,
                            tidy(text.text),
                        )
                        for text in texts
                        if isinstance(text, Literal) and text.text.strip()
                    ]
        return texts_of

    def label(self, iri: str) -> str:
        """In the chosen language, else untagged, else English, else any; empty if it has none."""
        order = {"en": 2, "": 1, self.language: 0}
        labels = self._index[LABELS].get(iri, ())
        ranked = sorted((order.get(tag, 3), place, text) for tag, place, text in labels)
        return ranked[0][2] if ranked else ""

    def _own(self, predicates: tuple[str, ...], iri: str, *languages: str) -> list[str]:
        return [text for tag, _, text in self._index[predicates].get(iri, ()) if tag in languages]

    def _xrefs(self, iri: str) -> tuple[str, ...]:
        texts = [text for _, _, text in self._index[XREFS].get(iri, ())]
        addresses = filter(is_named, self.triples.resources(iri, *XREFS))
        return distinct(texts + [address for address in addresses if not self.label(address)])

    def describe(self, iri: str, **links: tuple[str, ...]) -> Entity:
        label = self.label(iri)
        named = [(tag, "EXACT", text) for tag, _, text in self._index[LABELS].get(iri, ())]
        named += [
            (tag, SYNONYM_SCOPES[SYNONYMS[place]], text)
            for tag, place, text in self._index[SYNONYMS].get(iri, ())
        ]
        # An entity with no label in the chosen language is read in the one that its label has.
        tags = {tag for tag, _, text in named if text == label}
        ours = [self.language, ""]
        if tags and tags.isdisjoint(ours):
            ours.append(min(tags))
        label = label or local_name(iri)
        return Entity(
            iri,
            label,
            definitions=distinct(
                self._own(DEFINITIONS, iri, *ours) or self._own(COMMENTS, iri, *ours)
            ),
            translations=distinct(f"{tag}:{text}" for tag, _, text in named if tag not in ours),
            xrefs=self._xrefs(iri),
            **synonym_fields(label, [(text, scope) for tag, scope, text in named if tag in ours]),
            **links,
        )
