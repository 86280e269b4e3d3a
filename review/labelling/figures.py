"""What a store's history says: how often the model was right in each mode, and how well labellers agree."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ...models.labels.records import EventLabel, Label
from .anchor import PlaceKey
from .offers import DISAGREEMENT
from .store import Store, decode

_CONTEXT = 60
"""The characters shown on each side of a disputed word."""
_LONGEST_EXCERPT = 200


@dataclass
class Tally:
    """One mode's figures. A suggestion is judged as it was shown, before the model learned the answer."""

    decisions: int = 0
    labels: int = 0
    judged: int = 0
    """The labels, and the unticked members of batches, which count as wrong."""
    right: int = 0
    """As a whole: with its negation, or with all its statuses, relations and concepts."""
    right_types: int = 0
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


@dataclass(frozen=True)
class Disagreement:
    document: str
    start: int
    excerpt: tuple[str, str, str]
    """The text before, the item, and the text after."""
    labels: dict[str, Label]
    """By labeller."""


def tallies(store: Store, task: str | None) -> dict[str, Tally]:
    """Of a person's several labels for one item, the last counts."""
    modes = {mode: Tally() for mode in ("active", "batch", "marked")}
    for mode, decisions, unticked in store.query(
        "SELECT mode, count(*), sum(unticked) FROM kept WHERE procedure IS ? GROUP BY 1", task
    ):
        modes[mode].decisions, modes[mode].judged = decisions, unticked
    for mode, given, suggested, count in store.query(
        "SELECT mode, label, suggested, count(*) FROM (SELECT mode, label, suggested, max(decision) FROM standing"
        " WHERE procedure IS ? GROUP BY who, document, start) GROUP BY 1, 2, 3",
        task,
    ):
        tally, label, guess = modes[mode], decode(given), suggested and decode(suggested)
        tally.labels += count
        if guess:
            tally.judged += count
            tally.right += count * (guess.meaning == label.meaning)
        if isinstance(label, EventLabel):
            tally.steps.update(dict.fromkeys(label.steps, count))
            if isinstance(guess, EventLabel):
                tally.right_types += count * (guess.event_type == label.event_type)
                tally.actions += count * bool(label.steps)
                tally.right_steps += count * (bool(label.steps) and guess.name == label.name)
    return modes


def opinions(store: Store, task: str | None) -> dict[PlaceKey, dict[str, Label]]:
    """Each labeller's own answer, for the items that several have labelled. Settling an item is no opinion."""
    answers: defaultdict[PlaceKey, dict[str, Label]] = defaultdict(dict)
    for who, document, start, label in store.query(
        "SELECT who, document, start, label FROM standing WHERE decision IN"
        " (SELECT id FROM decisions WHERE mode != 'batch' AND procedure IS ? AND reason IS NOT ?) ORDER BY decision",
        task,
        DISAGREEMENT,
    ):
        answers[document, start][who] = decode(label)
    return {key: labels for key, labels in answers.items() if len(labels) > 1}


def agreements(store: Store, task: str | None) -> list[Agreement]:
    pairs = defaultdict(list)
    for labels in opinions(store, task).values():
        for one, other in combinations(sorted(labels), 2):
            pairs[one, other].append((labels[one].meaning, labels[other].meaning))
    return [
        Agreement(labellers, len(answers), sum(a == b for a, b in answers), kappa(answers))
        for labellers, answers in sorted(pairs.items())
    ]


def disagreements(store: Store, task: str | None) -> list[Disagreement]:
    """Those that nobody has settled since."""
    disputed = {
        key: labels
        for key, labels in opinions(store, task).items()
        if len({label.meaning for label in labels.values()}) > 1
    }
    latest = {each.key: each for each in store.standing({key for key, _ in disputed}) if each.procedure == task}
    found = []
    for key, labels in disputed.items():
        if latest[key].reason != DISAGREEMENT:
            anchor, start, end = store.anchor(latest[key].document), latest[key].start, latest[key].end
            before, after = anchor.text[max(start - _CONTEXT, 0) : start], anchor.text[end : end + _CONTEXT]
            excerpt = before, anchor.text[start:end][:_LONGEST_EXCERPT], after
            found.append(Disagreement(anchor.id, start, excerpt, labels))
    return found


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's. It is undefined where both always gave one and the same label."""
    ones, others = map(Counter, zip(*pairs))
    chance = sum(count * others[name] for name, count in ones.items()) / len(pairs) ** 2
    return None if chance == 1 else (sum(a == b for a, b in pairs) / len(pairs) - chance) / (1 - chance)
