"""Indexed essays as a page: their paragraphs, the concepts in them, and the links they state."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lsa_index.core.ontology import Relation
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.questions.model import Question
from lsa_index.language.relations.model import Stance
from lsa_index.language.words import split_name
from lsa_index.lsa.indexing.hits import ParagraphHit
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.ontologies.annotating.annotator import Annotator
from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention
from lsa_index.reports.concept_map import MOST_DRAWN, drawn
from lsa_index.reports.pages import Essays, Paragraph, passages, shade, write_page

MOST_LINKS = 200  # at most this many are listed, the most used first
COUNTED = Stance.STATED.value, Stance.DENIED.value, Stance.REVERSED.value


@dataclass
class _Link:
    subject: str
    predicate: str
    object: str
    # By status and then by the essay's number on the page: the sentences that have that status.
    uses: dict[str, dict[int, list[RelationMention]]] = field(
        default_factory=lambda: {status: {} for status in COUNTED}
    )

    @property
    def essays(self) -> int:
        return len({number for uses in self.uses.values() for number in uses})


def write_index_page(
    path: Path,
    hits: Iterable[ParagraphHit],
    essays: Essays,
    questions: Sequence[Question],
    space: SemanticSpace,
) -> None:
    grouped: dict[str, dict[str, list[ParagraphHit]]] = defaultdict(lambda: defaultdict(list))
    for hit in hits:
        grouped[hit.question_id][hit.essay_id].append(hit)
    annotator = Annotator(space)
    mentions: dict[tuple[str, str, int], list[ConceptMention]] = defaultdict(list)
    for mention in annotator.mentions(list(essays.values())):
        mentions[mention.essay_id, mention.question_id, mention.paragraph].append(mention)
    texts = {question.question_id: question.text for question in questions}
    sheets = []
    for question_id, by_essay in grouped.items():
        highest = max(hit.relevance or 0 for own in by_essay.values() for hit in own)
        rows = [
            _row(essays.get((name, question_id)) or essays[name, ""], own, highest, mentions)
            for name, own in by_essay.items()
        ]
        rows.sort(key=lambda row: -row["best"])
        links = _links(annotator, [row["essay"] for row in rows], texts.get(question_id, ""))
        ends = tuple((link.subject, link.predicate, link.object) for link in links[:MOST_DRAWN])
        title = texts.get(question_id, f"Concepts and relations {question_id}".strip())
        drawing = drawn(ends) if ends else None
        sheets.append({"title": title, "rows": rows, "links": links, "drawing": drawing})
    write_page(
        path,
        "index.html",
        sheets=sheets,
        has_question=bool(questions),
        is_paper=space.method == "paper",
        most_links=MOST_LINKS,
    )


def _row(
    essay: Essay,
    hits: list[ParagraphHit],
    highest: float,
    mentions: Mapping[tuple[str, str, int], list[ConceptMention]],
) -> dict[str, Any]:
    paragraphs = []
    for hit in sorted(hits, key=lambda hit: hit.paragraph or 0):
        if hit.paragraph:
            own = mentions.get((essay.essay_id, essay.question_id, hit.paragraph), ())
            marks = ((m.start, m.end, m.label, m.negated) for m in own)
            parts = passages(essay.paragraphs[hit.paragraph - 1], marks)
            relevance = hit.relevance or 0
            paragraphs.append(
                Paragraph(hit.paragraph, parts, relevance, shade(relevance, highest), hit.relations)
            )
    top = max(hits, key=lambda hit: hit.relevance or 0)
    return {
        "essay": essay,
        "paragraphs": paragraphs,
        "best": top.relevance or 0,
        "best_paragraph": top.paragraph if top.relevance else None,
        "problem": top.problem,
    }


def _links(annotator: Annotator, essays: Sequence[Essay], question: str) -> list[_Link]:
    """The links that the essays mention. For a small map, the unused links are included."""
    documents = annotator.space.documents
    links: dict[Relation, _Link] = {}

    def link(relation: Relation) -> _Link:
        subject, predicate, end = (split_name(documents.labels[iri]) for iri in relation)
        return links.setdefault(relation, _Link(subject, predicate.lower(), end))

    whole = [relation for relation in documents.relations if relation.predicate]
    if len(whole) <= MOST_DRAWN:
        for relation in whole:
            link(relation)
    for number, essay in enumerate(essays, 1):
        for mention in annotator.relations([essay], question):
            if mention.status in COUNTED:
                own = link(Relation(mention.subject_id, mention.predicate_id, mention.object_id))
                own.uses[mention.status].setdefault(number, []).append(mention)
    return sorted(links.values(), key=lambda link: -link.essays)
