"""Uploaded files, kept in the assignment's own file, and the essays that were read from them."""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.limits import MB, check_size
from lsa_index.base.progress import PROGRESS
from lsa_index.base.sources import Source, find_sources
from lsa_index.base.tables import ReadOptions
from lsa_index.course_systems.model import Submission
from lsa_index.essays.joining import read_submission
from lsa_index.essays.labels import AskedQuestions
from lsa_index.essays.model import Essay
from lsa_index.essays.read import essays_with_sources
from lsa_index.workspace.model import PlannedQuestion, Settings, new_key
from lsa_index.workspace.store import connected, decoded, encoded

UPLOAD_BYTES = 2048 * MB  # as sent, and once unpacked
UPLOAD_FILES = 20_000
MOST_ANSWERS = 20_000


@dataclass(frozen=True)
class ReadEssay:
    essay: Essay
    files: tuple[int, ...] = ()  # the ids of the student's own files


@dataclass(frozen=True)
class Reading:
    """The essays of an upload. They are stored, so that a marked text never changes."""

    depends_on: str
    essays: tuple[ReadEssay, ...] = ()
    remarks: tuple[str, ...] = ()
    error: str = ""
    matched_by: Mapping[str, str] = field(default_factory=dict)  # each question's text, by its key


def keep_files(store: Path, paths: Sequence[Path], root: Path) -> str:
    """Unpacks the files under `root` into the store, and returns their key."""
    sources = [source for path in paths for source in find_sources(path)]
    names = listing((path.name for path in paths), 3)
    check_size(f"{names}, unpacked", sum(source.size for source in sources), UPLOAD_BYTES)
    if not sources:
        raise InputError(f"{names or 'the upload'}: it has no file; choose another")
    if len(sources) > UPLOAD_FILES:
        raise InputError(f"{names}: past the limit of {UPLOAD_FILES:,} files; split it up")
    key, above = new_key(), len(root.parts)
    with connected(store) as base:
        for source in sources:
            try:
                data, problem = source.read(), ""
            except InputError as error:
                data, problem = b"", str(error)
            row = key, json.dumps(source.parts[above:]), source.depth - above, problem, data
            base.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", row)
    return key


def _opened(store: Path, file_id: int) -> IO[bytes]:
    with connected(store, "ro") as base:
        query = "SELECT problem, data FROM files WHERE id = ?"
        problem, data = base.execute(query, [file_id]).fetchone()
    if problem:
        raise InputError(problem)
    return io.BytesIO(data)


def kept_files(store: Path, upload: str) -> dict[int, Source]:
    with connected(store, "ro") as base:
        query = "SELECT id, parts, depth, length(data) FROM files WHERE upload = ? ORDER BY id"
        rows = base.execute(query, [upload]).fetchall()
    return {
        file_id: Source(tuple(json.loads(parts)), depth, size, partial(_opened, store, file_id))
        for file_id, parts, depth, size in rows
    }


def _texts(questions: Iterable[PlannedQuestion], earlier: Reading | None) -> dict[str, str]:
    """The texts to match answers by. Rewording a question does not change an earlier match."""
    known = earlier.matched_by if earlier else {}
    return {question.key: known.get(question.key, question.text) for question in questions}


def reading_key(
    settings: Settings, questions: Sequence[PlannedQuestion], earlier: Reading | None
) -> str:
    """Changes when the files must be read again."""
    asked = [question.question_id for question in questions], _texts(questions, earlier)
    inputs = json.dumps([settings.ocr and settings.language, asked])
    return hashlib.sha256(inputs.encode()).hexdigest()


def read_upload(
    store: Path,
    upload: str,
    settings: Settings,
    questions: Sequence[PlannedQuestion],
    earlier: Reading | None,
) -> Reading:
    """If reading fails, the essays of the `earlier` reading are kept."""
    files, key = kept_files(store, upload), reading_key(settings, questions, earlier)
    ids, texts = {source.parts: n for n, source in files.items()}, _texts(questions, earlier)
    options = ReadOptions(ocr=settings.ocr, language=settings.language)
    asked = AskedQuestions([question.question_id for question in questions], list(texts.values()))
    essays: list[ReadEssay] = []
    try:
        for read in essays_with_sources(list(files.values()), options, asked):
            own = tuple(ids[source.parts] for source in read.files if source.parts in ids)
            essays.append(ReadEssay(read.essay, own))
            notes.log(PROGRESS, f"{len(essays):,} read")
            if len(essays) * (1 if read.essay.question_id else len(asked) or 1) > MOST_ANSWERS:
                raise InputError(f"the app takes {MOST_ANSWERS:,} answers at most; split the class")
    except InputError as error:
        return replace(earlier or Reading(key), depends_on=key, error=str(error))
    return Reading(key, tuple(essays), matched_by=texts)


def read_answer(
    store: Path,
    upload: str,
    settings: Settings,
    questions: Sequence[PlannedQuestion],
    earlier: Reading | None,
    answer: Sequence[str],
) -> Reading:
    """Files that the teacher added for one student, such as the work behind a link."""
    (essay_id, name, question_key), files = answer, kept_files(store, upload)
    options = ReadOptions(ocr=settings.ocr, language=settings.language)
    submission = Submission(essay_id, name, list(files.values()))
    essay = Essay.of(essay_id, name, read_submission(submission, options, is_one_file=False))
    own = (replace(essay, question_id=q.question_id) for q in questions if q.key == question_key)
    essays = tuple(ReadEssay(each, tuple(files)) for each in own)
    key, texts = reading_key(settings, questions, earlier), _texts(questions, earlier)
    return Reading(key, essays, matched_by=texts)


def save_reading(store: Path, upload: str, reading: Reading) -> None:
    with connected(store) as base:
        base.execute("REPLACE INTO readings VALUES (?, ?)", (upload, encoded(reading)))


def load_readings(store: Path) -> dict[str, Reading]:
    with connected(store, "ro") as base:
        rows = base.execute("SELECT upload, value FROM readings").fetchall()
    return {upload: decoded(Reading, value) for upload, value in rows}


def copy_uploads(source: Path, target: Path, uploads: Iterable[str]) -> None:
    with connected(source, "ro") as old, connected(target) as new:
        for upload in uploads:
            for table, marks in (("files", "?, ?, ?, ?, ?, ?"), ("readings", "?, ?")):
                rows = old.execute(f"SELECT * FROM {table} WHERE upload = ?", [upload])
                new.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
