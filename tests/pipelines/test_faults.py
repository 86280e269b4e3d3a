import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.transforms.io.runs import Run

NOTES = 1200


@pytest.fixture
def arguments(tmp_path):
    texts = [
        "PROCEDURE IN DETAIL: "
        + " ".join(f"A {n}.{i} cm incision was made and the skin was closed." for i in range(10))
        for n in range(NOTES)
    ]
    pq.write_table(pa.table({"id": range(NOTES), "text": texts}), tmp_path / "in.parquet")
    return "notes", "--input", tmp_path / "in.parquet", "--output", tmp_path / "out"


def start(*arguments, **options):
    return psutil.Popen(
        [sys.executable, "-m", "situs.pipelines", *arguments], stderr=subprocess.PIPE, text=True, **options
    )


def stopped_midway(arguments):
    """A two-process job that has written something, and its workers, paused."""
    job = start(*arguments, "--workers", "2")
    while not list(arguments[-1].glob("events/*.parquet")):
        assert job.poll() is None, job.stderr.read()
        time.sleep(0.01)
    workers = [child for child in job.children() if "resource_tracker" not in " ".join(child.cmdline())]
    for worker in workers:
        worker.suspend()
    return job, workers


def assert_retry_succeeds(situs, arguments):
    assert not (arguments[-1] / "manifest.json").exists()
    situs(*arguments)
    assert sorted(map(int, pq.read_table(arguments[-1] / "notes")["note_id"].to_pylist())) == list(range(NOTES))
    assert Run.open(arguments[-1]).manifest.documents["processed"] == NOTES


def test_a_running_job_listens_on_no_port_holds_its_folder_and_fails_with_a_worker(situs, arguments):
    job, workers = stopped_midway(arguments)
    try:
        assert not [connection for process in (job, *workers) for connection in process.net_connections()]
        assert "Another job is writing" in situs(*arguments, code=2)
    finally:
        workers[0].kill()
    assert "worker process died" in job.communicate(timeout=60)[1]
    assert job.returncode == 1
    assert not workers[1].is_running()
    assert_retry_succeeds(situs, arguments)


def test_a_killed_launcher_takes_its_workers_along(situs, arguments):
    job, workers = stopped_midway(arguments)
    os.kill(job.pid, signal.SIGKILL)
    for worker in workers:
        worker.resume()
    job.communicate(timeout=60)  # The workers hold the pipe open until they end.
    assert_retry_succeeds(situs, arguments)


def test_a_failed_write_leaves_no_manifest(situs, arguments):
    job = start(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    [line] = job.communicate()[1].splitlines()
    assert (job.returncode, "File too large" in line) == (1, True)
    assert_retry_succeeds(situs, arguments)
    assert not list(arguments[-1].glob("*/.*.tmp"))
