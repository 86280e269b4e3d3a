"""Reuse an earlier run: carry its rows over, or classify its documents again on its stored parses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.errors import SitusError
from ..extract.batches import REJECTED, Batch
from ..extract.job_models import ExtractionModels
from ..extract.stored_parses import read_parses
from . import files
from .inputs import Piece, Survey
from .inputs.documents import DOCUMENT, KEPT, ORIGIN
from .inputs.pieces import BATCH_BYTES
from .inputs.repeats import OLDER_VERSION
from .manifest import Changes
from .reading import EMPTY, Work, admit, digests, reasons_to_reject
from .runs import Run, part_name, row_count

_COST_OF_CARRYING = 0.05


@dataclass(frozen=True)
class Carried:
    """Parts of the previous run that become one part of this run, less the documents that changed or are gone."""

    run: Run
    name: str
    dropped: Mapping[str, pa.Array]
    """For each of those parts, the ids to leave out."""

    def read(self, table: str) -> pa.Table:
        parts = []
        for part, dropped in self.dropped.items():
            rows = self.run.read_part(table, part)
            # A document's rows lie together, so what stays is a few slices, which need no copying.
            is_dropped = pc.is_in(rows[self.run.job.id_column], dropped).to_numpy()
            edges = np.flatnonzero(np.diff(is_dropped, prepend=True, append=True)).tolist()
            parts += rows[:0], *(rows[start:stop] for start, stop in zip(edges[::2], edges[1::2]))
        return pa.concat_tables(parts)

    def batches(self) -> Iterator[Batch]:
        names = [name for name in self.run.job.tables if name != "rejects"]
        [(part, dropped), *others] = self.dropped.items()
        if others or len(dropped):
            tables, size = {name: self.read(name) for name in names}, 0
        else:
            tables, size = {name: self.run.read_bytes(name, part) for name in names}, self.run.manifest.parts[part]
        count, nothing = row_count(tables["texts"]), pa.unify_schemas([DOCUMENT, ORIGIN]).empty_table()
        counts = Counter({"documents.read": count, "documents.reused": count})
        yield Batch(self.name, nothing, nothing.select(REJECTED), counts, tables=tables, size=size)


@dataclass(frozen=True)
class Redone(Carried):
    """The same, when a model, an option or the code has changed."""

    kind: type[ExtractionModels]
    reuses_parses: bool

    def batches(self) -> Iterator[Batch]:
        job = self.run.job
        texts, listed = self.read("texts"), self.read(job.name)
        kept = listed.drop_columns(job.tables[job.name].names)
        source = files.join(self.run.folder, part_name("texts", next(iter(self.dropped))))
        origin = [pa.repeat(source, len(texts)), *(pa.nulls(len(texts), field.type) for field in list(ORIGIN)[1:])]
        documents = pa.table(
            [*texts.drop_columns("digest").columns, *kept.columns, *origin],
            [*DOCUMENT.names, *(KEPT + name for name in kept.column_names), *ORIGIN.names],
        )
        yield replace(
            admit(self.name, documents),
            parses=read_parses(self.read("parses")) if self.reuses_parses else {},
            earlier_labels=self.kind.labels(self.read(job.labels_table)),
        )


@dataclass(frozen=True)
class Difference:
    """How an input differs from the previous run's, found by comparing hashes."""

    unchanged: np.ndarray
    """The positions of the input that need no reading."""
    work: list[Work]
    effort: float
    """What `work` costs, in bytes of new text."""
    changes: Changes

    def remaining(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """The pieces that hold something new or changed, set to pass over the rest."""
        for piece in pieces:
            first, last = self.unchanged.searchsorted([piece.positions.start, piece.positions.stop])
            if last - first < len(piece.positions):
                yield replace(piece, unchanged=self.unchanged[first:last])


@dataclass(frozen=True)
class _Tonight:
    """The ids of an input, by how their rows compare with the previous run."""

    same: dict[str, int] = field(default_factory=dict)
    """With the position of each."""
    new: set[str] = field(default_factory=set)
    """Added or changed."""
    emptied: set[str] = field(default_factory=set)
    rejected: set[str] = field(default_factory=set)
    """Not for being an older version, which says nothing of the latest."""

    @classmethod
    def of(cls, survey: Survey, known_digests: set[str]) -> Self:
        tonight = cls()
        for table in survey.read():
            is_known = pa.array([digest in known_digests for digest in digests(table).to_pylist()], pa.bool_())
            is_same = pc.and_(is_known, table["reason"].is_null())
            same, rest = table.select(["id", "position"]).filter(is_same), table.filter(pc.invert(is_same))
            tonight.same.update(zip(same["id"].to_pylist(), same["position"].to_pylist()))
            for id_, reason in zip(rest["id"].to_pylist(), reasons_to_reject(rest)):
                if reason != OLDER_VERSION:
                    {None: tonight.new, EMPTY: tonight.emptied}.get(reason, tonight.rejected).add(id_)
        return tonight


def compare(survey: Survey, previous: Run, models: ExtractionModels, *, append: bool) -> Difference:
    stored = [previous.read_part("texts", part, [previous.job.id_column, "digest"]) for part in previous.parts()]
    old = pa.concat_tables(stored).rename_columns(["id", "digest"])
    tonight = _Tonight.of(survey, set(old["digest"].to_pylist()))

    def among(ids: Iterable[str]) -> np.ndarray:
        return pc.is_in(old["id"], pa.array(list(ids), pa.string())).to_numpy()

    is_same, is_changed = among(tonight.same), among(tonight.new)
    if append and "id" not in survey.columns and (repeated := int((is_same | is_changed).sum())):
        raise SitusError(
            f"The input has no ids, and {repeated:,} of its texts are in {previous.folder} too. They may be the same "
            "documents or other patients' from one template. Give --append an id column (see --id-column)."
        )
    # A row that is rejected leaves the earlier document in place, and only an empty text deletes it.
    is_gone = among(tonight.emptied - tonight.rejected) if append else np.ones(len(old), bool)
    keep = is_same | ~(is_changed | is_gone)
    earlier = previous.manifest.models
    redone_for = [name for name, value in models.fingerprints().items() if earlier.get(name) != value]
    changes = Changes(
        folder=previous.folder,
        added=len(tonight.new) - int(is_changed.sum()),
        changed=int(is_changed.sum()),
        removed=int((~keep & ~is_changed).sum()),
        unchanged=int(keep.sum()),
        redone_for=redone_for,
    )

    same_parser = {"parser", "parsing_code"}.isdisjoint(redone_for)
    reuse = partial(Redone, kind=type(models), reuses_parses=same_parser) if redone_for else Carried
    groups = enumerate(_groups(previous, stored, keep))
    work: list[Work] = [reuse(previous, f"previous-{number:06}", group) for number, group in groups]
    effort = len(work) * BATCH_BYTES * (1 if redone_for else _COST_OF_CARRYING)
    if not append and changes.removed > len(old) / 2:
        raise SitusError(
            f"The input lacks {changes.removed:,} of the {len(old):,} documents of {previous.folder}, or their texts. "
            "If it holds only new and changed ones, add --append. If the others are really gone, leave out --previous."
        )
    return Difference(np.sort(np.fromiter(tonight.same.values(), np.int64)), work, effort, changes)


def _groups(previous: Run, stored: list[pa.Table], keep: np.ndarray) -> Iterator[dict[str, pa.Array]]:
    """Small parts are joined, or nightly runs would gather more files every night."""
    group, size = {}, 0.0
    kept_by_part = np.split(keep, np.cumsum([len(table) for table in stored])[:-1])
    for (part, part_size), table, kept in zip(previous.manifest.parts.items(), stored, kept_by_part):
        if not kept.any():
            continue
        if group and size + part_size * kept.mean() > 1.5 * BATCH_BYTES:
            yield group
            group, size = {}, 0.0
        group[part] = table.column(0).filter(pa.array(~kept)).combine_chunks()
        size += part_size * kept.mean()
    if group:
        yield group
