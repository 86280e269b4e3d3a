"""A synthetic hospital: several operations, with facts and an outcome."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from random import Random

import msgspec
import pyarrow as pa

from .corpus import NOTES, authors_and_days, dictate_appendectomies
from .dictation import vary

OUTCOME = "infection"


class _Chance(msgspec.Struct, forbid_unknown_fields=True):
    trait: str
    chance: float
    given: frozenset[str] = frozenset()
    surgeon: str | None = None
    since: date = date.min


class _Passage(msgspec.Struct, forbid_unknown_fields=True):
    says: str
    when: str | None = None
    unless: str | None = None


class _Operation(msgspec.Struct, forbid_unknown_fields=True):
    """hospital.toml explains the fields."""

    chances: list[_Chance]
    notes: int = 0
    passages: list[_Passage] = []

    def draw(self, surgeon: str, day: date, random: Random, known: frozenset[str] = frozenset()) -> set[str]:
        """The traits of a case."""
        traits = set(known)
        for trait in dict.fromkeys(each.trait for each in self.chances):
            own = (each for each in self.chances if each.trait == trait and each.surgeon in (None, surgeon))
            if random.random() < [each.chance for each in own if each.given <= traits and each.since <= day][-1]:
                traits.add(trait)
        return traits

    def note(self, traits: set[str], random: Random) -> str:
        told = (each.says for each in self.passages if each.when in {None, *traits} and each.unless not in traits)
        return vary(" ".join(told), random) + "\n"


def generate_hospital(appendectomies: int, seed: int = 0) -> pa.Table:
    """Notes in order of date, by the same surgeons as `generate_notes`."""
    cases = sorted(_cases(appendectomies, seed), key=lambda case: case["date"])
    rows = [{"note_id": f"synthetic-{number + 1:06}", **case} for number, case in enumerate(cases)]
    return pa.Table.from_pylist(rows, NOTES.append(pa.field(OUTCOME, pa.bool_())))


def _cases(appendectomies: int, seed: int) -> Iterator[dict]:
    operations = msgspec.toml.decode(Path(__file__).with_name("hospital.toml").read_bytes(), type=dict[str, _Operation])
    random = Random(f"{seed} hospital")
    for surgeon, day, text, known in dictate_appendectomies(appendectomies, seed):
        traits = operations["appendectomy"].draw(surgeon, day, random, known)
        yield {"surgeon_id": surgeon, "text": text, "date": day, OUTCOME: OUTCOME in traits}
    for operation in operations.values():
        for surgeon, day in authors_and_days(appendectomies * operation.notes // 1000, random):
            traits = operation.draw(surgeon.id, day, random)
            yield {
                "surgeon_id": surgeon.id,
                "text": operation.note(traits, random),
                "date": day,
                OUTCOME: OUTCOME in traits,
            }
