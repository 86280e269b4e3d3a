"""What a store's history says: how often the model was right in each mode, and how well labellers agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ...models.labels.records import EventLabel
from .store import Store, decode


@dataclass
class Tally:
    """One mode's figures. A suggestion is judged as it was shown, before the model learned the answer."""

    decisions: int = 0
    labels: int = 0
    judged: int = 0
    """The labels, and the unticked members of batches, which count as wrong."""
    right: int = 0
    """Of the type, for an event. Of all its mentions and relations, for a sentence."""
    actions: int = 0
    right_steps: int = 0
    steps: Counter[str] = field(default_factory=Counter)
    """The paper's Figure 2."""


@dataclass(frozen=True)
class Agreement:
    """Over the items that both have labelled on their own."""

    labellers: tuple[str, str]
    items: int
    same: int
    kappa: float | None


def tallies(store: Store, procedure: str | None) -> dict[str, Tally]:
    modes = {mode: Tally() for mode in ("active", "batch", "marked")}
    for mode, decisions, unticked in store.query(
        "SELECT mode, count(*), sum(unticked) FROM kept WHERE procedure IS ? GROUP BY 1", procedure
    ):
        modes[mode].decisions, modes[mode].judged = decisions, unticked
    for mode, given, suggested, count in store.query(
        "SELECT mode, label, suggested, count(*) FROM standing WHERE procedure IS ? GROUP BY 1, 2, 3", procedure
    ):
        tally, label, guess = modes[mode], decode(given), suggested and decode(suggested)
        tally.labels += count
        tally.judged += count * bool(guess)
        if isinstance(label, EventLabel):
            tally.steps.update(dict.fromkeys(label.steps, count))
            if isinstance(guess, EventLabel):
                tally.right += count * (guess.event_type == label.event_type)
                tally.actions += count * bool(label.steps)
                tally.right_steps += count * (bool(label.steps) and guess.name == label.name)
        elif guess:
            tally.right += count * (guess.name == label.name)
    return modes


def agreements(store: Store, procedure: str | None) -> list[Agreement]:
    answers: defaultdict[str, dict[tuple[int, int], str]] = defaultdict(dict)
    for who, document, start, label in store.query(
        "SELECT who, document, start, label FROM standing WHERE decision IN"
        " (SELECT id FROM decisions WHERE mode != 'batch' AND procedure IS ?) ORDER BY decision",
        procedure,
    ):
        answers[who][document, start] = decode(label).name
    found = []
    for one, other in combinations(sorted(answers), 2):
        if pairs := [(name, answers[other][place]) for place, name in answers[one].items() if place in answers[other]]:
            found.append(Agreement((one, other), len(pairs), sum(a == b for a, b in pairs), kappa(pairs)))
    return found


def kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    """Cohen's. It is undefined where both always gave one and the same label."""
    ones, others = map(Counter, zip(*pairs))
    chance = sum(count * others[name] for name, count in ones.items()) / len(pairs) ** 2
    return None if chance == 1 else (sum(a == b for a, b in pairs) / len(pairs) - chance) / (1 - chance)
