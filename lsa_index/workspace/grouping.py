"""Answers that can be marked together: equal short answers, and similar passages for one point."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from lsa_index.base.runs import batched
from lsa_index.essays.model import Essay
from lsa_index.text.analysis import Span
from lsa_index.text.language import Language
from lsa_index.text.spelling import Speller
from lsa_index.workspace.answers import Answer, Line

SHORT_ANSWER = 40  # words; a longer answer that equals another is a copy, and needs a look
MIXED_GROUP = 10  # passages that are shown together although they are not similar
ALIKE = 0.35  # of two passages' terms are shared; a lower value gives fewer, looser groups
# Words, numbers and signs. Only punctuation that changes no meaning is left out.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+|(?<![^\W\d])-|[^\w\s.,;:!\"'‘’“”-]")


@lru_cache(32)
def equal_answers(essays: tuple[Essay, ...], language: Language) -> dict[str, list[str]]:
    """For each essay id, the others that differ only in case, punctuation, "the" or a typo."""
    short = (e for e in essays if sum(p.count(" ") + 1 for p in e.paragraphs) <= SHORT_ANSWER)
    tokens = {
        essay.essay_id: _TOKEN.findall(" ".join(essay.paragraphs).casefold())
        for essay in short
        if not (essay.problem or essay.flags)
    }
    counts = Counter(word for own in tokens.values() for word in own if word.isalpha())
    real = [word for word, _ in counts.most_common() if language.in_dictionary(word)]
    corrected = cache(Speller(language, real).corrected)
    articles = {
        word for word in language.grammar.articles.split() if len(word) > 1
    }  # keeps the A of "vitamin A"
    groups = defaultdict(list)
    for essay_id, own in tokens.items():
        words = [corrected(word) for word in own if word not in articles]
        groups[tuple(words or own)].append(essay_id)
    return {essay_id: group for group in groups.values() for essay_id in group if len(group) > 1}


@dataclass(frozen=True)
class Member:
    answer: Answer
    line: Line

    @property
    def span(self) -> Span | None:
        return self.line.verdict.evidence or self.line.verdict.nearest

    @property
    def passage(self) -> str:
        return self.span.text(self.answer.essay.paragraphs) if self.span else ""


def like_passages(members: Sequence[Member], language: Language) -> list[list[Member]]:
    """The largest groups first. A group's passages have one verdict, for one reason."""
    groups: list[list[Member]] = []
    leaders: dict[object, list[tuple[set[str], list[Member]]]] = defaultdict(list)
    for member in members:
        verdict, terms = member.line.verdict, set(language.terms(member.passage))
        rivals = leaders[verdict.status, verdict.reason, bool(member.span)]
        shares = [len(terms & own) / len(terms | own) if terms or own else 1 for own, _ in rivals]
        if shares and max(shares) >= ALIKE:
            rivals[shares.index(max(shares))][1].append(member)
        else:
            groups.append([member])
            rivals.append((terms, groups[-1]))
    # The remaining passages are grouped by verdict, so that they can be marked in fewer steps.
    alone = defaultdict(list)
    for [member] in (group for group in groups if len(group) == 1):
        alone[member.line.verdict.status, bool(member.span)].append(member)
    together = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    return [
        *together,
        *(group for rest in alone.values() for group in batched(rest, MIXED_GROUP)),
    ]
