"""Reads an upload's essays, again whenever the questions or the choice of columns change."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsa_index.app.workspace.model import ReadEssay, Reading, Settings, TableColumn, Upload
from lsa_index.app.workspace.store import Store
from lsa_index.app.workspace.uploads import kept_files
from lsa_index.core.errors import InputError, notes
from lsa_index.core.grids import TABLE_SUFFIXES
from lsa_index.core.progress import PROGRESS
from lsa_index.core.sources import Source
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.model import Submission
from lsa_index.formats.essays.column_roles import (
    ANSWER,
    CHOSEN,
    FIELDS,
    IGNORE,
    UNMATCHED,
    ColumnUse,
)
from lsa_index.formats.essays.joining import read_submission
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.read import essays_with_sources
from lsa_index.formats.essays.tabular import table_columns
from lsa_index.marking.markbook.plan import PlannedQuestion

MOST_ANSWERS = 20_000
_UNNAMED = re.compile(r"row \d+")  # such an id is only a place in its own table


class Before(NamedTuple):
    """What the earlier uploads have settled, for a late student's."""

    guessed: Mapping[str, str]  # roles, by heading
    chosen: Mapping[str, str]
    texts: Mapping[str, str]  # by question key


def due_readings(store: Store, readings: Mapping[str, Reading]) -> Iterator["UploadReader"]:
    """For each upload that has no reading yet, or one that is out of date."""
    guessed: dict[str, str] = {}
    chosen: dict[str, str] = {}
    texts: dict[str, str] = {}
    for key, upload in store.uploads("essays").items():
        earlier = readings.get(key)
        reader = UploadReader(
            store.path,
            key,
            upload,
            store.settings,
            store.questions,
            earlier,
            Before(dict(guessed), dict(chosen), dict(texts)),
        )
        if not (earlier and (earlier.is_final or earlier.depends_on == reader.depends_on)):
            yield reader
        guessed |= earlier.guesses if earlier else {}
        chosen |= upload.roles
        texts |= earlier.matched_by if earlier else {}


@dataclass(frozen=True)
class UploadReader:
    store: Path
    key: str
    upload: Upload
    settings: Settings
    questions: Sequence[PlannedQuestion]
    earlier: Reading | None
    before: Before

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The texts to match answers by. Rewording a question does not change an earlier match."""
        known = self.earlier.matched_by if self.earlier else self.before.texts
        return {question.key: known.get(question.key, question.text) for question in self.questions}

    @property
    def _chosen(self) -> dict[str, str]:
        return {**self.before.chosen, **self.upload.roles}

    @cached_property
    def _ids(self) -> dict[str, str]:
        """The numbers to match answers by: those that the questions had when they were found."""
        known = self.earlier.numbers if self.earlier else {}
        ids = {q.key: known[q.key] for q in self.questions if q.key in known}
        for question in self.questions:
            is_taken = question.question_id in ids.values()
            ids.setdefault(question.key, question.key if is_taken else question.question_id)
        return {question.key: ids[question.key] for question in self.questions}

    @cached_property
    def depends_on(self) -> str:
        """Changes when the files must be read again."""
        asked = [question.question_id for question in self.questions], self._texts
        inputs: list[object] = [self.settings.ocr and self.settings.language, asked]
        if self._chosen:
            inputs.append(self._chosen)
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    @property
    def _options(self) -> ReadOptions:
        return ReadOptions(ocr=self.settings.ocr, language=self.settings.language)

    def read(self) -> Reading:
        """If reading fails, the essays of the earlier reading are kept."""
        files = kept_files(self.store, self.key)
        if self.upload.answer:
            return Reading(self.depends_on, self._answer(files), matched_by=self._texts)
        uses = self._uses(list(files.values()))
        keys = {ANSWER + own: key for key, own in self._ids.items()}
        columns = tuple(_columns(uses, keys))
        guesses = dict(self.earlier.guesses if self.earlier else {})
        for use in uses:
            if use.role in keys and use.heading not in self._chosen:
                guesses[use.heading] = keys[use.role]
        reading = Reading(self.depends_on, matched_by=self._texts, columns=columns, guesses=guesses)
        try:
            essays = self._essays(files, uses)
        except InputError as error:
            kept = self.earlier.essays if self.earlier else ()
            numbers = self.earlier.numbers if self.earlier else {}
            return replace(reading, essays=kept, numbers=numbers, error=str(error))
        answered = {read.question_key for read in essays if read.essay.paragraphs}
        numbers = {key: own for key, own in self._ids.items() if key in answered}
        return replace(reading, essays=essays, numbers=numbers)

    def _asked(self, roles: Mapping[str, str]) -> AskedQuestions:
        return AskedQuestions(list(self._ids.values()), list(self._texts.values()), roles)

    def _uses(self, sources: Sequence[Source]) -> list[ColumnUse]:
        """The columns of an upload that has only tables."""
        roles = {own: own for own in FIELDS} | {key: ANSWER + n for key, n in self._ids.items()}
        guesses = self.earlier.guesses if self.earlier else {}
        known = {**self.before.guessed, **guesses, **self._chosen}
        asked = self._asked({heading: roles[own] for heading, own in known.items() if own in roles})
        uses: dict[str, ColumnUse] = {}
        for source in sources if all(s.suffix in TABLE_SUFFIXES for s in sources) else ():
            with suppress(InputError):  # reading its essays will say what is wrong
                for use in table_columns(source, self._options, asked):
                    uses.setdefault(use.heading, use)
        return list(uses.values())

    def _essays(
        self, files: Mapping[int, Source], uses: Sequence[ColumnUse]
    ) -> tuple[ReadEssay, ...]:
        # The page shows these roles, so they are not guessed again, and none is left open.
        is_exam = any(use.role.startswith(ANSWER) or use.why in (CHOSEN, UNMATCHED) for use in uses)
        asked = self._asked({use.heading: use.role for use in uses if is_exam})
        keys = {own: key for key, own in self._ids.items()}
        if len(keys) == 1 and any(use.role.startswith(ANSWER) for use in uses):
            keys[""] = self.questions[0].key
        ids = {source.parts: n for n, source in files.items()}
        essays: list[ReadEssay] = []
        # The answers to a question that was removed stay its own.
        earlier = self.earlier.essays if self.earlier else ()
        keys = {r.essay.question_id: r.question_key for r in earlier if r.essay.question_id} | keys
        for read in essays_with_sources(list(files.values()), self._options, asked):
            own = tuple(ids[source.parts] for source in read.files if source.parts in ids)
            essay = read.essay
            if _UNNAMED.fullmatch(essay.essay_id) and self.upload.position > 1:
                essay = replace(
                    essay, essay_id=f"{essay.essay_id} of upload {self.upload.position}"
                )
            essays.append(ReadEssay(essay, own, keys.get(essay.question_id, "")))
            notes.log(PROGRESS, f"{len(essays):,} read")
            if len(essays) * read.essay.answer_count(len(asked)) > MOST_ANSWERS:
                raise InputError(f"the app takes {MOST_ANSWERS:,} answers at most; split the class")
        return tuple(essays)

    def _answer(self, files: Mapping[int, Source]) -> tuple[ReadEssay, ...]:
        """Files that the teacher added for one student, such as the work behind a link."""
        essay_id, name, question_key = self.upload.answer
        submission = Submission(essay_id, name, list(files.values()))
        document = read_submission(submission, self._options, is_one_file=False)
        essay = Essay.of(essay_id, name, document)
        return tuple(
            ReadEssay(replace(essay, question_id=q.question_id), tuple(files), q.key)
            for q in self.questions
            if q.key == question_key
        )


def _columns(uses: Sequence[ColumnUse], keys: Mapping[str, str]) -> Iterator[TableColumn]:
    firsts: dict[str, str] = {}
    for use in uses:
        if use.role in FIELDS or use.role in keys:
            new = use.heading if use.why == UNMATCHED else ""
            yield TableColumn(use.heading, keys.get(use.role, use.role), use.samples, new)
        else:
            first = firsts.setdefault(use.role, use.heading)
            yield TableColumn(use.heading, IGNORE, use.samples, first)
