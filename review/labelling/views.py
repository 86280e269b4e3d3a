"""An offer as the page takes it. Text is cut into words here, since JavaScript counts offsets otherwise than Python."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from ...models.events.case_labels import questions_of
from ...models.labels.records import CaseLabel, EventLabel
from ...models.text.parsing import Sentence
from .batches import warning
from .figures import opinions
from .offers import DISAGREEMENT, Line, Offer, Way
from .project import Project
from .session import Session

_SENTENCES_AROUND = 150
_LONGEST_GAP = 200

Json = dict[str, Any]


def overview(project: Project) -> Json:
    """What the page asks for once. The notes with no operation are counted under the empty name."""
    return {
        "job": project.job,
        "procedures": project.procedures,
        "known": [{"name": name, "synonyms": each.synonyms} for name, each in project.known.items()],
        "questions": {
            name: {variable: each._asdict() for variable, each in questions_of(project.known, name).items()}
            for name in project.known
        },
        "counts": {name or "": len(ids) for name, ids in project.ids.items()},
        "notices": project.notices,
    }


def screen(session: Session, way: Way, offer: Offer | None) -> Json:
    queue = session.queue
    picker = queue.synced()
    labelled, total = picker.progress() if picker and not queue.is_preview else (0, None)
    progress = {
        "labelled": labelled,
        "total": total,
        "pool": queue.turn + 1,
        "pools": len(queue.pools),
        "reading": queue.reading,
    }
    view: Json = {"progress": progress, "failure": queue.failure}
    if offer is None:
        waiting = {"skipped": len(session.skipped[way]), "held": bool(queue.held_by_others(session))}
        return view | waiting | {"kind": "reading" if queue.reading else "empty"}
    view |= {"offer": offer.id, "reason": offer.reason, "confidence": offer.confidence}
    return view | (_batch(session, offer) if offer.way == "batch" else _single(session, offer))


def in_document(line: Line) -> Json:
    """A line's first copy, among the sentences around it."""
    (anchor, start, _), sentences = line.places[0], line.document.sentences
    around = len(sentences) if isinstance(line.reading, CaseLabel) else _SENTENCES_AROUND
    first = max(line.sentence - around, 0)
    shown, end = [], sentences[first].start
    for sentence in sentences[first : line.sentence + around]:
        shown.append(_words(anchor.text, sentence, end))
        end = sentence.end
    return {"document": anchor.id, "sentences": shown, "sentence": line.sentence - first, "start": start}


def _single(session: Session, offer: Offer) -> Json:
    (line,), queue = offer.lines, session.queue
    view = in_document(line) | {"kind": "single", "label": offer.shown(line), "reading": line.reading}
    if isinstance(line.reading, EventLabel):
        others = [word for words in view["sentences"] for word in words if word["start"] != view["start"]]
        saved = queue.labels_in(line.places[0].anchor, [word["start"] for word in others])
        for word in others:
            if label := saved.get(word["start"]) or offer.readings.get(word["start"]):
                word |= {"label": label, "saved": word["start"] in saved}
    if offer.reason == DISAGREEMENT:
        view["opinions"] = opinions(queue.store, queue.task.name).get(offer.keys[0], {})
    return view | {"earlier": bool(line.earlier)}


def _batch(session: Session, offer: Offer) -> Json:
    saved, members = session.line_labels(offer), []
    sentences = [line.document.sentences[line.sentence] for line in offer.lines]
    for number, (line, sentence) in enumerate(zip(offer.lines, sentences)):
        anchor, start, _ = line.places[0]
        words = _words(anchor.text, sentence, sentence.start)
        for word, differs in zip(words, differences(sentences[0].words, sentence.words)):
            word["differs"] = differs
        labels = {"label": offer.shown(line), "reading": line.reading, "saved": saved.get(number)}
        members.append({"words": words, "start": start, "count": len(line.places), **labels})
    return {
        "kind": "batch",
        "label": offer.common,
        "members": members,
        "warning": warning(offer.confidence, session.corrected_batches),
    }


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
