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
from ...transforms.io.inputs import Survey
from ...transforms.io.inputs.pieces import BATCH_BYTES
from ...transforms.io.manifest import Manifest
from ...transforms.io.previous import Difference
from ...transforms.io.reading import Fresh, Work
from ...transforms.io.runs import Run
from ..options import JobOptions
from .reuse import find_previous, kept_before, reuse
from .runners import Runner

_SMALLEST_CLUSTER_PIECE = 128 << 10
# Each process loads the parser and warms its own caches, which takes longer than processing less text than this.
_BYTES_A_PROCESS = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Request:
    """A job whose options, input and models have been checked."""

    options: JobOptions
    models: Models
    folder: str
    survey: Survey
    previous: Run | None
    schemas: Mapping[str, pa.Schema]
    key: str

    @classmethod
    def check(cls, options: JobOptions, models: Models) -> Self:
        models.check()
        job, folder = models.job, files.absolute(options.output)
        reading = options.input_options(job.id_column)
        previous = find_previous(options, job.name, folder)
        kept = kept_before(previous, reading.keep) if previous and options.append else None
        survey = Survey(reading, mentions=options.mentions, outside=folder, kept=kept)

        schemas = dict(job.tables)
        if survey.kept:
            if taken := set(survey.kept.names) & set(schemas[job.name].names):
                raise SitusError(f"--keep {min(taken)}: the {job.name} table has such a column already. Leave it out.")
            schemas[job.name] = pa.unify_schemas([schemas[job.name], survey.kept])

        # What an appending run holds depends on where it started from; any other's does not.
        base = files.absolute(options.previous) if options.previous and options.append else None
        source = asdict(replace(reading, path=files.absolute(reading.path)))
        key = fingerprint(
            json.dumps([job.name, survey.describe(), source, base, models.fingerprints()]), reading_code()
        )
        return cls(
            options=options, models=models, folder=folder, survey=survey, previous=previous, schemas=schemas, key=key
        )

    @property
    def reads(self) -> list[str]:
        inputs = [file["path"] for file in self.survey.describe()]
        return [*inputs, self.previous.folder] if self.previous else inputs

    def plan(self, runner: Runner) -> tuple[list[Work], int, Completion]:
        """The work items, the number of local processes, and the last step."""
        survey, options, difference = self.survey, self.options, None
        if self.previous and isinstance(self.models, ExtractionModels):
            difference = reuse(survey, self.previous, self.models, append=options.append)
        share_to_do = 1 - len(difference.unchanged) / max(survey.documents, 1) if difference else 1
        size = int(survey.size * share_to_do)
        if runner.is_local:
            workers = options.workers or _workers_for(size + (difference.effort if difference else 0))
            # Several pieces for each worker, so that they finish together.
            least_pieces = workers * (4 if workers > 1 and size > 4 * workers * BATCH_BYTES else 1)
        else:
            # A cluster does not say how many workers it will have.
            workers, least_pieces = 1, min(max(size // _SMALLEST_CLUSTER_PIECE, 2), 32)
        pieces = survey.pieces(least_pieces, share_to_do)
        work = [*map(Fresh, difference.remaining(pieces)), *difference.work] if difference else [*map(Fresh, pieces)]
        return [*work], workers, self._completion(difference)

    def _completion(self, difference: Difference | None) -> Completion:
        manifest = Manifest.start(
            self.models.job.name,
            self.key,
            inputs=self.survey.describe(),
            options=self.options.recorded(),
            models=self.models.fingerprints(),
            columns=self.survey.columns,
            skipped_files=self.survey.skipped,
            kept=self.survey.kept.names,
            previous=difference and difference.changes,
            **self.models.describe(),
        )
        appended_to = difference.changes.unchanged - len(difference.unchanged) if difference else 0
        return Completion(
            folder=self.folder,
            schemas=self.schemas,
            manifest=manifest,
            in_input=self.survey.documents,
            documents=self.survey.documents + appended_to,
            max_rejects=self.options.max_rejects,
        )


def _workers_for(size: float) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, int(size) // _BYTES_A_PROCESS))
