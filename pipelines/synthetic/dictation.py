"""How one surgeon dictates: stock wordings, varied a little from note to note."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from .surgeons import Surgeon

_CHOICE = re.compile(r"\{([^}]*)\}|<(\d+)-(\d+)>")
# How often a surgeon keeps to a favourite.
_SAME_WORDING, _SAME_WORD, _SAME_TECHNIQUE, _SAME_DETAIL = 0.95, 0.88, 0.93, 0.9
_FORGETS = 0.02
"""Everyone leaves a step out now and then, so that a planted omission has to stand out from something."""
_OPEN, _GANGRENOUS, _ADHESIONS = 63 / 2820, 0.08, 0.15
_TRIAL_NOTES = 40


@dataclass(frozen=True)
class Passage:
    """phrases.toml explains the fields."""

    step: str | None = None
    when: str | None = None
    detail: bool = False
    rate: float = 1
    says: Sequence[str] = ()
    by: Mapping[str, Sequence[str]] = field(default_factory=dict)


_PASSAGES = [
    Passage(**fields)
    for fields in tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))["passages"]
]


class Dictation:
    def __init__(self, surgeon: Surgeon, seed: int) -> None:
        self.surgeon = surgeon
        self._name = f"{seed} {surgeon.id}"
        self._tastes: dict[object, float] = {}
        self._wordiness = self._fit_wordiness()

    def note(self, year: int, random: Random) -> tuple[str, frozenset[str]]:
        """With the kinds of case that it is, such as "perforated"."""
        return self._note(year, random, self._wordiness)

    def _fit_wordiness(self) -> float:
        """Bisect for the wordiness, from 0 to 1, that gives the surgeon's words a note."""
        low, high = 0.0, 1.0
        for _ in range(7):
            middle, random = (low + high) / 2, Random(self._name)
            words = sum(len(self._note(trial % 3, random, middle)[0].split()) for trial in range(_TRIAL_NOTES))
            too_short = words / _TRIAL_NOTES < self.surgeon.words / self.surgeon.notes
            low, high = (middle, high) if too_short else (low, middle)
        return (low + high) / 2

    def _taste(self, *subject: object) -> float:
        """A number from 0 to 1 that is the surgeon's own, and always the same for a subject."""
        if subject not in self._tastes:
            self._tastes[subject] = Random(f"{self._name} {subject}").random()
        return self._tastes[subject]

    def _note(self, year: int, random: Random, wordiness: float) -> tuple[str, frozenset[str]]:
        approach = "open" if random.random() < _OPEN else "laparoscopic"
        case = {None, approach, "perforated" if random.random() < self.surgeon.perforated else "simple"}
        case |= {
            name for name, rate in (("gangrenous", _GANGRENOUS), ("adhesions", _ADHESIONS)) if random.random() < rate
        }
        told, late = [], []
        for number, passage in enumerate(_PASSAGES):
            if passage.when in case and random.random() < self._rate(number, year, wordiness):
                is_late = random.random() < self.surgeon.tells_late.get(passage.step or "", 0)
                (late if is_late else told).append(self._say(number, random, wordiness))
            if passage.step == "APP06" and passage.when in case:
                told += late
        text = f"PROCEDURE: {approach.capitalize()} appendectomy.\n\nDESCRIPTION OF PROCEDURE: {' '.join(told)}\n"
        return text, frozenset(filter(None, case))

    def _rate(self, number: int, year: int, wordiness: float) -> float:
        passage = _PASSAGES[number]
        if passage.step:
            return 1 - (self.surgeon.omits[passage.step][year] if passage.step in self.surgeon.omits else _FORGETS)
        if passage.detail:
            return _SAME_DETAIL if self._taste("detail", number) < wordiness * 1.4 - 0.15 else 0.02
        return passage.rate

    def _say(self, number: int, random: Random, wordiness: float) -> str:
        passage = _PASSAGES[number]
        wordings = passage.says
        if passage.by:
            usual = random.random() < _SAME_TECHNIQUE
            wordings = passage.by[self.surgeon.technique[passage.step or ""] if usual else random.choice([*passage.by])]
        # Wordings stand shortest first.
        place = min(max(wordiness * 1.8 - 0.8 + self._taste("wording", number) * 0.8, 0), 0.99)
        usual = passage.rate == 1 and random.random() < _SAME_WORDING
        wording = wordings[int(place * len(wordings))] if usual else random.choice(wordings)

        def choose(words: Sequence[str]) -> str:
            usual = passage.rate == 1 and random.random() < _SAME_WORD
            return words[int(self._taste("|".join(words)) * len(words))] if usual else random.choice(words)

        return vary(wording, random, choose)


def vary(wording: str, random: Random, choose: Callable[[Sequence[str]], str] | None = None) -> str:
    """Fill each {a|b} with one of its words, at random by default, and each <2-9> with a number."""

    def fill(match: re.Match[str]) -> str:
        if match[1] is None:
            return str(random.randint(int(match[2]), int(match[3])))
        return (choose or random.choice)(match[1].split("|"))

    return _CHOICE.sub(fill, wording)
