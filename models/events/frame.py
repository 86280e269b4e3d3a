"""Put the steps that every operation shares around those of a procedure file."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from string import digits
from typing import Any

StepFields = dict[str, Any]

_FRAME = tomllib.loads(Path(__file__).with_name("frame.toml").read_text("utf-8"))
FRAME_FINDINGS: list[str] = _FRAME["findings"]
FRAME_KINDS = tuple(step["kind"] for step in (*_FRAME["before"], *_FRAME["after"]))


def in_frame(steps: Sequence[StepFields]) -> list[StepFields]:
    """A file's step of one of the frame's kinds takes that step's place, and the fields that it leaves out."""
    given: dict[str, StepFields] = {}
    particular = []
    for step in steps:
        if step.get("kind") in FRAME_KINDS and step["kind"] not in given:
            given[step["kind"]] = step
        else:
            particular.append(step)
    prefix = str(steps[0].get("id", "")).rstrip(digits)
    ids = {
        step["id"]: given.get(step["kind"], {}).get("id", prefix + step["id"])
        for step in (*_FRAME["before"], *_FRAME["after"])
    }

    def placed(step: StepFields) -> StepFields:
        renamed = {"id": ids[step["id"]], "swaps": [ids[other] for other in step.get("swaps", ())]}
        return step | renamed | given.get(step["kind"], {})

    return [*map(placed, _FRAME["before"]), *particular, *map(placed, _FRAME["after"])]
