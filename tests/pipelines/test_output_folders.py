"""What Situs writes is whole, private, and replaced only by something whole."""

import errno
import io
import os
import random
import signal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.errors import SitusError
from situs.models.events import STARTER
from situs.models.learning.storage import StoredModel
from situs.pipelines.synthetic import generate_notes
from situs.review import brat
from situs.transforms import load_table
from situs.transforms.io import files
from situs.transforms.io.runs import Run


@pytest.fixture
def notes(situs, tmp_path, monkeypatch):
    """Runs the job on that many notes, or on those texts, into "run"."""
    monkeypatch.chdir(tmp_path)

    def run(given, *options, code=0):
        table = generate_notes(given) if isinstance(given, int) else pa.table({"note_id": ["1"], "text": [given]})
        pq.write_table(table, "in.parquet", compression="none")
        return situs("notes", "--input", "in.parquet", "--output", "run", *options, code=code)

    return run


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def count(folder="run"):
    assert len(load_table(folder, "notes")) == len(pq.read_table(f"{folder}/notes"))
    return len(load_table(folder, "notes"))


def test_a_failed_overwrite_leaves_the_earlier_results(notes, situs, monkeypatch):
    notes(3)
    analyze = "analyze", "--run", "run", "--output", "analysis", "--overwrite"
    situs(*analyze)
    before = contents(".")
    assert "_replacement/rejects" in notes("x" * 1_000_001, "--overwrite", code=1)
    assert "texts are blank" in notes(" ", "--overwrite", code=1)
    with monkeypatch.context() as patch:
        patch.setattr("situs.review.pages.notes_report", lambda _: 1 / 0)
        situs(*analyze, code=1)
    del before[Path("in.parquet")]
    assert before.items() <= contents(".").items()
    notes(2, "--overwrite")
    assert (count(), Path("run/_replacement").exists()) == (2, False)


@pytest.mark.parametrize("moves", [0, 3, 8])
def test_a_replacement_that_is_cut_short_is_completed(moves, notes, monkeypatch):
    notes(3, "--workers", "1")
    move, left = files.move, iter(range(moves))

    def failing(*paths):
        return signal.raise_signal(signal.SIGTERM) if next(left, None) is None else move(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(files, "move", failing)
        notes(2, "--overwrite", code=143)
    assert not Path("run/manifest.json").exists()
    assert "Nothing was done" in notes(2)
    assert count() == 2


def test_a_model_outlives_a_failed_overwrite(tmp_path, monkeypatch):
    model = StoredModel.read(STARTER, "events")
    model.write(tmp_path)
    write = Path.write_bytes

    def disk_full(path, data):
        write(path, data[:5])
        if "json" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", disk_full)
    with pytest.raises(OSError, match="No space"):
        model.write(tmp_path, overwrite=True)
    assert (StoredModel.read(tmp_path, "events"), len(list(tmp_path.iterdir()))) == (model, 2)


def test_an_analysis_replaces_no_run_and_leaves_no_report_behind(notes, situs):
    notes(3)
    notes(2, "--output", "other")
    assert "result of `situs notes`" in situs("analyze", "--run", "run", "--output", "other", "--overwrite", code=2)
    assert count("other") == 2
    situs("analyze", "--run", "run", "--output", "analysis")
    notes(2, "--output", "analysis", "--overwrite")
    assert set(os.listdir("analysis")) == set(os.listdir("other"))  # noqa: PTH208


def test_the_working_folder_can_be_the_output(notes):
    own = [Path("data/situs-input.parquet"), Path("data/situs-0.parquet"), Path("report.html")]
    Path("data").mkdir()
    for path in own:
        path.write_text("mine")
    notes(3, "--output", ".")
    notes(2, "--output", ".", "--overwrite")
    assert ({path.read_text() for path in own}, count(".")) == ({"mine"}, 2)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: os.truncate(path, 100)])
def test_a_damaged_result_is_made_again_and_never_reused(harm, notes, situs):
    notes(3)
    situs(*(analyze := ("analyze", "--run", "run", "--output", "analysis")))
    harm(next(Path("analysis/clusters").iterdir()))
    with pytest.raises(SitusError, match="missing or damaged"):
        load_table("analysis", "clusters")
    assert "made again" in situs(*analyze)

    harm(next(Path("run/events").iterdir()))
    assert "missing or damaged" in notes(3, "--output", "next", "--previous", "run", code=1)
    assert "made again" in notes(3)
    assert Run.open("run").damaged_file() is None


def test_no_flipped_bit_is_read(notes):
    notes(3)
    run, chance = Run.open("run"), random.Random(0)
    for path in chance.choices(sorted(Path("run").glob("*/*.parquet")), k=200):
        whole = path.read_bytes()
        flipped = bytearray(whole)
        flipped[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(flipped)
        with pytest.raises(SitusError, match="damaged"):
            run.read(path.parent.name)
        path.write_bytes(whole)


def test_an_input_is_known_by_its_content(notes, situs):
    notes("A drain was placed.")
    assert "Nothing was done" in notes("A drain was placed.")
    path = Path("in.parquet")
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"drain", b"stent"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "--overwrite" in situs("notes", "--input", path, "--output", "run", code=2)


@pytest.mark.parametrize(("umask", "forbidden"), [(0o022, 0o077), (0o000, 0o077), (0o007, 0o007)])
def test_others_cannot_read_what_is_written(umask, forbidden, notes, situs):
    original = os.umask(umask)
    try:
        notes(2, "--output", "out/run")
        for command in (["analyze"], ["export", "brat"], ["export", "omop", "--first-note-id", "1"]):
            os.umask(umask)
            situs(*command, "--run", "out/run", "--output", Path("out", *command[:2]))
        os.umask(umask)
        situs("import", "brat", "--input", "out/export/brat", "--output", "out/labels")
    finally:
        os.umask(original)
    assert {path.stat().st_mode & forbidden for path in Path("out").rglob("*")} == {0}
    assert Path("out/analyze/report.html").stat().st_mode & 0o777 == 0o666 & ~forbidden


def test_an_export_to_brat_that_is_terminated_or_killed_can_be_retried(notes, situs, monkeypatch):
    notes(2)
    export, write = ("export", "brat", "--run", "run", "--output", "brat"), brat.write_folder
    with monkeypatch.context() as patch:
        patch.setattr(brat, "write_folder", lambda *given: (write(*given), signal.raise_signal(signal.SIGTERM)))
        situs(*export, code=143)
    assert not list(Path("brat").iterdir())
    Path("brat/.situs-draft").mkdir()
    Path("brat/.situs-draft/left.txt").write_text("by kill -9")
    situs(*export)
    assert len(list(Path("brat").rglob("*.txt"))) == 2


def test_an_interrupted_upload_leaves_no_object(monkeypatch):
    objects = {}

    class Store:
        def create(self, path, **_):
            class Upload(io.BytesIO):
                def close(self):
                    if not self.closed:
                        objects[path] = self.getvalue()
                    super().close()

            return Upload()

        def delete(self, paths):
            for path in paths:
                del objects[path]

    class Interrupted(io.BytesIO):
        def read(self, size=-1):
            if self.tell():
                raise KeyboardInterrupt
            return super().read(4)

    monkeypatch.setattr(files, "_stores", Store)
    files.write_bytes("s3://bucket/whole", b"all of it")
    with pytest.raises(KeyboardInterrupt):
        files.write_file("s3://bucket/half", Interrupted(b"all of it"))
    assert objects == {"s3://bucket/whole": b"all of it"}
