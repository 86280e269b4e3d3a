"""Choose each group's notes. However large the run, a worker holds a fixed number of one group's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import chain

import apache_beam as beam
import pyarrow.compute as pc
from apache_beam.pvalue import AsDict, PValue

from ...models.events.operations import group_of
from ...models.events.procedure import GENERIC
from ..analysis.shuffles import stable_hash
from ..io.runs import Run

SAMPLE = 400
"""With so many notes, a step's share is known to 5 points."""


@dataclass
class Group:
    """Some generic notes that have a narrative."""

    kinds: Counter[str | None] = field(default_factory=Counter)
    """How many have each `operation_group`."""
    approaches: Counter[str | None] = field(default_factory=Counter)
    missing: Counter[str] = field(default_factory=Counter)
    """How many leave out each generic step, by its id."""
    sample: list[tuple[int, str, str]] = field(default_factory=list)
    """The lowest hashes of their ids, each with its part and id."""

    @property
    def notes(self) -> int:
        return self.kinds.total()


def merge_groups(groups: Iterable[Group]) -> Group:
    whole = Group()
    for group in groups:
        whole.kinds += group.kinds
        whole.approaches += group.approaches
        whole.missing += group.missing
        whole.sample = nsmallest(SAMPLE, chain(whole.sample, group.sample))
    return whole


@dataclass
class FindGroups(beam.PTransform):
    """In: the names of the run's parts. Out: (a file's name, its Group). With `name`, all the notes are one group."""

    run: Run
    name: str | None

    def __post_init__(self) -> None:
        super().__init__()

    def expand(self, input_or_inputs: beam.PCollection) -> PValue:
        return input_or_inputs | beam.FlatMap(_groups, self.run, self.name) | beam.CombinePerKey(merge_groups)


@dataclass
class ReadSamples(beam.PTransform):
    """In: the names of the parts. Out: (a file's name, its sample's distinct texts) in a fixed order."""

    run: Run
    groups: beam.PCollection

    def __post_init__(self) -> None:
        super().__init__()

    def expand(self, input_or_inputs: beam.PCollection) -> PValue:
        return (
            input_or_inputs
            | beam.FlatMap(_texts, self.run, AsDict(self.groups))
            | beam.GroupByKey()
            | beam.MapTuple(lambda name, texts: (name, sorted(set(texts), key=stable_hash)))
        )


def _groups(part: str, run: Run, name: str | None) -> Iterator[tuple[str, Group]]:
    columns = ["note_id", "procedure", "has_narrative", "operation", "operation_group", "approach"]
    notes = run.read_part("notes", part, columns).filter((pc.field("procedure") == GENERIC) & pc.field("has_narrative"))
    groups: dict[str, Group] = defaultdict(Group)
    steps = run.read_part("note_steps", part, ["note_id", "step", "status"]).filter(pc.field("status") == "missing")
    missing = defaultdict(list)
    for step in steps.to_pylist():
        missing[step["note_id"]].append(step["step"])
    for note in notes.to_pylist():
        kind = note["operation_group"] or group_of(note["operation"])
        if key := name or (kind and kind.replace(" ", "_")[:80].strip("_")):
            groups[key].kinds[kind] += 1
            groups[key].approaches[note["approach"]] += 1
            groups[key].missing.update(missing[note["note_id"]])
            groups[key].sample.append((stable_hash(note["note_id"]), part, note["note_id"]))
    return ((key, merge_groups([group])) for key, group in groups.items())


def _texts(part: str, run: Run, groups: Mapping[str, Group]) -> Iterator[tuple[str, str]]:
    wanted = {id_: name for name, group in groups.items() for _, its_part, id_ in group.sample if its_part == part}
    if wanted:
        texts = run.read_part("texts", part, ["note_id", "text"]).filter(pc.field("note_id").isin(list(wanted)))
        yield from ((wanted[row["note_id"]], row["text"]) for row in texts.to_pylist())
