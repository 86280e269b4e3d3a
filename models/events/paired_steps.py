"""Two neighbouring steps that may swap, such as dividing the duct and the artery, are told apart by their anatomy."""

from collections.abc import Iterator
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


def add_coordinated(procedure: Procedure, mentions: Mentions, occurrences: Indices, chosen: Flags) -> None:
    """Add a word's other step, in place: "the mesoappendix and appendix were stapled" performs both."""
    arguments, anatomy = mentions.arguments, mentions.anatomy[occurrences]
    part, partner = arguments.parts.keys[anatomy], arguments.parts.keys[arguments.partner[anatomy]]
    labels = chosen.argmax(1)
    for one, other in _pairs(procedure, mentions):
        names_both = among(part, one.parts) & among(partner, other.parts)
        names_both |= among(part, other.parts) & among(partner, one.parts)
        chosen[:, other.label] |= names_both & (labels == one.label)


def rule_out_unnamed(procedure: Procedure, mentions: Mentions, occurrences: Indices, probabilities: Scores) -> None:
    """Move a step's probability to its neighbour, in place, where a sentence names only the neighbour's part.

    "The appendix was stapled" says nothing of the mesoappendix, although one sentence so often tells of both.
    """
    table, parts, anatomy = mentions.table, mentions.arguments.parts.keys, mentions.anatomy[occurrences]
    # In "the appendix and its blood supply", the second thing may be the other part under another name.
    stands_alone = (table.conjunct[anatomy] == NOTHING) & ~among(table.relation[anatomy], "conj")
    sentences, named = table.sentence[mentions.word[occurrences]], mentions.arguments.parts.words
    for one, other in _pairs(procedure, mentions):
        # Different acts may well go together: a scope that is advanced to the cecum has also reached it.
        if one.verb != other.verb:
            continue
        is_likely = probabilities[:, one.label] > probabilities.max(1) / 2
        names_other = np.isin(sentences, table.sentence[named[among(parts[named], other.parts)]])
        rows = is_likely & among(parts[anatomy], one.parts) & stands_alone & ~names_other
        probabilities[rows, one.label] += probabilities[rows, other.label]
        probabilities[rows, other.label] = 0


def _pairs(procedure: Procedure, mentions: Mentions) -> Iterator[tuple[_PairedStep, _PairedStep]]:
    """Each pair, both ways round."""
    for first, second in pairwise(range(len(procedure.steps))):
        if procedure.ranks[first] != procedure.ranks[second]:
            continue
        steps = procedure.steps[first], procedure.steps[second]
        its, others = (frozenset(mentions.part_names(step.anatomy)) for step in steps)
        its_verb, others_verb = (step.name.partition(" ")[0] for step in steps)
        one = _PairedStep(label=len(STEPLESS) + first, verb=its_verb, parts=its - others)
        other = _PairedStep(label=len(STEPLESS) + second, verb=others_verb, parts=others - its)
        if one.parts and other.parts:
            yield from ((one, other), (other, one))
