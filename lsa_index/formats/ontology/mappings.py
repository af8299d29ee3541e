"""Mappings between ontologies."""

from dataclasses import dataclass

from lsa_index.formats.ontology.names import SKOS
from lsa_index.formats.ontology.triples import OWL, RDF, RDFS, XSD

# SSSOM lets a file use these prefixes without declaring them.
BUILT_IN_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": SKOS,
    "sssom": "https://w3id.org/sssom/",
    "linkml": "https://w3id.org/linkml/",
    "xsd": XSD,
}
EXACT, BROAD, NARROW = "skos:exactMatch", "skos:broadMatch", "skos:narrowMatch"
MANUAL = "semapv:ManualMappingCuration"


@dataclass(frozen=True)
class Match:
    """Two entities that seem the same, or of which one seems broader.

    `status` is `match`, `near-miss` (just under the threshold), `dropped` (it would make a class
    unsatisfiable), or a person's `accepted` or `rejected`. Most fields have SSSOM's names.
    """

    subject_id: str
    subject_label: str
    object_id: str
    object_label: str
    score: float
    kind: str  # "class", "property" or "individual"
    status: str
    reason: str = ""  # why it matched, or was dropped
    predicate_id: str = EXACT  # with BROAD, the object is the broader one
    mapping_justification: str = "semapv:CompositeMatching"
    subject_match_field: str = ""  # the field of the matched name or link, such as "rdfs:label"
    object_match_field: str = ""
    match_string: str = ""  # the name or id that both have
    subject_source: str = ""  # the ontologies' names
    object_source: str = ""
    opinion: str = ""  # a language model's, if one was asked: "same" or "different"

    @property
    def in_mapping(self) -> bool:
        return self.status in ("match", "accepted")

    @property
    def is_decided(self) -> bool:
        return self.status in ("accepted", "rejected")


@dataclass(frozen=True)
class Cell:
    """A row of a mapping that was read from a file."""

    subject: str
    object: str
    predicate: str
    holds: bool = True
    is_decided: bool = True  # by a person, as far as the file shows
    comment: str = ""
