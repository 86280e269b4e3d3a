"""What is clustered: a notes run's events, or a questions run's sentences, each with its context."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...models.arrays import Indices
from ...models.comparison.cases import surgeon_key
from ...models.comparison.tally import distinct
from ...models.similarity import Context, Contexts
from ..io.tables import FLAG, INTEGER, NUMBER, STRING
from .shuffles import stable_hash
from .source import Source, look_up, tuples

NO_SURGEON = 0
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
_OF_AN_EVENT = ("event_id", "note_id", "sentence_id", "start", "end", "event_type", "steps", "negated", "confidence")
_ITEM = pa.schema({**MEMBER, **EXAMPLE, "block": INTEGER, "words": STRING})


def event_items(part: int, source: Source) -> pa.Table:
    events = source.read("events", part, *_OF_AN_EVENT)
    sentences = look_up(source.read("sentences", part), "sentence_id", events["sentence_id"])
    notes = source.read("notes", part, "note_id", "surgeon_id", "procedure")
    surgeons = [stable_hash(key) if key else None for key in map(surgeon_key, notes["surgeon_id"].to_pylist())]
    notes = look_up(notes.append_column("surgeon", pa.array(surgeons, INTEGER)), "note_id", events["note_id"])
    steps = pc.binary_join(events["steps"], "+")
    columns = {
        **{name: events[name] for name in ("start", "end", "confidence", "negated")},
        "id": events["event_id"],
        "document": events["note_id"],
        "surgeon": notes["surgeon"].fill_null(NO_SURGEON),
        "label": pc.if_else(pc.equal(steps, ""), events["event_type"], steps),
        "sentence": sentences["text"],
        "first": pc.subtract(events["start"], sentences["start"]),
        "last": pc.subtract(events["end"], sentences["start"]),
        "procedure": notes["procedure"],
    }
    mentions, numbers = distinct(*(columns[name] for name in ("procedure", "sentence", "first", "last", "negated")))
    contexts = _contexts(source)
    return _items(columns, [contexts.of_event(*mention) for mention in mentions], numbers)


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
        "surgeon": np.full(count, NO_SURGEON),
        "label": [label or "none" for label in labels],
        "confidence": [min(relations[id_], default=None) for id_ in ids],
        "sentence": sentences["text"],
        "first": np.zeros(count, np.int64),
        "last": pc.subtract(sentences["end"], sentences["start"]),
        "procedure": [None] * count,
        "negated": [None] * count,
    }
    contexts = map(Contexts({}).of_sentence, sentences["text"].to_pylist(), labels)
    return _items(columns, list(contexts), np.arange(count))


@lru_cache(1)
def _contexts(source: Source) -> Contexts:
    """One for all of a process's parts, since it remembers the sentences that it has read."""
    return Contexts(source.procedures)


def _items(columns: dict[str, Any], contexts: list[Context], numbers: Indices) -> pa.Table:
    """`numbers` has the place of each item's context."""
    hash_of = cache(stable_hash)
    hashed = {
        "block": pa.array([hash_of(context.block) for context in contexts], INTEGER),
        "context": pa.array([stable_hash("|".join(context)) for context in contexts], INTEGER),
        "words": pa.array([context.words for context in contexts], STRING),
    }
    return pa.Table.from_pydict(columns | {name: values.take(numbers) for name, values in hashed.items()}, _ITEM)
