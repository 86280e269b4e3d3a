"""An offer as the page takes it. Text is cut into words here, since JavaScript counts offsets otherwise than Python."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from ...models.labels.records import EventLabel
from ...models.text.parsing import Sentence
from .batches import Batch, warning
from .picker import Picker, Single
from .work_queue import Offer, WorkQueue

_SENTENCES_AROUND = 60
_LONGEST_GAP = 200

Json = dict[str, Any]


def screen(queue: WorkQueue, who: str, offer: Offer | None) -> Json:
    with queue.lock:
        labelled, total = queue.picker.progress() if queue.picker else (0, 0)
        view: Json = {"kind": "reading" if queue.reading else "empty", "failure": queue.failure}
        view["progress"] = {"labelled": labelled, "total": total, "pool": queue.turn + 1, "pools": len(queue.pools)}
        view["progress"]["reading"] = queue.reading
        if offer is None:
            return view
        question = offer.question
        view |= {"offer": offer.id, "label": question.label, "confidence": question.confidence}
        if isinstance(question, Single):
            return view | _single(offer.picker, question)
        return view | _batch(offer.picker, question) | {"warning": warning(question, sum(queue.corrected[who]))}


def _single(picker: Picker, single: Single) -> Json:
    pool = picker.pool
    item = pool.items[single.item]
    anchor, sentences = pool.anchors[item.document], pool.documents[item.document].sentences
    first = max(item.sentence - _SENTENCES_AROUND, 0)
    shown, end = [], sentences[first].start
    for sentence in sentences[first : item.sentence + _SENTENCES_AROUND]:
        shown.append(_words(anchor.text, sentence, end))
        end = sentence.end
    for word in (word for words in shown for word in words) if isinstance(single.label, EventLabel) else ():
        place = anchor.key, word["start"]
        if word["start"] == item.start:
            continue
        if label := picker.pool_labels.at.get(place):
            word |= {"label": label, "saved": True}
        elif (other := pool.places.get(place)) is not None:
            word["label"] = picker.predictions.suggest(int(pool.wording[other]))
    return {
        "kind": "single",
        "reason": single.reason,
        "earlier": picker.pool_labels.label(single.item) if single.reason == "MISCLASSIFIED" else None,
        "document": anchor.id,
        "sentences": shown,
        "sentence": item.sentence - first,
        "start": item.start,
    }


def _batch(picker: Picker, batch: Batch) -> Json:
    pool, members = picker.pool, []
    usual = pool.sentence(pool.items[batch.items[0][0]]).words
    for items, suggestion in zip(batch.items, batch.suggestions):
        item = pool.items[items[0]]
        sentence = pool.sentence(item)
        words = _words(pool.anchors[item.document].text, sentence, sentence.start)
        for word, differs in zip(words, differences(usual, sentence.words)):
            word["differs"] = differs
        members.append({"words": words, "start": item.start, "count": len(items), "label": suggestion})
    return {"kind": "batch", "members": members, "size": batch.size}


def differences(usual: Sequence[str], words: Sequence[str]) -> list[bool]:
    """Whether each word differs from the usual sentence's. Where words are left out, the next one stands for them."""
    marks = [False] * (len(words) + 1)
    matcher = SequenceMatcher(None, [word.lower() for word in usual], [word.lower() for word in words], autojunk=False)
    for change, _, _, first, stop in matcher.get_opcodes():
        for place in range(first, max(stop, first + 1)) if change != "equal" else ():
            marks[min(place, len(words) - 1)] = True
    return marks[:-1]


def _words(text: str, sentence: Sentence, since: int) -> list[Json]:
    """Each word with the gap before it, counted from `since`."""
    return [
        {"gap": text[before:start][-_LONGEST_GAP:], "text": text[start:end], "start": start, "end": end}
        for before, start, end in zip([since, *sentence.ends], sentence.starts, sentence.ends)
    ]
