"""The two on-disk structures of a vocabulary. Both are memory-mapped, so worker processes share one copy."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

BLOCK_ROWS = 48

_BLOCKS = pa.schema({"packed": pa.large_binary(), "size": pa.uint32()})
_ZSTD = pa.Codec("zstd", 9)
_ROWS = msgspec.msgpack.Decoder(list[msgspec.Raw])


def write_blocks(path: Path, fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    remaining, packed, sizes = iter(rows), [], []
    while block := list(islice(remaining, BLOCK_ROWS)):
        encoded = msgspec.msgpack.encode(block)
        packed.append(_ZSTD.compress(encoded, asbytes=True))
        sizes.append(len(encoded))
    with pa.ipc.new_file(str(path), _BLOCKS.with_metadata({"fields": " ".join(fields)})) as writer:
        writer.write_batch(pa.record_batch([packed, sizes], schema=_BLOCKS))


class Blocks:
    """Rows in small compressed blocks of MessagePack: reading a row unpacks one block, and decodes only that row."""

    def __init__(self, path: Path) -> None:
        file = pa.ipc.open_file(pa.memory_map(str(path)))
        self._fields = file.schema.metadata[b"fields"].decode().split()
        self._packed, self._sizes = file.get_batch(0).columns

    def __getitem__(self, row: int) -> list[Any]:
        block, offset = divmod(row, BLOCK_ROWS)
        return msgspec.msgpack.decode(_ROWS.decode(self._unpacked(block))[offset])

    def rows(self, start: int, stop: int) -> Iterator[list[Any]]:
        first, offset = divmod(start, BLOCK_ROWS)
        blocks = map(msgspec.msgpack.decode, map(self._unpacked, count(first)))
        return islice(chain.from_iterable(blocks), offset, offset + stop - start)

    def column(self, name: str, start: int, stop: int) -> list[Any]:
        return list(map(itemgetter(self._fields.index(name)), self.rows(start, stop)))

    def _unpacked(self, block: int) -> bytes:
        return _ZSTD.decompress(self._packed[block].as_buffer(), self._sizes[block].as_py(), asbytes=True)


def content_digest(paths: Iterable[Path], snomed_expressions: bool) -> str:
    digest = hashlib.sha256(bytes([snomed_expressions]))
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def key_hash(space: str, key: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{space}:{key}".encode(), digest_size=8).digest(), "little")


def write_keys(folder: Path, items: Iterable[tuple[int, int]]) -> None:
    table = np.fromiter(items, dtype=[("hash", "<u8"), ("value", "<u4")])
    table = table[np.lexsort((table["value"], table["hash"]))]
    np.save(folder / "hashes.npy", table["hash"])
    np.save(folder / "values.npy", table["value"])


# What is left of a hash below the bits that pick its bucket.
_LOW_BITS = 49


class Keys:
    """A map from the 64-bit hash of a key to its values."""

    def __init__(self, folder: Path) -> None:
        # A memoryview gives Python integers, which bisect compares many times faster than NumPy's.
        self._hashes = np.load(folder / "hashes.npy", mmap_mode="r").data
        self._values = np.load(folder / "values.npy", mmap_mode="r").data
        # Hashes are spread evenly, so their first bits narrow a search to a few neighbors.
        firsts = np.arange(2 ** (64 - _LOW_BITS), dtype=np.uint64) << _LOW_BITS
        self._starts = [*np.searchsorted(self._hashes, firsts).tolist(), len(self._hashes)]

    def __getitem__(self, wanted: int) -> list[int]:
        end = self._starts[(wanted >> _LOW_BITS) + 1]
        start = stop = bisect_left(self._hashes, wanted, self._starts[wanted >> _LOW_BITS], end)
        while stop < end and self._hashes[stop] == wanted:
            stop += 1
        return self._values[start:stop].tolist() if stop > start else []
