"""Line up labels with the candidate words of their notes."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices
from ..errors import SitusError
from ..event_types import ACTION, NOT_EVENT
from ..labels.records import EventLabel, LabelledNote, LabelledWord
from ..learning.features import Keys, hashes
from ..text.parsing import Parser
from .arguments import anatomy_phrases
from .lexicon import Lexicon
from .mentions import Mentions
from .narrative import narrative_finder
from .procedure import GENERIC, Procedures, built_in_procedures
from .recognition import Draft, Recognizer

NO_EXAMPLES = "No label falls on a word that could be an event. Check that the labels fit the notes."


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

    def labels(self, rows: Indices) -> list[EventLabel]:
        columns = zip(self.types[rows].tolist(), self.targets[rows].tolist(), self.negated[rows].tolist())
        return [EventLabel(type_, (step,) if type_ == ACTION else (), negated) for type_, step, negated in columns]

    def distinct(self, rows: Indices) -> Indices:
        """One for each word and label: a thousand copies of a sentence say no more of other sentences than one does."""
        words = self.mentions.word[self.occurrences[rows]].tolist()
        return np.array(sorted(dict(zip(zip(words, self.labels(rows)), rows.tolist())).values()), np.intp)

    @classmethod
    def of(
        cls, notes: Sequence[LabelledNote], procedures: Procedures, parser: Parser, known: Keys, lexicon: Lexicon
    ) -> Self:
        if examples := cls.among(labelled_mentions(notes, procedures, parser, known, lexicon), notes):
            return examples
        raise SitusError(NO_EXAMPLES)

    @classmethod
    def among(cls, mentions: Mentions, notes: Sequence[LabelledNote]) -> Self | None:
        """`mentions` are those of the notes' `labelled_drafts`. None if no label falls on one."""
        by_end = [{word.end: word.label for word in note.words} for note in notes]
        by_start = [{word.start: word.label for word in note.words} for note in notes]
        rows = []
        spans = mentions.spans(np.arange(len(mentions)))
        for occurrence, (note, (start, end)) in enumerate(zip(mentions.note.tolist(), spans)):
            unlabelled = EventLabel(NOT_EVENT) if notes[note].complete else None
            # Either edge will do, since a labeller may cut "re-examined" otherwise than the tokenizer.
            if label := by_start[note].get(start) or by_end[note].get(end, unlabelled):
                procedure = mentions.drafts[note].procedure
                rows += [(occurrence, procedure, label.event_type, each, label.negated) for each in label.targets]
        return cls(mentions, *map(np.array, zip(*rows))) if rows else None


def event_words(notes: Sequence[LabelledNote], *, least: int) -> Keys:
    """The words that are labelled as events at least so many times."""
    words = hashes(
        note.text[start:end].lower()
        for note in notes
        for start, end, label in note.words
        if label.event_type != NOT_EVENT
    )
    keys, counts = np.unique(words, return_counts=True)
    return keys[counts >= least]


def labelled_mentions(
    notes: Sequence[LabelledNote], procedures: Procedures, parser: Parser, known: Keys, lexicon: Lexicon
) -> Mentions:
    drafts = labelled_drafts(notes, procedures)
    parses = parser(chain.from_iterable(draft.to_parse for draft in drafts))
    return Mentions(drafts, parses, lexicon, anatomy_phrases(procedures, lexicon.lists["parts"]), known)


def as_generic(note: LabelledNote, procedures: Procedures) -> LabelledNote:
    """With the built-in generic step of its phase in place of each step."""
    phases = {step.phase: step.id for step in built_in_procedures()[GENERIC].steps}
    ids = {step.id: phases[step.phase] for step in procedures[procedure_of(note, procedures) or GENERIC].steps}
    words = [
        LabelledWord(
            start,
            end,
            EventLabel(label.event_type, (*dict.fromkeys(map(ids.__getitem__, label.steps)),), label.negated),
        )
        for start, end, label in note.words
    ]
    return replace(note, words=words, procedure=GENERIC)


def labelled_drafts(notes: Sequence[LabelledNote], procedures: Procedures) -> list[Draft]:
    """Each note with the procedure and the narrative that its labels give, or else with those recognized."""
    documents = [replace(note.document, procedure=procedure_of(note, procedures)) for note in notes]
    drafts = Recognizer(procedures)(documents, narrative_finder())
    return [
        replace(draft, procedure=draft.procedure or GENERIC, narrative=sorted(_labelled_sentences(note, draft)))
        for note, draft in zip(notes, drafts)
    ]


def procedure_of(note: LabelledNote, procedures: Procedures) -> str | None:
    """The one that a note's labels name, or that has their steps."""
    steps = note.steps
    if note.procedure and note.procedure not in procedures:
        raise SitusError(f"The labels name the procedure {note.procedure}, which has no file. Add --procedures DIR.")
    if not steps:
        return note.procedure
    for name in [note.procedure] if note.procedure else procedures:
        if steps <= set(procedures[name].step_ids):
            return name
    raise SitusError(
        f"One note's labels have the steps {', '.join(sorted(steps))}, and its procedure does not have them all. "
        "Mend the labels, or add --procedures DIR."
    )


def _labelled_sentences(note: LabelledNote, draft: Draft) -> set[int]:
    """Those of the narrative, less its headings, and any other that holds a label."""
    sentences, narrative = note.document.sentences, draft.narrative
    if note.narrative:
        start, end = note.narrative
        inside = (index for index, each in enumerate(sentences) if start < each.end and each.start < end)
        narrative = [index for index in inside if sentences[index].words[-1] != ":"]
    starts = [sentence.start for sentence in sentences]
    with_labels = {bisect_right(starts, each.start) - 1 for each in (*note.words, *note.sentences)}
    return {*narrative, *with_labels} - {-1}
