"""Times some jobs at a usual size, and at ten times that size, in one process.

Usage: python -m measure.growth DATA
"""

import csv
import logging
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from lsa_index import (
    Assignment,
    Correction,
    Question,
    SemanticSpace,
    align_ontologies,
    read_essays,
    read_ontology,
)
from lsa_index.app.workspace import sharing
from lsa_index.core.workers import collect_rarely
from lsa_index.language.words import get_language
from lsa_index.lsa.exploring import Explorer
from lsa_index.marking.markbook.merging import Merge
from lsa_index.reports.space_map import space_map
from measure.workloads import PENDULUM_POINTS, paragraphs, table_of

QUESTION = "What affects the period of a pendulum?"
Job = Callable[[], object]


def _class(data: Path, folder: Path, size: int) -> tuple[Path, list[Correction]]:
    """Essays, and a random verdict on each of their points."""
    texts = islice(paragraphs(data / "essays/pendulum/answers.csv", 30), size)
    given = [
        Correction(f"e{n}", str(point), random.choice(["covered", "missing"]))
        for n in range(size)
        for point in range(1, len(PENDULUM_POINTS.splitlines()) + 1)
    ]
    return table_of(folder / "class.csv", "essay_id", texts), given


def learning(data: Path, folder: Path, size: int) -> Job:
    table, given = _class(data, folder, size)
    essays = read_essays(table)
    fitted = Assignment.fit(essays, Question(QUESTION, reference=PENDULUM_POINTS))
    return lambda: fitted.corrected(essays, verdicts=given[: len(given) // 2]).score(essays)


def merging(data: Path, folder: Path, size: int) -> Job:
    (rubric := folder / "rubric.txt").write_text(PENDULUM_POINTS, encoding="utf-8")
    table, given = _class(data, folder, size)
    copies = [folder / f"{marker}.lsa-index" for marker in range(2)]
    for marker, copy in enumerate(copies):
        with (verdicts := folder / f"{marker}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = ((c.essay_id, c.point_id, c.verdict) for c in given[marker::2])
            csv.writer(file).writerows([("essay_id", "point_id", "verdict"), *rows])
        options = "--question", QUESTION, "--reference", rubric, "--verdicts", verdicts, "-o", copy
        command = [sys.executable, "-m", "lsa_index", "score", table, *options]
        subprocess.run(command, check=True, capture_output=True)

    def merge() -> object:
        ours, theirs = (sharing.markbook_in(sharing.opened_file(own), own.stem) for own in copies)
        return Merge(ours, theirs, "0", get_language()).edits

    return merge


def _sample(data: Path, path: Path, first: int, size: int) -> Path:
    """Some of hp.obo's terms, under ids of their own."""
    text = (data / "ontologies/hp.obo").read_text(encoding="utf-8")
    terms = text.partition("[Typedef]")[0].split("[Term]")[1 + first :][:size]
    renamed = "[Term]".join(["format-version: 1.2\n", *terms]).replace("HP:", f"{path.stem}:")
    path.write_text(renamed, encoding="utf-8")
    return path


def drawing(data: Path, folder: Path, size: int) -> Job:
    space = SemanticSpace.build(read_ontology(_sample(data, folder / "A.obo", 0, size)))
    space.vectors(["seizure"])  # the SVD is no part of the map

    def draw() -> object:
        explorer = Explorer(space)
        return space_map(explorer, None), space_map(explorer, explorer.query("seizure"))

    return draw


def aligning(data: Path, folder: Path, count: int = 3, size: int = 200) -> Job:
    paths = (_sample(data, folder / f"O{n}.obo", 5 * n, size) for n in range(count))
    return partial(align_ontologies, *map(read_ontology, paths))


JOBS: dict[str, tuple[Callable[[Path, Path, int], Job], int]] = {
    "learning from marks, essays": (learning, 100),
    "opening and merging two markbooks, essays": (merging, 200),
    "the map, classes": (drawing, 1900),
    "aligning three ontologies, classes in each": (lambda d, f, n: aligning(d, f, 3, n), 500),
    "aligning ontologies of 200 classes, files": (aligning, 3),
}


def seconds(prepare: Callable[[Path, Path, int], Job], size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        job = prepare(Path(sys.argv[1]), Path(folder), size)
        start = time.perf_counter()
        job()
        return time.perf_counter() - start


if __name__ == "__main__":
    logging.getLogger("lsa_index").setLevel(logging.ERROR)
    collect_rarely()
    random.seed(0)
    for name, (prepare, size) in JOBS.items():
        _, usual, large = (seconds(prepare, own) for own in (size, size, 10 * size))
        print(f"  {name}: {size} in {usual:.2f} s, {10 * size} in {large:.2f} s", end="")
        print(f": {large / usual:.1f} times", flush=True)
