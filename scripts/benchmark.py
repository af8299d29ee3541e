"""Times whole processes beside their peers, in one run. It prints docs/performance.md's figures.

Usage: python scripts/benchmark.py DATA [NAME]...

A NAME is a method of `Benchmarks`. It needs Chromium, and the extras `benchmark`, `dask` and
`judge`. DATA is the public data that docs/quality.md describes.
"""

import argparse
import compileall
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from inspect import isfunction
from pathlib import Path

import psutil
from measure.workloads import (
    PENDULUM_POINTS,
    abstract_table,
    as_parquet,
    essay_table,
    exam_tables,
    query_table,
    submissions_zip,
)

QUESTION = "What is the purpose of reverse path forwarding in a network?"
RELEASE = "812edf1"
OURS = ("-m", "lsa_index")
RUNS, PATIENCE = 3, 60  # the fastest run counts; none starts after this many seconds


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    cpu: float


def _cost(name: str, command: list[str]) -> Cost:
    """Memory is the peak of the process and its workers together."""
    before, start, peak = psutil.Process().cpu_times(), time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=Path(__file__).parent, stdout=log, stderr=log)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, sum(p.memory_info().rss for p in (watched, *watched.children())))
                process.wait(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{name} failed:\n{log.read().decode()[-2000:]}")
    after = psutil.Process().cpu_times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return Cost(time.perf_counter() - start, peak / 2**20, cpu)


def timed(
    name: str,
    *arguments: object,
    against: Cost | None = None,
    python: str = sys.executable,
    runs: int = RUNS,
) -> Cost:
    costs: list[Cost] = []
    while len(costs) < runs and sum(cost.seconds for cost in costs) < PATIENCE:
        costs.append(_cost(name, [python, *map(str, arguments)]))
    cost = min(costs, key=lambda cost: cost.seconds)
    ratio = f"{cost.seconds / against.seconds:6.2f} x the first" if against else ""
    print(
        f"  {name:46}{cost.seconds:7.2f} s{cost.cpu:7.2f} s CPU{cost.megabytes:6.0f} MB {ratio}",
        flush=True,
    )
    return cost


def measure(module: str, *arguments: object) -> None:
    command = [sys.executable, "-m", f"measure.{module}", *map(str, arguments)]
    subprocess.run(command, cwd=Path(__file__).parent, check=True)


@dataclass
class Benchmarks:
    data: Path
    scratch: Path
    text2term: str | None

    def __post_init__(self) -> None:
        self.hpo, self.saf = self.data / "ontologies/hp.obo", self.data / "essays/saf"
        self.out = self.scratch / "out.csv"

    @cached_property
    def table(self) -> Path:
        return essay_table(self.scratch / "essays.csv", self.saf / "answers.csv", 200_000)

    @cached_property
    def million(self) -> Path:
        return essay_table(self.scratch / "million.csv", self.saf / "answers.csv", 1_000_000)

    @cached_property
    def released(self) -> tuple[str, str]:
        """What runs release 2, from this clone's history."""
        root, folder = Path(__file__).parents[1], self.scratch / "release"
        packed = subprocess.check_output(["git", "archive", RELEASE, "lsa_index"], cwd=root)
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(folder, filter="data")
        compileall.compile_dir(folder, quiet=1)
        start = "from lsa_index.cli.main import main; main()"
        return "-c", f"import sys; sys.path.insert(0, {str(folder)!r}); {start}"

    def _index(self, table: Path, *options: str) -> list[object]:
        source = "--ontology", self.saf / "ontology.ttl", "--rank", 300
        return [*OURS, "index", table, *source, "--question", QUESTION, "-o", self.out, *options]

    def index(self) -> None:
        """200,000 paragraphs, from CSV to CSV"""
        ours = timed("index --method paper", *self._index(self.table, "--method", "paper"))
        timed(
            "  with --workers 1",
            *self._index(self.table, "--method", "paper", "--workers", "1"),
            against=ours,
        )
        paper = self._index(self.table, "--method", "paper")[len(OURS) :]
        timed("  release 2", *self.released, *paper, against=ours)
        timed("index, default method", *self._index(self.table), against=ours)
        floor = "import sys, peers.common as c\nfor *_, t in c.paragraphs(sys.argv[1]): t.split()"
        timed("the floor: read and split", "-c", floor, self.table, against=ours)
        work = self.table, self.saf / "ontology.ttl", QUESTION, self.out
        timed("scikit-learn and PyStemmer", "-m", "peers.sklearn_peer", *work, against=ours)
        timed("gensim and nltk", "-m", "peers.gensim_peer", "index", *work, against=ours)
        timed("  with stems cached", "-m", "peers.gensim_peer", "cached", *work, against=ours)

    def scale(self) -> None:
        """Ten times the paragraphs"""
        few = essay_table(self.scratch / "few.csv", self.saf / "answers.csv", 100_000)
        for method in ("paper", "combined"):
            small = timed(f"100,000, {method}", *self._index(few, "--method", method))
            timed(
                f"1,000,000, {method}",
                *self._index(self.million, "--method", method),
                against=small,
            )

    def build(self) -> None:
        """A space of hp.obo at rank 300"""
        from scipy.sparse.linalg import svds

        from lsa_index import SemanticSpace

        ours = timed("build", *OURS, "build", self.hpo, "--rank", 300, "-o", self.scratch / "space")
        timed(
            "pronto, nltk and gensim",
            "-m",
            "peers.gensim_peer",
            "build",
            self.hpo,
            self.scratch / "lsi",
            against=ours,
        )
        space = SemanticSpace.load(self.scratch / "space")
        exact = svds(
            space.lsa.weigh(space.counts()).astype(float), 300, return_singular_vectors=False
        )
        error = abs(space.lsa.singular_values / sorted(exact, reverse=True) - 1).max()
        print(f"  largest error of a singular value, against ARPACK: {error:.1e}")

    def load(self) -> None:
        """Reading an ontology"""
        human = self.data / "alignments/anatomy/human.owl"
        for path, peer, call in (
            (human, "rdflib", "Graph().parse(p)"),
            (self.hpo, "pronto", "Ontology(p, encoding='utf-8')"),
        ):
            script = "import sys, {0}; p = sys.argv[1]; {0}.{1}"
            ours = timed(path.name, "-c", script.format("lsa_index", "read_ontology(p)"), path)
            timed(f"  {peer}", "-c", script.format(peer, call), path, against=ours)

    def score(self) -> None:
        """300 five-page essays, from a zip to a report"""
        folder = self.data / "essays/pendulum"
        export = submissions_zip(self.scratch / "class.zip", folder / "answers.csv", 300)
        asked = "--questions", folder / "questions.csv", "--ontology", folder / "ontology.ttl"
        job = "score", export, *asked, "-o", self.scratch / "report.html"
        ours = timed("score", *OURS, *job)
        timed("  release 2", *self.released, *job, against=ours)
        timed("the floor: paragraphs", *OURS, "paragraphs", export, "-o", self.out, against=ours)
        measure("correction", export, folder / "questions.csv")

    def app(self) -> None:
        """The app in Chromium, with 400 lab reports and 7 criteria"""
        measure("app", self.data / "essays/pendulum")

    def meaning(self) -> None:
        """One-page essays with 8 key points, by the judge by meaning"""
        answers, rubric = self.data / "essays/pendulum/answers.csv", self.scratch / "rubric.txt"
        rubric.write_text(PENDULUM_POINTS, encoding="utf-8")
        os.environ["LSA_INDEX_CACHE"] = str(self.scratch / "cache")

        def score(count: int, judge: str) -> list[object]:
            essays = essay_table(self.scratch / f"{count}.csv", answers, 5 * count)
            asked = "--question", "What affects the period of a pendulum?", "--reference", rubric
            return [*OURS, "score", essays, *asked, "--judge", judge, "-o", self.out]

        ours = timed("100 essays", *score(100, "meaning"), runs=1)  # it fills the cache
        timed("  again", *score(100, "meaning"), against=ours)
        timed("  by words", *score(100, "words"), against=ours)

    def align(self) -> None:
        """Aligning two ontologies"""
        anatomy = [self.data / "alignments/anatomy" / name for name in ("mouse.owl", "human.owl")]
        ours = timed("anatomy", *OURS, "align", *anatomy, "-o", self.out)
        parse = "import sys, rdflib; [rdflib.Graph().parse(p) for p in sys.argv[1:]]"
        timed("  rdflib, only parsing the two", "-c", parse, *anatomy, against=ours)
        timed("hp.obo with itself", *OURS, "align", self.hpo, self.hpo, "-o", self.out)

    def search(self) -> None:
        """Searching hp.obo"""
        queries, space = self.data / "concepts/hpo-lay/queries.csv", self.scratch / "space"
        ours = timed(
            "1,000 queries",
            *OURS,
            "search",
            "--queries",
            queries,
            "--ontology",
            self.hpo,
            "-o",
            self.out,
        )
        if self.text2term:
            timed(
                "text2term",
                "-m",
                "peers.text2term_peer",
                self.hpo,
                queries,
                against=ours,
                python=self.text2term,
            )
        if not space.exists():
            timed("(build)", *OURS, "build", self.hpo, "-o", space)
        timed("one query, on a saved space", *OURS, "search", "short little toe", "--space", space)

    def annotate(self) -> None:
        """10,000 abstracts against hp.obo, from a saved space"""
        abstracts = self.data / "concepts/hpo-gsc/queries.csv"
        table, space = (
            abstract_table(self.scratch / "a.csv", abstracts, 10_000),
            self.scratch / "space",
        )
        if not space.exists():
            timed("(build)", *OURS, "build", self.hpo, "-o", space)
        job = *OURS, "annotate", table, "--space", space, "-o", self.out
        ours = timed("annotate", *job)
        timed("  with --workers 1", *job, "--workers", 1, against=ours)
        timed("  with --relations", *job, "--relations", against=ours)
        timed("the floor: paragraphs", *OURS, "paragraphs", table, "-o", self.out, against=ours)

    def start(self) -> None:
        """The README's example"""
        essays = Path(__file__).parents[1] / "essays"
        job = "score", essays / "koalas", "--questions", essays / "koala-question.csv"
        subprocess.run([sys.executable, *OURS, *job], check=True, capture_output=True)  # the cache
        floor = timed("importing numpy and scipy.sparse", "-c", "import numpy, scipy.sparse")
        timed("score", *OURS, *job, against=floor)
        timed("  release 2", *self.released, *job, against=floor)
        timed("--help", *OURS, "--help", against=floor)

    def exam(self) -> None:
        """Short answers to many questions"""

        def job(questions: int, students: int) -> tuple[object, ...]:
            answers, asked = exam_tables(self.scratch, self.data / "essays", questions, students)
            return "score", answers, "--questions", asked, "-o", self.out

        ours = timed("200 questions, 50 students", *OURS, *job(200, 50))
        timed("  release 2", *self.released, *job(200, 50), against=ours)
        timed("20 questions, 50 students", *OURS, *job(20, 50), against=ours)
        timed("20 questions, 500 students", *OURS, *job(20, 500), against=ours)

    def growth(self) -> None:
        """Ten times the usual size"""
        measure("growth", self.data)

    def ask(self) -> None:
        """One question of a million saved paragraphs"""
        kept, source = self.scratch / "kept", ("--ontology", self.saf / "ontology.ttl")
        timed("index --save", *OURS, "index", self.million, *source, "--save", kept)
        print(f"  on disk: {sum(path.stat().st_size for path in kept.iterdir()) / 2**20:.0f} MB")
        asking = *OURS, "ask", kept, "--question", QUESTION, "-o", self.out
        older = timed("ask, in release 2", *self.released, *asking[len(OURS) :])
        timed("ask", *asking, against=older)
        timed("  with --concept", *asking, "--concept", "router", against=older)
        measure("asking", kept, QUESTION, older.seconds)
        few = essay_table(self.scratch / "few.csv", self.saf / "answers.csv", 100)
        timed("(100 paragraphs)", *OURS, "index", few, *source, "--save", kept)
        timed("the floor: ask, of those", *asking, against=older)

    def cluster(self) -> None:
        """--parts, with a scheduler and two workers on 127.0.0.1"""
        answers, scale = self.saf / "answers.csv", self.scratch / "scale"
        source = "--ontology", self.saf / "ontology.ttl"

        def essays(count: int) -> Path:
            return as_parquet(essay_table(self.scratch / f"{count}.csv", answers, count), 1000)

        timed("(fitting)", *OURS, "score", essays(1000), "--question", QUESTION, "--save", scale)
        queries = as_parquet(query_table(self.scratch / "queries.csv", answers, 3000), 200)
        large, small = essays(600_000), essays(20_000)
        jobs = {
            "index --method paper": (
                "index",
                large,
                *source,
                "--question",
                QUESTION,
                "--method",
                "paper",
            ),
            "index": ("index", large, *source, "--question", QUESTION),
            "score": ("score", small, "--assignment", scale),
            "annotate": ("annotate", small, *source),
            "search": ("search", "--queries", queries, *source),
        }
        (listed := self.scratch / "jobs.json").write_text(json.dumps(jobs, default=str))
        measure("cluster", listed)


def main() -> None:
    every = [name for name, own in vars(Benchmarks).items() if isfunction(own) and name[0] != "_"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=every)
    parser.add_argument(
        "--text2term", metavar="PYTHON", help="of an environment with text2term and pronto"
    )
    arguments = parser.parse_args()
    compileall.compile_dir(Path(__file__).parents[1] / "lsa_index", quiet=1)  # as pip would
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(arguments.data.resolve(), Path(scratch), arguments.text2term)
        for name in arguments.names:
            print(getattr(benchmarks, name).__doc__)
            getattr(benchmarks, name)()


if __name__ == "__main__":
    main()
