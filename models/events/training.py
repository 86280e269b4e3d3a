"""Train an event model, from scratch or on top of another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from ..errors import SitusError
from ..labels.records import LabelledNote
from ..learning.card import Card, ParserUsed
from ..learning.storage import StoredModel
from ..text.parsing import Parser
from .correction import Correction
from .examples import Examples, event_words
from .extractor import EventExtractor
from .fitting import fit_classifiers
from .lexicon import Lexicon
from .model import EventModel
from .paper import PaperClassifiers
from .procedure import load_procedures

_FEWEST_NOTES, _FEWEST_LABELS = 4, 100


def train(
    notes: Sequence[LabelledNote],
    *,
    features: Literal["situs", "paper"] = "situs",
    procedures: Path | str | None = None,
    parser: Parser | None = None,
) -> StoredModel:
    """Fit all the classifiers on these notes alone. It takes some thousands of labels to do well."""
    parser, loaded = parser or Parser(), load_procedures(procedures)
    counts = [len(note.words) for note in notes if note.words]
    if len(counts) < _FEWEST_NOTES or sum(counts) < _FEWEST_LABELS:
        raise SitusError(
            f"Training from scratch takes at least {_FEWEST_LABELS} labels in {_FEWEST_NOTES} notes. "
            "Label more, or build on the starter model."
        )
    known = event_words(notes, least=2)
    examples = Examples.of(notes, loaded, parser, known, Lexicon.current())
    classifiers = PaperClassifiers.fit(examples) if features == "paper" else fit_classifiers(examples, loaded)
    return EventModel(classifiers, known=known, lexicon=examples.mentions.lexicon).store(_card(notes, examples, parser))


def adapt(
    base: StoredModel | None,
    notes: Sequence[LabelledNote],
    *,
    procedures: Path | str | None = None,
    parser: Parser | None = None,
) -> StoredModel:
    """A model that is `base`, or nothing, with a correction for each procedure of the notes."""
    extractor = EventExtractor(base or blank_model(), procedures=procedures, parser=parser)
    model = extractor.model
    known = np.union1d(model.known, event_words(notes, least=1))
    examples = Examples.of(notes, extractor.procedures, extractor.parser, known, model.lexicon)
    corrections = []
    for name, candidates in extractor.examine(examples.mentions).items():
        occurrences = np.flatnonzero(np.isin(examples.mentions.note, candidates.note))
        rows = np.flatnonzero(examples.procedures == name)
        if len(rows):
            labelled = candidates.take(occurrences.searchsorted(examples.occurrences[rows]))
            corrections.append(Correction.fit(labelled, examples.labels(rows)))
    adapted = replace(model, corrections=(*model.corrections, *corrections), known=known)
    return adapted.store(_card(notes, examples, extractor.parser, base))


def blank_model() -> StoredModel:
    """A model that knows nothing, to start labelling without the starter's habits."""
    return EventModel().store(Card())


def _card(notes: Sequence[LabelledNote], examples: Examples, parser: Parser, base: StoredModel | None = None) -> Card:
    trained_on = {
        "notes": dict(sorted(Counter(draft.procedure for draft in examples.mentions.drafts).items())),
        "labels": sum(len(note.words) for note in notes),
    }
    return Card(trained_on=trained_on, built_on=base and base.as_base(), parser=ParserUsed.of(parser))
