"""Find the notes of a Selection. Surgeons, cohorts and months are as the analysis names them."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...models.arrays import Flags
from ...models.comparison.measures import CONVERTED, shared_steps
from ...models.comparison.tally import distinct
from ...models.errors import SitusError
from ...models.facts.variables import NOT_YES, YES
from ...transforms.analysis.census import describe_notes, take_census
from ...transforms.analysis.kept import number_in
from ...transforms.analysis.source import look_up
from ...transforms.io.inputs.sources import as_strings
from ...transforms.io.runs import Run
from ..once import once
from ..pages.selection import ANY, NONE, Selection
from .index import Found, Index, as_frame, has, owners

_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")
_BOUND = re.compile(r"([<>])\s*(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)")
_COMPARISONS = {">": np.greater, "<": np.less}


class NoteIndex(Index):
    fields = (
        *("procedure", "operation", "approach", "further", "shared", "narrated", "surgeon", "other_than"),
        *("since", "before", "dated", "step", "kind", "status", "instrument", "structure", "variable", "value"),
        *("finding", "outcome", "sentence", "cluster", "document", "words"),
    )

    def __init__(self, run: Run, analysis: Run) -> None:
        super().__init__(run, analysis)
        self._census = take_census(self.source, self.each_part)
        self._kinds = {name: shared_steps(procedure) for name, procedure in self.source.procedures.items()}
        frames = map(as_frame, zip(*self.each_part(self._read_part)))
        self.notes, self.steps, self.events, self.facts, self.findings = frames
        self._sentences = once(lambda: as_frame(self.each_part(self._read_sentences)))
        self._is_narrated = self.notes["procedure"].notna().to_numpy() & self.notes["has_narrative"].to_numpy()
        self.order = np.argsort(-self.notes["day"].to_numpy(), kind="stable")
        similar = analysis.read("similar_notes", ["note_id", "similar_note_id", "similarity", "rank"])
        numbers = {"document": self.numbers(similar["note_id"]), "other": self.numbers(similar["similar_note_id"])}
        self._similar = pd.DataFrame(numbers | {name: similar[name].to_numpy() for name in ("similarity", "rank")})

    def read_texts(self) -> None:
        super().read_texts()
        self._sentences()

    def nearest(self, document: int) -> list[tuple[int, float]]:
        """The numbers of the most similar notes, each with its similarity."""
        own = self._similar.loc[self._similar["document"] == document].sort_values("rank")
        return list(dict(zip(own["other"].tolist(), own["similarity"].tolist())).items())

    def _read_part(self, part: int) -> list[pa.Table]:
        notes, read = self._describe(part), self.source.read
        events = read(
            "events", part, "note_id", "event_id", "start", "end", "steps", "negated", "instrument", "anatomy"
        )
        acts = _step_by_step(events.filter(pc.invert(events["negated"])))
        tables = [
            notes,
            self._read_steps(part, notes, events),
            acts.append_column("kind", self._kinds_of(notes, acts)),
            read("facts", part, "note_id", "variable", "value", "number", "start", "end"),
            read("findings", part).filter(~pc.field("negated")).drop_columns("negated"),
        ]
        return [self.numbered(part, rows) for rows in tables]

    def _read_sentences(self, part: int) -> pa.Table:
        """Those that have an event."""
        sentences, events = self.source.read("sentences", part), self.source.read("events", part, "sentence_id")
        return self.numbered(part, _keyed(sentences.filter(pc.is_in(sentences["sentence_id"], events["sentence_id"]))))

    def _describe(self, part: int) -> pa.Table:
        """`day` is an ordinal, and 0 where a note has no date. An outcome's column has its name after a colon."""
        notes, settings = describe_notes(part, self.source, self._census), self.source.settings
        stored, days = self.source.read("notes", part), np.zeros(len(notes), np.int32)
        if calendar := settings.calendar:
            texts, places = distinct(as_strings(stored[calendar.column]))
            dates = [calendar.dates.day(text) if calendar.month_of(text) else None for (text,) in texts]
            days = np.array([date.toordinal() if date else 0 for date in dates], np.int32)[places]
        operations, places = distinct(notes["procedure"], notes["operation"])
        added = {
            "day": days,
            "shared": np.array([each in self._census.shared for each in operations], bool)[places],
            "named": stored["operation"],
        }
        for column, _ in settings.outcomes:
            texts, places = distinct(as_strings(stored[column]))
            added[f":{column}"] = np.array([number_in(text) for (text,) in texts], float)[places]
        return pa.table(dict(zip(notes.column_names, notes.columns)) | added)

    def _read_steps(self, part: int, notes: pa.Table, events: pa.Table) -> pa.Table:
        """`further` is the procedure of a step that is not the main operation's, and `kind` is null for such a step."""
        steps = self.source.read(
            "note_steps", part, "note_id", "procedure", "step", "status", "out_of_order", "event_id"
        )
        main = look_up(notes.select(["note_id", "procedure"]), "note_id", steps["note_id"])["procedure"]
        further = pc.if_else(pc.not_equal(steps["procedure"], main), steps["procedure"], None)
        told = look_up(events.select(["event_id", "start", "end"]), "event_id", steps["event_id"])
        own = {name: steps[name] for name in ("note_id", "step", "status", "out_of_order")}
        kind = pc.if_else(further.is_null(), self._kinds_of(notes, steps), None)
        return pa.table(own | {"further": further, "kind": kind, "start": told["start"], "end": told["end"]})

    def _kinds_of(self, notes: pa.Table, rows: pa.Table) -> pa.Array:
        """What each row's step stands for across operations, in its note's main one."""
        main = look_up(notes.select(["note_id", "procedure"]), "note_id", rows["note_id"])["procedure"]
        pairs, places = distinct(main, rows["step"])
        return pa.array([self._kinds.get(name, {}).get(step) for name, step in pairs], pa.string()).take(places)

    def _narrow(self, found: Found, selection: Selection) -> None:
        found.wanted &= self._of_cohort(selection) & self._of_surgeon(selection) & self._of_time(selection)
        if selection.instrument is not None or selection.structure is not None:
            events = self.events
            used = has(events["instrument"], selection.instrument) & self._acting_on(selection.structure)
            found.keep(events, used & has(events["step"], selection.step) & has(events["kind"], selection.kind))
        if selection.status or ((selection.step or selection.kind) and not found.reasons):
            steps = self.steps
            chosen = has(steps["step"], selection.step) & has(steps["kind"], selection.kind)
            found.keep(steps, chosen & self._with_status(selection.status or "documented"))
        if selection.variable is not None:
            self._by_fact(found, selection.variable, ANY if selection.value is None else selection.value)
        elif selection.value is not None:
            raise SitusError("Choose the fact that the value is of.")
        if selection.finding is not None:
            found.keep(self.findings, has(self.findings["finding"], selection.finding))
        if selection.sentence is not None:
            sentences = self._sentences()
            found.keep(sentences, sentences["key"].to_numpy() == _sentence_key(selection.sentence))
        if selection.outcome is not None:
            found.wanted &= self._with_outcome(selection.outcome)

    def _of_cohort(self, selection: Selection) -> Flags:
        notes, steps = self.notes, self.steps
        wanted = has(notes["procedure"], selection.procedure) & has(notes["operation"], selection.operation)
        if selection.further and not self.source.settings.cohort_column:
            further = steps["further"]
            is_further = has(further, ANY) & has(further, selection.procedure) & has(further, selection.operation)
            wanted |= owners(steps, is_further, len(notes)) & self._is_narrated
        wanted &= has(notes["approach"], selection.approach)
        return wanted & _is(notes["shared"].to_numpy(), selection.shared) & _is(self._is_narrated, selection.narrated)

    def _of_surgeon(self, selection: Selection) -> Flags:
        surgeons = self.notes["surgeon_id"]
        wanted = has(surgeons, selection.surgeon)
        return wanted if selection.other_than is None else wanted & ~has(surgeons, selection.other_than)

    def _of_time(self, selection: Selection) -> Flags:
        months = self.notes["month"]
        if not all(month is None or _MONTH.fullmatch(month) for month in (selection.since, selection.before)):
            raise SitusError("A month is written as 2023-10.")
        wanted = _is(months.notna().to_numpy(), selection.dated)
        if selection.since or selection.before:
            since, before = selection.since or "0000", selection.before or "9999"
            wanted &= months.isin([month for month in months.cat.categories if since <= month < before]).to_numpy()
        return wanted

    def _acting_on(self, structure: str | None) -> Flags:
        """An event has one `anatomy`, so in "the artery and duct were clipped" only its steps tell of the other."""
        steps = (step for procedure in self.source.procedures.values() for step in procedure.steps)
        named = [step.id for step in steps if structure and f" {structure} " in f" {step.name} "]
        acting = has(self.events["anatomy"], structure)
        return acting | self.events["step"].isin(named).to_numpy() if named else acting

    def _with_status(self, status: str) -> Flags:
        if status == "out_of_order":
            return self.steps["out_of_order"].to_numpy()
        statuses = self.steps["status"]
        return ~has(statuses, "not_applicable") if status == "expected" else has(statuses, status)

    def _by_fact(self, found: Found, variable: str, value: str) -> None:
        facts, notes = self.facts, self.notes
        if variable == CONVERTED and value in (YES, ANY):
            could_be = has(notes["own_approach"], ANY) & ~has(notes["own_approach"], "open")
            found.wanted &= notes["converted"].to_numpy() | (could_be & (value == ANY))
            return
        stated, numbers = has(facts["variable"], variable), facts["number"].to_numpy()
        if value in (NOT_YES, NONE):
            ruled_out = stated & has(facts["value"], YES if value == NOT_YES else ANY)
            found.wanted &= ~owners(facts, ruled_out, len(notes))
            found.reasons.append((facts, np.flatnonzero(stated)))
        elif bound := _BOUND.fullmatch(value):
            found.keep(facts, stated & _COMPARISONS[bound[1]](numbers, float(bound[2])))
        else:
            found.keep(facts, stated & has(facts["value"], value))

    def _with_outcome(self, column: str) -> Flags:
        if f":{column}" not in self.notes:
            raise SitusError("The analysis has no such outcome. Name it with `situs analyze --outcome`.")
        return self.notes[f":{column}"].notna().to_numpy() & has(self.notes["operation"], ANY)


def _is(flags: Flags, wanted: bool | None) -> Flags:
    return np.ones(len(flags), bool) if wanted is None else flags == wanted


def _step_by_step(events: pa.Table) -> pa.Table:
    """A row for each of an event's steps, or one with none."""
    steps = pc.if_else(
        pc.equal(pc.list_value_length(events["steps"]), 0), pa.scalar([None], events["steps"].type), events["steps"]
    )
    steps = steps.combine_chunks()
    rows = events.select(["note_id", "instrument", "anatomy", "start", "end"]).take(pc.list_parent_indices(steps))
    return rows.append_column("step", steps.flatten())


def _keyed(sentences: pa.Table) -> pa.Table:
    keys = pa.array(map(_sentence_key, sentences["text"].to_pylist()), pa.int64())
    return sentences.select(["note_id", "start", "end"]).append_column("key", keys)


def _sentence_key(sentence: str) -> int:
    return hash(" ".join(sentence.lower().split()))
