"""The passages that two essays share."""

import re
from collections.abc import Sequence

from lsa_index.reports.pages import Paragraph, passages

SHARED_RUN = 4  # words in a row: shorter runs are shared by chance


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
