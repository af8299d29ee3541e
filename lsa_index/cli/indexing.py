"""The commands `relations`, `index` and `ask`."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from lsa_index.cli.options import (
    BatchOptions,
    CommonOptions,
    Essays,
    Output,
    QuestionOptions,
    SpaceOptions,
    argument,
    option,
    output_option,
)

_SHOWN = "essay_id", "paragraph", "question_id", "relevance"


def relations(
    *,
    source: SpaceOptions,
    question_options: QuestionOptions,
    top: Annotated[
        int, option("N", "Relations for each part of a question. Default: 5.", min=1)
    ] = 5,
    output: Output = None,
    common: CommonOptions,
) -> None:
    """Parse a question, and rank the ontology's relations for it.

    Example: lsa-index relations --ontology ontologies/koala.ttl --question "Where do koalas live?"
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.lsa.indexing.relations import RelationHit, rank_relations

    destination = Destination(output, (source, question_options))
    questions = inputs.questions(question_options, common, required=True)
    hits = rank_relations(inputs.space(source, common), questions, top=top)
    shown = "question_id question_relation rank subject predicate object similarity".split()
    destination.write(RelationHit, hits, shown)


@dataclass(frozen=True)
class SaveOptions:
    save: Annotated[
        Path | None, option("DIR", "Keep the paragraphs, to ask more questions with `ask`.")
    ] = None
    add: Annotated[
        Path | None, option("DIR", "Add the essays to a saved index, which has the ontology.")
    ] = None


def index(
    essays: Essays,
    *,
    source: SpaceOptions,
    question_options: QuestionOptions,
    best: Annotated[
        int | None, option("N", "Keep only each essay's N best paragraphs.", min=1)
    ] = None,
    output: Annotated[Path | None, output_option(".html, .ttl, .jsonld, ")] = None,
    save_options: SaveOptions,
    common: CommonOptions,
    batch_options: BatchOptions,
) -> None:
    """Find which paragraphs address a question, and the relations of their concepts.

    Example: lsa-index index essays/koalas --ontology ontologies/koala.ttl --question "Koala diet?"
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination, check_distinct, paths_in, with_progress
    from lsa_index.core.errors import InputError, notes
    from lsa_index.core.workers import Workers, meanwhile
    from lsa_index.lsa.indexing.hits import ParagraphHit
    from lsa_index.lsa.indexing.index import Indexer, index_batch
    from lsa_index.lsa.indexing.saving import Contents, add_to_index, write_index
    from lsa_index.reports.tables import RDF_FORMATS

    save, add = save_options.save, save_options.add
    given = (essays, source, question_options, best, replace(common, workers=None))
    destination = Destination(
        output, given, [".html"], batch_options=batch_options, more_tables=RDF_FORMATS
    )
    check_distinct(output, save)
    workers = Workers(common.workers, batch_options.scheduler)
    others = list(paths_in(output, source, question_options, common, save_options))
    reader = inputs.EssayInput(essays, common, others)
    if batch_options.parts and (save or add):
        raise InputError("--parts cannot be used with --save or --add")
    if add:
        if output or save or source != SpaceOptions() or question_options != QuestionOptions():
            raise InputError("--add takes only essays; then use `ask` for a question")
        add_to_index(add, reader.batch(split=False), workers)
        notes.info(f"{add}: the essays were added")
        reader.finish()
        return
    questions = inputs.questions(question_options, common, required=False)
    space = inputs.space(source, common)
    if batch_options.parts:
        from lsa_index.cli.in_parts import EssaysInParts
        from lsa_index.lsa.indexing.part_sample import sample_of_parts

        divided = EssaysInParts(essays, common, others, questions)
        sample = partial(sample_of_parts, divided.parts, workers)
        divided.run(Indexer.fit(space, questions, best, sample), ParagraphHit, destination, workers)
        return
    # The SVD runs outside Python, so it can run while the essays are read.
    with meanwhile(lambda: space.lsa):
        batch = reader.batch(questions, split=False)
    if save:
        write_index(save, batch, Contents.fit(batch, space), workers)
        notes.info(f"{save}: saved. It holds the students' text")
    if questions or output or not save:
        run = index_batch(batch, space, questions, best, workers)
        if output and destination.format == ".html":
            from lsa_index.reports.index_page import write_index_page
            from lsa_index.reports.pages import page_essays

            shown = page_essays(batch, len(questions))
            write_index_page(output, with_progress(run), shown, questions, space)
        else:
            last = "excerpt" if questions else "relations"
            destination.write(ParagraphHit, run, [*_SHOWN, last, "problem"])
    reader.finish()


def ask(
    folder: Annotated[Path, argument("DIR", "An index that `index --save` wrote.")],
    *,
    question_options: QuestionOptions,
    top: Annotated[int, option("N", "Paragraphs for each question. Default: 10.", min=1)] = 10,
    essay: Annotated[list[str] | None, option("ID", "Only this essay. Repeatable.")] = None,
    concept: Annotated[
        list[str] | None,
        option("CLASS", "Only paragraphs that mention this class or a subclass. Repeatable."),
    ] = None,
    output: Annotated[Path | None, output_option(".ttl, .jsonld, ")] = None,
    common: CommonOptions,
) -> None:
    """Find the best paragraphs for a question in a saved index.

    Example: lsa-index ask my-index --question "What do koalas eat?" --top 3
    """
    from lsa_index.cli import inputs
    from lsa_index.cli.output import Destination
    from lsa_index.core.errors import notes
    from lsa_index.lsa.indexing.saved import SavedHit, SavedIndex
    from lsa_index.reports.tables import RDF_FORMATS

    destination = Destination(output, (folder, question_options), more_tables=RDF_FORMATS)
    questions = inputs.questions(question_options, common, required=True)
    hits = SavedIndex.load(folder).ask(
        questions, top=top, essays=essay or (), concepts=concept or ()
    )
    if not hits:
        notes.warning("no paragraph is relevant to the question")
    destination.write(SavedHit, hits, [*_SHOWN, "excerpt"])
