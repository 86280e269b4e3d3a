"""A result folder: `<table>/situs-<part>.parquet` files, and a manifest that is written last."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import pyarrow as pa
import pyarrow.parquet as pq

from ...models.errors import SitusError
from . import files

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
LOCK = ".situs.lock"
PART_PATTERN = "situs-*.parquet"
"""Situs deletes only files named like this, so the name is one that no other writer gives."""


def part_path(folder: str, table: str, part: str) -> str:
    return files.join(folder, table, PART_PATTERN.replace("*", part))


def write_part(folder: str, table: str, part: str, rows: pa.Table) -> None:
    """Write one file of a table. Writing the same part again replaces it, so a runner may retry."""
    sink = pa.BufferOutputStream()
    # fastparquet misreads a list that is not dictionary-encoded. Statistics would copy text into the footer, which
    # tools print freely.
    pq.write_table(rows, sink, compression="zstd", use_dictionary=True, write_statistics=False)
    files.write_bytes(part_path(folder, table, part), memoryview(sink.getvalue()))


def write_manifest(folder: str, manifest: dict[str, Any]) -> None:
    """Mark a folder as finished. `manifest` has at least `job` and `rows`, the row count of each table."""
    content = {"format": "situs", "format_version": FORMAT_VERSION, **manifest}
    files.write_bytes(files.join(folder, MANIFEST), (json.dumps(content, indent=1) + "\n").encode())


@dataclass(frozen=True)
class Run:
    """A finished result. In an extraction run, all of a document's rows are in the same part of each table."""

    folder: str
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: str | Path, jobs: Sequence[str] = ()) -> Self:
        """`jobs` are those whose result will do; by default, any."""
        path = files.join(files.absolute(folder), MANIFEST)
        if not files.exists(path):
            inner = files.inside(files.parent_of(path), f"*/{MANIFEST}")
            advice = f"Name one inside it, such as {files.parent_of(inner[-1].path)}" if inner else "Run the job again"
            raise SitusError(f"{folder} is not a finished run: it has no {MANIFEST}. {advice}.")
        try:
            manifest = json.loads(files.read_bytes(path))
            version, job, _ = manifest["format_version"], manifest["job"], manifest["rows"]
        except (ValueError, KeyError, TypeError) as error:
            raise SitusError(f"{path} was not written by Situs, or is damaged. Name another folder.") from error
        if version != FORMAT_VERSION:
            raise SitusError(
                f"{folder} has format version {version}, and this Situs reads {FORMAT_VERSION}. Upgrade it."
            )
        if jobs and job not in jobs:
            raise SitusError(f"{folder} is a result of `situs {job}`. Name one of `situs {'` or `situs '.join(jobs)}`.")
        return cls(files.parent_of(path), manifest)

    @property
    def job(self) -> str:
        return self.manifest["job"]

    def parts(self, table: str | None = None) -> list[str]:
        """The names of a table's parts. An extraction run lists them in its manifest, the same for every table."""
        if table is not None and table not in self.manifest["rows"]:
            raise SitusError(f"{self.folder} has no table {table}. It has {', '.join(self.manifest['rows'])}.")
        if table is None or "parts" in self.manifest:
            return list(self.manifest["parts"])
        prefix, suffix = PART_PATTERN.split("*")
        found = files.inside(self.folder, f"{table}/{PART_PATTERN}")
        return [files.name_of(file.path).removeprefix(prefix).removesuffix(suffix) for file in found]

    def read_part(self, table: str, part: str, columns: Sequence[str] | None = None) -> pa.Table:
        path = part_path(self.folder, table, part)
        try:
            return pq.ParquetFile(pa.BufferReader(files.read_bytes(path))).read(columns and list(columns), False)
        except (pa.ArrowException, OSError) as error:
            raise SitusError(f"{path} is missing or damaged. Restore it, or make that run again.") from error

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.concat_tables(self.read_part(table, part, columns) for part in self.parts(table))


def load_table(
    folder: str | Path, table: str, *, engine: Literal["pyarrow", "fastparquet"] = "pyarrow"
) -> "pd.DataFrame":
    """A table of a finished run. Both engines give the same frame, with nullable integers and flags kept as such."""
    import pandas as pd

    if engine not in ("pyarrow", "fastparquet"):
        raise SitusError(f'engine must be "pyarrow" or "fastparquet", not {engine!r}.')
    run = Run.open(folder)
    read = run.read_part if engine == "pyarrow" else lambda *name: _with_fastparquet(part_path(run.folder, *name))
    rows = pa.concat_tables(read(table, part) for part in run.parts(table))
    frame = rows.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}.get)
    lists = [field.name for field in rows.schema if pa.types.is_list(field.type)]
    return frame.assign(**{name: pd.Series(rows[name].to_pylist(), dtype=object) for name in lists})


def _with_fastparquet(path: str) -> pa.Table:
    import fastparquet

    with files.open_file(path) as file:
        frame, schema = fastparquet.ParquetFile(file).to_pandas(), pq.read_schema(file)
    # Without statistics to rule nulls out, fastparquet's types vary with the values; the file's schema settles them.
    return pa.table([pa.array(frame[name], from_pandas=True) for name in schema.names], schema.names).cast(schema)
