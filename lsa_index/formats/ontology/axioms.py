"""What the axioms of an RDF graph imply about named classes and properties."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from lsa_index.core.ontology import reachable
from lsa_index.formats.ontology.names import SKOS
from lsa_index.formats.ontology.triples import OWL, RDFS, Triples, is_named

Pairs = Iterator[tuple[str, str]]

MOST_DISJOINT = 500  # a larger group of disjoint classes is ignored, as its pairs are too many

AND, OR, DISJOINT_UNION = OWL + "intersectionOf", OWL + "unionOf", OWL + "disjointUnionOf"


def parts(triples: Triples, expression: str, *operators: str) -> set[str]:
    """An anonymous class expression, with all that the operators join in it."""

    def operands(node: str) -> list[str]:
        return [] if is_named(node) else triples.members(node, *operators)

    return set(reachable([expression], operands))


def named_in(triples: Triples, expressions: Iterable[str], *operators: str) -> set[str]:
    return {node for e in expressions for node in parts(triples, e, *operators) if is_named(node)}


def _listed(triples: Triples, predicate: str) -> Pairs:
    """(a named class, each member of its list)."""
    for owner in filter(is_named, triples.by_predicate[predicate]):
        yield from ((owner, member) for member in triples.members(owner, predicate))


def superclasses(triples: Triples) -> Pairs:
    """(a named class, a class or expression that includes it). "A or B" includes A, and B."""
    stated = [*triples.pairs(RDFS + "subClassOf"), *_listed(triples, AND)]
    for one, other in triples.pairs(OWL + "equivalentClass"):
        if is_named(one) != is_named(other):
            stated += [(one, other), (other, one)]
    for union in (OR, DISJOINT_UNION):
        stated += [(member, whole) for whole, member in _listed(triples, union)]
    for below, above in stated:
        if is_named(below):
            yield below, above
        else:
            yield from product(named_in(triples, [below], OR), [above])


def disjoint_classes(triples: Triples, above: Iterable[tuple[str, str]]) -> Pairs:
    """`above` is what `superclasses` gives."""
    stated = list(triples.pairs(OWL + "disjointWith", OWL + "complementOf"))
    for child, expression in above:
        if not is_named(expression):
            for node in parts(triples, expression, AND):
                stated += product([child], triples.resources(node, OWL + "complementOf"))
    groups = [
        triples.members(group, OWL + "members")
        for group in triples.typed({OWL + "AllDisjointClasses"})
    ]
    groups += [triples.members(c, DISJOINT_UNION) for c in triples.by_predicate[DISJOINT_UNION]]
    for members in groups:
        if len(members) <= MOST_DISJOINT:
            stated += combinations(members, 2)
    for one, other in stated:
        yield from product(named_in(triples, [one], OR), named_in(triples, [other], OR))


def equivalents(triples: Triples) -> Pairs:
    return triples.pairs(
        OWL + "equivalentClass", OWL + "equivalentProperty", OWL + "sameAs", SKOS + "exactMatch"
    )


def inverses(triples: Triples) -> Pairs:
    yield from triples.pairs(OWL + "inverseOf")
    yield from ((prop, prop) for prop in triples.typed({OWL + "SymmetricProperty"}))
    for pair in triples.pairs(OWL + "equivalentProperty"):
        for prop, expression in (pair, pair[::-1]):
            yield from product([prop], triples.resources(expression, OWL + "inverseOf"))
