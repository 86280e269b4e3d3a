"""What a note says of each step of its procedure."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from ..facts.records import Fact
from ..facts.variables import NO
from ..text.parsing import Sentence
from ..text.phrases import lower
from .lexicon import CUES
from .procedure import Procedure, Step
from .records import Event, NoteStep, Status, StepReason

_SURE = 0.25
"""Below this confidence, a step that seems out of order is more likely misread."""
_CLEAR = 0.3
"""Below this confidence, a step is more likely left out than told."""
_SURER = 0.1
"""A step's event is its first, unless a later one is surer by this much."""
_LEAST_OF_PROSE = 0.06
_FACT_OF_KIND = {"anesthesia": "anesthesia", "position": "position", "closure": "skin_closure"}
"""A note with "Anesthesia: general" has documented that step, whatever its narrative leaves out."""


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """What decides whether a step that a note does not mention is missing."""

    facts: Mapping[str, Fact]
    findings: Collection[str]
    narrated: bool
    narrative: Sequence[Sentence]

    @cached_property
    def shorthand(self) -> bool:
        """Prose has an article, a pronoun or a form of "be" in every few words, and shorthand hardly any."""
        least = _LEAST_OF_PROSE * max(sum(len(sentence.words) for sentence in self.narrative), 1)
        return all(so_far < least for so_far in accumulate(map(_prose_words, self.narrative)))

    def value(self, variable: str) -> str | None:
        return self.facts[variable].value if variable in self.facts else None


def check_steps(procedure: Procedure, events: Sequence[Event], circumstances: Circumstances) -> list[NoteStep]:
    """A row a step."""
    rank = dict(zip(procedure.step_ids, procedure.ranks))
    done: dict[str, int] = {}
    denied: dict[str, int] = {}
    told = []
    for index, event in enumerate(events):
        for step in event.steps:
            if step not in rank:
                continue
            surest = denied if event.negated else done
            if step not in surest or event.confidence > events[surest[step]].confidence + _SURER:
                surest[step] = index
            if not event.negated:
                told.append((event.sentence, rank[step], step))
    # Within a sentence the order of words is not that of time: "draped after being prepped".
    in_order = _in_order(sorted(told))
    rows, stated = [], _stated_steps(procedure, events, circumstances.facts)
    for step in procedure.steps:
        telling = events[done[step.id]] if step.id in done else None
        status, reason = _status(step, telling, step.id in denied, stated.get(step.id), circumstances)
        event = (done if status == "documented" else denied).get(step.id)
        is_sure = status == "documented" and telling is not None and telling.confidence >= _SURE
        row = NoteStep(
            step=step.id,
            critical=step.critical,
            status=status,
            out_of_order=is_sure and step.id not in in_order,
            event=event,
            name=step.name,
            reason=reason,
            procedure=procedure.name,
        )
        rows.append(row)
    return rows


def _prose_words(sentence: Sentence) -> int:
    return sum(map(CUES["prose"].__contains__, lower(sentence.words)))


def _stated_steps(procedure: Procedure, events: Sequence[Event], facts: Mapping[str, Fact]) -> dict[str, str]:
    """The value of each step's fact. An extubation shows what the anesthesia was, and does not tell of giving it."""
    # Of several closures, that of the skin is the last.
    last_of_kind, stated = {step.shared_kind: step for step in procedure.steps}, {}
    variables = {last_of_kind[kind].id: name for kind, name in _FACT_OF_KIND.items() if kind in last_of_kind}
    for step in procedure.steps:
        fact = facts.get(step.fact or variables.get(step.id, ""))
        if fact and not (step.shared_kind == "anesthesia" and _tells_of_waking(procedure, events, fact)):
            stated[step.id] = fact.value
    return stated


def _tells_of_waking(procedure: Procedure, events: Sequence[Event], fact: Fact) -> bool:
    """The events are in reading order."""
    first, stop = (bisect_left(events, offset, key=attrgetter("start")) for offset in (fact.start, fact.end))
    told = {step for event in events[first:stop] for step in event.steps}
    return any(step.kind == "waking" for step in procedure.steps if step.id in told)


def _status(
    step: Step, telling: Event | None, is_denied: bool, stated: str | None, circumstances: Circumstances
) -> tuple[Status, StepReason]:
    # A fact is read from the whole note. A triangle that was dissected in vain gave no critical view.
    if stated == NO:
        return "not_done", "told" if is_denied else "stated as a fact"
    if telling:
        return "documented", "told" if stated or telling.confidence >= _CLEAR else "unclear"
    if stated:
        return "documented", "stated as a fact"
    if is_denied:
        return "not_done", "told"
    reason = _why_absent(step, circumstances)
    return "missing" if reason in ("expected", "called for") else "not_applicable", reason


def _why_absent(step: Step, circumstances: Circumstances) -> StepReason:
    if not circumstances.narrated:
        return "no narrative"
    if not step.fits(circumstances.value("approach")):
        return "other approach"
    if any(circumstances.value(name) not in values for name, values in step.only_if.items()):
        return "not called for"
    if step.when:
        return "called for" if any(finding in circumstances.findings for finding in step.when) else "not called for"
    if step.importance == "optional":
        return "optional"
    return "shorthand" if not step.critical and circumstances.shorthand else "expected"


def _in_order(told: Sequence[tuple[int, int, str]]) -> set[str]:
    """The steps on the longest path through the actions that never goes back. The others are out of order."""
    ends: list[int] = []
    paths: list[tuple] = []
    for _, rank, step in told:
        length = bisect_right(ends, rank)
        ends[length : length + 1] = [rank]
        paths[length : length + 1] = [(step, paths[length - 1] if length else None)]
    steps, path = set(), paths[-1] if paths else None
    while path:
        step, path = path
        steps.add(step)
    return steps
