"""An assignment as one file: to open elsewhere, to merge from, or to start next year's."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from lsa_index.app.workspace.board import name_cover
from lsa_index.app.workspace.model import (
    ONLY,
    Anonymity,
    Concepts,
    PairDecision,
    Phrases,
    ReadEssay,
    Reading,
    Settings,
    Sources,
    Upload,
)
from lsa_index.app.workspace.roster import Roster
from lsa_index.app.workspace.store import DamagedError, Store
from lsa_index.app.workspace.uploads import copy_files, kept_files, load_readings, save_reading
from lsa_index.marking.judges.signs import Habits
from lsa_index.marking.judges.verdicts import Status
from lsa_index.marking.markbook.answers import SubmittedAnswer
from lsa_index.marking.markbook.book import Markbook
from lsa_index.marking.markbook.entries import Comment, Decision, Edit, Markers, Total
from lsa_index.marking.markbook.plan import PlannedQuestion, new_key
from lsa_index.marking.markbook.signing import Entry

Value = TypeVar("Value")


def opened_file(path: Path) -> Store:
    """Opens a file from elsewhere, and checks that nothing in it can break a page later."""
    store, verdicts = Store(path), set(Status) - {Status.UNMARKED}
    load_readings(store)
    is_sound = (
        all(q.out_of > 0 and key == (q.key,) for key, q in store.all(PlannedQuestion).items())
        and all(len(key) == 3 and d.verdict in verdicts for key, d in store.all(Decision).items())
        and all(len(key) == 2 for key in (*store.all(Total), *store.all(Markers)))
        and all(len(key) == 3 for key in store.all(Comment))
        and all(len(key) == 2 for key in store.all(PairDecision))
        and all(len(key) == 1 for key in store.all(Upload))
    )
    if not is_sound:
        raise DamagedError(store.name)
    return store


def _named(value: Value, marker: str) -> Value:
    """An entry with no name is the file's owner's. In another's hands, it must say so."""
    if not isinstance(value, Entry) or value.signature.marker:
        return value
    return replace(value, signature=replace(value.signature, marker=marker))


def markbook_in(store: Store, marker: str) -> Markbook:
    """A colleague's markbook, with no suggestions. `marker` is for the entries with no name."""
    roster, entries = Roster.of(store, load_readings(store)), store.entries
    entries = replace(
        entries,
        decisions={key: _named(entry, marker) for key, entry in entries.decisions.items()},
        totals={key: _named(entry, marker) for key, entry in entries.totals.items()},
        comments={key: _named(entry, marker) for key, entry in entries.comments.items()},
    )
    return Markbook(store.questions, roster.answers, roster.names, entries)


def copy_to(source: Store, path: Path, marker: str, *, with_gradebook: bool) -> Store:
    """Copies a store, without its history and without the files that were removed."""
    with source.lock:
        left_out = () if with_gradebook else source.uploads("gradebook")
        uploads = [key for (key,) in source.all(Upload) if key not in left_out]
        edits = (e for e in source.edits() if e.kind is not Upload or e.key[0] in uploads)
        copy = Store.create(path, (replace(e, value=_named(e.value, marker)) for e in edits))
        readings = load_readings(source)
        for key in uploads:
            copy_files(source.path, path, dict.fromkeys(kept_files(source.path, key), key))
            if key in readings:
                save_reading(path, key, readings[key])
    return copy


def create_with_essays(
    path: Path, edits: Iterable[Edit], name: str, answers: Mapping[str, Iterable[SubmittedAnswer]]
) -> str:
    """Creates a store with essays that were read elsewhere, and gives their upload's key.

    `answers` are by question key.
    """
    key = new_key()
    Store.create(path, [*edits, Edit(Upload, (key,), Upload(name, position=1))])
    essays = (
        ReadEssay(handed.essay, handed.files, question_key)
        for question_key, own in answers.items()
        for handed in own
    )
    save_reading(path, key, Reading("", tuple(essays), is_final=True))
    return key


def blind_copy(source: Store, path: Path, students: int) -> None:
    """A random sample of the class, with no mark or comment, and with the names hidden.

    The same number of students always gives the same sample.
    """
    with source.lock:
        roster = Roster.of(source, load_readings(source))
        ids = sorted(roster.names)
        random.Random(str(ids)).shuffle(ids)
        chosen = set(ids[:students])
        answers = {
            key: [handed for essay_id, handed in own.items() if essay_id in chosen]
            for key, own in roster.answers.items()
        }
        title = f"{source.settings.title} (second marking)"
        edits = [*_set_up(source, title), Edit(Anonymity, ONLY, Anonymity(new_key()))]
        upload = create_with_essays(path, edits, "A sample of the class", answers)
        files = (n for own in answers.values() for handed in own for n in handed.files)
        copy_files(source.path, path, dict.fromkeys(files, upload))


def _set_up(source: Store, title: str) -> list[Edit]:
    return [
        *(edit for edit in source.edits() if edit.kind in (PlannedQuestion, Concepts, Sources)),
        Edit(Settings, ONLY, replace(source.settings, title=title)),
    ]


def next_years(source: Store, title: str, habits: Mapping[str, Habits]) -> list[Edit]:
    """The set-up, the reused comments and the `habits`, by question key. No student's data."""
    cover = name_cover(source, Roster.of(source, load_readings(source)), {})
    students: dict[str, set[str]] = defaultdict(set)
    for (essay_id, *_), comment in source.all(Comment).items():
        students[comment.text].add(essay_id)
    # A comment that only one student got may be about that student.
    general = [
        text
        for text, ids in students.items()
        if len(ids) > 1 and all(cover.covered(text, essay_id) == text for essay_id in ids)
    ]
    general.sort(key=lambda text: -len(students[text]))
    earlier = source.get(Phrases, ONLY) or Phrases(())
    phrases = Phrases(tuple(dict.fromkeys([*general, *earlier.texts])))
    learned = (Edit(Habits, (key,), own) for key, own in habits.items())
    return [*_set_up(source, title), Edit(Phrases, ONLY, phrases), *learned]
