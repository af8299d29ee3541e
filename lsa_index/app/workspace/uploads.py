"""Uploaded files, kept in the assignment's own file, and the essays that were read from them."""

import hashlib
import io
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from lsa_index.app.workspace.model import ReadEssay, Reading, Settings, Upload
from lsa_index.app.workspace.schema import DAMAGE, checked, checksum, connected, decoded, encoded
from lsa_index.app.workspace.store import DamagedError, Store
from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.limits import MB, check_size
from lsa_index.core.progress import PROGRESS
from lsa_index.core.sources import Source, find_sources
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.model import Submission
from lsa_index.formats.essays.joining import read_submission
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.read import essays_with_sources
from lsa_index.marking.markbook.plan import PlannedQuestion, new_key

UPLOAD_BYTES = 2048 * MB  # as sent, and once unpacked
UPLOAD_FILES = 20_000
MOST_ANSWERS = 20_000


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
            base.execute(
                "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*row, checksum(problem, data))
            )
    return key


def _opened(store: Path, file_id: int) -> IO[bytes]:
    try:
        with connected(store, "ro") as base:
            query = "SELECT problem, data, checksum FROM files WHERE id = ?"
            problem, data = checked(base.execute(query, [file_id]).fetchone())
    except DAMAGE as error:
        raise InputError("the assignment's copy of this file is damaged; add it again") from error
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
    text = encoded(reading) or ""
    with connected(store) as base:
        base.execute(
            "REPLACE INTO readings VALUES (?, ?, ?)", (upload, text, checksum(upload, text))
        )


def load_readings(store: Store) -> dict[str, Reading]:
    try:
        with connected(store.path, "ro") as base:
            rows = map(checked, base.execute("SELECT * FROM readings").fetchall())
        return {upload: decoded(Reading, value) for upload, value in rows}
    except DAMAGE as error:
        raise DamagedError(store.name) from error


def copy_files(source: Path, target: Path, files: Mapping[int, str]) -> None:
    """`files` has each file's id, and the key of the upload that its copy belongs to."""
    with connected(source, "ro") as old, connected(target) as new:
        for file_id, upload in files.items():
            query = "SELECT id, ?, parts, depth, problem, data, checksum FROM files WHERE id = ?"
            rows = old.execute(query, (upload, file_id))
            new.executemany("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def unused_uploads(store: Store) -> set[str]:
    """The keys of the uploads that are in the file, and no longer in the assignment."""
    with connected(store.path, "ro") as base:
        rows = base.execute("SELECT upload FROM files UNION SELECT upload FROM readings")
        return {upload for (upload,) in rows if (upload,) not in store.all(Upload)}


def _steps_with(store: Store, upload: str) -> list[int]:
    with connected(store.path, "ro") as base:
        start = json.dumps(["Upload", [upload]])[:-1]
        rows = base.execute("SELECT id FROM history WHERE instr(edits, ?)", [start])
        return [step for (step,) in rows]


def orphans(store: Store) -> set[str]:
    """The uploads that no undo can bring back, such as one that was interrupted."""
    return {upload for upload in unused_uploads(store) if not _steps_with(store, upload)}


def erase(store: Store, uploads: Collection[str]) -> None:
    """Erases the files, the essays read from them, and the steps that could bring them back."""
    steps = [(step,) for upload in uploads for step in _steps_with(store, upload)]
    with store.lock, connected(store.path) as base:
        base.executemany("DELETE FROM history WHERE id = ?", steps)
        for table in ("files", "readings"):
            base.executemany(f"DELETE FROM {table} WHERE upload = ?", [(key,) for key in uploads])
