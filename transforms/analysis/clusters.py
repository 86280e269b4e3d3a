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
from .items import EXAMPLE, MEMBER, NO_SURGEON
from .results import Results, Written
from .shuffles import Bucket, aggregate, buckets_for, pack, scatter, split, unpack
from .source import Source, look_up, tuples
from .spread import Spread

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
        buckets, results = buckets_for(self.items), self.results
        read = input_or_inputs | Spread(_read_items, self.source, self.read_items, buckets, tags=("members",))
        contexts = read.main | "By context" >> beam.GroupByKey() | Spread(_collapse, buckets, tags=("large",))
        large = AsDict(contexts.large | beam.CombinePerKey(max))
        clustered = (
            contexts.main
            | Spread(_divide, large, buckets)
            | "By block" >> beam.GroupByKey()
            | Spread(_cluster, buckets, tags=("heads",))
        )
        members = (
            (read.members, clustered.main)
            | "By part" >> beam.CoGroupByKey()
            | Spread(_write_members, results, buckets, tags=("votes",))
        )
        votes = members.votes | "By voter" >> beam.GroupByKey() | Spread(_add_votes, buckets)
        clusters = (clustered.heads, votes) | "By cluster" >> beam.CoGroupByKey() | Spread(_write_clusters, results)
        return (members.main, clusters) | beam.Flatten()


def _read_items(part: int, source: Source, read_items: ReadItems, buckets: int) -> Iterator[Any]:
    items = read_items(part, source)
    yield TaggedOutput("members", (part, pack(items.select(list(MEMBER)))))
    items = items.append_column("count", [np.ones(len(items), np.int64)])
    contexts = _distinct(items.append_column("part", [np.full(len(items), part, np.int32)]), part="first")
    yield from scatter(contexts, ["context"], buckets)


def _distinct(items: pa.Table, part: str) -> pa.Table:
    """A row a context, whose example is the item with the least id, whatever part that fell in."""
    totals = aggregate(items, ["context"], id="min", count="sum", part=part)
    examples = look_up(items.select(["id", *EXAMPLE, "block", "words"]), "id", totals["id"]).drop_columns("id")
    return pa.table(totals.columns + examples.columns, totals.column_names + examples.column_names)


def _collapse(bucket: Bucket, buckets: int) -> Iterator[Any]:
    """Also gives the large blocks, with the pieces that each needs. A bucket is an even sample of every block."""
    contexts = _distinct(unpack(bucket[1]), part="list")
    yield pack(contexts)
    blocks, counts = np.unique(contexts["block"].to_numpy(), return_counts=True)
    pieces = -(-counts * buckets // LARGEST_BLOCK)
    yield from (TaggedOutput("large", pair) for pair in zip(blocks[pieces > 1].tolist(), pieces[pieces > 1].tolist()))


def _divide(packed: bytes, large: Mapping[int, int], buckets: int) -> Iterator[tuple[int, bytes]]:
    """By a MinHash band, so that the contexts most alike stay together."""
    contexts = unpack([packed])
    blocks = contexts["block"].to_numpy().copy()
    for row in np.flatnonzero(np.isin(blocks, list(large))).tolist():
        band = int(band_keys([shingles(contexts["words"][row].as_py().split())])[0, 0]) >> 8
        blocks[row] ^= band % large[int(blocks[row])]
    return scatter(contexts.drop_columns("block").append_column("block", [blocks]), ["block"], buckets)


def _cluster(bucket: Bucket, buckets: int) -> Iterator[Any]:
    """Tells each part the `cluster` and `similarity` of its contexts that are in a cluster of two items or more."""
    contexts = unpack(bucket[1]).sort_by([("block", "ascending"), ("count", "descending"), ("context", "ascending")])
    found = np.array(list(cluster(tuples(contexts, "block", "words"))))
    representatives = found[:, 0].astype(np.int64)
    sizes = np.bincount(representatives, contexts["count"].to_numpy())
    contexts = contexts.append_column("cluster", contexts["context"].take(representatives))
    clustered = contexts.append_column("similarity", [found[:, 1]]).filter(sizes[representatives] > 1)

    parts = clustered["part"].combine_chunks()
    rows = clustered.select(["context", "cluster", "similarity"]).take(pc.list_parent_indices(parts))
    yield from split(rows, parts.flatten().to_numpy())
    heads = clustered.filter(pc.equal(clustered["context"], clustered["cluster"])).select(["cluster", "id", *EXAMPLE])
    yield from (TaggedOutput("heads", pair) for pair in scatter(heads, ["cluster"], buckets))


def _write_members(joined: Joined, results: Results, buckets: int) -> Iterator[Any]:
    part, packed = joined[0], [list(each) for each in joined[1]]
    if not all(packed):
        return
    items, clustered = map(unpack, packed)
    items = items.filter(pc.is_in(items["context"], clustered["context"]))
    found = look_up(clustered, "context", items["context"])
    columns = [_ids(found["cluster"]), *items.select(["id", "document", "start", "end"]).columns, found["similarity"]]
    yield results.write("cluster_members", part, pa.table(columns, results.schemas["cluster_members"].names))

    votes = {name: items[name] for name in _VOTE[1:]} | {"cluster": found["cluster"]}
    votes["count"] = np.ones(len(items), np.int64)
    votes["scored"] = pc.is_valid(items["confidence"]).cast(pa.int64())
    votes["confidence"] = pc.round(pc.multiply(items["confidence"].fill_null(0), _MILLION)).cast(pa.int64())
    yield from (TaggedOutput("votes", pair) for pair in scatter(_count(pa.table(votes)), _VOTE[:2], buckets))


def _add_votes(bucket: Bucket, buckets: int) -> Iterator[tuple[int, bytes]]:
    return scatter(_count(unpack(bucket[1])), ["cluster"], buckets)


def _count(votes: pa.Table) -> pa.Table:
    return aggregate(votes, _VOTE, count="sum", scored="sum", confidence="sum")


def _write_clusters(joined: Joined, results: Results) -> Iterator[Written]:
    bucket, (heads, votes) = joined[0], map(unpack, joined[1])
    heads = heads.sort_by("cluster")
    named = pc.if_else(pc.equal(votes["surgeon"], NO_SURGEON), None, votes["surgeon"])
    votes = votes.drop_columns("surgeon").append_column("surgeon", named)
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
    yield results.write("clusters", bucket, pa.table(clusters))


def _ids(clusters: pa.ChunkedArray) -> pa.Array:
    coded = clusters.combine_chunks().dictionary_encode()
    return pa.array([f"c{number:016x}" for number in coded.dictionary.to_pylist()], pa.string()).take(coded.indices)
