"""The latest version that any night has sent of each document, so that a later night cannot bring an older one back."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....models.arrays import Flags
from ..runs import Run
from ..tables import LATEST_VERSIONS
from . import repeats
from .documents import KEPT
from .headers import plain_name
from .sources import as_strings

SCHEMA = pa.schema({"id": pa.string(), "version": pa.string(), "column": pa.string()})
"""`column` names the version column, since the values of two such columns cannot be compared."""
# A night's few dates may not show whether the day comes first, so this many earlier ones are consulted too.
_DATES_CONSULTED = 10_000


@dataclass(frozen=True)
class Versions:
    latest: pa.Table
    """Of SCHEMA, with tonight's versions. It includes documents that were deleted or rejected."""
    is_superseded: Flags
    """For each row of the input, whether an earlier night sent a later version of its document."""

    @classmethod
    def of(cls, keys: pa.Table, column: str | None, earlier: pa.Table) -> Self:
        """`keys` has the id and version of each row of the input, and `column` is where the versions came from."""
        if column is None:
            return cls(earlier, np.zeros(len(keys), bool))
        column = plain_name(column)
        sent = _named(keys.filter(keys["id"].is_valid()), column)
        same_column = pc.equal(earlier["column"], column)
        comparable = earlier.filter(same_column)
        competing = pa.concat_tables([sent, comparable.filter(pc.is_in(comparable["id"], sent["id"]))])
        groups = repeats.group_numbers(competing["id"])
        other_dates = comparable["version"].unique()[:_DATES_CONSULTED].to_pylist()
        is_older = repeats.is_older(groups, competing["version"], repeats.is_repeated(groups), other_dates)

        standing = sent.filter(~is_older[: len(sent)])
        updated = standing.drop_null()
        others = earlier.filter(pc.invert(pc.and_(same_column, pc.is_in(earlier["id"], updated["id"]))))
        is_superseded = pc.and_not(keys["id"].is_valid(), pc.is_in(keys["id"], standing["id"]))
        return cls(pa.concat_tables([updated, others]).combine_chunks(), is_superseded.to_numpy())


def read_versions(run: Run) -> pa.Table:
    """A run of an earlier release has them only if its version column was among those of `--keep`."""
    if run.has(LATEST_VERSIONS):
        return run.read(LATEST_VERSIONS)
    columns = run.manifest.columns
    for name in run.manifest.kept:
        if "version" in columns and columns.get(KEPT + name) == columns["version"]:
            listed = run.read(run.job.name, [run.job.id_column, name])
            keys = pa.table({"id": listed[run.job.id_column], "version": as_strings(listed[name])})
            return _named(keys.drop_null(), plain_name(name))
    return SCHEMA.empty_table()


def _named(keys: pa.Table, column: str) -> pa.Table:
    """The distinct pairs of id and version, as a table of SCHEMA."""
    pairs = keys.group_by(["id", "version"], use_threads=False).aggregate([])
    return pairs.append_column("column", pa.repeat(column, len(pairs)))
