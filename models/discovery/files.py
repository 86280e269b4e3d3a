"""Write a drafted procedure as a procedure file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..events.frame import in_frame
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
    seldom_told: tuple[str, ...] = ()
    """The kinds of the frame's steps that the file makes optional."""

    @property
    def file_name(self) -> str:
        return f"{self.procedure.name}.toml"

    @property
    def file(self) -> str:
        steps = (_step_table(step_fields(each.step)) for each in self.procedure.steps)
        return "\n".join([_NOTICE.format(notes=self.procedure.notes), self.top, *steps])

    @property
    def top(self) -> str:
        """All that comes before the drafted steps."""
        fields = {"format_version": 1, "name": self.procedure.name, "include": "frame", **self.recognition}
        framed = in_frame([step_fields(each.step) for each in self.procedure.steps]) if self.seldom_told else []
        optional = (
            {"id": step["id"], "kind": step["kind"], "importance": "optional"}
            for step in framed
            if step["kind"] in self.seldom_told
        )
        return "\n".join([_lines(fields), *map(_step_table, optional)])


def step_fields(step: Step) -> dict[str, Any]:
    names = "id", "name", "description", "kind", "importance", "anatomy", "swaps", "place", "words"
    return {name: getattr(step, name) for name in names}


def _step_table(fields: Mapping[str, Any]) -> str:
    return f"[[steps]]\n{_lines(fields)}"


def _lines(fields: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in fields.items() if value or value == 0)


def _value(value: Any) -> str:
    """TOML writes numbers, strings and lists as JSON does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key(key)} = {_value(each)}' for key, each in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)


def _key(word: str) -> str:
    return word if word.isascii() and word.isalpha() else _value(word)
