"""Read what is asserted of words and spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Indices
from ...learning.features import among
from ...learning.linear import Scores
from ..parsing import Parses, Sentence
from ..table import NOTHING, WordTable
from .cues import CUES
from .settings import Setting, setting_of
from .values import Assertion

_KINDS = {"no": Assertion.DENIED, "failure": Assertion.FAILED, "doubt": Assertion.CONSIDERED, "past": Assertion.HISTORY}


class Span(NamedTuple):
    """The words from `first` to `last`, inclusive, of sentence `number` of a document."""

    sentences: Sequence[Sentence]
    number: int
    first: int
    last: int


@dataclass(frozen=True)
class Assertions:
    """A row for each span that was asked about."""

    probabilities: Scores
    """A column for each `Assertion`."""
    cue: Indices
    """The place in the table of the cue that weighed most, or NOTHING."""

    @property
    def values(self) -> Indices:
        return self.probabilities.argmax(1)

    def are(self, *wanted: Assertion) -> Flags:
        return np.isin(self.values, wanted)


def read_places(
    table: WordTable, first: Indices, last: Indices | None = None, settings: Sequence[Setting] | None = None
) -> Assertions:
    """Read runs of a table's places. `settings` has one for each of its sentences."""
    kinds = np.zeros(len(table.places), np.intp)
    for match in CUES.find(table.lowered):
        kinds[match.last] = _KINDS[match.name]
    cue = table.previous(kinds > 0)[first]
    cue = np.where(cue > table.previous(among(table.form, "but ; so however"))[first], cue, NOTHING)
    values = kinds[cue]
    if settings is not None:
        given = np.array([-1 if each is None else each for each in settings], np.intp)[table.sentence[first]]
        values = np.where(given < 0, values, given)
    return Assertions(np.eye(len(Assertion), dtype=np.float32)[values], cue)


def read_spans(spans: Sequence[Span], parses: Parses | None = None) -> list[Assertion]:
    """Read spans of any number of documents. A sentence that `parses` lacks is read from its words alone."""
    if not spans:
        return []
    table = WordTable([span.sentences[span.number] for span in spans])
    first, last = (table.begins + column for column in np.array([span[2:] for span in spans]).T)
    settings = [setting_of(span.sentences, span.number) for span in spans]
    return [Assertion(value) for value in read_places(table, first, last, settings).values]
