"""The three experiments of Burek et al. (2004), on any ontologies.

Usage: python scripts/paper_experiments.py ONTOLOGY... [--class NAME]... [--query WORD]...

The paper's queries are added to the matrix as columns, and so are they here.
"""

import argparse
import random
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from lsa_index import SemanticSpace, rank_relations, read_ontology
from lsa_index.core.ontology import Relation
from lsa_index.core.store import Array
from lsa_index.lsa.space.counts import Counts, stacked
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.texts import Texts
from lsa_index.ontologies.alignment.compare import Comparison, Item

CLASSES, RELATIONS, DRAWS = 8, 15, 100


def vectors(documents: Counts, rank: int) -> Array:
    return Lsa.fit(documents, rank).fold_in(documents)


def with_query(space: SemanticSpace, documents: Counts, query: str, rank: int) -> Array:
    """The cosines of the documents with a query that is one more column of their matrix."""
    found = vectors(stacked(documents, Texts([query], space.analyser).terms), rank)
    return found[:-1] @ found[-1]


def rows(counts: Counts, places: Sequence[int]) -> Counts:
    return Counts(counts.features, counts.matrix[list(places)])


def class_experiments(space: SemanticSpace, chosen: list[Item], queries: list[str]) -> None:
    names = [f"{item.label} ({space.ontologies[item.ontology].name})" for item in chosen]
    documents = rows(space.documents.of_classes(), [item.row for item in chosen])
    print("Experiment 1: cosines between classes, rank 2")
    found = vectors(documents, 2)
    for number, (name, cosines) in enumerate(zip(names, found @ found.T, strict=True), 1):
        print(f"  {number} {name:36}", *(f"{cosine:5.2f}" for cosine in cosines))
    print("Experiment 2: the classes nearest to a word, rank 4")
    for query in queries or [item.label for item in chosen[:3]]:
        cosines = with_query(space, documents, f"{query} {query}", 4)
        nearest = (f"{names[n]} {cosines[n]:.2f}" for n in np.argsort(-cosines)[:3])
        print(f"  {query}: {', '.join(nearest)}")


def share_found(space: SemanticSpace, relations: Sequence[Relation], rank: int) -> float:
    """How often the top relation is between the two classes that the query names."""
    place = {relation: n for n, relation in enumerate(space.documents.relations)}
    documents = rows(space.relation_counts, [place[relation] for relation in relations])
    labels, hits = space.documents.labels, []
    for wanted in relations:
        cosines = with_query(
            space, documents, f"{labels[wanted.subject]} {labels[wanted.object]}", rank
        )
        top = relations[int(cosines.argmax())]
        hits.append({top.subject, top.object} == {wanted.subject, wanted.object})
    return fmean(hits)


def share_found_by_default(space: SemanticSpace, relations: Sequence[Relation]) -> float:
    """The same through `rank_relations`, among all relations, is_a too, with no predicate given."""
    labels = {
        iri: " ".join(space.analyser.content_words(text)) or "x"
        for iri, text in space.documents.labels.items()
    }
    questions = [f"about({labels[r.subject]}, {labels[r.object]})" for r in relations]
    hits = zip(rank_relations(space, questions, top=1), relations, strict=True)
    return fmean({hit.subject_id, hit.object_id} == {r.subject, r.object} for hit, r in hits)


def relation_experiment(space: SemanticSpace) -> None:
    ontologies = space.ontologies
    relations = [link for o in ontologies for link in o.links] or [
        r for o in ontologies for r in o.relations
    ]
    print("Experiment 3: how often a pair of class names finds the relation between them")
    size = min(RELATIONS, len(relations))
    shares = [share_found(space, random.Random(n).sample(relations, size), 4) for n in range(DRAWS)]
    print(
        f"  {size} relations, rank 4: {size * fmean(shares):.1f} of {size} (mean of {DRAWS} draws)"
    )
    for rank in (4, 100):
        print(f"  all {len(relations)}, rank {rank}: {share_found(space, relations, rank):.0%}")
    for name, variant in (("--method paper", space), ("the defaults", space.rebuilt("combined"))):
        print(
            f"  all {len(relations)}, {name} (rank {variant.rank}): "
            f"{share_found_by_default(variant, relations):.0%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontologies", nargs="+")
    parser.add_argument(
        "--class", dest="classes", action="append", default=[], help="else at random"
    )
    parser.add_argument("--query", action="append", default=[])
    arguments = parser.parse_args()
    space = SemanticSpace.build(map(read_ontology, arguments.ontologies), method="paper")
    comparison = Comparison(space, relations=False)
    chosen = [comparison.find(name) for name in arguments.classes]
    others = [item for item in comparison.items if item not in chosen]
    chosen += random.Random(0).sample(others, min(len(others), max(0, CLASSES - len(chosen))))
    class_experiments(space, chosen, arguments.query)
    if any(ontology.relations for ontology in space.ontologies):
        relation_experiment(space)


if __name__ == "__main__":
    main()
