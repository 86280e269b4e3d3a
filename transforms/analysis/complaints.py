"""Count a questions run's complaints by concept and by body region."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from ..io.tables import INTEGER
from .results import Results, Written
from .shuffles import aggregate, buckets_for, scatter, stable_hash, unpack
from .source import Source, look_up, tuples

_COUNTS = ("complaints", "questions", "negated", "hypothetical", "broader")
_KINDS = ("concept", "broader")
_KEYS = {"complaints": ("concept_id", "concept_name", "region"), "regions": ("region",)}


class CountComplaints(beam.PTransform):
    """Part numbers in; writes `complaints` and `regions`, and gives what was Written."""

    def __init__(self, source: Source, results: Results) -> None:
        super().__init__()
        self.source, self.results = source, results

    def expand(self, input_or_inputs: Any) -> Any:
        buckets = buckets_for(self.source.rows("phrases"))
        counted = (
            input_or_inputs
            | beam.FlatMap(_read, self.source, self.results, buckets)
            | beam.GroupByKey()
            | beam.Map(_write, self.results)
        )
        return (counted, input_or_inputs | beam.Map(_examples, self.source)) | beam.Flatten()


def _read(part: int, source: Source, results: Results, buckets: int) -> Iterator[tuple[tuple[str, int], bytes]]:
    phrases = source.read("phrases", part)
    mentions = look_up(source.read("mentions", part), "mention_id", phrases["mention_id"])
    # Where no one concept says "lump on the neck", it counts as a lump, in the region of the neck.
    concept = {
        f"concept_{part}": pc.coalesce(*(table[f"{kind}_{part}"] for table in (phrases, mentions) for kind in _KINDS))
        for part in ("id", "name")
    }
    is_broader = pc.and_(phrases["concept_id"].is_null(), concept["concept_id"].is_valid())
    facts = {"question_id": phrases["question_id"], "region": phrases["region"], "broader": is_broader, **concept}
    complaints = pa.table(facts | {name: mentions[name] for name in ("negated", "hypothetical")})
    for table, keys in _KEYS.items():
        counts, askers = defaultdict(Counter), defaultdict(set)
        for question, negated, hypothetical, broader, *key in tuples(
            complaints, "question_id", "negated", "hypothetical", "broader", *keys
        ):
            kind = "negated" if negated else "hypothetical" if hypothetical else "complaints"
            counts[tuple(key)][kind] += 1
            if kind == "complaints":
                askers[tuple(key)].add(question)
                counts[tuple(key)]["broader"] += broader
        rows = [
            {**dict(zip(keys, key)), **{n: own[n] for n in _COUNTS}, "questions": len(askers[key])}
            | {"key": stable_hash(repr(key))}
            for key, own in counts.items()
        ]
        rows = pa.Table.from_pylist(rows, results.schemas[table].append(pa.field("key", INTEGER)))
        yield from (((table, bucket), packed) for bucket, packed in scatter(rows, ["key"], buckets))


def _write(bucket: Any, results: Results) -> Written:
    (table, number), rows = bucket[0], unpack(bucket[1])
    assert rows is not None
    totals = aggregate(rows, ["key", *_KEYS[table]], **dict.fromkeys(_COUNTS, "sum"))
    return results.write(table, number, totals.sort_by([("complaints", "descending"), ("key", "ascending")]))


def _examples(part: int, source: Source) -> Written:
    """The report shows questions that have a few relations: those with dozens are lists, not questions."""
    relations = Counter(source.read("relations", part, "question_id")["question_id"].to_pylist())
    words = dict(source.tuples("questions", part, "question_id", "words"))
    rows = [
        {"question_id": id_, "part": part, "interest": min(count, 3) - words[id_] // 60}
        for id_, count in relations.items()
    ]
    return Written.showing("questions", pa.Table.from_pylist(rows))
