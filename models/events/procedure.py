"""A procedure as a graph of steps, read from a TOML file."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from ..errors import SitusError
from ..event_types import STEPLESS, TYPES
from ..facts.variables import Variable, answers_of, check_variables
from ..text.phrases import Phrases, lower
from .extending import extended
from .frame import FRAME_FINDINGS, in_frame
from .lexicon import TERMS

BUILT_IN = Path(__file__).with_name("procedures")

OwnProcedures = Path | str | Mapping[str, str] | None
"""A folder of procedure files, or what `procedure_texts` read from one."""

GENERIC = "generic"

PHASES = (
    "transfer_in", "position", "anesthesia", "prep", "drape", "access", "main", "closure", "waking", "transfer_out"
)  # fmt: skip
"""The kinds of step that every operation has."""
SUBPHASES = {"entry": "access", "camera": "access", "ports": "access", "bag": "main", "extraction": "main"}
"""The kinds that laparoscopic operations share, each with its phase."""

Approach = Literal[
    "open", "laparoscopic", "robotic", "arthroscopic", "thoracoscopic", "endoscopic", "percutaneous", "vaginal"
]  # fmt: skip
_Name = Annotated[str, msgspec.Meta(pattern=r"^\w([\w .-]*\w)?\Z", max_length=80)]
_Text = Annotated[str, msgspec.Meta(pattern=r"\w", max_length=2000)]
_KINDS = Phrases(TERMS["kinds"])


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """docs/procedures.md explains the fields."""

    id: _Name
    name: _Text
    description: str = ""
    kind: str | None = None
    importance: Literal["critical", "routine", "optional"] = "routine"
    anatomy: tuple[_Text, ...] = ()
    swaps: tuple[str, ...] = ()
    approaches: tuple[Approach, ...] = ()
    when: tuple[str, ...] = ()
    only_if: dict[str, tuple[str, ...]] = {}
    fact: str | None = None
    words: dict[_Text, Annotated[float, msgspec.Meta(ge=-50, le=50)]] = {}
    place: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None

    def __post_init__(self) -> None:
        if self.kind not in (None, *PHASES, *SUBPHASES):
            raise ValueError(f"`kind` is one of {', '.join((*PHASES, *SUBPHASES))}")
        if self.id in TYPES:
            raise ValueError(f"{self.id} is an event type, and cannot be a step's id")

    @property
    def critical(self) -> bool:
        return self.importance == "critical"

    @cached_property
    def shared_kind(self) -> str:
        """The kind that the file gives, or else the one that the step's name suggests."""
        return self.kind or next(iter(_KINDS.names(lower(re.findall(r"\w+", self.name)))), "main")

    @property
    def phase(self) -> str:
        return SUBPHASES.get(self.shared_kind, self.shared_kind)

    def fits(self, approach: str | None) -> bool:
        ports = approach == "robotic" and "laparoscopic" in self.approaches
        return approach is None or not self.approaches or approach in self.approaches or ports


class Procedure(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """Its steps stand in their usual order."""

    name: _Name
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=100)]
    include: Literal["frame"] | None = None
    size: Annotated[float, msgspec.Meta(ge=1, le=5)] = 3
    usual_approach: Approach | None = None
    paired: bool | None = None
    synonyms: tuple[_Text, ...] = ()
    unless: tuple[_Text, ...] = ()
    signs: tuple[_Text, ...] = ()
    codes: tuple[_Text, ...] = ()
    approach_terms: dict[Approach, tuple[_Text, ...]] = {}
    findings: tuple[_Name, ...] = ()
    finding_terms: dict[_Name, tuple[_Text, ...]] = {}
    variables: tuple[Variable, ...] = ()
    spares: tuple[_Text, ...] = ()
    extends: str | None = None
    format_version: Literal[1] = 1

    def __post_init__(self) -> None:
        ids = Counter(step.id for step in self.steps)
        for step in self.steps:
            if ids[step.id] > 1:
                raise ValueError(f"Two steps have the id {step.id}")
            if unknown := set(step.swaps) - set(ids):
                raise ValueError(f"Step {step.id} swaps with {min(unknown)!r}, which is no step's id")
            if unknown := set(step.when) - {*self.findings, *self.finding_terms}:
                raise ValueError(f"Step {step.id} is done when {min(unknown)!r} is found, which `findings` lacks")
        check_variables(self.variables)
        answers = answers_of(self.variables) | {"approach": get_args(Approach)}
        for step in self.steps:
            if step.fact and step.fact not in answers:
                raise ValueError(f"Step {step.id} has the fact {step.fact!r}, which is no variable")
            for name, values in step.only_if.items():
                if not values or not {*values} <= {*answers.get(name, ())}:
                    known = f"takes {', '.join(answers[name])}" if answers.get(name) else "is no variable with choices"
                    raise ValueError(f"Step {step.id} has `only_if` on {name!r}, which {known}")

    @cached_property
    def step_ids(self) -> tuple[str, ...]:
        return tuple(step.id for step in self.steps)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What a word can be: one of the types that have no step, or an action of one of the steps."""
        return (*STEPLESS, *self.step_ids)

    @cached_property
    def ranks(self) -> tuple[int, ...]:
        """Each step's place in the order. Steps that may swap share a place, with those between them."""
        places = {step.id: place for place, step in enumerate(self.steps)}
        ranks = list(range(len(self.steps)))
        spans = (sorted((places[step.id], places[other])) for step in self.steps for other in step.swaps)
        for first, last in sorted(spans):
            ranks[first : last + 1] = [ranks[first]] * (last + 1 - first)
        return tuple(ranks)

    def step_class(self, step: Step) -> str:
        """What the classifiers know a step as. Procedures that share a class learn it from each other."""
        return step.shared_kind if step.shared_kind in SUBPHASES else f"{self.extends or self.name}/{step.id}"

    @cached_property
    def finding_phrases(self) -> Phrases:
        return Phrases(
            {
                name: [*TERMS["findings"].get(name, [name.replace("_", " ")]), *self.finding_terms.get(name, ())]
                for name in (*self.findings, *self.finding_terms)
            }
        )


Procedures = Mapping[str, Procedure]


def was_generic(procedure: Procedure) -> bool:
    """Whether version 1 gave its notes the generic steps, so that labels on those must still hold for them."""
    is_built_in = procedure is built_in_procedures().get(procedure.name)
    return is_built_in and procedure.name not in (GENERIC, "appendectomy", "cholecystectomy")


def step_names(procedures: Procedures, main: str) -> dict[str, str]:
    """By id, the steps of a note's main operation and then those of any further one that it may hold."""
    own = {step.id: step.name for step in procedures[main].steps}
    return own | {step.id: step.name for each in procedures.values() for step in each.steps if step.id not in own}


def load_procedures(own: OwnProcedures = None) -> dict[str, Procedure]:
    """The built-in procedures and the user's, by name. A user's file replaces a built-in of the same name."""
    texts = own if isinstance(own, Mapping) else procedure_texts(own)
    return {**built_in_procedures(), **{each.name: each for each in map(read_procedure, texts.values())}}


@cache
def built_in_procedures() -> Procedures:
    procedures = (read_procedure(file.read_text("utf-8")) for file in sorted(BUILT_IN.glob("*.toml")))
    return {procedure.name: procedure for procedure in procedures}


def read_procedure(text: str) -> Procedure:
    fields = tomllib.loads(text)
    if "extends" in fields:
        if fields["extends"] not in list(built_in_procedures()):
            raise ValueError(f"`extends` is one of {', '.join(built_in_procedures())}")
        fields = extended(msgspec.to_builtins(built_in_procedures()[fields["extends"]]), fields)
    elif fields.get("include") == "frame" and (steps := msgspec.convert(fields.get("steps", []), list[dict[str, Any]])):
        fields["steps"] = in_frame(steps)
        fields["findings"] = [*dict.fromkeys(FRAME_FINDINGS + msgspec.convert(fields.get("findings", []), list[str]))]
    return msgspec.convert(fields, Procedure)


def procedure_texts(folder: Path | str | None) -> dict[str, str]:
    """A folder's files, or one file, checked, by procedure. In this form they travel to workers and manifests."""
    files = sorted(Path(folder).glob("[!.]*.toml")) if folder else []
    if folder and Path(folder).suffix == ".toml" and Path(folder).is_file():
        files = [Path(folder)]
    if folder and not files:
        raise SitusError(f"{folder} holds no procedure file. Name a folder of .toml files, as in docs/procedures.md.")
    texts = {}
    for file in files:
        try:
            text = file.read_text("utf-8-sig")
            name = read_procedure(text).name
        except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
            cause = " ".join(str(error).split())
            raise SitusError(f"{file} is not a procedure file: {cause}. See docs/procedures.md.") from error
        if name in texts:
            raise SitusError(f"{file} is the second file for the procedure {name}. Rename or remove one.")
        texts[name] = text
    return texts
