"""A finished run in; procedure files for its generic notes out, with a page to review them on."""

import io
import re
import time
from collections.abc import Iterator

import apache_beam as beam
from apache_beam.pvalue import AsDict

from ..models.discovery import Discovery
from ..models.errors import SitusError
from ..models.events.procedure import GENERIC
from ..models.fingerprints import digest, fingerprint
from ..review.discovery import PAGE, review_page
from ..transforms.code import discovery_code
from ..transforms.discovery.drafts import draft_group
from ..transforms.discovery.samples import FindGroups, ReadSamples
from ..transforms.io import files
from ..transforms.io.destination import Destination
from ..transforms.io.manifest import MANIFEST, Manifest
from ..transforms.io.runs import Run
from .launch.output import Result, reserve
from .launch.runners import Runner
from .launch.summary import summary
from .options import RunsPipeline

JOB = "discover"
FEWEST_NOTES, ENOUGH_NOTES = 3, 10
_FILES_LISTED = 20


def build(
    pipeline: beam.Pipeline, run: Run, name: str | None, fewest: int, destination: Destination, manifest: Manifest
) -> beam.PCollection:
    parts = pipeline | "Parts" >> beam.Create(run.parts())
    groups = parts | FindGroups(run, name) | "Large enough" >> beam.Filter(lambda pair: pair[1].notes >= fewest)
    return (
        parts
        | ReadSamples(run, groups)
        | "Draft" >> beam.Map(draft_group, AsDict(groups))
        | beam.combiners.ToList()
        | "Write" >> beam.Map(_write, destination, manifest)
    )


def _write(found: list[Discovery], destination: Destination, manifest: Manifest) -> None:
    """With nothing to write it writes nothing, so that an earlier result stays."""
    found = sorted((each for each in found if each.procedure.steps), key=lambda each: (-each.notes, each.file_name))
    if not found:
        return
    contents = {each.file_name: each.file for each in found} | {PAGE: review_page(found, manifest.started)}
    _refuse_lost_work(destination.folder, list(contents))
    for name, content in contents.items():
        files.write_bytes(files.join(destination.draft, name), content.encode())
    destination.finish(
        manifest.replace(
            rows={each.file_name: len(each.procedure.steps) for each in found},
            notes={each.file_name: each.notes for each in found},
            files={name: digest(io.BytesIO(content.encode())) for name, content in contents.items()},
        )
    )


def run_discovery(options: RunsPipeline, run_folder: str, name: str | None, min_notes: int | None) -> None:
    started, runner, folder = time.monotonic(), Runner.of(options), files.absolute(options.output)
    fewest = min_notes or (FEWEST_NOTES if name else ENOUGH_NOTES)
    if fewest < FEWEST_NOTES:
        raise SitusError(f"A file needs at least {FEWEST_NOTES} notes. Raise --min-notes.")
    if name is not None and (name.lower() == GENERIC or not re.fullmatch(r"\w([\w .-]{0,78}\w)?", name)):
        raise SitusError(
            f"--name takes up to 80 letters, digits and underscores, such as av_fistula, and not {GENERIC}."
        )
    run = Run.open(run_folder, ["notes"])
    key = fingerprint(run.id, name or "", str(fewest), discovery_code())
    _refuse_lost_work(folder, [PAGE, f"{name}.toml"] if name else [PAGE])
    with reserve(options, Result(job=JOB, key=key, reads=[run.folder])) as destination:
        if not destination:
            return
        destination.clear()
        manifest = Manifest.start(JOB, key, run=run.reference)
        runner.run(lambda pipeline: build(pipeline, run, name, fewest, destination, manifest))
    if not runner.waits:
        print(runner.unwatched(options.output))
    elif files.exists(files.join(folder, MANIFEST)) and (written := Manifest.read(folder)).id == manifest.id:
        print(summary(JOB, time.monotonic() - started, _summary(written, options.output)))
    else:
        raise SitusError(_nothing_found(run_folder, name, fewest))


def _refuse_lost_work(folder: str, names: list[str]) -> None:
    """A file that a user wrote or edited is never replaced or deleted, even with --overwrite."""
    known = Manifest.read(folder) if files.exists(files.join(folder, MANIFEST)) else None
    drafts = known.files if known and known.job == JOB else {}
    for name in dict.fromkeys([*names, *drafts]):
        path = files.join(folder, name)
        if files.exists(path) and digest(io.BytesIO(files.read_bytes(path))) != drafts.get(name):
            raise SitusError(f"{path} was written or edited by someone. Move it, or name another --output.")


def _nothing_found(run_folder: str, name: str | None, fewest: int) -> str:
    if name:
        return (
            f"{run_folder} does not have {fewest} different generic notes whose narratives share a step. "
            "Add notes, or run `situs notes` with --procedure generic."
        )
    return (
        f"No group of generic notes in {run_folder} has {fewest} narratives that share a step. "
        "Lower --min-notes, or draft one file from all of them with --name."
    )


def _summary(manifest: Manifest, shown_as: str) -> Iterator[tuple[str, str]]:
    for name, steps in list(manifest.rows.items())[:_FILES_LISTED]:
        doubt = (
            f", which is few: {ENOUGH_NOTES} or more give better steps" if manifest.notes[name] < ENOUGH_NOTES else ""
        )
        yield "drafted", f"{name}: {steps} steps from {manifest.notes[name]:,} notes{doubt}"
    if len(manifest.rows) > _FILES_LISTED:
        yield "drafted", f"and {len(manifest.rows) - _FILES_LISTED} more"
    yield "review", files.join(shown_as.rstrip("/"), PAGE)
    yield "next", f"situs notes --procedures {shown_as} ..."
