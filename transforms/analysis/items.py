"""What is clustered: a notes run's events, or a questions run's sentences, each with its context."""

from collections import defaultdict
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.comparison import surgeon_key
from ...models.similarity import Context, Contexts
from ..io.tables import FLAG, INTEGER, NUMBER, STRING
from .shuffles import stable_hash
from .source import Source, look_up, tuples

MEMBER = {
    "id": STRING,
    "document": STRING,
    "start": INTEGER,
    "end": INTEGER,
    "surgeon": INTEGER,
    "label": STRING,
    "confidence": NUMBER,
    "context": INTEGER,
}
EXAMPLE = {"sentence": STRING, "first": INTEGER, "last": INTEGER, "procedure": STRING, "negated": FLAG}
"""What a cluster shows of its representative. `first` and `last` are offsets in the sentence."""
_ITEM = pa.schema({**MEMBER, **EXAMPLE, "block": INTEGER, "words": STRING})


def event_items(part: int, source: Source) -> pa.Table:
    events = source.read("events", part)
    sentences = look_up(source.read("sentences", part), "sentence_id", events["sentence_id"])
    notes = source.read("notes", part, "note_id", "surgeon_id", "procedure")
    surgeons = [stable_hash(surgeon_key(surgeon)) for surgeon in notes["surgeon_id"].to_pylist()]
    notes = look_up(notes.append_column("surgeon", pa.array(surgeons, INTEGER)), "note_id", events["note_id"])
    steps = pc.binary_join(events["steps"], "+")
    columns = {
        **{name: events[name] for name in ("start", "end", "confidence", "negated")},
        "id": events["event_id"],
        "document": events["note_id"],
        "surgeon": notes["surgeon"],
        "label": pc.if_else(pc.equal(steps, ""), events["event_type"], steps),
        "sentence": sentences["text"],
        "first": pc.subtract(events["start"], sentences["start"]),
        "last": pc.subtract(events["end"], sentences["start"]),
        "procedure": notes["procedure"],
    }
    context_of = cache(Contexts(source.procedures).of_event)
    mentions = tuples(pa.table(columns), "procedure", "sentence", "first", "last", "negated")
    return _items(columns, [context_of(*mention) for mention in mentions])


def sentence_items(part: int, source: Source) -> pa.Table:
    found, relations = defaultdict(list), defaultdict(list)
    mentions = source.read("mentions", part)
    facts = ("sentence_id", "text", "laterality", "negated", "hypothetical", "experiencer")
    for sentence, text, side, negated, hypothetical, experiencer in tuples(mentions, *facts):
        marks = {"no": negated, "possible": hypothetical, "another's": experiencer == "other", side: side}
        found[sentence].append(" ".join([*(mark for mark, holds in marks.items() if holds), text.lower()]))
    links = source.read("relations", part, "trajector_id", "confidence")
    linked = look_up(mentions, "mention_id", links["trajector_id"])["sentence_id"].to_pylist()
    for sentence, confidence in zip(linked, links["confidence"].to_pylist()):
        relations[sentence].append(confidence)

    sentences = source.read("sentences", part)
    ids, count = sentences["sentence_id"].to_pylist(), len(sentences)
    labels = ["; ".join(found[id_]) for id_ in ids]
    columns = {
        "id": ids,
        "document": sentences["question_id"],
        "start": sentences["start"],
        "end": sentences["end"],
        "surgeon": np.zeros(count, np.int64),
        "label": [label or "none" for label in labels],
        "confidence": [min(relations[id_], default=None) for id_ in ids],
        "sentence": sentences["text"],
        "first": np.zeros(count, np.int64),
        "last": pc.subtract(sentences["end"], sentences["start"]),
        "procedure": [None] * count,
        "negated": [None] * count,
    }
    return _items(columns, list(map(Contexts({}).of_sentence, sentences["text"].to_pylist(), labels)))


def _items(columns: dict[str, object], contexts: list[Context]) -> pa.Table:
    hash_of = cache(stable_hash)
    hashed = {
        "block": [hash_of(context.block) for context in contexts],
        "context": [hash_of("|".join(context)) for context in contexts],
        "words": [context.words for context in contexts],
    }
    return pa.Table.from_pydict(columns | hashed, _ITEM)
