"""Two neighbouring steps that may swap, such as dividing the duct and the artery, are told apart by their anatomy."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Indices
from ..event_types import STEPLESS
from ..learning.features import among
from ..learning.linear import Scores
from ..text.table import NOTHING
from .mentions import Mentions
from .procedure import Procedure


class _PairedStep(NamedTuple):
    label: int
    verb: str
    """The first word of its name."""
    parts: frozenset[str]
    """Those that the other step does not act on."""


Pair = tuple[_PairedStep, _PairedStep]


def add_coordinated(pairs: Sequence[Pair], mentions: Mentions, occurrences: Indices, chosen: Flags) -> None:
    """Add a word's other step, in place: "the mesoappendix and appendix were stapled" performs both."""
    arguments, anatomy = mentions.arguments, mentions.anatomy[occurrences]
    rows = np.flatnonzero(arguments.partner[anatomy] != NOTHING)
    parts, partners = (arguments.parts.names[each] for each in (anatomy[rows], arguments.partner[anatomy[rows]]))
    for row, label, part, partner in zip(rows.tolist(), chosen[rows].argmax(1).tolist(), parts, partners):
        for one, other in pairs:
            if label == one.label and one.parts & {part, partner} and other.parts & {part, partner}:
                chosen[row, other.label] = True


def rule_out_unnamed(pairs: Sequence[Pair], mentions: Mentions, occurrences: Indices, probabilities: Scores) -> None:
    """Move a step's probability to its neighbour, in place, where a sentence names only the neighbour's part.

    "The appendix was stapled" says nothing of the mesoappendix, although one sentence so often tells of both.
    """
    # Different acts may well go together: a scope that is advanced to the cecum has also reached it.
    if not (pairs := [(one, other) for one, other in pairs if one.verb == other.verb]):
        return
    table, parts, anatomy = mentions.table, mentions.arguments.parts.keys, mentions.anatomy[occurrences]
    # In "the appendix and its blood supply", the second thing may be the other part under another name.
    stands_alone = (table.conjunct[anatomy] == NOTHING) & ~among(table.relation[anatomy], "conj")
    sentences, named = table.sentence[mentions.word[occurrences]], mentions.arguments.parts.words
    for one, other in pairs:
        is_likely = probabilities[:, one.label] > probabilities.max(1) / 2
        names_other = np.isin(sentences, table.sentence[named[among(parts[named], other.parts)]])
        rows = is_likely & among(parts[anatomy], one.parts) & stands_alone & ~names_other
        probabilities[rows, one.label] += probabilities[rows, other.label]
        probabilities[rows, other.label] = 0


def paired_steps(procedure: Procedure, mentions: Mentions) -> Iterator[Pair]:
    """Each pair, both ways round."""
    for first, second in pairwise(range(len(procedure.steps))):
        steps = procedure.steps[first], procedure.steps[second]
        if procedure.ranks[first] != procedure.ranks[second] or not (steps[0].anatomy and steps[1].anatomy):
            continue
        # The list of parts has some tools, such as "mouth gag", under an empty name.
        its, others = (frozenset(filter(None, mentions.part_names(step.anatomy))) for step in steps)
        its_verb, others_verb = (step.name.partition(" ")[0] for step in steps)
        one = _PairedStep(label=len(STEPLESS) + first, verb=its_verb, parts=its - others)
        other = _PairedStep(label=len(STEPLESS) + second, verb=others_verb, parts=others - its)
        if one.parts and other.parts:
            yield from ((one, other), (other, one))
