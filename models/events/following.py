"""Let the labels of words follow from those of their sentences, by a model's scores."""

from dataclasses import replace

import numpy as np

from ..event_types import ACTION, STEPLESS
from ..labels.records import EventLabel, LabelledNote, LabelledWord
from .correction import Candidates
from .steps.story import own_steps


def with_words(note: LabelledNote, candidates: Candidates) -> LabelledNote:
    """Each word gets its likeliest label among those that its sentence allows, and each step told gets a word."""
    names, own = candidates.procedure.labels, {step.id for step in own_steps(candidates.procedure)}
    marked = {word.end for word in note.words}
    words = list(note.words)
    for index in np.unique(candidates.sentence).tolist():
        sentence, found = note.document.sentences[index], candidates.take(candidates.sentence == index)
        told = note.steps_between(sentence.start, sentence.end) or set()
        # A step with a labelled word needs no other.
        wanted = told - {step for word in note.words if word.end in found.end for step in word.label.steps}
        likeliest = np.where([name in wanted or name not in own for name in names], found.scores, -np.inf).argmax(1)
        labels = [[names[label]] for label in likeliest.tolist()]
        for step in sorted(wanted - {names[label] for label in likeliest}):
            row = int(found.scores[:, names.index(step)].argmax())
            labels[row] = [*(name for name in labels[row] if name in wanted), step]
        for row, targets in enumerate(labels):
            # That a word is no event is only the model's opinion, unless the label overrules its choice.
            if found.end[row] not in marked and (likeliest[row] or found.scores[row].argmax() or targets[0] in own):
                event_type, steps = (targets[0], ()) if targets[0] in STEPLESS else (ACTION, tuple(targets))
                label = EventLabel(event_type, steps, bool(found.negation[row] > 0 and targets != [names[0]]))
                words.append(LabelledWord(int(found.start[row]), int(found.end[row]), label))
    return replace(note, words=words, sentences=(), steps_only=False)
