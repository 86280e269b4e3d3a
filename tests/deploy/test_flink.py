"""A real Flink cluster of two task managers. Beam's own boot program starts each worker in a process of its own."""

import csv
import json
import os
import sys
from urllib.request import urlopen

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

pytestmark = pytest.mark.cluster

LOCAL = {
    "jobmanager.rpc.address": "localhost",
    "jobmanager.rpc.port": 6123,
    "jobmanager.bind-host": "localhost",
    "taskmanager.bind-host": "localhost",
    "taskmanager.host": "localhost",
    "rest.bind-address": "localhost",
    "rest.address": "localhost",
    "heartbeat.interval": "2 s",
    "heartbeat.timeout": "5 min",
    "pekko.ask.timeout": "2 min",
    "restart-strategy.fixed-delay.delay": "5 s",
    "web.refresh-interval": "100 ms",
    "jobmanager.memory.heap.size": "1g",
    "jobmanager.memory.off-heap.size": "128m",
    # Flink's start scripts, which the PyPI package lacks, would work these out.
    "taskmanager.cpu.cores": 1,
    "taskmanager.memory.task.heap.size": "512m",
    "taskmanager.memory.task.off-heap.size": "0m",
    "taskmanager.memory.framework.heap.size": "128m",
    "taskmanager.memory.framework.off-heap.size": "128m",
    "taskmanager.memory.managed.size": "128m",
    "taskmanager.memory.network.min": "64m",
    "taskmanager.memory.network.max": "64m",
    "taskmanager.memory.jvm-metaspace.size": "256m",
    "taskmanager.memory.jvm-overhead.min": "192m",
    "taskmanager.memory.jvm-overhead.max": "192m",
}
OPENS = ("lang", "lang.reflect", "util", "util.concurrent", "util.concurrent.atomic", "io", "net", "nio", "time")
LOGGING = """
rootLogger.level = INFO
rootLogger.appenderRef.out.ref = out
appender.out.name = out
appender.out.type = Console
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d %p %c{1} %m%n
"""


class Flink:
    """Its settings and the job's options are those of deploy/flink/cluster.yaml, with local addresses."""

    def __init__(self, bench):
        self.bench, self.boot = bench, bench.cache / "bin/container"
        example = {
            each["kind"]: each for each in yaml.safe_load_all((bench.root / "deploy/flink/cluster.yaml").read_text())
        }
        settings = yaml.safe_load(example["ConfigMap"]["data"]["FLINK_PROPERTIES"])
        (bench.folder / "config.yaml").write_text(yaml.safe_dump(settings | LOCAL))
        (bench.folder / "log4j2.properties").write_text(LOGGING)
        self.manager = self._java("jobmanager", "entrypoint.StandaloneSessionClusterEntrypoint")
        self.task_managers = [self.add_task_manager(), self.add_task_manager()]
        bench.wait_for(lambda: bench.log(self.manager).count("Registering TaskManager") >= 2, self.manager)
        arguments = example["Job"]["spec"]["template"]["spec"]["containers"][0]["args"]
        self.pool_options = (
            *arguments[arguments.index("--runner=FlinkRunner") :],
            "--flink_master=localhost:8081",
            f"--flink_job_server_jar={bench.cache / 'job-server/target/job-server.jar'}",
        )
        # Each task manager needs a pool to itself, and on one host two pools cannot both be at localhost:50000.
        self.options = (
            *self.pool_options,
            "--environment_type=PROCESS",
            f"--environment_config={json.dumps({'command': str(self.boot)})}",
        )

    def add_task_manager(self):
        return self._java("taskmanager", "taskexecutor.TaskManagerRunner")

    def _java(self, name, main):
        folder = self.bench.folder
        return self.bench.start(
            name,
            *(
                "java",
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                f"-Djava.io.tmpdir={self.bench.scratch}",
            ),
            *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in OPENS),
            f"-Dlog4j.configurationFile={folder / 'log4j2.properties'}",
            *("-cp", self.bench.cache / "flink/pyflink/lib/*", f"org.apache.flink.runtime.{main}"),
            *("--configDir", folder),
        )

    def get(self, path):
        with urlopen(f"http://localhost:8081/v1/{path}") as response:
            return json.load(response)

    def newest_job(self):
        return max(self.get("jobs/overview")["jobs"], key=lambda job: job["start-time"])["jid"]

    def subtasks(self):
        """Those of the newest job's step that reads the documents and writes the parts."""
        job = self.newest_job()
        (step,) = (vertex for vertex in self.get(f"jobs/{job}")["vertices"] if ", Write" in vertex["name"])
        return self.get(f"jobs/{job}/vertices/{step['id']}")["subtasks"]


@pytest.fixture(scope="module")
def flink(bench):
    return Flink(bench)


def run_both(bench, name, *arguments, options):
    local, remote = bench.folder / f"{name}-local", bench.folder / f"{name}-flink"
    bench.situs(*arguments, "--output", local)
    bench.situs(*arguments, "--output", remote, *options)
    bench.assert_same_rows(remote, local)
    return remote


@pytest.fixture(scope="module")
def notes(bench, flink):
    run = run_both(bench, "notes", "notes", "--input", bench.documents("notes", 9), options=flink.options)
    return run, flink.subtasks()


def test_notes_are_shared_between_two_task_managers(notes):
    _, subtasks = notes
    assert len({subtask["taskmanager-id"] for subtask in subtasks if subtask["metrics"]["write-records"]}) == 2


def test_analyze(bench, flink, notes):
    run, _ = notes
    run_both(bench, "analysis", "analyze", "--run", run, options=flink.options)


def assert_same_drafts(bench, name, *arguments, options):
    local, remote = bench.folder / f"{name}-local", bench.folder / f"{name}-flink"
    bench.situs("discover", *arguments, "--output", local)
    bench.situs("discover", *arguments, "--output", remote, *options)
    expected, found = ({file.name: file.read_text() for file in each.glob("*.toml")} for each in (local, remote))
    assert found == expected != {}


def test_discover(bench, flink):
    bench.situs(
        "notes", "--input", bench.documents("notes"), "--procedure=generic", "--output", bench.folder / "generic"
    )
    assert_same_drafts(bench, "drafts", "--run", bench.folder / "generic", "--min-notes=3", options=flink.options)


def test_questions_survive_a_killed_task_manager(bench, flink):
    given = ("questions", "--input", bench.documents("questions", 30))
    local, remote = bench.folder / "questions-local", bench.folder / "questions-flink"
    bench.situs(*given, "--output", local)
    launcher = bench.launch(*given, "--output", remote, *flink.options)
    bench.wait_for(lambda: any(remote.glob("mentions/situs-*.parquet")), launcher)
    flink.task_managers.pop().kill()
    written = len(list(remote.glob("mentions/situs-*.parquet")))
    flink.task_managers.append(flink.add_task_manager())
    bench.finish(launcher)

    manifest, expected = (json.loads((run / "manifest.json").read_text()) for run in (remote, local))
    assert 0 < written < len(manifest["parts"])
    assert any(subtask["attempt"] > 0 for subtask in flink.subtasks())
    assert (manifest["rows"], manifest["documents"]) == (expected["rows"], expected["documents"])
    bench.assert_same_rows(remote, local)


@pytest.fixture(scope="module")
def alone(bench, flink):
    """A pool of workers serves one task manager, so the other is stopped. The tests that need both come first."""
    flink.task_managers.pop().terminate()
    bench.wait_for(lambda: flink.get("overview")["taskmanagers"] == 1, flink.manager)
    return (*flink.pool_options, "--parallelism=1")


@pytest.fixture(scope="module")
def loopback(alone):
    """The pool is in the launcher's own process."""
    return (*alone, "--environment_type=LOOPBACK", "--environment_config=")


@pytest.fixture(scope="module")
def pool(bench, flink, alone):
    program = (sys.executable, "-m", "apache_beam.runners.worker.worker_pool_main", "--service_port=50000")
    bench.serve("pool", 50000, *program, f"--container_executable={flink.boot}")
    return alone


@pytest.fixture(scope="class")
def options(request, environment):
    return request.getfixturevalue(environment)


@pytest.fixture(scope="class")
def runs(bench, environment, options):
    return {
        job: run_both(bench, f"{environment}-{job}", job, *with_patients(bench, job), options=options)
        for job in ("notes", "questions")
    }


@pytest.mark.skipif(not os.environ.get("DATA"), reason="is slow, and is for real documents")
@pytest.mark.parametrize("environment", ["loopback", "pool"], scope="class")
class TestEveryJob:
    """Each job reads the runs that were made on Flink."""

    @pytest.mark.parametrize("job", ["notes", "questions"])
    def test_a_run_and_its_exports(self, bench, environment, runs, job):
        found, expected = (exported(bench, run) for run in (runs[job], bench.folder / f"{environment}-{job}-local"))
        assert found == expected and all(found)

    def test_a_night(self, bench, environment, options, runs):
        night, whole = bench.folder / f"{environment}-night", bench.folder / f"{environment}-whole"
        given = with_patients(bench, "notes", amended=3)
        bench.situs("notes", *given, "--output", night, "--previous", runs["notes"], *options)
        bench.situs("notes", *given, "--output", whole)
        bench.assert_same_rows(night, whole)
        assert json.loads((night / "manifest.json").read_text())["documents"]["processed"] == 3

    def test_normalize(self, bench, environment, options, runs):
        given = ("--input", runs["questions"] / "phrases", "--id-column", "phrase_id")
        run_both(bench, f"{environment}-codings", "normalize", *given, options=options)

    def test_analyze(self, bench, environment, options, runs):
        given = ("--run", runs["notes"], "--outcome=infection")
        run_both(bench, f"{environment}-analysis", "analyze", *given, options=options)

    def test_discover(self, bench, environment, options, runs):
        assert_same_drafts(bench, f"{environment}-drafts", "--run", runs["notes"], "--min-notes=3", options=options)


def test_a_worker_pool_serves_a_task_manager(bench, pool):
    run_both(bench, "pool", "questions", "--input", bench.documents("questions"), options=pool)


def with_patients(bench, job, amended=0):
    """The options for documents with invented surgeons, patients and outcomes. The first few may have an addendum."""
    table = pq.read_table(bench.documents(job))
    numbers, path = range(len(table)), bench.folder / f"{job}-with-patients-{amended}.parquet"
    columns = {
        "id": table.column(0),
        "text": [text + " No drain was left." * (n < amended) for n, text in enumerate(table["text"].to_pylist())],
        "surgeon_id": [f"surgeon{n % 3}" for n in numbers],
        "patient_id": [f"patient{n}" for n in numbers],
        "infection": [n % 7 == 0 for n in numbers],
    }
    pq.write_table(pa.table(columns), path)
    return "--input", path, "--keep", "patient_id", "infection"


def exported(bench, run):
    """The run's FHIR resources, and its OMOP rows without the time of the run."""
    fhir, omop = (run.with_name(f"{run.name}-{standard}") for standard in ("fhir", "omop"))
    bench.situs("export", "fhir", "--run", run, "--output", fhir)
    bench.situs("export", "omop", "--run", run, "--output", omop, "--first-note-id", 1)
    resources = [line for file in fhir.glob("*.ndjson") for line in file.read_text().splitlines()]
    with (omop / "NOTE_NLP.csv").open(newline="") as file:
        rows = [[cell for name, cell in row.items() if "date" not in name] for row in csv.DictReader(file)]
    return sorted(resources), sorted(rows)
