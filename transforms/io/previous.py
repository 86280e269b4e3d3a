"""Compare an input with an earlier run, to find which of its documents can be reused."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.errors import SitusError
from ..extract.job_models import ExtractionModels
from .carrying import Carried, Redone
from .inputs import Piece, Survey
from .inputs.pieces import BATCH_BYTES
from .inputs.repeats import OLDER_VERSION
from .manifest import Changes
from .reading import EMPTY, digests, reasons_to_reject
from .runs import Run

_MOST_BYTES_HELD = 4 * BATCH_BYTES


@dataclass(frozen=True, kw_only=True)
class Difference:
    """How an input differs from the previous run's, found by comparing hashes."""

    unchanged: np.ndarray
    """The positions of the input that need no reading."""
    others: list[pa.Table] | None
    """The rest of its rows, unless they are too many to hold."""
    carried: list[Carried]
    redone: list[Redone]
    changes: Changes

    def remaining(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """The pieces that hold something new or changed, set to pass over the rest."""
        for piece in pieces:
            first, last = self.unchanged.searchsorted([piece.positions.start, piece.positions.stop])
            if last - first < len(piece.positions):
                yield replace(piece, unchanged=self.unchanged[first:last])


@dataclass
class _Tonight:
    """The ids of an input, by how their rows compare with the previous run."""

    same: dict[str, int] = field(default_factory=dict)
    """With the position of each."""
    new: set[str] = field(default_factory=set)
    """Added or changed."""
    emptied: set[str] = field(default_factory=set)
    rejected: set[str] = field(default_factory=set)
    """Not for being an older version, which says nothing of the latest."""
    others: list[pa.Table] | None = field(default_factory=list)
    """The rows that are not the same, until they are too many to hold."""

    @classmethod
    def of(cls, survey: Survey, known_digests: set[str]) -> Self:
        tonight, size = cls(), 0
        for table in survey.read():
            is_known = pa.array([digest in known_digests for digest in digests(table).to_pylist()], pa.bool_())
            is_same = pc.and_(is_known, table["reason"].is_null())
            same, rest = table.select(["id", "position"]).filter(is_same), table.filter(pc.invert(is_same))
            tonight.same.update(zip(same["id"].to_pylist(), same["position"].to_pylist()))
            size += rest.nbytes
            if size > _MOST_BYTES_HELD:
                tonight.others = None
            if rest and tonight.others is not None:
                tonight.others.append(rest)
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

    if not append and changes.removed > len(old) / 2:
        raise SitusError(
            f"The input lacks {changes.removed:,} of the {len(old):,} documents of {previous.folder}, or their texts. "
            "If it holds only new and changed ones, add --append. If the others are really gone, leave out --previous."
        )
    groups = {f"previous-{number:06}": group for number, group in enumerate(_groups(previous, stored, keep))}
    same_parser = {"parser", "parsing_code"}.isdisjoint(redone_for)
    return Difference(
        unchanged=np.sort(np.fromiter(tonight.same.values(), np.int64)),
        others=tonight.others,
        carried=[Carried(previous, *group) for group in groups.items() if not redone_for],
        redone=[Redone(previous, *group, type(models), same_parser) for group in groups.items() if redone_for],
        changes=changes,
    )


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
