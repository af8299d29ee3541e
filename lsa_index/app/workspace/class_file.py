"""A class that was scored on the command line, as a file that the app opens."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from lsa_index.app.workspace.concepts import concepts_in, joined
from lsa_index.app.workspace.model import ONLY, Concepts, Settings, Sources
from lsa_index.app.workspace.sharing import create_with_essays
from lsa_index.core.errors import InputError, notes
from lsa_index.core.ontology import Ontology
from lsa_index.core.written import is_edited, write_remembered
from lsa_index.formats.rubric.model import Kind
from lsa_index.marking.judges.task import Task
from lsa_index.marking.markbook.book import Markbook
from lsa_index.marking.markbook.entries import Comment, Decision, Edit, Markers, Total
from lsa_index.marking.markbook.plan import PlannedQuestion


def check_not_marked_in(path: Path) -> None:
    if is_edited(path):
        raise InputError(
            f"{path}: it exists, and may have marks from the app, so it is not replaced; "
            "write to another file"
        )


def write_class_file(
    path: Path, markbook: Markbook, ontologies: Sequence[Ontology], task: Task, judge: str
) -> None:
    """The app works out its own suggestions, so only the teacher's marks are written."""
    edits = [
        Edit(Settings, ONLY, Settings(path.stem, task.language.code, judge)),
        *_edits(markbook),
    ]
    if task.sources:
        edits.append(Edit(Sources, ONLY, Sources(task.sources)))
    try:
        concepts = reduce(joined, map(concepts_in, ontologies), Concepts())
        edits.append(Edit(Concepts, ONLY, concepts))
    except InputError as error:
        notes.warning(f"{path}: the ontology is left out: {error}")
    answers = {
        question.key: [answer.handed for answer in markbook.answers(question).values()]
        for question in markbook.questions
    }
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        create_with_essays(draft := Path(scratch, "class"), edits, "From lsa-index score", answers)
        check_not_marked_in(path)
        write_remembered(path, draft.read_bytes())
    notes.info(f"{path}: start lsa-index app, and drop this file on “Open a saved project”")


def _edits(markbook: Markbook) -> Iterator[Edit]:
    for question in markbook.questions:
        own = (c for c in question.criteria if c.points[0].point.kind is not Kind.RELATION)
        yield Edit(PlannedQuestion, (question.key,), replace(question, criteria=tuple(own)))
    entries = markbook.entries
    yield from (Edit(Decision, key, value) for key, value in entries.decisions.items())
    yield from (Edit(Total, key, value) for key, value in entries.totals.items())
    yield from (Edit(Comment, key, value) for key, value in entries.comments.items())
    yield from (Edit(Markers, key, value) for key, value in entries.markers.items())
