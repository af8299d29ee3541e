"""The semantic space of several ontologies."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from lsa_index.core.errors import (
    InputError,
    check_choice,
    check_positive,
    each_of,
    expect,
    listing,
    notes,
)
from lsa_index.core.files import StrPath
from lsa_index.core.given import GivenTexts, as_text, keyed
from lsa_index.core.ontology import Ontology
from lsa_index.core.results import html_table
from lsa_index.core.store import Array, Json, Reader, Writer, loading, saving
from lsa_index.formats.essays.model import GivenEssays, as_essays
from lsa_index.formats.ontology.mappings import Match
from lsa_index.language.words import Language, get_language
from lsa_index.lsa.space.counts import Counts, stacked
from lsa_index.lsa.space.documents import Documents, texts_of
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.stored import (
    Saved,
    dump_analysed,
    dump_counts,
    dump_language,
    dump_ontology,
    restore_analysed,
    restore_counts,
    restore_language,
    restore_ontology,
)
from lsa_index.lsa.space.texts import Texts

METHODS = ("combined", "paper")


class SemanticSpace:
    """Ontologies, weighted by log-entropy and reduced by SVD. Make one with `build` or `load`.

    The SVD is worked out when it is first needed, as most searches never need it.
    """

    def __init__(
        self,
        ontologies: Sequence[Ontology],
        language: Language,
        *,
        method: str,
        rank: int | None,
        background: Counts,
        equivalences: Sequence[tuple[str, str]],
        corpus_words: Sequence[str] = (),
    ) -> None:
        check_choice("method", method, METHODS)
        check_positive("rank", rank)
        self.ontologies = tuple(ontologies)
        self.method = method
        self.analyser = language
        self.background = background
        self._corpus_words = corpus_words  # the usual spelling of each of its terms
        self._asked_rank = rank
        self.equivalences = equivalences
        self._texts: dict[str, Texts] = {}
        self.documents = Documents(
            ontologies, language, rich=method != "paper", equivalences=equivalences
        )

    @classmethod
    def build(
        cls,
        ontologies: Ontology | Iterable[Ontology] = (),
        *,
        language: str = "en",
        method: str = "combined",
        rank: int | None = None,
        corpus: GivenEssays = (),
        equivalences: Iterable[Match | tuple[str, str]] = (),
        stop_words: Iterable[str] | None = None,
    ) -> "SemanticSpace":
        """Make a space from ontologies, from a corpus, or from both.

        Args:
            ontologies: From `read_ontology`.
            language: Of the ontologies and the texts, as a two-letter code.
            method: "combined", or "paper" to keep to the method of Burek et al.
            rank: The dimensions to keep. By default it is chosen from the data.
            corpus: Background text, such as course notes.
            equivalences: Matches, or pairs of IRIs, whose classes count as one.
            stop_words: In place of the language's own.

        Example:
            space = SemanticSpace.build(read_ontology("ontologies/koala.ttl"))
        """
        given = list(each_of(ontologies, Ontology, "read_ontology"))
        known = {c.iri for ontology in given for c in ontology.classes}
        pairs = sorted(
            {
                (p.subject_id, p.object_id) if isinstance(p, Match) else (p[0], p[1])
                for p in equivalences
            }
        )
        pooled = [pair for pair in pairs if known.issuperset(pair)]
        if pairs and not pooled:
            raise InputError(
                "the mapping joins no two classes of these ontologies; check the files"
            )
        analyser = get_language(language, stop_words)
        translations = (text for o in given for c in o.classes for text in c.translations)
        if any(text.startswith(f"{analyser.code}:") for text in translations):
            notes.warning(
                f"labels in {analyser.code!r} are unused; give read_ontology that language too"
            )
        texts = Texts(sorted(p for text in as_essays(corpus) for p in text.paragraphs), analyser)
        if not (known or texts):
            raise InputError("a space needs an ontology with at least one class, or a corpus")
        return cls(
            given,
            analyser,
            method=method,
            rank=rank,
            background=texts.terms,
            equivalences=pooled,
            corpus_words=list(texts.spellings().values()),
        )

    def rebuilt(self, method: str | None = None, rank: int | None = None) -> "SemanticSpace":
        """This space, or the same content under another method or rank."""
        if method in (None, self.method) and rank in (None, self._asked_rank):
            return self
        return SemanticSpace(
            self.ontologies,
            self.analyser,
            method=method or self.method,
            rank=rank or self._asked_rank,
            background=self.background,
            equivalences=self.equivalences,
            corpus_words=self._corpus_words,
        )

    @property
    def language(self) -> str:
        return self.analyser.code

    @property
    def name(self) -> str:
        return listing(ontology.name for ontology in self.ontologies) or "a corpus"

    @cached_property
    def spellings(self) -> dict[str, str]:
        """A readable word for each term."""
        entities = self.documents.nodes + self.documents.properties
        own = Texts([text for e in entities for text in e.names + e.definitions], self.analyser)
        return {self.analyser.stem(word): word for word in self._corpus_words} | own.spellings()

    @property
    def rank(self) -> int:
        return self.lsa.rank

    @cached_property
    def relation_counts(self) -> Counts:
        return self.documents.of_relations()

    def counts(self) -> Counts:
        """What the space is made from: classes, binary relations and background text."""
        relations = self.relation_counts
        binary = [row for row, r in enumerate(self.documents.relations) if r.predicate]
        return stacked(
            self.documents.of_classes(),
            Counts(relations.features, relations.matrix[binary]),
            self.background,
        )

    @cached_property
    def lsa(self) -> Lsa:
        counts = self.counts()
        lsa = Lsa.fit(counts, self._asked_rank)
        if len(counts) < 2 or not lsa.rank:
            raise InputError(
                f"{self.name}: a space needs two documents or more "
                "whose words differ; add classes, another ontology or --corpus"
            )
        if self._asked_rank and lsa.rank < self._asked_rank:
            notes.warning(
                f"rank lowered from {self._asked_rank} to {lsa.rank}, "
                "the highest possible for these texts"
            )
        return lsa

    def concept_texts(self, scope: str) -> Texts:
        """For each class: its "names", all its "texts", or these joined as one "concept"."""
        if scope not in self._texts:
            groups = (texts_of(entity, scope) for entity in self.documents.classes)
            self._texts[scope] = Texts([text for group in groups for text in group], self.analyser)
        return self._texts[scope]

    def terms(self, text: str) -> list[str]:
        """The stems of the content words of `text`, as an exported model expects them."""
        return self.analyser.terms(as_text(text))

    def vectors(self, texts: GivenTexts) -> Array:
        """A row of unit length for each text, so that a dot product is a cosine."""
        strings = [as_text(cell) for _, cell in keyed(texts)]
        return self.lsa.fold_in(Texts(strings, self.analyser).terms)

    def unknown_words(self, text: str) -> list[str]:
        """The content words of `text` that the space has never seen."""
        words = dict.fromkeys(self.analyser.content_words(as_text(text)))
        return [word for word in words if self.analyser.stem(word) not in self.lsa.index]

    def save(self, path: StrPath) -> None:
        """Write a folder of JSON and arrays, which may be moved or copied."""
        self.lsa  # noqa: B018 (a space that cannot be made must leave no folder behind)
        with saving(path, "space") as (content, writer):
            content.update(self.dump(writer))
            content["analysed"] = dump_analysed(self.concept_texts, writer)

    def dump(self, writer: Writer) -> Json:
        """A paragraph index holds a space in this form too."""
        given = {
            **dump_language(self.analyser),
            "method": self.method,
            "rank": self._asked_rank,
            "background": dump_counts(self.background, writer),
            "equivalences": self.equivalences,
            "ontologies": [dump_ontology(ontology) for ontology in self.ontologies],
        }
        if self._corpus_words:
            given["corpus_words"] = self._corpus_words
        fitted = {"lsa": self.lsa.dump(writer)}
        return given | fitted

    @classmethod
    def restore_given(cls, saved: Saved, reader: Reader) -> "SemanticSpace":
        """A space from only what the user gave. It is fitted again when that is needed."""
        return cls(
            [restore_ontology(ontology) for ontology in saved["ontologies"]],
            restore_language(saved),
            method=saved["method"],
            rank=saved["rank"],
            background=restore_counts(saved["background"], reader),
            equivalences=[(one, other) for one, other in saved["equivalences"]],
            corpus_words=saved.get("corpus_words", ()),  # releases 1 and 2 kept only the stems
        )

    @classmethod
    def restore(cls, saved: Saved, reader: Reader) -> "SemanticSpace":
        space = cls.restore_given(saved, reader)
        space.lsa = Lsa.restore(saved["lsa"], reader)
        return space

    @classmethod
    def load(cls, path: StrPath) -> "SemanticSpace":
        with loading(path, "space") as (saved, reader):
            space = cls.restore(saved, reader)
            restore_analysed(saved["analysed"], reader, space.concept_texts)
        return space

    def __repr__(self) -> str:
        return f"<SemanticSpace of {self.name}>"

    def _repr_html_(self) -> str:
        rows = [(o.name, len(o.classes), len(o.relations)) for o in self.ontologies]
        caption = (
            f"A space of {len(self.lsa.terms):,} terms at rank {self.rank}, with "
            f"{len(self.background):,} paragraphs ({self.language}, {self.method})"
        )
        return html_table(["ontology", "classes", "relations"], rows, caption)


def as_space(value: object) -> SemanticSpace:
    return expect(value, SemanticSpace, "SemanticSpace.build")
