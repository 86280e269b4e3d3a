"""Servers and commands for the slow tests, which `make test-cluster` runs inside deploy/isolated."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.pipelines.synthetic import generate_notes, sample_questions

ROOT = Path(__file__).parents[2]
REAL_DOCUMENTS = 300
PATIENCE = 900
"""In seconds. Only a hang takes this long."""


class Bench:
    """Starts every process in an empty folder of its own, so that none can lean on another's."""

    root = ROOT
    cache = ROOT / ".cache"

    def __init__(self, folder):
        self.folder, self.scratch, self.processes = folder, folder / "tmp", {}
        self.scratch.mkdir()
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(folder),
            "TMPDIR": str(self.scratch),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT": "1",
        }

    def start(self, name, *command, **environment):
        home = self.folder / f"{len(self.processes)}-{name}"
        home.mkdir()
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                list(map(str, command)), cwd=home, env=self.environment | environment, stdout=log, stderr=log
            )
        self.processes[process] = home / "log"
        return process

    def log(self, process):
        return self.processes[process].read_text()

    def finish(self, process, status=0):
        assert process.wait(PATIENCE) == status, self.log(process)
        return self.log(process)

    def launch(self, *arguments):
        return self.start(arguments[0], sys.executable, "-m", "situs.pipelines", *arguments)

    def situs(self, *arguments, status=0):
        return self.finish(self.launch(*arguments), status)

    def wait_for(self, condition, process):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert process.poll() is None and time.monotonic() < deadline, self.log(process)
            time.sleep(0.05)

    def serve(self, name, port, *command, **environment):
        def listens():
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        process = self.start(name, *command, **environment)
        self.wait_for(listens, process)
        return process

    def documents(self, job, megabytes=0):
        """A file of synthetic documents; or of 300 real ones, if the variable DATA names a folder with corpora/.

        Spaces pad it to a size, so that a small input is divided into as many work items as a big one.
        """
        if data := os.environ.get("DATA"):
            table = pq.read_table(Path(data, "corpora", f"{job}.parquet"))
            table = table.take([number * len(table) // REAL_DOCUMENTS for number in range(REAL_DOCUMENTS)])
        else:
            table = generate_notes(120) if job == "notes" else sample_questions()
        width, path = (megabytes << 20) // len(table), self.folder / f"{job}-{megabytes}.parquet"
        texts = pa.array([text.ljust(width) for text in table["text"].to_pylist()])
        pq.write_table(table.drop_columns("text").append_column("text", texts), path, row_group_size=len(table) // 8)
        return path

    @staticmethod
    def assert_same_rows(folder, expected):
        """Every table holds the same rows as many times. Scores may differ in their last digits."""
        tables = sorted({file.parent.name for file in expected.glob("*/*.parquet")})
        assert tables == sorted({file.parent.name for file in folder.glob("*/*.parquet")}) != []
        for table in tables:
            found, wanted = (pq.read_table(run / table) for run in (folder, expected))
            exact = [f.name for f in wanted.schema if not pa.types.is_floating(f.type) and f.name != "source"]
            keys = [(name, "ascending") for name in exact if not pa.types.is_list(wanted[name].type)]
            found, wanted = found.sort_by(keys), wanted.sort_by(keys)
            assert found.select(exact).equals(wanted.select(exact)), table
            for name in set(wanted.column_names) - {*exact, "source"}:
                assert found[name].to_numpy() == pytest.approx(wanted[name].to_numpy(), abs=1e-3, nan_ok=True), name


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("These tests start servers and cloud clients. Run them with `make test-cluster`.", pytrace=False)
    bench = Bench(tmp_path_factory.mktemp("bench"))
    yield bench
    for process in bench.processes:
        process.kill()
        process.wait()
    shutil.rmtree(bench.scratch, ignore_errors=True)  # Flink leaves copies of a big jar.


class Store:
    """A bucket named situs, reached through its vendor's client and not through Situs."""

    def __init__(self, scheme, upload, download, names):
        self.scheme, self.upload, self.download, self.names = scheme, upload, download, names

    def url(self, name):
        return f"{self.scheme}://situs/{name}"

    def put(self, path, name):
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            self.upload(str(file), str(name / file.relative_to(path)))
        return self.url(name)

    def get(self, name, folder):
        for key in self.names(f"{name}/"):
            target = folder / Path(key).relative_to(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            self.download(key, str(target))
        return folder


@pytest.fixture(scope="module")
def s3(bench):
    import boto3
    from botocore.config import Config

    endpoint, keys = "http://127.0.0.1:8333", {"aws_access_key_id": "none", "aws_secret_access_key": "none"}
    local = ("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=100")
    # The server and its clients share these made-up keys, so that no client looks for the machine's.
    bench.environment |= {name.upper(): key for name, key in keys.items()}
    bench.environment |= {"AWS_ENDPOINT_URL": endpoint, "AWS_EC2_METADATA_DISABLED": "true"}
    bench.serve("s3", 8333, bench.cache / "seaweedfs/bin/weed", "server", "-s3", "-dir=.", "-volume.max=40", *local)
    patient = Config(retries={"max_attempts": 10})
    bucket = boto3.resource("s3", "us-east-1", endpoint_url=endpoint, config=patient, **keys).create_bucket(
        Bucket="situs"
    )
    return Store(
        "s3",
        bucket.upload_file,
        bucket.download_file,
        lambda at: [each.key for each in bucket.objects.filter(Prefix=at)],
    )


@pytest.fixture(scope="module")
def anonymous(bench):
    """Beam's file system for gs:// ignores --no_auth, and would look for the machine's credentials."""
    (bench.folder / "anonymous").mkdir()
    (bench.folder / "anonymous/sitecustomize.py").write_text(
        "import google.auth, google.auth.credentials as c\n"
        "google.auth.default = lambda *_, **__: (c.AnonymousCredentials(), None)\n"
    )
    bench.environment |= {"PYTHONPATH": str(bench.folder / "anonymous"), "GCE_METADATA_HOST": "127.0.0.1:4443"}


@pytest.fixture(scope="module")
def gs(bench, anonymous):
    from google.auth.credentials import AnonymousCredentials
    from google.cloud import storage

    endpoint = "http://127.0.0.1:4443"
    local = ("-scheme=http", "-host=127.0.0.1", "-backend=memory", f"-external-url={endpoint}")
    bench.serve("gs", 4443, bench.cache / "bin/fake-gcs-server", *local)
    bench.environment["STORAGE_EMULATOR_HOST"] = endpoint
    client = storage.Client("situs-test", AnonymousCredentials(), client_options={"api_endpoint": endpoint})
    bucket = client.create_bucket("situs")
    return Store(
        "gs",
        lambda path, name: bucket.blob(name).upload_from_filename(path),
        lambda name, path: bucket.blob(name).download_to_filename(path),
        lambda at: [blob.name for blob in bucket.list_blobs(prefix=at)],
    )
