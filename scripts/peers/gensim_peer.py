"""With rdflib or pronto, nltk and gensim.

Usage: python -m peers.gensim_peer index ESSAYS ONTOLOGY QUESTION OUTPUT | build OBO OUTPUT

`cached` is as `index`, with each word stemmed once.
"""

import csv
import sys
from functools import cache

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import corpus2dense
from gensim.models import LogEntropyModel, LsiModel
from gensim.parsing.preprocessing import STOPWORDS
from gensim.utils import chunkize_serial
from nltk.stem import SnowballStemmer

from peers.common import WORD, paragraphs, skos_documents

stem = SnowballStemmer("english").stem


def terms(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(text.lower()) if word not in STOPWORDS]


def fit(documents: list[list[str]]) -> tuple[Dictionary, LogEntropyModel, LsiModel]:
    dictionary = Dictionary(documents)
    counts = [dictionary.doc2bow(document) for document in documents]
    weighting = LogEntropyModel(counts)
    return dictionary, weighting, LsiModel(weighting[counts], 300, dictionary)


def index(essays: str, ontology: str, question: str, output: str) -> None:
    classes, relations = skos_documents(ontology)
    dictionary, weighting, lsi = fit([terms(text) for text in classes + relations])

    def vectors(texts: list[str]) -> np.ndarray:
        found = corpus2dense(lsi[weighting[[dictionary.doc2bow(terms(t)) for t in texts]]], 300).T
        return found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-12)

    known = vectors(relations)
    top = known[np.argsort(-known @ vectors([question])[0])[:5]].mean(axis=0)
    with open(output, "w", encoding="utf-8", newline="") as file:
        for chunk in chunkize_serial(paragraphs(essays), 5000):
            scores = vectors([text for _, _, text in chunk]) @ top
            csv.writer(file).writerows(
                (e, n, s, t[:160]) for (e, n, t), s in zip(chunk, scores, strict=True)
            )


def build(obo: str, output: str) -> None:
    """The same documents as ours: classes with their ancestors' names, and is_a relations."""
    import pronto

    classes = [term for term in pronto.Ontology(obo, encoding="utf-8").terms() if not term.obsolete]
    names = {term.id: terms(term.name) for term in classes}
    documents = {}
    for term in classes:
        own = terms(" ".join([term.definition or "", *(s.description for s in term.synonyms)]))
        documents[term.id] = (
            own + names[term.id] + [t for c in term.superclasses() for t in names[c.id]]
        )
    links = [
        documents[c.id] + documents[p.id]
        for c in classes
        for p in c.superclasses(1, with_self=False)
    ]
    fit([*documents.values(), *links])[2].save(output)


if __name__ == "__main__":
    if sys.argv[1] == "cached":
        stem = cache(stem)
    {"index": index, "cached": index, "build": build}[sys.argv[1]](*sys.argv[2:])
