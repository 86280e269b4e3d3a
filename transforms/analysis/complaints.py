"""Count a questions run's complaints by concept and by body region, and by whose and when they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc

from ..io.tables import INTEGER, STRING
from .results import Results, Written
from .schemas import COMPLAINT_COUNTS
from .shuffles import aggregate, buckets_for, scatter, stable_hash, unpack
from .source import Source, look_up, tuples
from .spread import Spread

_KEYS = {
    "complaints": ("concept_id", "concept_name", "region"),
    "complaint_totals": ("concept_id", "concept_name", "wording"),
    "regions": ("region",),
}
_COLUMN_OF = {"denied": "negated"}
_AFFIRMED = ("current", "past", "other")
_BEST_WORDS = 30
_RANK_DIGITS = 4


class CountComplaints(beam.PTransform):
    """Part numbers in; writes `complaints`, `complaint_totals` and `regions`, and gives what was Written."""

    def __init__(self, source: Source, results: Results) -> None:
        super().__init__()
        self.source, self.results = source, results

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs
            | Spread(_count_complaints, self.source, buckets_for(self.source.rows("phrases")))
            | beam.GroupByKey()
            | beam.Map(_write, self.results)
        )


def describe_complaints(part: int, source: Source) -> pa.Table:
    """A row a phrase, with what it counts under. `wording` is null unless it has no concept at all."""
    phrases = source.read("phrases", part)
    mentions = look_up(source.read("mentions", part), "mention_id", phrases["mention_id"])
    # Where no one concept says "lump on the neck", it counts as a lump, in the region of the neck.
    concept_id, concept_name = (
        pc.coalesce(*(table[f"{kind}_{field}"] for table in (phrases, mentions) for kind in ("concept", "broader")))
        for field in ("id", "name")
    )
    return pa.table(
        {
            **{name: phrases[name] for name in ("question_id", "phrase_id", "region")},
            "concept_id": concept_id,
            "concept_name": concept_name,
            "wording": pc.if_else(concept_id.is_null(), pc.utf8_lower(mentions["text"]), None),
            "broader": pc.and_(phrases["concept_id"].is_null(), concept_id.is_valid()),
            "status": mentions["status"],
        }
    )


def _count_complaints(part: int, source: Source, buckets: int) -> Iterator[tuple[tuple[str, int], bytes]]:
    complaints, words = (
        describe_complaints(part, source),
        dict(source.tuples("questions", part, "question_id", "words")),
    )
    for table, keys in _KEYS.items():
        counts, askers, examples = defaultdict(Counter), defaultdict(set), defaultdict(list)
        for (question, status, broader), key in zip(
            tuples(complaints, "question_id", "status", "broader"), tuples(complaints, *keys)
        ):
            counts[key][_COLUMN_OF.get(status, status)] += 1
            if status in _AFFIRMED:
                counts[key].update(complaints=1, broader=broader)
                askers[key].add(question)
            examples[key].append(_rank(question, words[question], is_plain=status == "current" and not broader))
        rows = [
            {**dict(zip(keys, key)), **{name: own[name] for name in COMPLAINT_COUNTS}, "questions": len(askers[key])}
            | {"key": stable_hash(repr(key)), "example": min(examples[key])}
            for key, own in counts.items()
        ]
        schema = dict.fromkeys((*keys, "example"), STRING) | dict.fromkeys((*COMPLAINT_COUNTS, "key"), INTEGER)
        scattered = scatter(pa.Table.from_pylist(rows, pa.schema(schema)), ["key"], buckets)
        yield from (((table, bucket), packed) for bucket, packed in scattered)


def _rank(question: str, words: int, *, is_plain: bool) -> str:
    """The best example sorts first: the writer's own complaint, with just that concept, in a message of a few lines."""
    return f"{int(not is_plain)}{min(abs(words - _BEST_WORDS), 999):0{_RANK_DIGITS - 1}}{question}"


def _write(bucket: tuple[tuple[str, int], Iterable[bytes]], results: Results) -> Written:
    (table, number), rows = bucket[0], unpack(bucket[1])
    totals = aggregate(rows, ["key", *_KEYS[table]], **dict.fromkeys(COMPLAINT_COUNTS, "sum"), example="min")
    totals = totals.append_column("example_question_id", pc.utf8_slice_codeunits(totals["example"], _RANK_DIGITS))
    return results.write(table, number, totals.sort_by([("complaints", "descending"), ("key", "ascending")]))
