"""From a job's options to its work items, with every check that can be made before the work starts."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from math import ceil
from typing import Self

import pyarrow as pa

from ...models.errors import SitusError
from ...models.fingerprints import fingerprint
from ...transforms.code import reading_code
from ...transforms.extract.job_models import ExtractionModels, Models
from ...transforms.io import files
from ...transforms.io.carrying import Carried
from ...transforms.io.completion import Completion
from ...transforms.io.destination import Destination
from ...transforms.io.inputs import Survey
from ...transforms.io.inputs.pieces import BATCH_BYTES
from ...transforms.io.inputs.versions import read_versions
from ...transforms.io.manifest import Manifest
from ...transforms.io.previous import Difference, compare
from ...transforms.io.reading import AlreadyRead, Fresh, Work
from ...transforms.io.runs import Run
from ...transforms.io.tables import LATEST_VERSIONS
from ..options import JobOptions
from .history import History
from .output import Result
from .runners import Runner

_SMALLEST_CLUSTER_PIECE = 128 << 10
# Each process loads the parser and warms its own caches, which takes longer than processing less text than this.
_BYTES_A_PROCESS = 1 << 20
# What carrying a document's rows over costs, as a share of processing it.
_COST_OF_CARRYING = 0.05


@dataclass(frozen=True, kw_only=True)
class Plan:
    work: list[Work]
    """What has to go through the models."""
    carried: list[Carried]
    processes: int
    pipelines: int
    """How many of the local processes run the pipeline."""

    def shares(self) -> list[list[Work]]:
        return [self.work[first :: self.pipelines] for first in range(min(self.pipelines, len(self.work)))]


@dataclass(frozen=True, kw_only=True)
class Request:
    """A job whose options, input and models have been checked."""

    options: JobOptions
    models: Models
    survey: Survey
    history: History
    schemas: Mapping[str, pa.Schema]
    manifest: Manifest
    """As much of it as is known before the work is divided."""

    @classmethod
    def check(cls, options: JobOptions, models: Models, history: History) -> Self:
        job, base = models.job, history.base
        models.check(have_run=bool(base and base.manifest.models == models.fingerprints()))
        reading = options.input_options(job.id_column)
        appended_to = base if options.append else None
        survey = Survey(
            reading,
            mentions=options.mentions,
            outside=history.output,
            kept=appended_to and _kept_types(appended_to, list(reading.keep)),
            earlier_versions=appended_to and read_versions(appended_to),
            may_be_empty=options.append,
        )

        schemas = dict(job.tables)
        if survey.kept:
            if taken := set(survey.kept.names) & set(schemas[job.name].names):
                raise SitusError(f"--keep {min(taken)}: the {job.name} table has such a column already. Leave it out.")
            schemas[job.name] = pa.unify_schemas([schemas[job.name], survey.kept])

        # What an appending run holds depends on where it started from; any other's does not.
        previous = files.absolute(options.previous) if options.previous and options.append else None
        source, inputs = asdict(replace(reading, path=files.absolute(reading.path))), survey.describe()
        manifest = Manifest.start(
            job.name,
            fingerprint(json.dumps([job.name, inputs, source, previous, models.fingerprints()]), reading_code()),
            inputs=inputs,
            options=options.recorded() | models.places(),
            models=models.fingerprints(),
            columns=survey.columns,
            skipped_files=survey.skipped,
            kept=survey.kept.names,
            lineage=history.lineage(),
            **models.describe(),
        )
        return cls(options=options, models=models, survey=survey, history=history, schemas=schemas, manifest=manifest)

    @property
    def result(self) -> Result:
        reads = [file["path"] for file in self.manifest.inputs]
        if self.options.previous:
            reads.append(files.absolute(self.options.previous))
        tables = [*self.schemas, *self.models.job.fixed_tables, LATEST_VERSIONS]
        return Result(job=self.manifest.job, key=self.manifest.key, tables=tables, reads=reads)

    def plan(self, runner: Runner, destination: Destination) -> tuple[Plan, Completion]:
        """The work, and the last step."""
        survey, options, difference = self.survey, self.options, self._compare()
        appended_to = difference.changes.unchanged - len(difference.unchanged) if difference else 0
        completion = Completion(
            destination=destination,
            schemas=self.schemas,
            manifest=self.manifest.replace(previous=difference and difference.changes),
            in_input=survey.documents,
            documents=survey.documents + appended_to,
            max_rejects=options.max_rejects,
        )
        return self._divide(runner, difference), completion

    def _divide(self, runner: Runner, difference: Difference | None) -> Plan:
        survey = self.survey
        carried, redone = (difference.carried, difference.redone) if difference else ([], [])
        share_to_do = 1 - len(difference.unchanged) / max(survey.documents, 1) if difference else 1
        size = int(survey.size * share_to_do)
        if runner.is_local:
            to_process = size + len(redone) * BATCH_BYTES
            effort = to_process + len(carried) * BATCH_BYTES * _COST_OF_CARRYING
            processes = self.options.workers or workers_for(effort)
            # A process that only carries rows needs neither Beam nor the models.
            pipelines = max(ceil(processes * to_process / max(effort, 1)), 1)
            # Several pieces for each process, so that they finish together.
            least_pieces = pipelines * (4 if pipelines > 1 and size > 4 * pipelines * BATCH_BYTES else 1)
        else:
            # A cluster does not say how many workers it will have.
            processes, pipelines, least_pieces = 1, 1, min(max(size // _SMALLEST_CLUSTER_PIECE, 2), 32)
        # A cluster would keep the text in its record of the job.
        if difference and difference.others and runner.is_local and pipelines == 1:
            fresh = [AlreadyRead(pa.concat_tables(difference.others).combine_chunks())]
        else:
            pieces = survey.pieces(least_pieces, share_to_do)
            fresh = map(Fresh, difference.remaining(pieces) if difference else pieces)
        return Plan(work=[*fresh, *redone], carried=carried, processes=processes, pipelines=pipelines)

    def _compare(self) -> Difference | None:
        base, append = self.history.base, self.options.append
        if append:
            self.history.check_append(self.manifest.inputs_fingerprint)
        if not base or not isinstance(self.models, ExtractionModels):
            return None
        if append and self.manifest.kept != base.manifest.kept:
            raise SitusError(
                f"--append needs the same --keep as {base.folder}: {' '.join(base.manifest.kept) or 'none'}."
            )
        return compare(self.survey, base, self.models, append=append)


def _kept_types(base: Run, keep: list[str]) -> pa.Schema | None:
    """Appended rows take the earlier rows' types: one null makes pandas write whole numbers as floats."""
    if keep != base.manifest.kept or not base.manifest.rows["texts"]:
        return None
    listed = base.read_part(base.job.name, base.parts()[0]).schema
    return pa.schema([listed.field(name) for name in keep])


def workers_for(size: float) -> int:
    return max(1, min(cores(), int(size) // _BYTES_A_PROCESS))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
