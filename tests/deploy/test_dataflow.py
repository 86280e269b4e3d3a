"""Each job is launched as the Flex Template's launcher would, and translated into a template in an emulated bucket."""

import json
import sys

import pytest

pytestmark = pytest.mark.cluster

IMAGE = "registry.invalid/situs:test"
GOOGLE = (
    "--runner=DataflowRunner",
    "--project=situs-test",
    "--region=us-central1",
    "--job_name=situs",
    "--no_auth",
    "--dataflow_endpoint=http://localhost:4443",
    "--temp_location=gs://situs/temp",
    "--staging_location=gs://situs/staging",
    f"--sdk_container_image={IMAGE}",
    '--labels={"goog-dataflow-provided-template-type":"flex"}',
)


@pytest.fixture(scope="module")
def run(bench, gs):
    bench.situs("notes", "--input", bench.documents("notes"), "--output", gs.url("run"))
    return gs.url("run")


@pytest.mark.parametrize("command", ["notes", "questions", "analyze"])
def test_a_job_becomes_a_template(command, bench, gs, run, tmp_path):
    given = (
        f"--run={run}" if command == "analyze" else f"--input={gs.put(bench.documents(command), command + '.parquet')}"
    )
    parameters = f"--command={command}", given, f"--output={gs.url(f'out/{command}')}", "--overwrite=false"
    template = f"--template_location={gs.url(f'templates/{command}/job.json')}"
    bench.finish(
        bench.start(command, sys.executable, bench.root / "deploy/dataflow/launch.py", *parameters, *GOOGLE, template)
    )

    job = json.loads((gs.get(f"templates/{command}", tmp_path / "template") / "job.json").read_text())
    (pool,) = job["environment"]["workerPools"]
    assert job["type"] == "JOB_TYPE_BATCH"
    assert {image["containerImage"] for image in pool["sdkHarnessContainerImages"]} == {IMAGE}
    # Nothing is left for a worker to install, and nothing has run.
    assert {package["name"] for package in pool.get("packages", [])} <= {"submission_environment_dependencies.txt"}
    assert not (gs.get(f"out/{command}", tmp_path / "out") / "manifest.json").exists()


def test_a_dry_run_translates_each_job_and_changes_nothing(bench, anonymous, tmp_path):
    notes, run = bench.documents("notes"), tmp_path / "run"
    bench.situs("notes", "--input", notes, "--output", run)
    dry = (*GOOGLE, "--dry_run=true")
    for command, option, path in (
        ("notes", "--input", notes),
        ("questions", "--input", notes),
        ("analyze", "--run", run),
    ):
        bench.situs(command, option, path, "--output", tmp_path / "dry", *dry)
    assert not list((tmp_path / "dry").glob("[!.]*"))
    before = (run / "manifest.json").read_text()
    bench.situs("notes", "--input", notes, "--output", run, "--overwrite", *dry)
    assert (run / "manifest.json").read_text() == before
