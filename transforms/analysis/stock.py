"""Stock sentences, and the sums from which the likeness of notes follows. Both count each sentence's notes."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from apache_beam.pvalue import TaggedOutput
from scipy import sparse

from ...models.comparison.cases import Cohort, Trait
from ...models.comparison.tally import Tally, distinct, number_rows
from ..io.tables import INTEGER, STRING
from .census import Census, describe_notes
from .results import Results
from .shuffles import Bucket, aggregate, buckets_for, scatter, stable_hash, unpack
from .source import Source, look_up
from .spread import Spread
from .surgeons import to_cohorts

_FEWEST_USES, _LEAST_SHARE = 3, 0.1
_WHOSE = ("surgeon_id", *Cohort._fields)


class CountSentences(beam.PTransform):
    """Part numbers in; writes `stock_sentences`. Out, what was Written, and likeness's sums for `CompareSurgeons`."""

    def __init__(self, source: Source, results: Results, census: Any) -> None:
        super().__init__()
        self.source, self.results, self.census = source, results, census

    def expand(self, input_or_inputs: Any) -> Any:
        source, buckets = self.source, buckets_for(self.source.rows("sentences"))
        read = input_or_inputs | Spread(_read_sentences, source, self.census, buckets, tags=("cells",))
        counted = (
            # By practice first, so that a sentence in every note reaches its bucket as one row a practice.
            read.main
            | "By practice" >> beam.GroupByKey()
            | Spread(_add_uses, buckets)
            | "By sentence" >> beam.GroupByKey()
            | Spread(_write_stock, source, self.results, self.census, tags=("cells",))
        )
        return counted.main, (read.cells, counted.cells) | beam.Flatten()


def _read_sentences(part: int, source: Source, census: Census, buckets: int) -> Iterator[Any]:
    """Only sentences with an event count, which leaves out headings and the hospital's boilerplate."""
    sentences, notes = (
        source.read("sentences", part, "sentence_id", "note_id", "text"),
        describe_notes(part, source, census),
    )
    told = sentences.filter(
        pc.is_in(sentences["sentence_id"], source.read("events", part, "sentence_id")["sentence_id"])
    )
    texts, numbers = distinct(told["text"])
    spaced = [" ".join(text.split()) for (text,) in texts]
    keys = pa.array([stable_hash(text.lower()) for text in spaced], INTEGER).take(numbers)
    once, _ = number_rows(told["note_id"], keys)
    rows = pc.index_in(told["note_id"], notes["note_id"]).to_numpy()[once]
    sizes = np.bincount(rows, minlength=len(notes))
    practices, practice = distinct(*notes.select(_WHOSE).columns)
    uses = {
        **{name: notes[name].take(rows) for name in _WHOSE},
        "sentence": pa.array(spaced, STRING).take(numbers[once]),
        "key": keys.take(once),
        "practice": np.array([stable_hash(repr(each)) for each in practices], np.int64)[practice[rows]],
        "notes": np.ones(len(rows), np.int64),
        "weight": sizes[rows] ** -0.5,
    }
    yield from scatter(_add(pa.table(uses)), ["key", "practice"], buckets)
    yield from _as_cells(notes, source, worded=(sizes > 0) * 1.0)


def _as_cells(whose: pa.Table, source: Source, **totals: Any) -> Iterator[TaggedOutput]:
    rows = whose.select(_WHOSE).append_column("month", pa.nulls(len(whose), STRING))
    tally = Tally(
        rows, [Trait("total", name) for name in totals], sparse.csr_array(np.column_stack([*totals.values()]))
    )
    return (TaggedOutput("cells", pair) for pair in to_cohorts(tally, source))


def _add(uses: pa.Table) -> pa.Table:
    firsts, numbers = number_rows(uses["key"], uses["practice"])
    sums = aggregate(uses.append_column("number", [numbers]), ["number"], sentence="min", notes="sum", weight="sum")
    whose = uses.select(["key", "practice", *_WHOSE]).take(firsts[sums["number"].to_numpy()])
    return pa.table(
        {name: table[name] for table in (whose, sums.drop_columns("number")) for name in table.column_names}
    )


def _add_uses(bucket: Bucket, buckets: int) -> Iterator[tuple[int, bytes]]:
    return scatter(_add(unpack(bucket[1])), ["key"], buckets)


def _write_stock(bucket: Bucket, source: Source, results: Results, census: Census) -> Iterator[Any]:
    """Also gives the dot products of each practice's sum of notes with itself, and with the rest of its cohort's."""
    uses = unpack(bucket[1])
    yield results.write("stock_sentences", bucket[0], _stock(uses, census))
    _, numbers = number_rows(*uses.select(["key", *Cohort._fields]).columns)
    own = uses["weight"].to_numpy()
    yield from _as_cells(
        uses, source, own_product=own * own, other_product=own * (np.bincount(numbers, own)[numbers] - own)
    )


def _stock(uses: pa.Table, census: Census) -> pa.Table:
    notes_of = {surgeon.id: surgeon.notes for surgeon in census.roster.values()}
    own = aggregate(uses, ["key", "surgeon_id"], sentence="min", notes="sum")
    whole = aggregate(own, ["key"], notes="sum", surgeon_id="count")
    own = own.filter(pc.greater_equal(own["notes"], _FEWEST_USES)).sort_by(
        [("notes", "descending"), ("key", "ascending")]
    )
    whole = look_up(whole, "key", own["key"])
    surgeons = pa.array([notes_of[id_] for id_ in own["surgeon_id"].to_pylist()], INTEGER).to_numpy()
    notes, others = own["notes"].to_numpy(), sum(notes_of.values()) - surgeons
    other_notes = whole["notes"].to_numpy() - notes
    share, other_share = notes / surgeons, other_notes / others.clip(1)
    stock = {
        **{name: own[name] for name in ("surgeon_id", "sentence", "notes")},
        "share": share,
        "other_notes": other_notes,
        "other_surgeons": whole["surgeon_id"].to_numpy() - own["surgeon_id"].is_valid().to_numpy(),
        "other_share": pa.array(other_share, mask=others == 0),
    }
    return pa.table(stock).filter(share >= _LEAST_SHARE)
