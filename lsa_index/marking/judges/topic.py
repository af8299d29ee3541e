"""A small LSA space for one question: of the class's sentences, the notes and the ontology."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_index.core.store import Array
from lsa_index.core.vectors import unit
from lsa_index.language.senses import Senses
from lsa_index.lsa.space.counts import Counts, stacked
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.marking.judges.reading import AnswerSentence, AnswerText

# A cosine is the mean of the cosines at these ranks. Low ranks join different wordings, and high
# ranks separate topics.
RANKS = (10, 20, 40)
MOST_SENTENCES = 6000  # of the class; more change the space little
MOST_NOTES = 1000  # paragraphs: those with most of the rubric's words


def _counts(sentences: Sequence[AnswerSentence], senses: Senses) -> Counts:
    return Counts.of(sentence.terms for sentence in sentences).map(lambda t: [senses.key(t)])


@dataclass(frozen=True)
class TopicSpace:
    lsa: Lsa
    ranks: tuple[int, ...]
    documents: int
    notes: int  # how many of the documents are paragraphs of the notes

    @classmethod
    def fit(
        cls,
        texts: Sequence[AnswerText],
        teacher: Sequence[AnswerSentence],
        notes: Counts,
        senses: Senses,
    ) -> "TopicSpace":
        """`teacher` has the key points, and what the ontology says about their concepts."""
        each = max(MOST_SENTENCES // max(len(texts), 1), 1)
        sentences: list[AnswerSentence] = []
        for text in texts:
            fresh = [sentence for sentence in text.sentences if sentence.is_fresh]
            sentences += fresh[:: len(fresh) // each + 1]
        taught = _counts(teacher, senses)
        notes = notes.map(lambda term: [senses.key(term)])
        bearing = (notes.over(taught.index) > 0) @ np.ones(len(taught.features))
        rows = np.argsort(-bearing, kind="stable")[: min(MOST_NOTES, int((bearing > 0).sum()))]
        notes = Counts(notes.features, notes.matrix[rows]).used()
        counts = stacked(_counts(sentences, senses), taught, notes)
        # A word that only one essay uses links nothing, and a saved assignment must not hold it.
        used = Counter(
            key
            for text in texts
            for key in {senses.key(t) for s in text.sentences for t in s.terms}
        )
        known = {*taught.features, *notes.features}
        kept = [n for n, key in enumerate(counts.features) if used[key] > 1 or key in known]
        counts = Counts([counts.features[n] for n in kept], counts.matrix[:, kept])
        return cls(Lsa.fit(counts, max(RANKS), unit_rows=True), RANKS, len(counts), len(notes))

    def vectors(self, sentences: Sequence[AnswerSentence], senses: Senses) -> Array:
        """The sentences' vectors, with length 1."""
        full = self.lsa.fold_in(_counts(sentences, senses))
        parts = [unit(full[:, :rank]) for rank in self.ranks]
        return np.asarray(np.hstack(parts) / np.float32(len(parts) ** 0.5))
