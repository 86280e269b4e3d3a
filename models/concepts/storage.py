"""The on-disk structures of a vocabulary. They are memory-mapped, so worker processes share one copy."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby, islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BLOCK_ROWS = 48
_CACHED_BLOCKS = 1024

_BLOCKS = pa.schema({"packed": pa.large_binary(), "size": pa.uint32()})
_ZSTD = pa.Codec("zstd", 9)
_HASHER = hashlib.blake2b(digest_size=8)
_KEY = np.dtype([("hash", "<u8"), ("value", "<u4")])
_ROWS = msgspec.msgpack.Decoder(list[msgspec.Raw])


def write_blocks(path: Path, fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    remaining = iter(rows)
    _write_packed(path, fields, [_pack(block) for block in iter(lambda: list(islice(remaining, BLOCK_ROWS)), [])])


def _pack(block: Sequence[Sequence[Any]]) -> tuple[bytes, int]:
    encoded = msgspec.msgpack.encode(block)
    return _ZSTD.compress(encoded, asbytes=True), len(encoded)


def _write_packed(path: Path, fields: Sequence[str], blocks: Sequence[tuple[bytes, int]]) -> None:
    packed, sizes = [packed for packed, _ in blocks], [size for _, size in blocks]
    with pa.ipc.new_file(str(path), _BLOCKS.with_metadata({"fields": " ".join(fields)})) as writer:
        writer.write_batch(pa.record_batch([packed, sizes], schema=_BLOCKS))


class Blocks:
    """Rows in small compressed blocks of MessagePack: reading a row unpacks one block, and decodes only that row."""

    def __init__(self, path: Path) -> None:
        file = pa.ipc.open_file(pa.memory_map(str(path)))
        self._fields = file.schema.metadata[b"fields"].decode().split()
        self._packed, sizes = file.get_batch(0).columns
        self._sizes: list[int] = sizes.to_pylist()
        self._undecoded = lru_cache(_CACHED_BLOCKS)(lambda block: _ROWS.decode(self._unpacked(block)))

    def __getitem__(self, row: int) -> list[Any]:
        block, offset = divmod(row, BLOCK_ROWS)
        return msgspec.msgpack.decode(self._undecoded(block)[offset])

    def rows(self, start: int = 0, stop: int | None = None) -> Iterator[list[Any]]:
        first, offset = divmod(start, BLOCK_ROWS)
        blocks = map(msgspec.msgpack.decode, map(self._unpacked, range(first, len(self._sizes))))
        return islice(chain.from_iterable(blocks), offset, None if stop is None else offset + stop - start)

    def columns(self, *names: str) -> Iterator[tuple[Any, ...]]:
        return map(itemgetter(*map(self._fields.index, names)), self.rows())

    def write_changed(self, path: Path, changes: Mapping[int, Sequence[Any]]) -> None:
        """Write a copy with some rows replaced, and any that follow the last one added."""
        blocks = list(zip(self._packed.to_pylist(), self._sizes))
        for number, changed in groupby(sorted(changes), key=lambda row: row // BLOCK_ROWS):
            start = number * BLOCK_ROWS
            rows = dict(enumerate(self.rows(start, start + BLOCK_ROWS), start)) | {row: changes[row] for row in changed}
            blocks[number : number + 1] = [_pack(list(rows.values()))]
        _write_packed(path, self._fields, blocks)

    def _unpacked(self, block: int) -> bytes:
        return _ZSTD.decompress(self._packed[block].as_buffer(), self._sizes[block], asbytes=True)


def content_digest(paths: Iterable[Path], snomed_expressions: bool) -> str:
    digest = hashlib.sha256(bytes([snomed_expressions]))
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def write_words(folder: Path, postings: Mapping[str, Sequence[int]], base: Path | None = None) -> dict[str, list[int]]:
    """Write every word with the rows of its concepts, and return the range of words of each initial.

    `base` is the folder of a vocabulary whose postings these are added to.
    """
    gaps = _read_gaps(base) if base else {}
    for word, added in postings.items():
        rows = sorted({*accumulate(gaps[word]), *added}) if word in gaps else added
        # The gaps between rows compress far better than the rows.
        gaps[word] = [b - a for a, b in pairwise([0, *rows])]
    words = sorted(gaps)
    write_blocks(folder / "words.arrow", ("word", "count"), ((word, len(gaps[word])) for word in words))
    write_blocks(folder / "postings.arrow", ("gaps",), ((gaps[word],) for word in words))
    initials, start = {}, 0
    for initial, group in groupby(words, key=lambda word: word[0]):
        initials[initial] = [start, start := start + len(list(group))]
    return initials


def _read_gaps(folder: Path) -> dict[str, list[int]]:
    words, postings = (Blocks(folder / f"{name}.arrow").rows() for name in ("words", "postings"))
    return {word: gaps for (word, _), (gaps,) in zip(words, postings)}


def key_hash(space: str, key: str) -> int:
    hasher = _HASHER.copy()  # quicker than making a new one
    hasher.update(f"{space}:{key}".encode())
    return int.from_bytes(hasher.digest(), "little")


def write_keys(folder: Path, items: Iterable[tuple[int, int]]) -> None:
    _save_keys(folder, np.fromiter(items, _KEY))


def _save_keys(folder: Path, table: NDArray[np.void]) -> None:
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
        self._starts = np.append(np.searchsorted(self._hashes, firsts), len(self._hashes)).astype(np.uint32).data

    def __contains__(self, wanted: int) -> bool:
        bucket = wanted >> _LOW_BITS
        return wanted in self._hashes[self._starts[bucket] : self._starts[bucket + 1]]

    def __getitem__(self, wanted: int) -> list[int]:
        end = self._starts[(wanted >> _LOW_BITS) + 1]
        start = stop = bisect_left(self._hashes, wanted, self._starts[wanted >> _LOW_BITS], end)
        while stop < end and self._hashes[stop] == wanted:
            stop += 1
        return self._values[start:stop].tolist() if stop > start else []

    def write_changed(self, folder: Path, changes: Mapping[int, int]) -> None:
        """Write a copy in which some hashes have a new value."""
        old, new = np.rec.fromarrays([self._hashes, self._values], _KEY), np.fromiter(changes.items(), _KEY)
        _save_keys(folder, np.concatenate([old[~np.isin(old["hash"], new["hash"])], new]))
