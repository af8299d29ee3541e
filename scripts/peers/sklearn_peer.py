"""With rdflib, PyStemmer and scikit-learn.

Usage: python -m peers.sklearn_peer ESSAYS ONTOLOGY QUESTION OUTPUT
"""

import csv
import sys
from itertools import islice

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from Stemmer import Stemmer

from peers.common import WORD, paragraphs, skos_documents

stemmer = Stemmer("english")


def terms(text: str) -> list[str]:
    return stemmer.stemWords([w for w in WORD.findall(text.lower()) if w not in ENGLISH_STOP_WORDS])


def main(essays: str, ontology: str, question: str, output: str) -> None:
    classes, relations = skos_documents(ontology)
    lsa = make_pipeline(
        TfidfVectorizer(analyzer=terms, sublinear_tf=True), TruncatedSVD(300), Normalizer()
    )
    known = lsa.fit_transform(classes + relations)[len(classes) :]
    top = known[np.argsort(-known @ lsa.transform([question])[0])[:5]].mean(axis=0)
    rows = paragraphs(essays)
    with open(output, "w", encoding="utf-8", newline="") as file:
        while chunk := list(islice(rows, 20_000)):
            scores = lsa.transform([text for _, _, text in chunk]) @ top
            csv.writer(file).writerows(
                (e, n, s, t[:160]) for (e, n, t), s in zip(chunk, scores, strict=True)
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
