"""How unusual a note is among like operations, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import log2
from typing import NamedTuple

from ..events.procedure import Procedure, Step
from ..facts.variables import common_variables
from .cases import FURTHER, NARRATED, OF_ANY_OPERATION, Cohort, Trait
from .tally import Tally

MISHAP_FINDINGS = {"injury": 10.0, "conversion": 5.0}
"""With what each adds to a note's score."""
_RARE = 0.1
_CRITICAL_GAP = 10.0
_OTHER_GAP = 0.1
"""What a common omission adds to a note that is unusual already. It orders the notes that would otherwise tie."""
_FINDING, _CRITICAL, _ROUTINE = 1.5, 1.0, 0.4
_MOST_REASONS = 4
_WORDING = {
    "missing": "{step} is not documented",
    "not_done": "{step} was not done",
    "out_of_order": "{step} is told out of order",
    "documented": "{step} was done",
    "instrument": "{step} used {value}",
    "finding": "Finding: {subject}",
    "fact": "{Subject}: {value}",
}


class _Reason(NamedTuple):
    score: float
    text: str
    """Empty for an omission that is neither rare nor critical."""


@dataclass(frozen=True)
class Norms:
    cohort: Cohort
    traits: Mapping[Trait, float]
    """How many of the cohort's notes have each."""

    @property
    def notes(self) -> int:
        return int(self.traits.get(NARRATED, 0) + self.traits.get(FURTHER, 0))

    @property
    def can_compare(self) -> bool:
        return self.cohort.is_comparable and self.notes * _RARE >= 1

    def judge(self, cases: Tally, procedure: Procedure) -> Iterator[tuple[float, str]]:
        """For each note, the weighted surprise of its rare traits, in bits, and the weightiest of them in words."""
        reasons = dict(self._reasons(cases.traits, procedure))
        telling = cases.keeping(reasons.__contains__)

        @cache
        def verdict(columns: tuple[int, ...]) -> tuple[float, str]:
            # Only the weightiest of a step's instruments counts, or a long list would outweigh everything else.
            traits = sorted((telling.traits[column] for column in columns), key=reasons.__getitem__)
            return self._verdict(sorted({trait[:2]: reasons[trait] for trait in traits}.values(), reverse=True))

        columns = telling.counts.indices.tolist()
        return (verdict(tuple(columns[first:stop])) for first, stop in pairwise(telling.counts.indptr.tolist()))

    def _reasons(self, traits: list[Trait], procedure: Procedure) -> Iterator[tuple[Trait, _Reason]]:
        steps = {step.id: step for step in procedure.steps}
        variables = (*common_variables().values(), *procedure.variables)
        concerns = {(each.name, each.concern) for each in variables if each.name not in MISHAP_FINDINGS}
        for trait in traits:
            step = None if trait.kind in ("finding", "fact") else steps.get(trait.subject)
            is_judged = trait[1:] in concerns if trait.kind == "fact" else trait.kind == "finding" or step
            if trait.kind not in _WORDING or trait.value == OF_ANY_OPERATION or not is_judged:
                continue
            share, concern = self.traits[trait] / self.notes if self.can_compare else 1, _concern(trait, step)
            if share <= _RARE or concern:
                weight = _FINDING if step is None else _CRITICAL if step.critical else _ROUTINE
                among = f" ({_percent(share)} of like operations)" if self.can_compare else ""
                yield trait, _Reason(concern - weight * log2(share), f"{_in_words(trait, step)}{among}.")
            elif trait.kind in ("missing", "not_done"):
                yield trait, _Reason(_OTHER_GAP, "")

    def _verdict(self, reasons: list[_Reason]) -> tuple[float, str]:
        texts = [reason.text for reason in reasons if reason.text]
        said = texts[:_MOST_REASONS]
        if len(texts) > _MOST_REASONS:
            said.append(f"And {len(texts) - _MOST_REASONS} more.")
        if not self.can_compare:
            said.append("Too few like operations to compare with.")
        return round(sum(reason.score for reason in reasons), 3) if texts else 0, " ".join(said) or "Nothing unusual."


def _concern(trait: Trait, step: Step | None) -> float:
    """What needs a look however common it is, and however few the like operations."""
    if step is None:
        return MISHAP_FINDINGS.get(trait.subject, 0)
    return _CRITICAL_GAP if step.critical and trait.kind in ("missing", "not_done") else 0


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def _in_words(trait: Trait, step: Step | None) -> str:
    named = step and f"{'Critical step' if step.critical else 'Step'} “{step.name}”"
    subject, value = (name.replace("_", " ") for name in trait[1:])
    return _WORDING[trait.kind].format(step=named, subject=subject, Subject=subject.capitalize(), value=value)
