"""From notes to steps with names, weights, an order, and examples for a surgeon to judge them by."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from ..arrays import Indices
from ..events import EventExtractor
from ..events.procedure import Step, built_in_procedures
from ..events.steps.weighted import WORK
from ..learning.linear import Scores
from .grouping import NO_STEP, group_sentences, notes_of_steps
from .likeness import MOST_SENTENCES, LikenessModel, shipped_likeness
from .measures import Measures
from .naming import word_step
from .order import arrange
from .sentences import Sentences, read_lines
from .vocabulary import PublicWords
from .weights import read_steps, weighted_steps

_FIRST_ID = 10
ROUTINE = 0.85
"""A step that fewer of the notes tell is optional, so that a draft calls few steps missing."""
_EXAMPLES = 5


@dataclass(frozen=True, kw_only=True)
class DraftedStep:
    step: Step
    share: float
    """Of the notes, as the file itself reads them."""
    examples: list[str]


@dataclass(frozen=True, kw_only=True)
class DraftedProcedure:
    name: str
    notes: int
    """How many it was drafted from."""
    steps: list[DraftedStep]


def draft_procedure(
    name: str, texts: Sequence[str], extractor: EventExtractor, likeness: LikenessModel | None = None
) -> DraftedProcedure:
    """The first notes settle the steps, and all of them the steps' words. It has no steps if the notes share none."""
    lines = read_lines(texts, extractor)
    if lines is None or not len(sentences := Sentences.of(lines)):
        return DraftedProcedure(name=name, notes=len(texts), steps=[])
    words, compared = PublicWords.of(sentences), sentences.first(MOST_SENTENCES)
    groups = group_sentences(compared, (likeness or shipped_likeness())(Measures(compared)))
    steps = weighted_steps(compared, groups, words)
    if steps and len(compared) < len(sentences):
        groups = read_steps(sentences, steps)[0]
        steps = weighted_steps(sentences, np.unique(np.append(groups, NO_STEP), return_inverse=True)[1][:-1] - 1, words)
    if steps:
        notes = notes_of_steps(sentences, read_steps(sentences, steps)[0], len(steps))
        steps = [step for step, count in zip(steps, notes) if count > 1]
    drafted = _finish(name, sentences, steps, words) if steps else []
    return DraftedProcedure(name=name, notes=sentences.notes, steps=drafted)


def _finish(name: str, sentences: Sentences, steps: list[Step], words: PublicWords) -> list[DraftedStep]:
    groups, chances = read_steps(sentences, steps)
    shares = notes_of_steps(sentences, groups, len(steps)) / sentences.notes
    order, swaps = arrange(sentences, groups, len(steps))
    ids = {group: f"{_prefix(name)}{_FIRST_ID + at}" for at, group in enumerate(order)}
    drafted: list[DraftedStep] = []
    for group in order:
        members = groups == group
        taken = [each.step.name for each in drafted]
        wording = word_step(sentences, members, words, weighted=steps[group].words, taken=taken)
        step = replace(
            steps[group],
            id=ids[group],
            **wording._asdict(),
            kind=WORK[sentences.roles[members, : len(WORK)].sum(0).argmax()],
            importance="routine" if shares[group] >= ROUTINE else "optional",
            swaps=tuple(ids[other] for other in swaps[group]),
        )
        examples = _examples(sentences, np.flatnonzero(members), chances)
        drafted.append(DraftedStep(step=step, share=float(shares[group]), examples=examples))
    return drafted


def _prefix(name: str) -> str:
    """One that no built-in file has, since a note's further operations share its `steps` column."""
    taken = {each.step_ids[0][:3] for each in built_in_procedures().values() if each.name != name}
    letters = re.sub("[^A-Z]", "", name.upper()).ljust(3, "X")
    return next(each for each in (*(letters[:2] + last for last in letters[2:]), "NEW") if each not in taken)


def _examples(sentences: Sentences, members: Indices, chances: Scores) -> list[str]:
    """Each note's surest sentence. They are taken evenly from sure to doubtful, so that a mixed step looks mixed."""
    surest_first = members[np.argsort(-chances[members], kind="stable")]
    of_notes = surest_first[np.sort(np.unique(sentences.note[surest_first], return_index=True)[1])]
    texts = list(dict.fromkeys(map(sentences.text, of_notes.tolist())))
    return texts[:: max(len(texts) // _EXAMPLES, 1)][:_EXAMPLES]
