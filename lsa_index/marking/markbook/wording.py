"""Whether two texts say the same: two wordings of a key point, or two students' answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

from lsa_index.formats.essays.model import Essay
from lsa_index.language.spelling import Speller
from lsa_index.language.words import Language

SHORT_ANSWER = 40  # words; a longer answer that equals another is a copy, and needs a look
SHORTEST_WORD = 4  # letters; in a shorter one, such as Co or mW, every letter and capital matters
# Words, numbers and signs, without the punctuation of a sentence.
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)+|\.\d+|\w+|(?<![^\W\d])-|[^\w\s.,;:\"'‘’“”-]")


def is_same_wording(one: str, other: str, language: Language) -> bool:
    """Whether the texts differ in nothing but punctuation, capitals and slips of typing."""
    ours, theirs = _TOKEN.findall(one), _TOKEN.findall(other)
    return len(ours) == len(theirs) and all(
        _is_same_word(*pair, language) for pair in zip(ours, theirs, strict=True)
    )


def _is_same_word(one: str, other: str, language: Language) -> bool:
    if one == other:
        return True
    if not (one.isalpha() and other.isalpha()):
        return False
    one, other = one.lower(), other.lower()
    if one == other:
        is_word = len(one) >= SHORTEST_WORD and language.in_dictionary(one)
        return is_word or (len(one) > 2 and one in language.stop_words)
    return _is_slip(one, other) and language.in_dictionary(one) != language.in_dictionary(other)


def _is_slip(one: str, other: str) -> bool:
    """One letter more, or two letters swapped. Another letter is no slip: sulfite, sulfate."""
    from rapidfuzz.distance import OSA

    if min(len(one), len(other)) < SHORTEST_WORD - 1 or one[0] != other[0]:
        return False
    is_replaced = len(one) == len(other) and sorted(one) != sorted(other)
    return OSA.distance(one, other) == 1 and not is_replaced


def exact_wording(essay: Essay) -> str:
    """Equal for two answers only if they cannot differ in meaning."""
    lines = (" ".join(paragraph.split()) for paragraph in essay.paragraphs)
    return re.sub(r"(?<!\.)\.$", "", "\n".join(lines))


@lru_cache(32)
def near_answers(essays: tuple[Essay, ...], language: Language) -> dict[str, Sequence[str]]:
    """For each short answer's id, those that differ at most in case, punctuation or a typo.

    They may differ in meaning too, so the teacher must see them.
    """
    tokens = {
        essay.essay_id: _TOKEN.findall(" ".join(essay.paragraphs).casefold())
        for essay in essays
        if not (essay.problem or essay.flags)
        and sum(len(paragraph.split()) for paragraph in essay.paragraphs) <= SHORT_ANSWER
    }
    counts = Counter(word for own in tokens.values() for word in own if word.isalpha())
    real = [word for word, _ in counts.most_common() if language.in_dictionary(word)]
    corrected = cache(Speller(language, real).corrected)
    # An article of one letter is kept, for the A of "vitamin A".
    articles = {word for word in language.grammar.articles.split() if len(word) > 1}
    groups = defaultdict(list)
    for essay_id, own in tokens.items():
        words = [corrected(word) for word in own if word not in articles]
        groups[tuple(words or own)].append(essay_id)
    return {essay_id: group for group in groups.values() for essay_id in group if len(group) > 1}
