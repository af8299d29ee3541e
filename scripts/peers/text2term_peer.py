"""With pronto and text2term's TF-IDF mapper, which works offline.

Usage: python -m peers.text2term_peer OBO QUERIES
"""

import csv
import sys

import pronto
from text2term.term import OntologyTerm
from text2term.tfidf_mapper import TFIDFMapper


def main(obo: str, queries: str) -> None:
    terms = {
        term.id: OntologyTerm(term.id, {term.name}, synonyms={s.description for s in term.synonyms})
        for term in pronto.Ontology(obo, encoding="utf-8").terms()
        if not term.obsolete
    }
    with open(queries, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts, ids = [row["text"] for row in rows], [row["query_id"] for row in rows]
    TFIDFMapper(terms).map(texts, ids, max_mappings=10).to_csv(sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
