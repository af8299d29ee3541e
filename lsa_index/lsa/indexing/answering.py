"""Whether a paragraph names what the ontology answers, or only repeats its question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.formats.questions.model import Question
from lsa_index.lsa.measures.relations import RelationRanker
from lsa_index.lsa.space.counts import dense, with_data
from lsa_index.lsa.space.texts import Texts

ONLY_ECHO = 0.3  # of the relevance is kept by a paragraph that only asks the question again
NEW_ENOUGH = 0.4  # the share of other words from which it keeps all
SHORT_QUERY = 5  # words; a paragraph that has such a query word for word is a good hit
ON_TOPIC = 0.2  # the relevance from which a paragraph gains in full
ANSWER = 0.3  # of the way to a relevance of 1, for naming what the top-ranked link answers


@dataclass(frozen=True)
class Answering:
    questions: Sequence[str]  # in lower case, without the mark at their end
    asked: Sequence[Mapping[str, float]]  # each question's terms, with a weight of 1
    answers: Sequence[Mapping[str, float]]  # for each question: terms, and how much each answers

    @classmethod
    def of(cls, ranker: RelationRanker, questions: Sequence[Question]) -> "Answering":
        answers = []
        for question in questions:
            tops = (place for ranking in ranker.rank(question, 1) for place in ranking.relations)
            answers.append(ranker.parts.answer_words(question.text, tops))
        texts, terms = [question.text for question in questions], ranker.space.analyser.terms
        asked = [dict.fromkeys(terms(text), 1.0) for text in texts]
        return cls([text.casefold().rstrip("?.!") for text in texts], asked, answers)

    def with_answers(self, relevance: Array, answered: Array) -> Array:
        """Both are paragraphs x questions. `answered` sums the `answers` by log2(1 + f)."""
        # A part of a name counts little, and so does a paragraph that is on another topic.
        gain = ANSWER * np.minimum(answered, 1) ** 3 * np.minimum(relevance / ON_TOPIC, 1)
        return np.asarray(relevance + gain * (1 - relevance))

    def __call__(self, relevance: Array, texts: Texts) -> Array:
        counts = texts.terms
        logs = with_data(counts.matrix, np.log2(1 + counts.matrix.data, dtype=np.float64))
        relevance = self.with_answers(relevance, dense(logs @ by_term(self.answers, counts.index)))
        echoed = dense(logs @ by_term(self.asked, counts.index))
        new = (1 - echoed * reciprocal(logs.sum(axis=1))[:, None]) / NEW_ENOUGH
        # "Koalas eat leaves" has only the words of "Do koalas eat leaves?", but it answers that.
        for row, column in np.argwhere(new < 1).tolist():
            text, question = texts.strings[row].casefold(), self.questions[column]
            if "?" in text or (len(question.split()) > SHORT_QUERY and question in text):
                relevance[row, column] *= ONLY_ECHO + (1 - ONLY_ECHO) * new[row, column] ** 2
        return relevance


def by_term(weights: Sequence[Mapping[str, float]], index: Mapping[str, int]) -> csr_array:
    """Terms x questions."""
    entries = [
        (w, index[t], n) for n, own in enumerate(weights) for t, w in own.items() if t in index
    ]
    values, rows, columns = np.array(entries).reshape(-1, 3).T
    return csr_array((values, (rows.astype(int), columns.astype(int))), (len(index), len(weights)))
