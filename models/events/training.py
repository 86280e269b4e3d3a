"""Train an event model, from scratch or on top of another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Literal

import numpy as np

from ..arrays import Indices
from ..errors import SitusError
from ..labels.records import EventLabel, LabelledNote
from ..learning.card import Card, ParserUsed
from ..learning.features import Keys
from ..learning.storage import StoredModel
from ..text.parsing import Parser
from .correction import Candidates, Correction
from .examples import NO_EXAMPLES, Examples, as_generic, event_words, labelled_drafts, labelled_mentions, procedure_of
from .extractor import EventExtractor
from .fitting import fit_classifiers
from .following import with_words
from .model import EventModel
from .paper import PaperClassifiers
from .procedure import GENERIC, OwnProcedures, Procedures, built_in_procedures, load_procedures
from .recognition import Draft
from .remembered import Remembered
from .remembered.words import given_words
from .steps.fitting import fit_step_model
from .steps.story import Story, own_steps

_FEWEST_NOTES, _FEWEST_LABELS = 4, 100
_MOST_UNLABELLED = 5000
_FEWEST_STEPS = 400
"""Over all notes, each counted once in a note. With fewer, the classifiers tell steps apart themselves."""


def train(
    notes: Sequence[LabelledNote],
    *,
    features: Literal["situs", "paper"] = "situs",
    procedures: Path | str | None = None,
    parser: Parser | None = None,
) -> StoredModel:
    """Fit all the classifiers on these notes alone. It takes some thousands of labels to do well."""
    parser, loaded = parser or Parser(), load_procedures(procedures)
    of_words = [note for note in notes if not note.steps_only]
    counts = [len(note.words) for note in of_words if note.words]
    if len(counts) < _FEWEST_NOTES or sum(counts) < _FEWEST_LABELS:
        raise SitusError(
            f"Training from scratch takes at least {_FEWEST_LABELS} labels of words in {_FEWEST_NOTES} notes. "
            "Label more, or build on the starter model."
        )
    model = EventModel(known=event_words(of_words, least=2))
    of_steps = [note for note in notes if own_steps(loaded[procedure_of(note, loaded) or GENERIC])]
    if features == "situs" and sum(len(note.steps) for note in of_steps) >= _FEWEST_STEPS:
        phases, built_in = [as_generic(note, loaded) for note in of_words], built_in_procedures()
        examples = Examples.of(phases, {**loaded, GENERIC: built_in[GENERIC]}, parser, model.known, model.lexicon)
        model = replace(model, classifiers=fit_classifiers(examples, built_in))
        del examples
        model = with_step_model(model, of_steps, loaded, parser)
    else:
        examples = Examples.of(of_words, loaded, parser, model.known, model.lexicon)
        classifiers = PaperClassifiers.fit(examples) if features == "paper" else fit_classifiers(examples, loaded)
        model = replace(model, classifiers=classifiers)
        if features == "situs" and (of_sentences := [note for note in notes if note.steps_only]):
            model = EventModel.load(adapt(model.store(Card()), of_sentences, procedures=procedures, parser=parser))
    return model.store(_card(notes, loaded, parser))


def with_step_model(
    model: EventModel, notes: Sequence[LabelledNote], procedures: Procedures, parser: Parser
) -> EventModel:
    mentions = labelled_mentions(notes, procedures, parser, model.known, model.lexicon)
    story = Story(mentions, procedures, np.exp(model.read_phases(mentions).scores))
    return replace(model, steps=fit_step_model(story, notes))


def adapt(
    base: StoredModel | None,
    notes: Sequence[LabelledNote],
    *,
    procedures: Path | str | None = None,
    parser: Parser | None = None,
) -> StoredModel:
    """A model that is `base`, or nothing, with a correction for each procedure of the notes. It keeps their labels."""
    extractor = EventExtractor(base or blank_model(), procedures=procedures, parser=parser)
    model = _corrected(extractor, [note for note in notes if note.words or not note.case])
    adapted = model.store(_card(notes, extractor.procedures, extractor.parser, base))
    return remember(adapted, notes, procedures=procedures, parser=extractor.parser)


def remember(
    stored: StoredModel, notes: Sequence[LabelledNote], *, procedures: OwnProcedures, parser: Parser
) -> StoredModel:
    """The model, made to give these labels wherever their sentences recur."""
    extractor = EventExtractor(stored, procedures=procedures, parser=parser)
    model, loaded = extractor.model, extractor.procedures
    given = (word for note in notes for word in given_words(note, procedure_of(note, loaded) or GENERIC))
    labelled = [(note.document, note.case) for note in notes if note.case]
    # The facts are compared with those that the right operation gives.
    as_named = [replace(document, procedure=label.procedure) for document, label in labelled]
    readings = zip(extractor.cases([document for document, _ in labelled]), extractor.cases(as_named))
    cases = [
        (*note, {fact.variable: fact for fact in (*named.facts, unaided.facts[0])})
        for note, (unaided, named) in zip(labelled, readings)
    ]
    remembered = Remembered(model.remembered.words.with_labels(given), model.remembered.cases.with_labels(cases))
    return replace(model, remembered=remembered).store(stored.card)


def _corrected(extractor: EventExtractor, notes: Sequence[LabelledNote]) -> EventModel:
    model = extractor.model
    if not notes:
        return model
    known = np.union1d(model.known, event_words([note for note in notes if not note.steps_only], least=1))
    notes = _with_words(notes, extractor)
    drafts, corrections = labelled_drafts(notes, extractor.procedures), []
    # One procedure at a time, so that only its words are in memory.
    for name in dict.fromkeys(draft.procedure for draft in drafts):
        is_own = [draft.procedure == name for draft in drafts]
        if training_set := _training_set(extractor, [*compress(notes, is_own)], [*compress(drafts, is_own)], known):
            corrections.append(Correction.fit(*training_set))
    if not corrections:
        raise SitusError(NO_EXAMPLES)
    return replace(model, corrections=(*model.corrections, *corrections), known=known)


def _training_set(
    extractor: EventExtractor, notes: Sequence[LabelledNote], drafts: Sequence[Draft], known: Keys
) -> tuple[Candidates, list[EventLabel]] | None:
    """From the notes of one procedure."""
    mentions = extractor.mentions(drafts, known)
    if not (examples := Examples.among(mentions, notes)):
        return None
    [candidates] = extractor.examine(mentions).values()
    rows = examples.distinct(np.arange(len(examples.occurrences)))
    chosen = examples.occurrences[rows]
    if candidates.familiar:
        chosen = np.append(chosen, _unlabelled(mentions.word, chosen))
    return candidates.take(chosen), examples.labels(rows)


def _unlabelled(words: Indices, labelled: Indices) -> Indices:
    """One occurrence of each other word of the distinct sentences, evenly thinned if they are many."""
    distinct, firsts = np.unique(words, return_index=True)
    others = firsts[~np.isin(distinct, words[labelled])]
    return others[:: 1 + len(others) // _MOST_UNLABELLED]


def blank_model() -> StoredModel:
    """A model that knows nothing, to start labelling without the starter's habits."""
    return EventModel().store(Card())


def _with_words(notes: Sequence[LabelledNote], extractor: EventExtractor) -> list[LabelledNote]:
    """A correction learns from words, so those of a labelled sentence follow from its label."""
    of_sentences = [note for note in notes if note.steps_only]
    followed = [
        with_words(of_sentences[number], candidates.take(candidates.note == number))
        for candidates in extractor.candidates(labelled_drafts(of_sentences, extractor.procedures)).values()
        for number in np.unique(candidates.note)
    ]
    return [*(note for note in notes if not note.steps_only), *followed]


def _card(
    notes: Sequence[LabelledNote], procedures: Procedures, parser: Parser, base: StoredModel | None = None
) -> Card:
    trained_on = {
        "notes": dict(sorted(Counter(procedure_of(note, procedures) or GENERIC for note in notes).items())),
        "labels": sum(len(note.words) + len(note.sentences) for note in notes),
    }
    return Card(trained_on=trained_on, built_on=base and base.as_base(), parser=ParserUsed.of(parser))
