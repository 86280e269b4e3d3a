"""An offer as the page takes it. Text is cut into words here, since JavaScript counts offsets otherwise than Python."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from ...models.text.parsing import Sentence
from .batches import Batch, warning
from .desk import Desk, Offer
from .labels import EventLabel
from .sitting import Single, Sitting

_SENTENCES_AROUND = 60
_LONGEST_GAP = 200

Json = dict[str, Any]


def screen(desk: Desk, who: str, offer: Offer | None) -> Json:
    with desk.lock:
        labelled, total = desk.sitting.progress() if desk.sitting else (0, 0)
        view: Json = {"kind": "reading" if desk.reading else "empty", "failure": desk.failure}
        view["progress"] = {"labelled": labelled, "total": total, "pool": desk.turn + 1, "pools": len(desk.pools)}
        view["progress"]["reading"] = desk.reading
        if offer is None:
            return view
        question = offer.question
        view |= {"offer": offer.id, "label": question.label, "confidence": question.confidence}
        if isinstance(question, Single):
            return view | _single(offer.sitting, question)
        return view | _batch(offer.sitting, question) | {"warning": warning(question, sum(desk.corrected[who]))}


def _single(sitting: Sitting, single: Single) -> Json:
    pool = sitting.pool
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
        if label := sitting.ledger.at.get(place):
            word |= {"label": label, "saved": True}
        elif (other := pool.places.get(place)) is not None:
            word["label"] = sitting.beliefs.suggest(int(pool.wording[other]))
    return {
        "kind": "single",
        "reason": single.reason,
        "earlier": sitting.ledger.label(single.item) if single.reason == "MISCLASSIFIED" else None,
        "document": anchor.id,
        "sentences": shown,
        "sentence": item.sentence - first,
        "start": item.start,
    }


def _batch(sitting: Sitting, batch: Batch) -> Json:
    pool, members = sitting.pool, []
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
