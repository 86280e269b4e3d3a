"""Every operation that can be recognized: those with a procedure file, and those that catalog.toml only names."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self, get_args

from ..procedure import GENERIC, Approach, Procedure, Procedures, built_in_procedures
from .words import all_forms

Phrase = tuple[str, ...]

_UNLISTED_SIZE = 2


def phrases(written: Iterable[str]) -> tuple[Phrase, ...]:
    return tuple(dict.fromkeys(filter(None, (all_forms(each.split()) for each in written))))


@dataclass(frozen=True, kw_only=True, eq=False)
class Operation:
    """docs/procedures.md explains the fields, which are those of a procedure file."""

    name: str
    size: float
    has_file: bool = False
    is_added: bool = False
    """It is a user's, under a name that neither a built-in file nor the catalog has."""
    synonyms: tuple[Phrase, ...] = ()
    unless: tuple[Phrase, ...] = ()
    signs: tuple[Phrase, ...] = ()
    usual_approach: str | None = None
    approach_terms: tuple[tuple[str, tuple[Phrase, ...]], ...] = ()

    @classmethod
    def of_file(cls, procedure: Procedure) -> Self:
        landmarks = (part for step in procedure.steps if step.critical for part in step.anatomy[:1])
        return cls(
            name=procedure.name,
            size=procedure.size,
            has_file=True,
            is_added=procedure.name not in built_in_procedures() and procedure.name not in _entries(),
            synonyms=phrases([procedure.name, *procedure.synonyms]),
            unless=phrases(procedure.unless),
            signs=phrases(procedure.signs or (() if procedure.extends else landmarks)),
            usual_approach=procedure.usual_approach,
            approach_terms=tuple((approach, phrases(terms)) for approach, terms in procedure.approach_terms.items()),
        )

    @classmethod
    def of_entry(cls, name: str, entry: Mapping[str, Any]) -> Self:
        def listed(key: str) -> tuple[Phrase, ...]:
            return phrases(entry.get(key, "").split(","))

        return cls(
            name=name.replace("_", " "),
            size=entry["size"],
            synonyms=phrases([name]) + listed("synonyms"),
            unless=listed("unless"),
            signs=listed("signs"),
            usual_approach=entry.get("usual_approach", "open"),
            approach_terms=tuple((key, listed(key)) for key in entry if key in get_args(Approach)),
        )


def all_operations(procedures: Procedures) -> list[Operation]:
    return [*(Operation.of_file(each) for name, each in procedures.items() if name != GENERIC), *_without_files()]


def recognition_fields(groups: Sequence[str]) -> dict[str, Any]:
    """What a procedure file must say to be recognized in the notes of these groups."""
    known = [_fields(group) for group in groups]
    lists = {
        key: list(dict.fromkeys(phrase for each in known for phrase in each.get(key, ())))
        for key in ("synonyms", "unless", "signs")
    }
    return {"size": max((max(each["size"], 1) for each in known), default=None), **lists}


def _fields(group: str) -> dict[str, Any]:
    name = group.replace("_", " ")
    if file := built_in_procedures().get(group):
        return {"size": file.size, "synonyms": [name, *file.synonyms], "unless": file.unless, "signs": file.signs}
    entry = _entries().get(group.replace(" ", "_"), {"size": _UNLISTED_SIZE})
    lists = {
        key: [each.strip() for each in entry[key].split(",")] for key in entry if key in ("synonyms", "unless", "signs")
    }
    return {**lists, "size": entry["size"], "synonyms": [name, *lists.get("synonyms", ())]}


@cache
def _entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("catalog.toml").read_text("utf-8"))


@cache
def _without_files() -> list[Operation]:
    return [Operation.of_entry(name, entry) for name, entry in _entries().items()]
