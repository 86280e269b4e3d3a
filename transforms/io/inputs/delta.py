"""Tables whose log says which of their Parquet files and rows count: Delta is read, Iceberg and Hudi are refused."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ....models.errors import SitusError
from .. import files
from ..files import FileMetadata
from .formats import Layout, Parquet, as_string

_LOGS = {"Delta": "_delta_log/*.json", "Iceberg": "metadata/*.metadata.json", "Hudi": ".hoodie/hoodie.properties"}
_LOG_FILE = re.compile(
    r"(?P<Delta>.*)/_delta_log/[^/]*\.json|(?P<Iceberg>.*)/metadata/[^/]*\.metadata\.json|(?P<Hudi>.*)/\.hoodie[/_].*"
)
_DATA_FOLDERS = re.compile(r"(/data)?(/[^/]*=[^/]*)*$")


@dataclass(frozen=True, kw_only=True)
class DeltaFile(Parquet):
    """A live file of a Delta table. Workers read it as Parquet, so all of them see one version of the table."""

    schema: pa.Schema
    """The table's, without its partition columns."""
    partition: Mapping[str, str | None]
    deleted: NDArray[np.int64]

    def layout(self) -> Layout:
        return Layout(self.schema, super().layout().blocks)

    def rows(self, columns: Sequence[str], start: int = 0) -> Iterator[pa.Table]:
        in_file = super().layout().schema.names
        fields = {_stored_name(field): field for field in map(self.schema.field, columns)}
        # `start` counts live rows, so each deleted row before it moves it on by one.
        row = start + int(np.searchsorted(self.deleted - np.arange(len(self.deleted)), start, "right"))
        for table in super().rows([name for name in fields if name in in_file] or in_file[:1], row):
            is_live = ~np.isin(np.arange(row, row + len(table)), self.deleted)
            row += len(table)
            # A column that was added to the table is missing from its older files.
            arrays = [table[name] if name in in_file else pa.nulls(len(table), fields[name].type) for name in fields]
            arrays = [array.cast(field.type) for array, field in zip(arrays, fields.values())]
            yield pa.table(arrays, list(columns)).filter(is_live)

    def describe(self) -> list[dict[str, Any]]:
        return [file | {"deleted_rows": len(self.deleted), "columns": self.schema.names} for file in super().describe()]


def delta_tables(found: Sequence[FileMetadata], root: str, *, is_whole_folder: bool) -> list[str]:
    """The folders of the Delta tables that these files are in. A path may name just a partition of one."""
    folders = {root} | {files.parent_of(file.path) for file in found if file.path.endswith(".parquet")}
    folders |= {_DATA_FOLDERS.sub("", folder, count=1) for folder in folders}
    nearby = list(found)
    for folder in folders:
        is_listed = is_whole_folder and f"{folder}/".startswith(f"{root}/")
        if not is_listed and "=" not in files.name_of(folder):
            with suppress(SitusError):  # A user may have access to nothing above the input.
                nearby += [file for pattern in _LOGS.values() for file in files.inside(folder, pattern)]

    logs = [match for file in nearby if (match := _LOG_FILE.fullmatch(file.path))]
    tables = sorted({match["Delta"] for match in logs if match["Delta"]})
    for match in logs:
        kind = match.lastgroup or ""
        if match[kind] not in tables:
            raise SitusError(
                f"{match[kind]} is an Apache {kind} table, whose files hold deleted and overwritten rows too. "
                "Export its current rows to Parquet, and name that folder."
            )
    return tables


def live_files(folder: str, found: Sequence[FileMetadata], encoding: str) -> list[DeltaFile]:
    """Those among `found` that the table's latest version has."""
    try:
        from deltalake import DeltaTable
        from deltalake.exceptions import DeltaError
    except ImportError:
        raise SitusError(f"{folder} is a Delta table. Reading one needs the extra: install situs[delta].") from None
    try:
        table = DeltaTable(folder)
        actions = pa.table(table.get_add_actions())
        masks = pa.table(table.deletion_vectors())
    except (DeltaError, OSError) as error:
        raise SitusError(
            f"The log of the Delta table {folder} is damaged, or uses a feature that deltalake cannot read. "
            "Export its current rows to Parquet, and name that folder."
        ) from error

    partition_columns = table.metadata().partition_columns
    schema = pa.schema([field for field in pa.schema(table.schema().to_arrow()) if field.name not in partition_columns])
    deleted = {
        files.name_of(unquote(uri.as_py())): np.flatnonzero(~mask.values.to_numpy(zero_copy_only=False))
        for uri, mask in zip(masks["filepath"], masks["selection_vector"])
    }
    partitions = actions["partition"].to_pylist() if partition_columns else [{}] * len(actions)
    by_path, live = {file.path: file for file in found}, []
    for name, partition in zip(actions["path"].to_pylist(), partitions):
        path = files.join(folder, unquote(name))
        if path in by_path:
            file = DeltaFile(
                file=by_path[path],
                encoding=encoding,
                wanted=(),
                schema=schema,
                partition={column: as_string(value) for column, value in partition.items()},
                deleted=deleted.get(files.name_of(path), np.zeros(0, np.int64)),
            )
            live.append(file)
        elif not files.exists(path):
            raise SitusError(f"{path} is in the log of its Delta table, but is missing. Copy the whole table again.")
    return sorted(live, key=lambda file: file.path)


def _stored_name(field: pa.Field) -> str:
    return (field.metadata or {}).get(b"delta.columnMapping.physicalName", field.name.encode()).decode()
