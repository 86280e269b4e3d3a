"""Stock sentences, and the sums from which the likeness of notes follows. Both count each sentence's notes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import apache_beam as beam
import pyarrow as pa
import pyarrow.compute as pc
from apache_beam.pvalue import TaggedOutput

from ...models.comparison import FEWEST_NOTES, Cohort, Practice
from ..io.tables import INTEGER, NUMBER, STRING
from .practices import Roster, owners
from .results import Results
from .shuffles import Regroup, aggregate, buckets_for, scatter, stable_hash, unpack
from .source import Source, look_up, tuples

_FEWEST_USES, _LEAST_SHARE = 3, 0.1
_WHOSE = (*Cohort._fields, "surgeon_id")
_USES = pa.schema(
    {
        **dict.fromkeys((*_WHOSE, "sentence"), STRING),
        **dict.fromkeys(("key", "practice", "notes"), INTEGER),
        "weight": NUMBER,
    }
)


class CountSentences(beam.PTransform):
    """Part numbers in; writes `stock_sentences`. Out, what was Written, and (Whose, Practice) with likeness's sums."""

    def __init__(self, source: Source, results: Results, roster: Any) -> None:
        super().__init__()
        self.source, self.results, self.roster = source, results, roster

    def expand(self, input_or_inputs: Any) -> Any:
        buckets = buckets_for(self.source.rows("sentences"))
        read = input_or_inputs | beam.FlatMap(_read, self.source, self.roster).with_outputs("practices", main="uses")
        counted = (
            # By practice first, so that a sentence in every note reaches its bucket as one row a practice.
            read.uses
            | Regroup(["key", "practice"], buckets, _add)
            | beam.FlatMap(scatter, ["key"], buckets)
            | beam.GroupByKey()
            | beam.FlatMap(_finish, self.results, self.roster).with_outputs("practices", main="written")
        )
        return counted.written, (read.practices, counted.practices) | beam.Flatten()


def _read(part: int, source: Source, roster: Roster) -> Iterator[Any]:
    """Only sentences with an event count, which leaves out headings and the hospital's boilerplate."""
    sentences = source.read("sentences", part, "sentence_id", "note_id", "text")
    told = pc.is_in(sentences["sentence_id"], source.read("events", part, "sentence_id")["sentence_id"])
    read, notes = cache(_read_sentence), defaultdict(dict)
    for id_, text in tuples(sentences.filter(told), "note_id", "text"):
        key, sentence = read(text)
        notes[id_].setdefault(key, sentence)

    whose, rows = owners(part, source, roster), []
    for id_, own in notes.items():
        practice, weight = stable_hash(repr(whose[id_])), len(own) ** -0.5
        rows += [(*whose[id_], sentence, key, practice, 1, weight) for key, sentence in own.items()]
    if rows:
        yield _add(pa.table(list(zip(*rows)), schema=_USES))
    for key, count in Counter(whose[id_] for id_ in notes).items():
        yield TaggedOutput("practices", (key, Practice(Counter(worded=count))))


def _read_sentence(text: str) -> tuple[int, str]:
    sentence = " ".join(text.split())
    return stable_hash(sentence.lower()), sentence


def _add(uses: pa.Table) -> pa.Table:
    return aggregate(uses, ["key", "practice", *_WHOSE], sentence="min", notes="sum", weight="sum")


def _finish(bucket: tuple[int, Iterable[bytes]], results: Results, roster: Roster) -> Iterator[Any]:
    uses = unpack(bucket[1])
    assert uses is not None
    yield results.write("stock_sentences", bucket[0], _stock(uses, roster))
    for *whose, own, other in tuples(_products(uses), *_WHOSE, "own", "other"):
        sums = Practice(Counter({"own_product": own, "other_product": other}))
        yield TaggedOutput("practices", (tuple(whose), sums))


def _products(uses: pa.Table) -> pa.Table:
    """For each practice, the dot products of its notes' sum with itself and with that of the rest of its cohort."""
    keys = ["key", *Cohort._fields]
    numbered = uses.append_column("row", [pa.arange(0, len(uses))])
    cohorts = aggregate(numbered, keys, weight="sum", row="list")
    uses = uses.take(pc.list_flatten(cohorts["row"]))
    own, whole = uses["weight"].to_numpy(), cohorts["weight"].take(pc.list_parent_indices(cohorts["row"])).to_numpy()
    products = uses.append_column("own", [own * own]).append_column("other", [own * (whole - own)])
    return aggregate(products, _WHOSE, own="sum", other="sum")


def _stock(uses: pa.Table, roster: Roster) -> pa.Table:
    notes_of = {surgeon.id: surgeon.notes for surgeon in roster.values()}
    own = aggregate(uses, ["key", "surgeon_id"], sentence="min", notes="sum")
    whole = aggregate(own.append_column("surgeons", own["key"]), ["key"], notes="sum", surgeons="count")
    own = own.filter(pc.field("notes") >= _FEWEST_USES).sort_by([("notes", "descending"), ("key", "ascending")])
    whole = look_up(whole, "key", own["key"])
    surgeons = pa.array([notes_of[id_] for id_ in own["surgeon_id"].to_pylist()], INTEGER).to_numpy()
    notes, others = own["notes"].to_numpy(), sum(notes_of.values()) - surgeons
    other_notes = whole["notes"].to_numpy() - notes
    share, other_share = notes / surgeons, other_notes / others.clip(1)
    stock = {
        **{name: own[name] for name in ("surgeon_id", "sentence", "notes")},
        "share": share,
        "other_notes": other_notes,
        "other_surgeons": whole["surgeons"].to_numpy() - 1,
        "other_share": pa.array(other_share, mask=others == 0),
        "personal": (share - other_share) * (surgeons >= FEWEST_NOTES),
    }
    return pa.table(stock).filter(share >= _LEAST_SHARE)
