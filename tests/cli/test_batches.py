"""Workers, clusters and interruptions, with real processes."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from support import KOALA, QUESTIONS, essays_of

from lsa_index.core import parts
from lsa_index.core.workers import Workers
from lsa_index.formats.essays import batch
from lsa_index.formats.questions.model import as_questions
from lsa_index.lsa.indexing import relevance
from lsa_index.lsa.indexing.index import index_batch
from lsa_index.ontologies.search import search

posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals and limits")
WORDS = (
    "koalas eat eucalypt leaves and live in dry forest but the joey sleeps after bushfires".split()
)
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


def table(path, essays, words=30):
    chance = random.Random(0)
    rows = (f"e{n},{' '.join(chance.choices(WORDS, k=words))}\n" for n in range(essays))
    path.write_text("id,text\n" + "".join(rows))
    return path


def start(*arguments, program=(sys.executable, "-m", "lsa_index"), **options):
    return subprocess.Popen(
        [*map(str, (*program, *arguments))], stderr=subprocess.PIPE, text=True, **options
    )


def finish(process):
    return process.communicate(timeout=120)[1], process.returncode


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture(scope="module")
def long_job(tmp_path_factory):
    """The arguments of a batch of a dozen shards, and its result."""
    folder = tmp_path_factory.mktemp("long")
    job = [
        "index",
        table(folder / "essays.csv", 30_000, 130),
        "--ontology",
        KOALA,
        "--question",
        "eat(koala, leaf)",
    ]
    assert finish(start(*job, "--workers", 1, "-o", folder / "whole.json"))[1] == 0
    return job, (folder / "whole.json").read_bytes()


JOBS = {
    "index": lambda path: ["index", path, "--ontology", KOALA, "--questions", QUESTIONS],
    "open index": lambda path: ["index", path, "--ontology", KOALA],
    "score": lambda path: ["score", path, "--ontology", KOALA, "--questions", QUESTIONS],
    "annotate": lambda path: ["annotate", path, "--ontology", KOALA, "--relations"],
    "search": lambda path: ["search", "--queries", path, "--ontology", KOALA],
}


@pytest.mark.parametrize("job", JOBS)
def test_shards_and_workers_change_no_result(cli, tmp_path, monkeypatch, job):
    arguments = JOBS[job](table(tmp_path / "e.csv", 60))
    whole = cli(*arguments).rows
    monkeypatch.setattr(batch, "SHARD_ROWS", 7)
    monkeypatch.setattr(search, "SHARD_QUERIES", 7)
    assert cli(*arguments, "--workers", 2).rows == whole


@posix
@pytest.mark.parametrize(("how", "workers"), [("SIGINT", 2), ("SIGKILL", 1)])
@pytest.mark.slow
def test_an_interrupted_batch_keeps_the_old_output_and_resumes(long_job, tmp_path, how, workers):
    job, whole = long_job
    output = tmp_path / "out.json"
    output.write_text("earlier")
    process = start(
        *job,
        "--workers",
        workers,
        "-o",
        output,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for((tmp_path / "out.json.resume").exists)
    os.killpg(process.pid, getattr(signal, how))
    errors, status = finish(process)
    assert (status, "Traceback" in errors) == (130 if how == "SIGINT" else -9, False)
    assert output.read_text() == "earlier"

    errors, status = finish(start(*job, "--best", 1, "-o", output, "--resume"))
    assert (status, "have changed" in errors) == (1, True)
    assert "resuming after" in finish(start(*job, "-o", output, "--resume"))[0]
    assert output.read_bytes() == whole
    assert not list(tmp_path.glob("out.json.*"))


def test_joined_shards_can_be_resumed_from_any_one(monkeypatch, space):
    monkeypatch.setattr(batch, "SHARD_ROWS", 1)
    essays = batch.Batch(essays_of(*(f"Koalas eat {n} leaves." for n in range(18))))
    run = index_batch(essays, space, as_questions("What do koalas eat?"), None, Workers(2))
    assert [len(shard) for shard in run.shards(0)] == [2] * 9
    assert [hit.essay_id for shard in run.shards(6) for hit in shard] == [
        f"e{n}" for n in range(12, 18)
    ]


def test_resume_refuses_a_changed_input(cli, tmp_path, monkeypatch):
    from lsa_index.reports import stream

    def interrupt(path, text):
        Path(path).write_text(text)
        raise KeyboardInterrupt

    arguments = [
        *JOBS["index"](essays := table(tmp_path / "e.csv", 60)),
        "-o",
        "out.csv",
        "--workers",
        1,
    ]
    monkeypatch.setattr(batch, "SHARD_ROWS", 7)
    monkeypatch.setattr(stream, "write_text", interrupt)
    assert cli(*arguments).status == 130
    essays.write_text(essays.read_text().replace("koalas", "wombat", 1))
    assert "have changed" in cli(*arguments, "--resume").error


@posix
@pytest.mark.parametrize("command", ["index", "build"])
def test_when_no_more_can_be_written_the_earlier_result_is_whole(tmp_path, command):
    import resource

    output = tmp_path / ("out.csv" if command == "index" else "space")
    job = JOBS["index"](table(tmp_path / "e.csv", 200)) if command == "index" else ["build", KOALA]
    finish(start(*job, "--rank", 5, "-o", output))
    files = [output] if command == "index" else list(output.iterdir())
    before = [file.read_bytes() for file in files]
    errors, status = finish(
        start(
            *job,
            "-o",
            output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)),
        )
    )
    assert (status, "Traceback" in errors, "free space" in errors) == (1, False, True)
    assert [file.read_bytes() for file in files] == before
    assert not list(tmp_path.rglob("*.partial"))


def test_a_closed_pipe_ends_quietly(long_job):
    process = start(*long_job[0], stdout=subprocess.PIPE)
    assert process.stdout.readline().startswith("essay_id")
    process.stdout.close()
    errors = process.stderr.read()
    assert (
        process.wait(),
        [line for line in errors.splitlines() if not line.startswith(("reading", "working"))],
    ) == (0, [])


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, on this machine only."""
    dask, record = [Path(sys.executable).with_name("dask")], tmp_path / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
    processes = [
        subprocess.Popen(
            [*dask, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", record], **quiet
        )
    ]
    try:
        wait_for(lambda: record.exists() and record.read_text().endswith("}"))
        address = json.loads(record.read_text())["address"]
        processes += [
            subprocess.Popen(
                [*dask, "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny"], **quiet
            )
            for _ in range(2)
        ]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(
    cluster, long_job, cli, tmp_path
):
    address, workers = cluster
    for job in JOBS.values():
        arguments = job(table(tmp_path / "e.csv", 30))
        assert cli(*arguments, "--scheduler", address).rows == cli(*arguments).rows
    # With a shared disk: the client is killed and resumed, and then a worker is killed.
    frame = pd.read_csv(long_job[0][1])
    frame.to_parquet(tmp_path / "e.parquet", row_group_size=1000)
    code = "import lsa_index.core.parts as p, lsa_index.cli.main as m; p.PART_BYTES = 1; m.main()"
    in_parts = "index", tmp_path / "e.parquet", *long_job[0][2:], "--parts", "--scheduler", address
    in_parts += "-o", tmp_path / "out.jsonl"
    process = start(*in_parts, program=(sys.executable, "-c", code))
    wait_for((tmp_path / "out.jsonl/_part-000002.json").exists)
    process.kill()
    finish(process)
    resumed = start(*in_parts, "--resume", program=(sys.executable, "-c", code))
    process = start(*long_job[0], "--scheduler", address, "-o", tmp_path / "out.json")
    wait_for((tmp_path / "out.json.resume").exists)
    workers[0].kill()
    assert process.poll() is None
    said, status = finish(resumed)
    assert (status, "resuming after" in said) == (0, True)
    lines = (
        line
        for part in sorted(tmp_path.glob("out.jsonl/part*"))
        for line in part.read_text().splitlines()
    )
    assert list(map(json.loads, lines)) == json.loads(long_job[1])
    assert finish(process)[1] == 0
    assert (tmp_path / "out.json").read_bytes() == long_job[1]


def gathered(folder):
    return pd.concat(pd.read_csv(part) for part in sorted(folder.glob("part-*"))).reset_index(
        drop=True
    )


@pytest.mark.parametrize("job", JOBS)
def test_parts_of_a_parquet_file_give_the_rows_of_the_whole(cli, tmp_path, monkeypatch, job):
    monkeypatch.setattr(relevance, "SAMPLE_PARAGRAPHS", 25)
    pd.read_csv(table(tmp_path / "e.csv", 60)).to_parquet("e.parquet", row_group_size=20)
    arguments = JOBS[job]("e.parquet")
    if job == "score":
        cli(*arguments, "--save", "scale")
        arguments = "score", "e.parquet", "--assignment", "scale", "--by-point"
    assert cli(*arguments, "-o", "whole.csv").status == 0
    monkeypatch.setattr(parts, "PART_BYTES", 1)
    assert cli(*arguments, "--parts", "--workers", 1, "-o", "out.csv").status == 0
    assert len(list(tmp_path.glob("out.csv/part-*"))) == 3
    pd.testing.assert_frame_equal(gathered(tmp_path / "out.csv"), pd.read_csv("whole.csv"))


def test_parts_of_a_folder_keep_their_ids_and_report_what_was_not_read(cli, write, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 1)
    for name, text in {
        "x/a.txt": "Koalas eat.",
        "y/a.txt": "Joeys sleep.",
        "b.docx": "no Word file",
    }.items():
        write(f"class/{name}", text)
    job = "index", "class", "--ontology", KOALA, "--parts", "--workers", 1
    done = cli(*job, "-o", "out.parquet")
    assert (done.status, "not read: b:" in done.err) == (3, True)
    assert pd.read_parquet("out.parquet")["essay_id"].tolist() == ["b", "x/a", "y/a"]
    write("class/more.csv", "id,text\nx/a,Again.")
    assert "options have changed" in cli(*job, "-o", "out.parquet", "--resume").error
    assert "ids are repeated" in cli(*job, "-o", "out.parquet").error
    write("class/more.csv", "id,question_id,text\nx/a,q1,Again.")
    assert "ids are repeated" in cli(*job, "-o", "out.parquet").error
    write("mine.csv/notes.txt", "Mine.")
    assert "holds other things" in cli(*job, "-o", "mine.csv").error


def test_parquet_is_read_as_pandas_writes_it_and_written_with_types(cli):
    frame = pd.DataFrame(
        {"Student ID": [7.0, 8.0], "text": [["=Koalas eat leaves.", "They sleep."], None]}
    )
    frame.to_parquet("in.parquet")
    assert cli("index", "in.parquet", "--ontology", KOALA, "-o", "out.parquet").status == 0
    rows = pd.read_parquet("out.parquet")
    assert rows["essay_id"].tolist() == ["7", "7", "8"]
    assert (rows["excerpt"][0], rows["paragraph"][1], rows["problem"][2]) == (
        "=Koalas eat leaves.",
        2,
        "empty",
    )
    assert "is_a(Koala, Marsupial)" in rows["relations"][0].tolist()
    Path("cut.parquet").write_bytes(Path("in.parquet").read_bytes()[:-20])
    assert "damaged Parquet" in cli("paragraphs", "cut.parquet").error
