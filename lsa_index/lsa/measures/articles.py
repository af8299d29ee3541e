"""An index of articles, such as Wikipedia's, for Explicit Semantic Analysis and corpus IDF."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath
from lsa_index.core.runs import batched
from lsa_index.core.store import Array, loading, saving
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.essays.corpus import read_corpus
from lsa_index.language.words import Language
from lsa_index.lsa.measures.ranking import keep_best
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts, document_frequency, with_data
from lsa_index.lsa.space.stored import dump_language, restore_language
from lsa_index.lsa.space.texts import Texts
from lsa_index.lsa.space.weighting import unit_sparse

ARTICLES_PER_TERM = 200  # a term keeps its best articles: this bounds the index and each query
_BATCH = 20_000  # articles between prunings


@dataclass(frozen=True)
class Articles:
    """`postings` is terms x articles: log2(1 + f), with each article at unit length."""

    language: Language
    terms: list[str]
    frequency: Array
    postings: csr_array

    @classmethod
    def index(cls, articles: Iterable[str], language: Language) -> "Articles":
        rows: dict[str, int] = {}
        frequency, postings = np.zeros(0, np.int64), csr_array((0, 0), dtype=np.float32)
        for batch in batched(articles, _BATCH):
            counts = Texts(batch, language).terms
            for term in counts.features:
                rows.setdefault(term, len(rows))
            matrix = counts.over(rows)
            frequency = np.pad(frequency, (0, len(rows) - len(frequency)))
            frequency += document_frequency(matrix)
            postings.resize((len(rows), postings.shape[1]))
            added = unit_sparse(with_data(matrix, np.log2(1 + matrix.data))).T
            postings = keep_best(
                hstack([postings, csr_array(added)], format="csr"), ARTICLES_PER_TERM
            )
        return cls(language, list(rows), frequency, postings)

    @classmethod
    def open(cls, path: StrPath, language: Language, options: ReadOptions) -> "Articles":
        """A saved index, or a corpus that is indexed now."""
        if not (Path(path) / "corpus.json").exists():
            return cls.index(map(" ".join, read_corpus(path, options)), language)
        with loading(path, "corpus") as (saved, reader):
            articles = cls(
                language=restore_language(saved),
                terms=saved["terms"],
                frequency=reader.array(saved["frequency"], len(saved["terms"])),
                postings=reader.sparse(saved["postings"]),
            )
        if articles.language.code != language.code:
            raise InputError(
                f"{path}: indexed for --language {articles.language.code}; "
                f"index it again for {language.code}"
            )
        return articles

    def save(self, path: StrPath) -> None:
        """The articles themselves are not kept. All but the language is worked out from them."""
        with saving(path, "corpus") as (content, writer):
            content.update(
                dump_language(self.language),
                terms=self.terms,
                frequency=writer.array(self.frequency),
                postings=writer.sparse(self.postings),
            )

    @cached_property
    def weights(self) -> Weights:
        index = {term: row for row, term in enumerate(self.terms)}
        return Weights.from_frequency(index, self.frequency, self.postings.shape[1])

    def weigh(self, counts: Counts) -> csr_array:
        """TF-IDF over the index's terms. Times `postings`, it is a text's vector of articles."""
        return Counts(counts.features, self.weights.apply(counts)).over(self.weights.index)
