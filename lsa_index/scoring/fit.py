"""Learns how to score one question, from its reference, the ontology and the class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lsa_index.base.errors import InputError
from lsa_index.questions.key_points import key_points
from lsa_index.questions.model import Question
from lsa_index.questions.parse import parse_question
from lsa_index.scoring.lexicon import Lexicon, Synonyms
from lsa_index.scoring.marker import Marked, Marker
from lsa_index.scoring.peers import ASKED_WEIGHT, Peers, strong
from lsa_index.scoring.points import COVERED, Point
from lsa_index.scoring.reading import Reader, Sentence, features
from lsa_index.space.counts import Counts, document_frequency
from lsa_index.space.texts import Texts
from lsa_index.text.language import Language

TOPIC_SHARE = (
    0.05  # of the class must use a term, and three essays at least, to make it the topic's
)
MOST_RELATIONS = 8
RELATION_SHARE = 0.2  # of the credit missed on key points can be made up by relations in full use
IN_USE = 0.2  # of the class must cover a relation for it to be listed beside a reference
UNUSED = 0.1  # what a relation that no one covers keeps of its weight
# The class's evidence gets at most this much of a score: beside a reference, and without one.
PEER_SHARE, PEER_SHARE_ALONE = 0.8, 1.0
FEWEST_PEERS, HALF_TRUST = 5, 3  # essays: below the first none is used; it grows with the rest
LOWEST_LEVEL = 0.2  # without a reference, so that a class that shuns the relations is still ranked
_NO_PEERS = Peers([], np.zeros(0), np.zeros(0))


def fit_marker(
    question: Question,
    sample: Sequence[Sequence[str]],
    relations: Sequence[Point],
    synonyms: Synonyms,
    language: Language,
    encoder: str | None,
) -> tuple[Marker, list[Marked]]:
    """The marker, and its marks for `sample`: the paragraphs of the class's distinct essays."""
    taught = [
        Point(point.text, point.weight)
        for point in key_points(question.reference, language, question.text)
    ]
    if question.reference.strip() and not taught:
        raise InputError(
            f"the reference of {question.question_id} has no key point; write it in sentences"
        )
    texts = [*(point.text for point in taught), question.text]
    ends = [end for relation in relations for end in relation.ends]
    lexicon = Lexicon(
        language, _spellings(texts + ends, sample, language), synonyms.used_in(texts, ends)
    )
    reader = Reader(lexicon, question.text, [point.text for point in taught])
    read = [reader.sentences(paragraphs) for paragraphs in sample]
    relations = _beyond(question, relations, reader)

    def marker(points: Sequence[Point]) -> Marker:
        return _untrained(question, points, lexicon, reader, read, encoder)

    found = marker([*taught, *_used_relations(marker(relations), read, taught)])
    if len(sample) >= FEWEST_PEERS:
        found = _with_peers(found, read, bool(taught))
    return found, found.mark_read(sample, read)


def _beyond(question: Question, relations: Sequence[Point], reader: Reader) -> list[Point]:
    """The relations that say more than the question. Its subject may go unnamed, as "it"."""
    if not relations:
        return []
    terms = reader.lexicon.terms
    parts = parse_question(question.text, reader.lexicon.language)
    subjects = {term for part in parts for subject in part.subjects for term in terms(subject)}
    return [
        replace(r, ends=tuple(e for e in r.ends if not subjects >= set(terms(e))) or r.ends)
        for r in relations
        if not reader.asked >= set(terms(" ".join(r.ends)))
    ]


def _with_peers(found: Marker, read: list[list[Sentence]], taught: bool) -> Marker:
    counted = list(map(found.counted, read))
    matches = found.match(counted)
    keys = np.array(
        [found.key_score(essay, m.coverage) for essay, m in zip(counted, matches, strict=True)]
    )
    trust = len(read) / (len(read) + HALF_TRUST)
    return replace(
        found,
        peers=Peers.fit(
            Counts.of(map(features, counted)), keys if taught else None, found.reader.asked_features
        ),
        peer_share=trust * (PEER_SHARE if taught else PEER_SHARE_ALONE),
        level=max(strong(keys), 0 if taught else LOWEST_LEVEL),
    )


def _spellings(
    texts: Sequence[str], sample: Sequence[Sequence[str]], language: Language
) -> list[str]:
    counts = Texts([" ".join(essay) for essay in sample], language).words
    used = dict(zip(counts.features, document_frequency(counts.matrix).tolist(), strict=True))
    common = sorted(
        (w for w, n in used.items() if n >= max(3, 2 * TOPIC_SHARE * len(sample))),
        key=lambda w: (-used[w], w),
    )
    # A misspelling that the whole class shares is still one.
    return list(
        dict.fromkeys(
            [*language.content_words(" ".join(texts)), *filter(language.in_dictionary, common)]
        )
    )


def _untrained(
    question: Question,
    points: Sequence[Point],
    lexicon: Lexicon,
    reader: Reader,
    read: list[list[Sentence]],
    encoder: str | None,
) -> Marker:
    frequency = Counter(term for essay in read for term in {t for s in essay for t in s.terms})
    said = [lexicon.terms(point.said) for point in points]
    sharing = Counter(
        t for p, terms in zip(points, said, strict=True) if not p.ends for t in set(terms)
    )
    wanted = sorted({term for terms in said for term in terms})
    # A word of the model answer that no student uses is more likely its style than its content,
    # and one that many points share does little to tell them apart.
    weights = {
        term: (ASKED_WEIGHT if term in reader.asked else 1)
        * ((frequency[term] + 2) / (len(read) + 2)) ** 0.5
        / max(sharing[term], 1)
        for term in wanted
    }
    common = {term for term, n in frequency.items() if n >= max(3, TOPIC_SHARE * len(read))}
    topic = reader.asked.union(wanted, common if len(read) >= FEWEST_PEERS else ())
    return Marker(question, points, lexicon, weights, topic, _NO_PEERS, 0.0, 0.0, encoder)


def _used_relations(
    marker: Marker, read: list[list[Sentence]], taught: Sequence[Point]
) -> list[Point]:
    """The best relations, by their similarity to the question and the class's use of them."""
    if not marker.points:
        return []
    matches = replace(marker, encoder=None).match(list(map(marker.counted, read)))
    # Two imagined essays, one using each relation, keep a small class from deciding alone.
    use = (sum((m.coverage >= COVERED for m in matches), np.zeros(len(marker.points))) + 1) / (
        len(read) + 2
    )
    weights = np.array([point.weight for point in marker.points]) ** 2 * (use + UNUSED)
    ranked = np.argsort(-weights, kind="stable")
    chosen = (ranked[use[ranked] >= IN_USE] if taught else ranked)[:MOST_RELATIONS]
    if not len(chosen):
        return []
    total = RELATION_SHARE * use[chosen].mean() if taught else 1
    return [
        replace(marker.points[n], weight=float(total * weights[n] / weights[chosen].sum()))
        for n in chosen
    ]
