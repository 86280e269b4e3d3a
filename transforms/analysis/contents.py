"""A run and its analysis as the pages read them: some rows of a table, or a few documents."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..io.runs import Run
from .results import Row
from .source import Source

_KEPT_ROWS = 500_000
"""A table of up to this many rows is read once. A larger one is read a part at a time, whenever it is asked for."""


class Tables:
    def __init__(self, run: Run, analysis: Run, *, keeps_all: bool = False) -> None:
        """`keeps_all` is for a server, which asks again and again."""
        self.run, self.analysis, self._keeps_all = run, analysis, keeps_all
        source = Source.of_analysis(run, analysis)
        self.procedures, self.settings, self.made = source.procedures, source.settings, analysis.manifest.started
        self.sizes = dict.fromkeys((*run.schemas, *analysis.schemas), 0) | run.manifest.rows | analysis.manifest.rows
        self._kept: dict[str, pa.Table] = {}
        self._coded: dict[tuple[str, str], pa.DictionaryArray] = {}

    def rows(
        self, table: str, order: str = "", limit: int | None = None, unless: Row | None = None, **equal: Any
    ) -> list[Row]:
        """Those of the analysis whose columns have these values, or one of a list, and none of those in `unless`.

        `order` names columns, each with a minus if the largest comes first.
        """
        keys = [(name.lstrip("-"), "descending" if name[0] == "-" else "ascending") for name in order.split()]
        found = self.analysis.schemas[table].empty_table()
        for rows in self._parts(table):
            tests = [self._has(table, rows, name, value) for name, value in equal.items()]
            tests += [pc.invert(self._has(table, rows, name, value)) for name, value in (unless or {}).items()]
            found = pa.concat_tables([found, rows.filter(reduce(pc.and_, tests)) if tests else rows])
            found = found.take(pc.sort_indices(found, keys)[:limit]) if keys else found[:limit]
        return found.to_pylist()

    def documents(self, ids: Collection[str], tables: Iterable[str]) -> dict[str, dict[str, list[Row]]]:
        """By id, a document's rows in some of the run's tables. An id that the run lacks is left out."""
        column, parts, wanted = self.run.job.id_column, self.run.parts(), pa.array(list(ids), pa.string())
        tables, documents = list(tables), {}
        for part, own in zip(parts, self._ids):
            if found := own.filter(pc.is_in(own, wanted)).to_pylist():
                documents |= {id_: {table: [] for table in tables} for id_ in found}
                for table in tables:
                    rows = self.run.read_part(table, part)
                    for row in rows.filter(pc.is_in(rows[column], wanted)).to_pylist():
                        documents[row[column]][table].append(row)
        return documents

    @cached_property
    def _ids(self) -> list[pa.ChunkedArray]:
        """Those of the documents in each part."""
        job = self.run.job
        return [self.run.read_part(job.name, part, [job.id_column]).column(0) for part in self.run.parts()]

    def _parts(self, table: str) -> Iterator[pa.Table]:
        names = self.analysis.schemas[table].names
        if self.sizes[table] > _KEPT_ROWS and not self._keeps_all:
            return (self.analysis.read_part(table, part, names) for part in self.analysis.parts(table))
        if table not in self._kept:
            self._kept[table] = self.analysis.read(table, names).combine_chunks()
        return iter([self._kept[table]])

    def _has(self, table: str, rows: pa.Table, name: str, value: Any) -> Any:
        """None is a value like any other. Of a table that is kept, only the distinct values are compared."""
        wanted = pa.array(value if isinstance(value, list) else [value], rows[name].type)
        if table not in self._kept:
            return pc.is_in(rows[name], wanted)
        if (table, name) not in self._coded:
            self._coded[table, name] = rows[name].combine_chunks().dictionary_encode(null_encoding="encode")
        coded = self._coded[table, name]
        return pc.is_in(coded.dictionary, wanted).take(coded.indices)
