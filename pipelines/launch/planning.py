"""From a job's options to its work items, with every check that can be made before the work starts."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Self

import pyarrow as pa

from ...models.errors import SitusError
from ...models.fingerprints import fingerprint
from ...transforms.code import reading_code
from ...transforms.extract.job_models import ExtractionModels, Models
from ...transforms.io import files
from ...transforms.io.completion import Completion
from ...transforms.io.destination import Destination
from ...transforms.io.inputs import Survey
from ...transforms.io.inputs.pieces import BATCH_BYTES
from ...transforms.io.inputs.versions import read_versions
from ...transforms.io.manifest import Manifest
from ...transforms.io.previous import Difference, compare
from ...transforms.io.reading import Fresh, Work
from ...transforms.io.runs import Run
from ...transforms.io.tables import LATEST_VERSIONS
from ..options import JobOptions
from .history import History
from .output import Result
from .runners import Runner

_SMALLEST_CLUSTER_PIECE = 128 << 10
# Each process loads the parser and warms its own caches, which takes longer than processing less text than this.
_BYTES_A_PROCESS = 1 << 20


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
        models.check()
        job, base = models.job, history.base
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

    def plan(self, runner: Runner, destination: Destination) -> tuple[list[Work], int, Completion]:
        """The work items, the number of local processes, and the last step."""
        survey, options, difference = self.survey, self.options, self._compare()
        share_to_do = 1 - len(difference.unchanged) / max(survey.documents, 1) if difference else 1
        size = int(survey.size * share_to_do)
        if runner.is_local:
            workers = options.workers or workers_for(size + (difference.effort if difference else 0))
            # Several pieces for each worker, so that they finish together.
            least_pieces = workers * (4 if workers > 1 and size > 4 * workers * BATCH_BYTES else 1)
        else:
            # A cluster does not say how many workers it will have.
            workers, least_pieces = 1, min(max(size // _SMALLEST_CLUSTER_PIECE, 2), 32)
        pieces = survey.pieces(least_pieces, share_to_do)
        work = [*map(Fresh, difference.remaining(pieces)), *difference.work] if difference else [*map(Fresh, pieces)]
        appended_to = difference.changes.unchanged - len(difference.unchanged) if difference else 0
        completion = Completion(
            destination=destination,
            schemas=self.schemas,
            manifest=self.manifest.replace(previous=difference and difference.changes),
            in_input=survey.documents,
            documents=survey.documents + appended_to,
            max_rejects=options.max_rejects,
        )
        return [*work], workers, completion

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
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, int(size) // _BYTES_A_PROCESS))
