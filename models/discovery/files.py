"""Write a drafted procedure as a procedure file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..events.procedure import Step
from .drafting import DraftedProcedure

_NOTICE = "# Drafted by `situs discover` from {notes:,} notes. No surgeon has approved it, and no step is critical."


@dataclass(frozen=True, kw_only=True)
class Discovery:
    procedure: DraftedProcedure
    notes: int
    """How many the group has."""
    recognition: Mapping[str, Any]
    """The file's synonyms, size and the like."""

    @property
    def file_name(self) -> str:
        return f"{self.procedure.name}.toml"

    @property
    def file(self) -> str:
        top = f"{_NOTICE.format(notes=self.procedure.notes)}\n{file_top(self.procedure.name, self.recognition)}"
        return "\n".join([top, *(f"[[steps]]\n{_lines(step_fields(each.step))}" for each in self.procedure.steps)])


def file_top(name: str, recognition: Mapping[str, Any]) -> str:
    return _lines({"format_version": 1, "name": name, "include": "frame", **recognition})


def step_fields(step: Step) -> dict[str, Any]:
    names = "id", "name", "description", "kind", "importance", "anatomy", "swaps", "place", "words"
    return {name: getattr(step, name) for name in names}


def _lines(fields: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in fields.items() if value or value == 0)


def _value(value: Any) -> str:
    """TOML writes numbers, strings and lists as JSON does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_value(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)


def _key(word: str) -> str:
    return word if word.isascii() and word.isalpha() else _value(word)
