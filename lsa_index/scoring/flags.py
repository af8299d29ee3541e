"""Signs that a score may mislead. Each asks for a human look; none accuses."""

from collections.abc import Sequence, Set
from itertools import pairwise

from lsa_index.scoring.lexicon import is_term
from lsa_index.scoring.reading import Sentence, pairs

OFF_TOPIC = 0.25  # of an essay's terms are in sentences that count
RESTATED = 0.8  # of an essay's terms are the question's, and
RESTATED_PART = 0.6  # of the question's terms are in the essay
LIST_TERMS = 8  # fewer keywords than this are a short answer
LIST_TOPICAL = 0.7  # of a list's terms are the topic's
BARE = 0.25  # small words for each term; prose has about 0.7


def restates_question(terms: Sequence[str], asked: Set[str]) -> bool:
    given = [term for term in terms if term in asked]
    return len(set(given)) >= max(1, RESTATED_PART * len(asked)) and len(given) >= RESTATED * len(
        terms
    )


def is_off_topic(sentences: Sequence[Sentence], counted: Sequence[Sentence]) -> bool:
    return sum(len(s.terms) for s in counted) < OFF_TOPIC * sum(len(s.terms) for s in sentences)


def is_keyword_list(sentences: Sequence[Sentence], topic: Set[str], known_pairs: Set[str]) -> bool:
    """The topic's words without the grammar that would relate them.

    `known_pairs` are the adjacent words of the reference, and those that other essays share.
    """
    tokens = [token for sentence in sentences for token in sentence.tokens]
    terms = list(filter(is_term, tokens))
    distinct = set(terms)
    topical = len(distinct & topic) / max(len(distinct), 1)
    if len(distinct) < LIST_TERMS or topical < LIST_TOPICAL:
        return False
    small = [token for token in tokens if not is_term(token)]
    adjacent = [pair for sentence in sentences for pair in pairs(sentence.tokens)]
    known = sum(pair in known_pairs for pair in adjacent) / max(len(adjacent), 1)
    touching = sum(is_term(one) and is_term(other) for one, other in pairwise(tokens)) / len(terms)
    long = len(distinct) >= 1.5 * LIST_TERMS
    words = [
        word for sentence in sentences for word in sentence.text.lower().split() if len(word) > 4
    ]

    # A list of points, a line each, may be terse too, but its phrases are the usual ones.
    bare = len(small) <= BARE * len(terms) and (
        known < 0.35 or (len(sentences) == 1 and len(small) < 2)
    )
    # Padding keeps the terms apart, where prose forms phrases, and draws on few small words.
    padded = touching <= 0.06 and (long or len(set(small)) <= 3)
    # However it is padded, a list names each word once, in an order that no one else uses.
    jumbled = long and topical >= 0.9 and len(set(words)) >= 0.95 * len(words) and known < 0.6
    return bare or padded or jumbled
