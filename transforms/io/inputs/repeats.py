"""Choose among the rows that share an id."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ....models.arrays import Flags, Indices
from ....models.errors import SitusError
from ..dates import DateFormat

OLDER_VERSION, DUPLICATE, DIFFERENT_TEXTS = "older version", "duplicate id", "different texts under one id"
REASONS = (None, OLDER_VERSION, DUPLICATE, DIFFERENT_TEXTS)

_NUMBERED = re.compile(r"(?i)\s*v?(\d+(\.\d+)?)\s*")


class Verdict(IntEnum):
    """An index into REASONS."""

    TAKEN, OLDER_VERSION, DUPLICATE, DIFFERENT_TEXTS = range(4)


def group_numbers(ids: pa.ChunkedArray) -> Indices:
    """For each row, a number that it shares with the rows of the same id. Nulls all differ."""
    distinct = ids.unique()
    numbers = pc.index_in(ids, distinct, skip_nulls=True).fill_null(-1).to_numpy().astype(np.int64)
    numbers[numbers < 0] = len(distinct) + np.arange(ids.null_count)
    return numbers


def occurrences(groups: Indices) -> tuple[Indices, Indices]:
    """For each row, how many earlier rows are in its group, and the position of the group's last."""
    order = np.argsort(groups, kind="stable")
    firsts, ends = (groups[order].searchsorted(groups, side) for side in ("left", "right"))
    return np.argsort(order) - firsts, order[ends - 1]


def is_repeated(groups: Indices) -> Flags:
    return np.bincount(groups)[groups] > 1


def has_repeated_line(groups: Indices, lines: pa.ChunkedArray) -> Flags:
    """For each row, whether its note has any line number twice. Only then does it have versions."""
    line_numbers = group_numbers(lines)
    _, pairs = np.unique(groups * (line_numbers.max(initial=0) + 1) + line_numbers, return_inverse=True)
    return np.isin(groups, groups[is_repeated(pairs)])


def is_older(groups: Indices, versions: pa.ChunkedArray, among: Flags, other_dates: Sequence[str] = ()) -> Flags:
    """Whether a row's id has a later version. Where one of an id's versions is blank, none is known to be later.

    If the versions are dates, `other_dates` help to show whether the day or the month comes first.
    """
    ranks = np.full(len(groups), np.nan)
    if among.any():
        column = versions.unique().drop_null().to_pylist()
        ranks[among] = _as_numbers(versions.filter(among).to_pylist(), column, other_dates)
    latest = np.full(groups.max(initial=0) + 1, -np.inf)
    with np.errstate(invalid="ignore"):
        np.maximum.at(latest, groups, ranks)
    return ranks < latest[groups]


def _as_numbers(versions: list[str | None], column: list[str], other_dates: Sequence[str]) -> list[float]:
    numbered = {version: _NUMBERED.fullmatch(version) for version in column}
    if all(numbered.values()):
        return [float(match[1]) if version and (match := numbered[version]) else np.nan for version in versions]
    try:
        dates = DateFormat.of([*column, *other_dates], "the version column")
    except SitusError:
        return [np.nan] * len(versions)
    return [moment.timestamp() if (moment := dates.moment(version)) else np.nan for version in versions]


def judge_texts(groups: Indices, texts: Iterable[tuple[int, str | bytes | None]]) -> NDArray[np.int8]:
    """A Verdict for each row, given the position and text of those that compete for an id.

    Of copies, the first is taken. Of different texts none is, since the order of files says nothing of their age.
    """
    rows = defaultdict(list)
    for position, text in texts:
        words = (text or "").split()
        rows[groups[position]].append((position, hash(tuple(words)) if words else None))
    verdicts = np.zeros(len(groups), np.int8)
    for competing in rows.values():
        filled = [position for position, digest in competing if digest is not None]
        if len({digest for _, digest in competing} - {None}) > 1:
            verdicts[filled] = Verdict.DIFFERENT_TEXTS
        else:
            verdicts[filled[1:]] = Verdict.DUPLICATE
    return verdicts
