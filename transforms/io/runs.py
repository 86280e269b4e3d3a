"""A result folder: `<table>/situs-<part>.parquet` files, and a manifest that is written last."""

import io
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import pyarrow as pa
import pyarrow.parquet as pq

from ...models.errors import JobError, SitusError
from ...models.fingerprints import digest
from ..jobs import EXTRACTIONS, JOBS, ExtractionJob
from . import files
from .manifest import ANALYSIS, MANIFEST, Manifest, RunReference
from .parquet import dictionary_columns, encode

if TYPE_CHECKING:
    import pandas as pd

Engine = Literal["pyarrow", "fastparquet"]

LOCK = ".situs.lock"
PART_PATTERN = "situs-*.parquet"


def part_name(table: str, part: str) -> str:
    return f"{table}/{PART_PATTERN.replace('*', part)}"


def write_part(folder: str, table: str, part: str, rows: pa.Table | bytes) -> dict[str, str]:
    """Write one file of a table, and give its entry of `Manifest.files`. A retry replaces the file."""
    name, content = part_name(table, part), rows if isinstance(rows, bytes) else encode(rows)
    files.write_bytes(files.join(folder, name), content)
    return {name: digest(io.BytesIO(content))}


class Run:
    """A finished result. In an extraction run, all of a document's rows are in the same part of each table.

    A result of an earlier release reads as if it had today's tables: a newer table is empty, and a newer column is
    null unless the job declares how to fill it.
    """

    def __init__(self, folder: str, manifest: Manifest) -> None:
        self.folder, self.id, self.manifest = folder, manifest.id, manifest

    def __getstate__(self) -> dict[str, str]:
        """Each step of a pipeline holds a copy, and a graph's size is limited, so workers read the manifest."""
        return {"folder": self.folder, "id": self.id}

    @cached_property
    def manifest(self) -> Manifest:
        return _read_again(self.folder, self.id)

    @classmethod
    def open(cls, folder: str | Path, jobs: Collection[str] = ()) -> Self:
        """`jobs` are those whose result will do; by default, any."""
        path = files.absolute(folder)
        if not files.exists(files.join(path, MANIFEST)):
            inner = files.inside(path, f"*/{MANIFEST}")
            if not inner and files.is_local(path) and not Path(path).exists():
                raise SitusError(f"{folder} does not exist. Name the --output of a job that has finished.")
            advice = f"Name one inside it, such as {files.parent_of(inner[-1].path)}" if inner else "Run the job again"
            raise SitusError(f"{folder} is not a finished run: it has no {MANIFEST}. {advice}.")
        manifest = Manifest.read(path)
        if jobs and manifest.job not in jobs:
            wanted = " or ".join(f"`situs {job}`" for job in jobs)
            raise SitusError(f"{folder} is a result of `situs {manifest.job}`. Name one of {wanted}.")
        return cls(path, manifest)

    @property
    def job(self) -> ExtractionJob:
        return EXTRACTIONS[self.manifest.job]

    @property
    def reference(self) -> RunReference:
        manifest = self.manifest
        return RunReference(folder=self.folder, job=manifest.job, key=manifest.key, started=manifest.started)

    @property
    def schemas(self) -> Mapping[str, pa.Schema]:
        """The tables that such a result has today."""
        manifest = self.manifest
        if manifest.job == ANALYSIS and manifest.run:
            return EXTRACTIONS[manifest.run.job].analysis_tables
        if job := JOBS.get(manifest.job):
            return {**job.tables, **{name: fixed.schema for name, fixed in job.fixed_tables.items()}}
        return {}

    def has(self, table: str) -> bool:
        """False for a table that is newer than the result, whose being empty says nothing about the documents."""
        return table in self.manifest.rows

    def require_facts(self) -> None:
        if not self.has("facts"):
            raise SitusError(f"{self.folder} was made before Situs read facts. Run `situs notes` again.")

    def parts(self, table: str | None = None) -> list[str]:
        """The names of a table's parts. A job's manifest lists those that the tables of its documents share."""
        if table is not None and not self.has(table) and table not in self.schemas:
            raise SitusError(f"{self.folder} has no table {table}. It has {', '.join(self.manifest.rows)}.")
        if table is None or (self.manifest.parts and table in JOBS[self.manifest.job].tables):
            return list(self.manifest.parts)
        if not self.has(table):
            return ["empty"]
        prefix, suffix = PART_PATTERN.split("*")
        paths = [name for name in self.manifest.files if name.startswith(f"{table}/")]
        paths = paths or [file.path for file in files.inside(self.folder, f"{table}/{PART_PATTERN}")]
        return sorted(files.name_of(path).removeprefix(prefix).removesuffix(suffix) for path in paths)

    def read_bytes(self, table: str, part: str) -> bytes:
        """A part as it is stored, checked against its digest. The first release wrote none."""
        name = part_name(table, part)
        try:
            content = files.read_bytes(files.join(self.folder, name))
        except OSError as error:
            raise self._damaged(name) from error
        if name in self.manifest.files and digest(io.BytesIO(content)) != self.manifest.files[name]:
            raise self._damaged(name)
        return content

    def read_part(
        self,
        table: str,
        part: str,
        columns: Sequence[str] | None = None,
        engine: Engine = "pyarrow",
        *,
        keep_dictionaries: bool = False,
    ) -> pa.Table:
        """With `keep_dictionaries`, strings stay dictionary-encoded, so that they are quick to write again."""
        schema = self.schemas.get(table, pa.schema([]))
        if not self.has(table):
            return schema.empty_table().select(columns or schema.names)
        content = self.read_bytes(table, part)
        try:
            dictionaries = dictionary_columns(schema) if keep_dictionaries else None
            file = pq.ParquetFile(
                pa.BufferReader(content), read_dictionary=dictionaries, page_checksum_verification=True
            )
            stored = file.schema_arrow.names
            newer = [field for field in schema if field.name not in stored and field.name in (columns or schema.names)]
            if engine == "fastparquet":
                rows = _with_fastparquet(content, file.schema_arrow)
            else:
                rows = file.read(columns if columns and not newer else None, use_threads=False)
        except (pa.ArrowException, OSError) as error:
            raise self._damaged(part_name(table, part)) from error
        if not newer:
            return rows
        backfill = self.job.backfill if self.manifest.job in EXTRACTIONS else {}
        for field in newer:
            fill = backfill.get((table, field.name))
            values = fill(rows, lambda other: self.read_part(other, part)) if fill else pa.nulls(len(rows), field.type)
            rows = rows.append_column(field, values)
        return rows.select(columns or list(dict.fromkeys([*schema.names, *stored])))

    def read(self, table: str, columns: Sequence[str] | None = None, engine: Engine = "pyarrow") -> pa.Table:
        parts = [self.read_part(table, part, columns, engine) for part in self.parts(table)]
        if not parts or sum(map(len, parts)) != self.manifest.rows.get(table, 0):
            raise self._damaged(table)
        return pa.concat_tables(parts)

    def damaged_file(self) -> str | None:
        """The first file that is missing, or is not as it was written."""
        for name, expected in self.manifest.files.items():
            path = files.join(self.folder, name)
            if not files.exists(path):
                return path
            with files.open_file(path) as file:
                if digest(file) != expected:
                    return path
        return None

    def _damaged(self, name: str) -> SitusError:
        path = files.join(self.folder, name)
        return SitusError(f"{path} is missing or damaged. Restore it, or delete that result and make it again.")


@lru_cache(4)
def _read_again(folder: str, id_: str) -> Manifest:
    manifest = Manifest.read(folder)
    if manifest.id != id_:
        raise JobError(f"{folder} was replaced while this job read it. Run the job again.")
    return manifest


def load_table(folder: str | Path, table: str, *, engine: Engine = "pyarrow") -> "pd.DataFrame":
    """A table of a finished run. Both engines give the same frame, with nullable integers and flags kept as such."""
    import pandas as pd

    if engine not in ("pyarrow", "fastparquet"):
        raise SitusError(f'engine must be "pyarrow" or "fastparquet", not {engine!r}.')
    rows = Run.open(folder).read(table, engine=engine)
    frame = rows.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}.get)
    lists = [field.name for field in rows.schema if pa.types.is_list(field.type)]
    return frame.assign(**{name: pd.Series(rows[name].to_pylist(), dtype=object) for name in lists})


def _with_fastparquet(content: bytes, schema: pa.Schema) -> pa.Table:
    import fastparquet

    frame = fastparquet.ParquetFile(io.BytesIO(content)).to_pandas()
    # Without statistics to rule nulls out, fastparquet's types vary with the values; the file's schema settles them.
    return pa.table([pa.array(frame[name], from_pandas=True) for name in schema.names], schema.names).cast(schema)
