"""The commands that read paragraphs and questions, and index the one against the other."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    Asking,
    Batching,
    Common,
    Essays,
    Output,
    PageOutput,
    Source,
    option,
)


@dataclass(frozen=True)
class _Paragraph:
    essay_id: str
    paragraph: int | None
    text: str
    question_id: str
    name: str
    problem: str


def paragraphs(
    essays: Essays,
    *,
    questions: Annotated[
        Path | None, option("TABLE", "Show how an exam's answers are matched to these questions.")
    ] = None,
    output: Output = None,
    common: Common,
) -> None:
    """Show how essays are read: a row for each paragraph.

    Example: lsa-index paragraphs essays/koalas
    """
    from lsa_index.base.runs import Run
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, paths_in
    from lsa_index.essays.model import Essay

    def rows(shard: list[Essay]) -> list[_Paragraph]:
        return [
            _Paragraph(
                e.essay_id,
                number if text else None,
                text,
                e.question_id,
                e.name,
                e.problem or "empty" * (not text),
            )
            for e in shard
            for number, text in enumerate(e.paragraphs or [""], 1)
        ]

    destination = Destination(output, (essays, questions, common))
    reader = inputs.EssayReader(essays, common, paths_in(output, questions))
    batch = reader.batch(inputs.questions(Asking(questions=questions), common, required=False))
    destination.write(
        _Paragraph, Run(batch.shard_count, lambda start: map(rows, batch.shards(start)))
    )
    reader.finish()


def relations(
    *,
    source: Source,
    asking: Asking,
    top: Annotated[
        int, option("N", "Relations for each part of a question. Default: 5.", min=1)
    ] = 5,
    output: Output = None,
    common: Common,
) -> None:
    """Parse a question, and rank the ontology's relations for it.

    Example: lsa-index relations --ontology ontologies/koala.ttl --question "Where do koalas live?"
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.indexing.relations import RelationHit, rank_relations

    destination = Destination(output, (source, asking))
    questions = inputs.questions(asking, common, required=True)
    hits = rank_relations(inputs.space(source, common), questions, top=top)
    shown = "question_id question_relation rank subject predicate object similarity".split()
    destination.write(RelationHit, hits, shown)


def index(
    essays: Essays,
    *,
    source: Source,
    asking: Asking,
    best: Annotated[
        int | None, option("N", "Keep only each essay's N best paragraphs.", min=1)
    ] = None,
    output: PageOutput = None,
    common: Common,
    batching: Batching,
) -> None:
    """Find which paragraphs address a question, and the relations of their concepts.

    Example: lsa-index index essays/koalas --ontology ontologies/koala.ttl --question "Koala diet?"
    """
    from dataclasses import replace

    from lsa_index.base.workers import Workers
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, paths_in, with_progress
    from lsa_index.indexing.index import ParagraphHit, index_batch
    from lsa_index.reports.index_page import write_index_page
    from lsa_index.reports.pages import page_essays

    given = (essays, source, asking, best, replace(common, workers=None))
    destination = Destination(output, given, [".html"], resume=batching.resume)
    questions = inputs.questions(asking, common, required=False)
    space = inputs.space(source, common)
    reader = inputs.EssayReader(essays, common, paths_in(output, source, asking, common))
    batch = reader.batch(questions, split=False)
    run = index_batch(batch, space, questions, best, Workers(common.workers, batching.scheduler))
    if output and destination.format == ".html":
        shown_essays = page_essays(batch, len(questions))
        write_index_page(output, with_progress(run), shown_essays, questions, space)
    else:
        shown = [
            "essay_id",
            "paragraph",
            "question_id",
            "relevance",
            "excerpt" if questions else "relations",
            "problem",
        ]
        destination.write(ParagraphHit, run, shown)
    reader.finish()
