"""Line up labels with the candidate words of their notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..errors import SitusError
from ..learning.features import Keys, hashes
from ..text.parsing import Parser
from .arguments import anatomy_phrases
from .labels import Label, LabelledNote
from .lexicon import Lexicon
from .mentions import Mentions
from .narrative import narrative_finder
from .procedure import GENERIC, Procedures
from .recognition import Draft, Recognizer
from .records import ACTION, NOT_EVENT


@dataclass(frozen=True)
class Examples:
    """An entry an example. A word that performs two steps is two examples."""

    mentions: Mentions
    occurrences: Indices
    procedures: NDArray[np.str_]
    types: NDArray[np.str_]
    targets: NDArray[np.str_]
    """The step of an action, and the type of anything else."""
    negated: Flags

    @classmethod
    def of(
        cls, notes: Sequence[LabelledNote], procedures: Procedures, parser: Parser, known: Keys, lexicon: Lexicon
    ) -> Self:
        drafts = labelled_drafts(notes, procedures)
        parses = parser(chain.from_iterable(draft.to_parse for draft in drafts))
        mentions = Mentions(drafts, parses, lexicon, anatomy_phrases(procedures, lexicon.lists["parts"]), known)
        by_end = [{label.end: label for label in note.labels} for note in notes]
        by_start = [{label.start: label for label in note.labels} for note in notes]
        rows = []
        spans = mentions.spans(np.arange(len(mentions)))
        for occurrence, (note, (start, end)) in enumerate(zip(mentions.note.tolist(), spans)):
            unlabelled = Label(start, end, NOT_EVENT) if notes[note].complete else None
            # Either edge will do, since a labeller may cut "re-examined" otherwise than the tokenizer.
            if label := by_start[note].get(start) or by_end[note].get(end, unlabelled):
                procedure = drafts[note].procedure
                rows += [(occurrence, procedure, label.event_type, each, label.negated) for each in label.targets]
        if not rows:
            raise SitusError("No label falls on a word that could be an event. Check that the labels fit the notes.")
        return cls(mentions, *map(np.array, zip(*rows)))


def event_words(notes: Sequence[LabelledNote], *, least: int) -> Keys:
    """The words that are labelled as events at least so many times."""
    words = hashes(
        note.document.text[label.start : label.end].lower()
        for note in notes
        for label in note.labels
        if label.event_type != NOT_EVENT
    )
    keys, counts = np.unique(words, return_counts=True)
    return keys[counts >= least]


def labelled_drafts(notes: Sequence[LabelledNote], procedures: Procedures) -> list[Draft]:
    """Each note with the procedure and the narrative that its labels give, or else with those recognized."""
    documents = [replace(note.document, procedure=_procedure(note, procedures)) for note in notes]
    drafts = Recognizer(procedures)(documents, narrative_finder())
    return [
        replace(draft, procedure=draft.procedure or GENERIC, narrative=sorted(set(_labelled_sentences(note, draft))))
        for note, draft in zip(notes, drafts)
    ]


def _procedure(note: LabelledNote, procedures: Procedures) -> str | None:
    steps = {step for label in note.labels for step in label.steps}
    if any(label.event_type == ACTION and not label.steps for label in note.labels):
        raise SitusError("An ACTION label has no step. Give it one, or label it P_ACTION.")
    if note.procedure and note.procedure not in procedures:
        raise SitusError(f"The labels name the procedure {note.procedure}, which has no file. Add --procedures DIR.")
    if not steps:
        return note.procedure or note.document.procedure
    for name in [note.procedure] if note.procedure else procedures:
        if steps <= set(procedures[name].step_ids):
            return name
    raise SitusError(
        f"One note's labels have the steps {', '.join(sorted(steps))}, and its procedure does not have them all. "
        "Mend the labels, or add --procedures DIR."
    )


def _labelled_sentences(note: LabelledNote, draft: Draft) -> Iterator[int]:
    sentences = note.document.sentences
    starts = np.array([sentence.start for sentence in sentences])
    if note.narrative:
        start, end = note.narrative
        yield from (
            i for i, each in enumerate(sentences) if start < each.end and each.start < end and each.words[-1] != ":"
        )
    else:
        yield from draft.narrative
    yield from (
        index - 1 for index in starts.searchsorted([label.start for label in note.labels], "right").tolist() if index
    )
