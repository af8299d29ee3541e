"""Annotates essays with the concepts that they name and the relations that they state."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from lsa_index.core.runs import Run
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.model import Essay, GivenEssays
from lsa_index.formats.ontology.directory import Directory
from lsa_index.formats.questions.asking import batch_for
from lsa_index.lsa.space.semantic import SemanticSpace, as_space
from lsa_index.ontologies.annotating.annotator import Annotator
from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention

PIECES = 8  # of a shard. A whole one takes seconds, and would leave a worker idle at the end.
Row = TypeVar("Row")


def annotate_concepts(
    essays: GivenEssays,
    space: SemanticSpace,
    *,
    branch: str | Iterable[str] = (),
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[ConceptMention]:
    """Yield each mention of a class, in the order of the text.

    Args:
        essays: Essays, or a mapping from id to text, or a pandas Series of texts.
        space: The ontologies. Where a name fits several classes, the space chooses by context.
        branch: Keep to these classes and those under them. Each is an IRI, a CURIE or a label.
        workers: How many processes to use. None uses every core.
        scheduler: The address of a Dask cluster.

    Example:
        for mention in annotate_concepts({"a": "Koalas eat leaves."}, space):
            print(mention.start, mention.end, mention.label)
    """
    task = annotator_for(space, branch).mentions
    return iter(annotate_batch(batch_for(essays, ()), space, task, Workers(workers, scheduler)))


def annotate_relations(
    essays: GivenEssays,
    space: SemanticSpace,
    *,
    branch: str | Iterable[str] = (),
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[RelationMention]:
    """Yield each relation that a sentence states, denies or reverses, or whose two ends it names.

    The arguments are those of `annotate_concepts`. With `branch`, one end must be in the branch.

    Example:
        for found in annotate_relations({"a": "Koalas do not eat leaves."}, space):
            print(found.status, found.subject, found.predicate, found.object)
    """
    task = annotator_for(space, branch).relations
    return iter(annotate_batch(batch_for(essays, ()), space, task, Workers(workers, scheduler)))


def annotator_for(space: SemanticSpace, branch: str | Iterable[str]) -> Annotator:
    roots = [branch] if isinstance(branch, str) else list(branch)
    wanted = Directory(as_space(space).ontologies).branch(roots) if roots else None
    return Annotator(as_space(space), None if wanted is None else frozenset(wanted))


def annotate_batch(
    batch: Batch,
    space: SemanticSpace,
    task: Callable[[Sequence[Essay]], list[Row]],
    workers: Workers,
) -> Run[Row]:
    batch.check_language(space.analyser)
    pieces = PIECES if batch.shard_count > 1 else 1
    workers, total = replace(workers, shards_each=PIECES), batch.shard_count * pieces

    def shards(start: int) -> Iterator[list[Row]]:
        for _, rows in workers.run(task, batch.divided(pieces, start), total - start):
            yield rows

    return Run(total, shards)
