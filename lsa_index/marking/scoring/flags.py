"""Signs that a score may mislead. A flag asks the teacher to look; it is not an accusation."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import pairwise

from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.language.tokens import is_term, is_value, pairs
from lsa_index.marking.judges.reading import AnswerSentence
from lsa_index.marking.judges.verdicts import TEACHER, Status, Verdict

OFF_TOPIC = 0.25  # an essay is off topic if a smaller share of its terms is in sentences that count
RESTATED = 0.8  # a restatement has this share of its terms from the question
RESTATED_PART = 0.6  # and has this share of the question's terms
# A list has at least the first number; below the second it may be an answer.
FEWEST_TERMS, LIST_TERMS = 6, 8
LONG_LIST_TERMS = 12  # from here on, a list is recognised whatever its padding is
ONE_FILLER = 0.6  # of the small words are the same word, in a list that uses it as a comma
PADDED, FILLERS = 0.9, 3  # a padded list has this many small words for each term, of few kinds
LIST_TOPICAL = 0.7  # of a list's terms are the topic's
BARE = 0.25  # small words for each term; prose has about 0.7
TOUCHING = 0.06  # at most this share of a padded list's terms are neighbours; in prose, 0.4
ONCE = 0.95  # of a jumbled list's longer words are distinct
JUMBLED_TOPICAL = 0.85
# A list has at most this share of known word pairs. Higher values find more lists, but also flag
# more short answers.
BARE_KNOWN, JUMBLED_KNOWN = 0.35, 0.6


def flags_after(
    flags: Iterable[str], points: Sequence[KeyPoint], verdicts: Sequence[Verdict]
) -> list[str]:
    """An answer's flags, brought into line with its verdicts, which the teacher can change."""
    pairs = list(zip(points, verdicts, strict=True))
    wrong = {point.kind for point, verdict in pairs if verdict.status is Status.CONTRADICTED}
    covered = [(point, verdict) for point, verdict in pairs if verdict.status is Status.COVERED]
    raised = dict.fromkeys(flags, True)
    raised["contradiction"] = bool(wrong - {Kind.MISCONCEPTION})
    raised["misconception"] = Kind.MISCONCEPTION in wrong
    if any(point.is_claim for point, _ in covered):
        raised["restates-question"] = False  # a yes-or-no question is answered in its own words
    if any(verdict.source == TEACHER for _, verdict in covered):
        raised["off-topic"] = False
    return [flag for flag, is_raised in raised.items() if is_raised]


def restates_question(terms: Sequence[str], asked: Set[str]) -> bool:
    given = [term for term in terms if term in asked]
    return len(set(given)) >= max(1, RESTATED_PART * len(asked)) and len(given) >= RESTATED * len(
        terms
    )


def is_off_topic(sentences: Sequence[AnswerSentence], counted: Sequence[AnswerSentence]) -> bool:
    return sum(len(s.terms) for s in counted) < OFF_TOPIC * sum(len(s.terms) for s in sentences)


def is_keyword_list(sentences: Sequence[AnswerSentence], topic: Set[str], known: Set[str]) -> bool:
    """The topic's words without the grammar that would relate them.

    `known` has the word pairs of the reference, and the terms and pairs that essays share.
    """
    # Numbers and letters do not count, as working has no grammar either.
    terms = [t for sentence in sentences for t in sentence.terms if not is_value(t)]
    distinct = set(terms)
    topical = sum(term in topic or term in known for term in distinct) / max(len(distinct), 1)
    if len(distinct) < FEWEST_TERMS or topical < LIST_TOPICAL:
        return False
    small = [token for sentence in sentences for token in sentence.tokens if not is_term(token)]
    if len(distinct) < LIST_TERMS:
        return not small and len(sentences) == 1 and "," not in sentences[0].text
    return (
        _has_one_filler(terms, small)
        or _is_bare(sentences, terms, small, known)
        or _is_padded(sentences, terms, small)
        or _is_jumbled(sentences, terms, topic, known)
    )


def _has_one_filler(terms: Sequence[str], small: Sequence[str]) -> bool:
    """One small word that is repeated many times works like a comma."""
    most = max(Counter(small).values(), default=0)
    return most >= max(FEWEST_TERMS, ONE_FILLER * len(small), len(terms) / 2)


def _is_bare(
    sentences: Sequence[AnswerSentence], terms: Sequence[str], small: Sequence[str], known: Set[str]
) -> bool:
    """An honest list of points may also have few small words, but it uses the usual phrases."""
    if len(small) > BARE * len(terms):
        return False
    is_unbroken = len(sentences) == 1 and len(small) < 2
    return is_unbroken or _share_known(sentences, known) < BARE_KNOWN


def _is_padded(
    sentences: Sequence[AnswerSentence], terms: Sequence[str], small: Sequence[str]
) -> bool:
    """Padding separates all the terms, and uses few different small words. Prose does not."""
    if len(small) < PADDED * (len(terms) - len(sentences)):
        return False
    if len(set(terms)) < LONG_LIST_TERMS and len(set(small)) > FILLERS:
        return False
    adjacent = (pair for sentence in sentences for pair in pairwise(sentence.tokens))
    return sum(is_term(one) and is_term(other) for one, other in adjacent) <= TOUCHING * len(terms)


def _is_jumbled(
    sentences: Sequence[AnswerSentence], terms: Sequence[str], topic: Set[str], known: Set[str]
) -> bool:
    """Even with padding, a long list names each word once, in an order that no one else uses."""
    distinct = set(terms)
    if len(distinct) < LONG_LIST_TERMS or len(distinct) <= len(terms) / 2:
        return False
    if len(distinct & topic) < JUMBLED_TOPICAL * len(distinct):
        return False
    words = [word for s in sentences for word in s.text.lower().split() if len(word) > 4]
    return len(set(words)) >= ONCE * len(words) and _share_known(sentences, known) < JUMBLED_KNOWN


def _share_known(sentences: Sequence[AnswerSentence], known: Set[str]) -> float:
    adjacent = [pair for sentence in sentences for pair in pairs(sentence.tokens)]
    return sum(pair in known for pair in adjacent) / max(len(adjacent), 1)
