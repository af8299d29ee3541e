"""An essay's text as the app shows it."""

import re
from collections.abc import Sequence

from lsa_index.reports.pages import Paragraph, passages, with_evidence
from lsa_index.workspace.answers import Answer

SHARED_RUN = 4  # words in a row: shorter runs are shared by chance


def texts_of(answer: Answer, *, hides_names: bool) -> Sequence[str]:
    """If names are hidden, dots replace the student's name, so that offsets stay right."""
    essay = answer.essay
    if not hides_names:
        return essay.paragraphs
    parts = re.findall(r"[^\W\d_]{2,}", essay.name or essay.essay_id)
    # A capital separates the name Wood from the word wood. A short id may be a number in the
    # answer.
    forms = {form for word in parts for form in (word.capitalize(), word.upper())}
    forms |= {essay.essay_id} if len(essay.essay_id) > 4 else set()
    if not forms:
        return essay.paragraphs
    name = re.compile(rf"\b({'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})\b")
    return [name.sub(lambda match: "•" * len(match[0]), text) for text in essay.paragraphs]


def evidence_in(answer: Answer, *, hides_names: bool) -> list[Paragraph]:
    return with_evidence(texts_of(answer, hides_names=hides_names), answer.point_results())


def _runs(text: str) -> list[tuple[tuple[str, ...], int, int]]:
    words = list(re.finditer(r"\w+", text))
    return [
        (tuple(w[0].casefold() for w in words[n : n + SHARED_RUN]), first.start(), last.end())
        for n, (first, last) in enumerate(zip(words, words[SHARED_RUN - 1 :], strict=False))
    ]


def shared_with(texts: Sequence[str], others: Sequence[str]) -> list[Paragraph]:
    """The paragraphs, with the runs of words that the other essay also has as marked passages."""
    theirs, paragraphs = {run for text in others for run, _, _ in _runs(text)}, []
    for number, text in enumerate(texts, 1):
        spans: list[list[int]] = []
        for _, start, end in (run for run in _runs(text) if run[0] in theirs):
            if spans and start <= spans[-1][1]:
                spans[-1][1] = end
            else:
                spans.append([start, end])
        paragraphs.append(Paragraph(number, passages(text, [(a, b, "", False) for a, b in spans])))
    return paragraphs
