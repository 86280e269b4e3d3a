"""Cluster near-duplicates for batch labelling: collapse exact repeats, find the near ones, and tell each member."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from apache_beam.pvalue import AsDict, TaggedOutput

from ...models.similarity import cluster, shingles
from ...models.similarity.minhash import band_keys
from .items import EXAMPLE, MEMBER
from .results import Results, Written
from .shuffles import Regroup, aggregate, buckets_for, pack, scatter, split, unpack
from .source import Source, look_up, tuples

LARGEST_BLOCK = 200_000
"""The distinct contexts that one worker takes. A larger block is divided, which may part some near-duplicates."""
_MILLION = 1_000_000
"""Confidences are added as whole millionths, whose sum does not depend on the order."""
_VOTE = ("cluster", "surgeon", "label")

ReadItems = Callable[[int, Source], pa.Table]
Joined = tuple[int, tuple[Iterable[bytes], Iterable[bytes]]]


class Cluster(beam.PTransform):
    """Part numbers in; writes `clusters` and `cluster_members`, and gives what was Written.

    A part sends one row for each of its distinct contexts, so a sentence repeated a million times is no hot key.
    """

    def __init__(self, source: Source, results: Results, read_items: ReadItems, items: int) -> None:
        """`items` is how many there are in the whole run."""
        super().__init__()
        self.source, self.results, self.read_items, self.items = source, results, read_items, items

    def expand(self, input_or_inputs: Any) -> Any:
        buckets = buckets_for(self.items)
        read = input_or_inputs | beam.FlatMap(_read, self.source, self.read_items).with_outputs(
            "members", main="contexts"
        )
        contexts = read.contexts | "Collapse" >> Regroup(["context"], buckets, _collapse)
        large = AsDict(contexts | beam.FlatMap(_large_blocks, buckets) | beam.CombinePerKey(max))
        clustered = contexts | beam.Map(_divide, large) | "Verify" >> Regroup(["block"], buckets, _cluster)

        members = (
            (read.members | beam.MapTuple(_keep), clustered | beam.FlatMap(_to_parts))
            | "Members" >> beam.CoGroupByKey()
            | beam.FlatMap(_write_members, self.results).with_outputs("votes", main="written")
        )
        votes = members.votes | "Count" >> Regroup(_VOTE[:2], buckets, _count)
        clusters = (
            (
                clustered | beam.Map(_representatives) | "Heads" >> beam.FlatMap(scatter, ["cluster"], buckets),
                votes | "Votes" >> beam.FlatMap(scatter, ["cluster"], buckets),
            )
            | "Clusters" >> beam.CoGroupByKey()
            | beam.Map(_write_clusters, self.results)
        )
        return (members.written, clusters) | beam.Flatten()


def _read(part: int, source: Source, read_items: ReadItems) -> Iterator[Any]:
    items = read_items(part, source)
    yield TaggedOutput("members", (part, items))
    items = items.append_column("count", [np.ones(len(items), np.int64)])
    yield _distinct(items.append_column("part", [np.full(len(items), part, np.int32)]), part="first")


def _distinct(items: pa.Table, part: str) -> pa.Table:
    """A row a context, whose example is the item with the least id, whatever part that fell in."""
    example = dict.fromkeys(("id", *EXAMPLE, "block", "words"), "first")
    return aggregate(items.sort_by("id"), ["context"], **example, count="sum", part=part)


def _collapse(contexts: pa.Table) -> pa.Table:
    return _distinct(contexts, part="list")


def _large_blocks(contexts: pa.Table, buckets: int) -> Iterator[tuple[int, int]]:
    """Blocks with the number of pieces that they need. Each bucket is an even sample of every block."""
    blocks, counts = np.unique(contexts["block"].to_numpy(), return_counts=True)
    pieces = -(-counts * buckets // LARGEST_BLOCK)
    return zip(blocks[pieces > 1].tolist(), pieces[pieces > 1].tolist())


def _divide(contexts: pa.Table, large: Mapping[int, int]) -> pa.Table:
    """By a MinHash band, so that the contexts most alike stay together."""
    blocks = contexts["block"].to_numpy().copy()
    for row in np.flatnonzero(np.isin(blocks, list(large))).tolist():
        band = int(band_keys([shingles(contexts["words"][row].as_py().split())])[0, 0]) >> 8
        blocks[row] ^= band % large[int(blocks[row])]
    return contexts.drop_columns("block").append_column("block", [blocks])


def _cluster(contexts: pa.Table) -> pa.Table:
    """The contexts that are in a cluster of two items or more, each with its `cluster` and `similarity`."""
    contexts = contexts.sort_by([("block", "ascending"), ("count", "descending"), ("context", "ascending")])
    found = np.array(list(cluster(tuples(contexts, "block", "words"))))
    representatives = found[:, 0].astype(np.int64)
    sizes = np.bincount(representatives, contexts["count"].to_numpy())
    contexts = contexts.append_column("cluster", contexts["context"].take(representatives))
    return contexts.append_column("similarity", [found[:, 1]]).drop_columns("words").filter(sizes[representatives] > 1)


def _keep(part: int, items: pa.Table) -> tuple[int, bytes]:
    return part, pack(items.select(list(MEMBER)))


def _to_parts(clustered: pa.Table) -> Iterator[tuple[int, bytes]]:
    parts = clustered["part"].combine_chunks()
    rows = clustered.select(["context", "cluster", "similarity"]).take(pc.list_parent_indices(parts))
    return split(rows, parts.flatten().to_numpy())


def _representatives(clustered: pa.Table) -> pa.Table:
    return clustered.filter(pc.field("context") == pc.field("cluster")).select(["cluster", "id", *EXAMPLE])


def _write_members(joined: Joined, results: Results) -> Iterator[Any]:
    part, (items, clustered) = joined[0], map(unpack, joined[1])
    if items is None or clustered is None:
        return
    items = items.filter(pc.is_in(items["context"], clustered["context"]))
    found = look_up(clustered, "context", items["context"])
    columns = [_ids(found["cluster"]), *items.select(["id", "document", "start", "end"]).columns, found["similarity"]]
    yield results.write("cluster_members", part, pa.table(columns, results.schemas["cluster_members"].names))

    votes = {name: items[name] for name in _VOTE[1:]} | {"cluster": found["cluster"]}
    votes["count"] = np.ones(len(items), np.int64)
    votes["scored"] = pc.is_valid(items["confidence"]).cast(pa.int64())
    votes["confidence"] = pc.round(pc.multiply(items["confidence"].fill_null(0), _MILLION)).cast(pa.int64())
    yield TaggedOutput("votes", _count(pa.table(votes)))


def _count(votes: pa.Table) -> pa.Table:
    return aggregate(votes, _VOTE, count="sum", scored="sum", confidence="sum")


def _write_clusters(joined: Joined, results: Results) -> Written:
    bucket, (heads, votes) = joined[0], map(unpack, joined[1])
    assert heads is not None and votes is not None
    heads = heads.sort_by("cluster")
    sums = aggregate(votes, ["cluster"], count="sum", scored="sum", confidence="sum", surgeon="count_distinct")
    labels = aggregate(votes, ["cluster", "label"], count="sum").sort_by(
        [("count", "descending"), ("label", "ascending")]
    )
    sums, commonest = (look_up(table, "cluster", heads["cluster"]) for table in (sums, labels))
    size, scored = sums["count"].to_numpy(), sums["scored"].to_numpy()
    confidence = sums["confidence"].to_numpy() / np.maximum(scored, 1) / _MILLION
    clusters = {
        "cluster_id": _ids(heads["cluster"]),
        "size": size,
        "representative": heads["sentence"],
        "representative_id": heads["id"],
        "start": heads["first"],
        "end": heads["last"],
        "procedure": heads["procedure"],
        "surgeons": pc.if_else(heads["procedure"].is_valid(), sums["surgeon"], None),
        "label": commonest["label"],
        "negated": heads["negated"].fill_null(False),
        "agreement": commonest["count"].to_numpy() / size,
        "confidence": pa.array(confidence, mask=scored == 0),
    }
    return results.write("clusters", bucket, pa.table(clusters))


def _ids(clusters: pa.ChunkedArray) -> pa.Array:
    coded = clusters.combine_chunks().dictionary_encode()
    return pa.array([f"c{number:016x}" for number in coded.dictionary.to_pylist()], pa.string()).take(coded.indices)
