"""Shuffle Arrow tables by hashed bucket. An element a row would cost more than all of the analysis."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
_ROWS_A_BUCKET = 100_000

Bucket = tuple[int, Iterable[bytes]]
"""What grouping gives: a bucket's number, and its packed tables."""


def buckets_for(rows: int) -> int:
    return 1 + rows // _ROWS_A_BUCKET


def stable_hash(text: str) -> int:
    """63 bits that are the same in every process, as Python's own hash is not."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1


def pack(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=_COMPRESSED) as writer:
        writer.write_table(table.combine_chunks())
    return sink.getvalue().to_pybytes()


def unpack(packed: Iterable[bytes]) -> pa.Table:
    return pa.concat_tables(pa.ipc.open_stream(each).read_all() for each in packed)


def split(table: pa.Table, buckets: NDArray[np.int64]) -> Iterator[tuple[int, bytes]]:
    """`buckets` has the bucket of each row."""
    order = np.argsort(buckets, kind="stable")
    numbers, firsts = np.unique(buckets[order], return_index=True)
    for number, rows in zip(numbers.tolist(), np.split(order, firsts[1:])):
        yield number, pack(table.take(rows))


def scatter(table: pa.Table, keys: Sequence[str], buckets: int) -> Iterator[tuple[int, bytes]]:
    """Rows with the same `keys`, which are columns of hashes, go to the same bucket."""
    return split(table, np.bitwise_xor.reduce([table[key].to_numpy() for key in keys]) % buckets)


def aggregate(table: pa.Table, keys: Sequence[str], **functions: str) -> pa.Table:
    """Group by `keys`, and apply a function to each column named, which keeps its name. "first" follows the rows."""
    grouped = table.group_by(list(keys), use_threads=False).aggregate(list(functions.items()))
    return grouped.rename_columns({f"{name}_{function}": name for name, function in functions.items()})
