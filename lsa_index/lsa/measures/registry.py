"""Every measure by name, behind one interface: fit it to targets, and call it on queries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath
from lsa_index.core.models.encoder import SUGGESTED, Encoder, get_encoder
from lsa_index.core.store import Array
from lsa_index.core.tables import ReadOptions
from lsa_index.language.wordnet import HOW_TO_GET, Wordnet, read_wordnet
from lsa_index.lsa.measures.articles import Articles
from lsa_index.lsa.measures.bm25 import Bm25
from lsa_index.lsa.measures.cosine import Cosine, LsaCosine
from lsa_index.lsa.measures.coverage import Coverage, Relatedness, same_word
from lsa_index.lsa.measures.esa import TOP_ARTICLES, Esa, EsaJaccard
from lsa_index.lsa.measures.phrase import Phrase
from lsa_index.lsa.measures.relatedness import Gvsm, synonym, synset_overlap
from lsa_index.lsa.measures.spelling import alike_in_spelling
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.texts import Texts

Measure = Callable[[Texts], Array]  # queries to a matrix of queries x targets


@dataclass(frozen=True)
class Resources:
    """What the user may supply beyond the ontologies."""

    articles: StrPath | None = None
    wordnet: StrPath | None = None
    encoder: str | None = None
    top_articles: int = TOP_ARTICLES
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Context:
    """What a measure can use. Each part is made when it is first needed."""

    concepts: Texts  # each concept's texts, joined
    lsa: Callable[[], Lsa]
    resources: Resources = field(default_factory=Resources)

    @cached_property
    def idf(self) -> Weights:
        return Weights.idf(self.concepts.terms)

    @cached_property
    def trigram_idf(self) -> Weights:
        return Weights.idf(self.concepts.trigrams)

    @cached_property
    def articles(self) -> Articles:
        if not self.resources.articles:
            raise InputError(
                "this measure needs --articles: a Wikipedia dump (pages-articles.xml.bz2, from "
                "dumps.wikimedia.org), JSON Lines, a folder, or an index from `lsa-index articles`"
            )
        return Articles.open(
            self.resources.articles, self.concepts.language, self.resources.options
        )

    @cached_property
    def wordnet(self) -> Wordnet:
        if not self.resources.wordnet:
            raise InputError(f"this measure needs a wordnet; {HOW_TO_GET}")
        return read_wordnet(self.resources.wordnet)

    @property
    def encoder(self) -> Encoder:
        if not self.resources.encoder:
            raise InputError(
                f"this measure needs --encoder: a folder, or a hub name such as {SUGGESTED}"
            )
        return get_encoder(self.resources.encoder)


Fit = Callable[[Texts, Context], Measure]


def _on(view: str, fit: Callable[[Counts, Context], Callable[[Counts], Array]]) -> Fit:
    """A measure of counts, applied to one view of texts: their terms, lemmas or trigrams."""

    def fitted(targets: Texts, context: Context) -> Measure:
        measure = fit(getattr(targets, view), context)
        return lambda queries: measure(getattr(queries, view))

    return fitted


def _encoded(targets: Texts, context: Context) -> Measure:
    vectors = context.encoder.vectors(targets.strings)
    return lambda queries: context.encoder.vectors(queries.strings, as_query=True) @ vectors.T


def _by_relatedness(name: str, relate: Callable[[Context], Relatedness]) -> dict[str, Fit]:
    def mihalcea(targets: Counts, context: Context) -> Callable[[Counts], Array]:
        return Coverage(targets, Weights.idf(context.concepts.lemmas), relate(context)).both_ways

    return {
        f"gvsm-{name}": _on("lemmas", lambda t, c: Gvsm(t, relate(c))),
        f"mihalcea-{name}": _on("lemmas", mihalcea),
    }


MEASURES: dict[str, Fit] = {
    "tf": _on("lemmas", lambda t, _: Cosine(t)),
    "tfidf": _on("terms", lambda t, c: Cosine(t, c.idf)),
    "tfidf-text": _on("terms", lambda t, _: Cosine(t, Weights.idf(t))),
    "tfidf-corpus": _on("terms", lambda t, c: Cosine(t, c.articles.weights)),
    "lsa": _on("terms", lambda t, c: LsaCosine(t, c.lsa())),
    "bm25": _on("terms", lambda t, _: Bm25(t)),
    "trigram": _on("trigrams", lambda t, c: Cosine(t, c.trigram_idf)),
    "coverage": _on("terms", lambda t, c: Coverage(t, c.idf, alike_in_spelling).of_targets),
    "query-coverage": _on("terms", lambda t, c: Coverage(t, c.idf, alike_in_spelling).of_queries),
    "phrase": lambda t, c: Phrase(t, c.idf),
    "esa": _on("terms", lambda t, c: Esa(t, c.articles)),
    "esa-jaccard": _on("terms", lambda t, c: EsaJaccard(t, c.articles, c.resources.top_articles)),
    **_by_relatedness("zero-one", lambda _: same_word),
    **_by_relatedness("synonym", lambda c: synonym(c.wordnet)),
    **_by_relatedness("overlap", lambda c: synset_overlap(c.wordnet)),
    "encoder": _encoded,
}
