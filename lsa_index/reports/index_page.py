"""Indexed essays as a page, with the same essay view as the marking page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lsa_index.essays.model import Essay
from lsa_index.indexing.index import ParagraphHit
from lsa_index.questions.model import Question
from lsa_index.reports.pages import Paragraph, Passage, shade, write_page


def write_index_page(
    path: Path,
    hits: Iterable[ParagraphHit],
    essays: Mapping[tuple[str, str], Essay],
    questions: Sequence[Question],
) -> None:
    grouped: dict[str, dict[str, list[ParagraphHit]]] = defaultdict(lambda: defaultdict(list))
    for hit in hits:
        grouped[hit.question_id][hit.essay_id].append(hit)
    texts = {question.question_id: question.text for question in questions}
    sheets = []
    for question_id, by_essay in grouped.items():
        highest = max(hit.relevance or 0 for found in by_essay.values() for hit in found)
        rows = [
            _row(essays.get((name, question_id)) or essays[name, ""], found, highest)
            for name, found in by_essay.items()
        ]
        title = texts.get(question_id, f"Nearest relations {question_id}")
        sheets.append({"title": title, "rows": sorted(rows, key=lambda row: -row["best"])})
    write_page(path, "index.html", sheets=sheets)


def _row(essay: Essay, hits: list[ParagraphHit], highest: float) -> dict[str, Any]:
    paragraphs = [
        Paragraph(
            hit.paragraph,
            [Passage(essay.paragraphs[hit.paragraph - 1])],
            hit.relevance or 0,
            shade(hit.relevance or 0, highest),
            hit.relations,
        )
        for hit in hits
        if hit.paragraph
    ]
    top = max(hits, key=lambda hit: hit.relevance or 0)
    return {
        "essay": essay,
        "paragraphs": paragraphs,
        "best": top.relevance or 0,
        "best_paragraph": top.paragraph,
        "problem": top.problem,
    }
