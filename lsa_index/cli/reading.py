"""The commands that show how the essays are read."""

from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import CommonOptions, Essays, Output, QuestionOptions, argument, option


def paragraphs(
    essays: Essays,
    *,
    questions: Annotated[
        Path | None, option("TABLE", "Show how an exam's answers are matched to these questions.")
    ] = None,
    output: Output = None,
    common: CommonOptions,
) -> None:
    """Show how essays are read: a row for each paragraph.

    Example: lsa-index paragraphs essays/koalas
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, paths_in
    from lsa_index.core.runs import Run
    from lsa_index.reports.listings import ParagraphRow, paragraph_rows

    destination = Destination(output, (essays, questions, common))
    reader = inputs.EssayInput(essays, common, paths_in(output, questions))
    asked = inputs.questions(QuestionOptions(questions=questions), common, required=False)
    batch = reader.batch(asked)
    destination.write(ParagraphRow, Run(batch.shard_count, batch.shards).map(paragraph_rows))
    reader.finish()


def columns(
    table: Annotated[Path, argument("TABLE", "A table of essays, such as a quiz's export.")],
    *,
    questions: Annotated[Path | None, option("TABLE", "The questions that it answers.")] = None,
    output: Output = None,
    common: CommonOptions,
) -> None:
    """Show what each column of a table is taken for. To change that, give --column ROLE=COLUMN.

    Example: lsa-index columns essays/koala-quiz.csv
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.core.errors import InputError
    from lsa_index.core.sources import find_sources
    from lsa_index.formats.essays.column_roles import ColumnUse
    from lsa_index.formats.essays.read import asked_of
    from lsa_index.formats.essays.tabular import table_columns

    destination = Destination(output, (table, questions, common))
    asked = inputs.questions(QuestionOptions(questions=questions), common, required=False)
    if len(sources := find_sources(table)) != 1:
        raise InputError(f"{table}: name one table")
    uses = table_columns(sources[0], inputs.read_options(common), asked_of(asked))
    if not uses:
        raise InputError(f"{table}: it is Moodle's worksheet, whose columns are fixed")
    destination.write(ColumnUse, uses)
