"""Read what is asserted of words and spans."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Indices
from ..parsing import Parses, Sentence
from ..plain_table import PlainTable
from ..table import WordTable
from .blanks import MARKS, unanswered
from .cues import has_cue
from .model import weigh_cues
from .outcomes import REVISIONS, Outcome
from .settings import Setting, setting_of
from .values import Assertion, Assertions


class Span(NamedTuple):
    """The words from `first` to `last`, inclusive, of sentence `number` of a document."""

    sentences: Sequence[Sentence]
    number: int
    first: int
    last: int


def read_places(
    table: WordTable, first: Indices, last: Indices | None = None, settings: Sequence[Setting] | None = None
) -> Assertions:
    """Read runs of a table's places, by the parse wherever it has one. `settings` has one for each of its sentences."""
    last = first if last is None else last
    assertions = weigh_cues(table, first, last)
    probabilities, certain = assertions.probabilities, np.eye(len(Assertion), dtype=np.float32)
    if settings is not None and any(settings):
        setting = np.array([each or Assertion.AFFIRMED for each in settings], np.intp)[table.sentence[first]]
        for outcome, alone, revised in REVISIONS:
            rows = setting == outcome
            probabilities[rows] += probabilities[rows][:, [alone]] * (certain[revised] - certain[alone])
        setting[setting >= min(Outcome)] = Assertion.AFFIRMED
        # What a sentence would affirm, its setting decides. "History of abscess: No" denies even the history.
        affirmed = probabilities[:, [Assertion.AFFIRMED]]
        probabilities += affirmed * (certain[setting] - certain[Assertion.AFFIRMED])
        overruled = np.isin(setting, (Assertion.DENIED, Assertion.UNANSWERED))
        probabilities[overruled] = certain[setting[overruled]]
    blank = unanswered(table)
    probabilities[blank[first] | blank[last]] = certain[Assertion.UNANSWERED]
    return assertions


def read_spans(
    spans: Sequence[Span], parses: Parses | None = None, source: PlainTable | None = None
) -> list[Assertion]:
    """Read spans of any number of documents.

    `parses` must hold each of their sentences that `has_cue`. With none, sentences are read from their words alone.
    """
    sentences = [span.sentences[span.number] for span in spans]
    keys = [(sentence.words, setting_of(span.sentences, span.number)) for sentence, span in zip(sentences, spans)]
    distinct = dict(zip(keys, sentences))
    if not any(setting or has_cue(words) or not MARKS.isdisjoint(words) for words, setting in distinct):
        return [Assertion.AFFIRMED] * len(spans)
    table, numbers = WordTable(list(distinct.values()), source), {key: number for number, key in enumerate(distinct)}
    if parses is not None:
        table = table.parsed(parses, np.flatnonzero([has_cue(words) for words, _ in distinct]))
    begins = table.begins[[numbers[key] for key in keys]]
    first, last = begins + [span.first for span in spans], begins + [span.last for span in spans]
    return read_places(table, first, last, [setting for _, setting in distinct]).likeliest
