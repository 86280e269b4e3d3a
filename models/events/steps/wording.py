"""What labels have taught about the words of each step. One table holds the weights of all operations."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...arrays import Indices, in_each_row
from ...learning.features import ABSENT, Features, Keys, combine, hashes
from ...learning.linear import KeyIndex, Linear, Scores
from ...text.table import either
from ..features import note_features
from ..procedure import GENERIC, SUBPHASES, Procedure, Step
from .story import Story, own_steps

_DEEPEST_NOUN = 4
_PARTS = 3
"""A word early in a note, in its middle and late in it are three features."""


class Evidence(NamedTuple):
    """How far each line and each word is worded as each step, from about 0 to 1."""

    lines: Scores
    words: Scores
    taught: Scores
    """For each line and step, the number of sentences that taught the step."""


class TaughtStep(NamedTuple):
    operation: int
    column: int
    signature: int
    """Of its id and name. A step of another file with the same two is the same step."""
    kind: int
    sentences: int

    @classmethod
    def of(cls, step: Step, *, operation: int, column: int, sentences: int) -> Self:
        signature, kind = _signature_and_kind(step)
        return cls(operation=operation, column=column, signature=signature, kind=kind, sentences=sentences)


@dataclass(frozen=True)
class Wording:
    """A feature's key is mixed with the operation's number, and the weights have a column a step of that operation."""

    lines: Linear
    words: Linear
    taught: tuple[TaughtStep, ...]
    _found: dict[Hashable, list[TaughtStep | None]] = field(default_factory=dict, repr=False)

    def steps_of(self, procedure: Procedure) -> list[TaughtStep | None]:
        """What was learned of each of its own steps, all from one operation."""
        steps = own_steps(procedure)
        key = tuple((step.id, step.name, step.shared_kind) for step in steps)
        if key not in self._found:
            self._found[key] = self._same_steps(steps) or self._same_kinds(steps)
        return self._found[key]

    def knows(self, procedure: Procedure) -> bool:
        return not own_steps(procedure) or any(self._same_steps(own_steps(procedure)))

    def __call__(self, story: Story) -> Evidence:
        found = [self.steps_of(procedure) for procedure in story.procedures]
        operations = np.array([next((each.operation for each in steps if each), 0) for steps in found])[story.procedure]
        columns = story.spread([[each.column if each else 0 for each in steps] for steps in found], np.intp)
        taught = story.spread([[each.sentences if each else 0 for each in steps] for steps in found])

        def scores(linear: Linear, features: Features, lines: Indices) -> Scores:
            by_column = feature_matrix(linear.index, of_operation(features, operations[lines])) @ linear.weights
            return in_each_row(by_column, columns.take(lines, 0)) * (taught > 0).take(lines, 0)

        lines = scores(self.lines, line_features(story), np.arange(len(story)))
        return Evidence(lines, scores(self.words, event_features(story), story.line), taught)

    def _same_steps(self, steps: tuple[Step, ...]) -> list[TaughtStep | None]:
        """An edited copy of a file keeps what was learned, and a file that merely shares its ids gets nothing."""
        signatures = [_signature_and_kind(step)[0] for step in steps]
        shared = Counter(each.operation for each in self.taught if each.signature in signatures)
        for operation, count in shared.most_common(1):
            known = {each.signature: each for each in self.taught if each.operation == operation}
            if 2 * count >= min(len(known), len(steps)):
                return [known.get(signature) for signature in signatures]
        return []

    def _same_kinds(self, steps: tuple[Step, ...]) -> list[TaughtStep | None]:
        """A new procedure borrows the laparoscopic steps of the operation that has the most of them."""
        kinds = [_signature_and_kind(step)[1] if step.shared_kind in SUBPHASES else None for step in steps]
        shared = Counter[int]()
        for each in self.taught:
            shared[each.operation] += each.sentences * (each.kind in kinds)
        operation = max(shared, key=shared.__getitem__, default=None)
        known: dict[int | None, TaughtStep] = {each.kind: each for each in self.taught if each.operation == operation}
        return [known.get(kind) for kind in kinds]

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        weights = self.lines.to_arrays(f"{name}.lines") | self.words.to_arrays(f"{name}.words")
        return weights | {f"{name}.taught": np.array(self.taught, np.uint32)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], name: str) -> Self:
        lines, words = (Linear.from_arrays(arrays, f"{name}.{part}") for part in ("lines", "words"))
        return cls(lines, words, tuple(map(TaughtStep._make, arrays[f"{name}.taught"].tolist())))


def _signature_and_kind(step: Step) -> list[int]:
    return hashes([f"{step.id} {step.name}", step.shared_kind]).tolist()


def line_features(story: Story) -> Features:
    """A line's words, by their beginnings and topics, alone, in pairs, and with the verb that governs them."""
    table, topic, is_content = story.mentions.table, story.mentions.topic, story.is_content
    stem, short = table.hashed(itemgetter(slice(6))), table.hashed(itemgetter(slice(4)))
    places, lines = story.meant, story.token_line
    verb, governor = table.head[story.tokens], either(table.places * table.is_verb, table.head)
    for _ in range(_DEEPEST_NOUN - 1):
        verb = governor[verb]
    before = table.previous(is_content)[places]
    part = _PARTS * (np.arange(len(story)) - story.first) // (story.stop - story.first)
    of_content = [
        combine("stem", stem[places]),
        combine("short", short[places]),
        combine("part", stem[places], part[lines]),
        combine("pair", stem[before], stem[places]),
        combine("verb", np.where(topic[verb], topic[verb], table.lemma[verb]), stem[places]),
        combine("topic", topic[places]),
    ]
    says_something = is_content[places]
    keys = np.column_stack([combine("form", table.form[story.tokens]), *(each * says_something for each in of_content)])
    return _present(keys, story.first_token)


def event_features(story: Story) -> Features:
    return _present(note_features(GENERIC, story.mentions, story.words), np.arange(len(story.words)))


def _present(keys: Keys, firsts: Indices) -> Features:
    """A table's keys without the empty slots. Each item has the rows from its first up to the next one's."""
    keys = np.ascontiguousarray(keys)
    slots = np.flatnonzero(keys != ABSENT)
    return Features(keys.take(slots), slots.searchsorted(np.append(firsts, len(keys)) * keys.shape[1]))


def of_operation(features: Features, operations: Indices) -> Features:
    of_each_key = operations.astype(np.uint32).repeat(np.diff(features.bounds))
    return Features(operation_keys(features.keys, of_each_key), features.bounds)


def operation_keys(keys: Keys, operations: NDArray[np.integer]) -> Keys:
    return combine("operation", operations, keys)


def feature_matrix(index: KeyIndex, features: Features) -> sparse.csr_matrix:
    """Each feature of a long sentence counts for less, and a repeated one counts once."""
    places = index(features.keys)
    known = np.flatnonzero(places < len(index.keys) - 1)
    entries = np.ones(len(known), np.float32), places[known], known.searchsorted(features.bounds)
    matrix = sparse.csr_matrix(entries, (len(features), len(index.keys)))
    matrix.sum_duplicates()
    matrix.data = (np.diff(features.bounds).astype(np.float32) ** np.float32(-0.3)).repeat(np.diff(matrix.indptr))
    return matrix
