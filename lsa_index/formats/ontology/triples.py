"""RDF and OWL syntaxes as one index of triples."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from lsa_index.core.errors import InputError
from lsa_index.core.limits import BRACKET_DEPTH
from lsa_index.core.ontology import reachable

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
_STANDARD = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}


class Literal(NamedTuple):
    text: str
    language: str


Node = str | Literal  # an IRI, a blank node as "_:id", or a literal


class Triples:
    def __init__(self, triples: Iterable[tuple[str, str, Node]]) -> None:
        self.by_predicate: dict[str, dict[str, list[Node]]] = defaultdict(dict)
        for subject, predicate, value in triples:
            self.by_predicate[predicate].setdefault(subject, []).append(value)

    def values(self, subject: str, *predicates: str) -> list[Node]:
        return [v for p in predicates for v in self.by_predicate[p].get(subject, ())]

    def resources(self, subject: str, *predicates: str) -> list[str]:
        return [value for value in self.values(subject, *predicates) if isinstance(value, str)]

    def pairs(self, *predicates: str) -> Iterator[tuple[str, str]]:
        """(subject, object) wherever the object is not a literal."""
        for predicate in predicates:
            for subject, values in self.by_predicate[predicate].items():
                yield from ((subject, value) for value in values if isinstance(value, str))

    def typed(self, types: set[str]) -> set[str]:
        return {subject for subject, kind in self.pairs(RDF + "type") if kind in types}

    def members(self, subject: str, *predicates: str) -> list[str]:
        """The items of the RDF lists that `subject` has."""
        heads = self.resources(subject, *predicates)
        cells = reachable(heads, lambda cell: self.resources(cell, RDF + "rest"))
        return [item for cell in cells for item in self.resources(cell, RDF + "first")]


def is_named(node: str) -> bool:
    return not node.startswith("_:")


def parse_rdf(content: str | bytes, syntax: str, name: str, base: str) -> Triples:
    """`syntax` is "RDF/XML", "Turtle" (which includes N-Triples) or "JSON-LD"."""
    from pyoxigraph import BlankNode, NamedNode, RdfFormat, parse
    from pyoxigraph import Literal as RdfLiteral

    def node(term: Any) -> Any:
        if type(term) is NamedNode:
            return term.value
        if type(term) is RdfLiteral:
            text = term.value
            if "<" in text and term.datatype.value in (RDF + "XMLLiteral", RDF + "HTML"):
                text = html.unescape(re.sub(r"<[^<>]*>", "", text))
            return Literal(text, term.language or "")
        return "_:" + (term.value if type(term) is BlankNode else "triple")

    formats = {"RDF/XML": RdfFormat.RDF_XML, "Turtle": RdfFormat.TRIG, "JSON-LD": RdfFormat.JSON_LD}
    if syntax == "JSON-LD":
        _check_nesting(str(content), name)
    try:
        quads = parse(content, formats[syntax], base_iri=base, lenient=True)
        return Triples((node(q.subject), q.predicate.value, node(q.object)) for q in quads)
    except SyntaxError as error:
        if "remote context" in str(error).lower():
            raise InputError(
                f"{name}: its JSON-LD @context is remote, and nothing is fetched; "
                "download the context and paste it in place of its address"
            ) from error
        raise InputError(f"{name}: not valid {syntax} ({error.msg}); correct it there") from error


def parse_owl(text: str, syntax: str, name: str, base: str) -> Triples:
    """`syntax` is "OWL/XML", "OWL functional" or "Manchester"."""
    import pyhornedowl

    codes: dict[str, Any] = {"OWL/XML": "owx", "OWL functional": "ofn", "Manchester": "omn"}
    if syntax != "OWL/XML":
        _check_nesting(text, name)
        text = _as_horned_owl_wants(text, syntax)
    try:
        # From a string, the library follows no import.
        rdf = pyhornedowl.open_ontology_from_string(text, codes[syntax]).save_to_string("rdf")
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # a panic in the Rust library is not an Exception
        place = re.search(r"line_col: \w+\(\((\d+), (\d+)", str(error))
        cause = (
            f"line {place[1]}, column {place[2]}" if place else " ".join(str(error).split())[:200]
        )
        raise InputError(
            f"{name}: not readable as {syntax} ({cause}); correct it, or save it as Turtle"
        ) from error
    return parse_rdf(rdf, "RDF/XML", name, base)


def _as_horned_owl_wants(text: str, syntax: str) -> str:
    """OWL 2 lets a file use four prefixes undeclared, and Manchester has `that` for `and`."""
    form = "Prefix: {}: <{}> " if syntax == "Manchester" else "Prefix({}:=<{}>) "
    absent = (pair for pair in _STANDARD.items() if not re.search(rf"Prefix\W+{pair[0]}:", text))
    if syntax == "Manchester":
        text = re.sub(r'("(?:[^"\\]++|\\.)*+")|(?<=\s)that(?=\s)', lambda m: m[1] or "and", text)
    return "".join(form.format(*pair) for pair in absent) + text


def _check_nesting(text: str, name: str) -> None:
    brackets = re.findall(
        r'"(?:[^"\\]++|\\.)*+"|<[^<>\s]*+>|#[^\n]*+|([(\[{}\])])', text, re.DOTALL
    )
    steps = (1 if bracket in "([{" else -1 for bracket in brackets if bracket)
    if any(depth > BRACKET_DEPTH for depth in accumulate(steps)):
        raise InputError(f"{name}: nested deeper than the limit of {BRACKET_DEPTH}; flatten it")
