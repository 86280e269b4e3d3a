"""Everything that a run found, as terms: words of a document, with their codes and modifiers."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...models.facts.variables import NO
from ..io.runs import Run
from .codes import Code, Crosswalk, fact_code, finding_code, operation_name, procedure_codes, step_code
from .complaints import read_complaints

_TEMPORAL: dict[str | None, str] = {"current": "present", "past": "past"}


class Term(NamedTuple):
    document: str
    start: int | None
    text: str
    exists: bool
    codes: list[Code]
    modifiers: dict[str, Any]
    temporal: str | None = None


class JobTerms(NamedTuple):
    read: Callable[[Run, str, dict[str, str], Crosswalk], Iterator[Term]]
    """From a run, a part and its texts."""
    count: Callable[[Run, str], Counter[str]]
    """How many terms `read` gives for each document, at a small share of its cost."""


def _count_questions(run: Run, part: str) -> Counter[str]:
    return Counter(run.read_part("mentions", part, ["question_id"]).column(0).to_pylist())


def _count_notes(run: Run, part: str) -> Counter[str]:
    tables = [run.read_part("notes", part, ["note_id", "procedure"]).drop_null()]
    tables += (run.read_part(name, part, ["note_id"]) for name in ("events", "findings", "facts"))
    return Counter(id_ for table in tables for id_ in table["note_id"].to_pylist())


def _of_notes(run: Run, part: str, texts: dict[str, str], crosswalk: Crosswalk) -> Iterator[Term]:
    procedures = {}
    for note in run.read_part("notes", part).to_pylist():
        id_, procedure = note["note_id"], note["procedure"]
        if procedure:
            procedures[id_] = procedure
            # An operation's name has its line breaks taken out.
            found = note["operation"] and re.search(r"\s+".join(map(re.escape, note["operation"].split())), texts[id_])
            span = (found.start(), found[0]) if found else (None, operation_name(note))
            modifiers = {"kind": "operation", **_pick(note, "procedure", "approach", "converted")}
            yield Term(id_, *span, True, procedure_codes(procedure), modifiers)
    for event in run.read_part("events", part).to_pylist():
        id_, steps = event["note_id"], event["steps"]
        modifiers = {"kind": "event", **_pick(event, "event_type", "negated", "instrument", "anatomy")}
        modifiers |= {"steps": "+".join(steps) or None, "confidence": round(event["confidence"], 2)}
        codes = [step_code(procedures[id_], step) for step in steps]
        yield Term(id_, event["start"], event["text"], not event["negated"], codes, modifiers)
    for finding in run.read_part("findings", part).to_pylist():
        id_, start, codes = finding["note_id"], finding["start"], [finding_code(finding["finding"])]
        modifiers = {"kind": "finding", **_pick(finding, "finding", "negated")}
        yield Term(id_, start, texts[id_][start : finding["end"]], not finding["negated"], codes, modifiers)
    for fact in run.read_part("facts", part).to_pylist():
        id_, start, variable = fact["note_id"], fact["start"], fact["variable"]
        modifiers = {"kind": "fact", **_pick(fact, "variable", "value", "unit")}
        yield Term(id_, start, texts[id_][start : fact["end"]], fact["value"] != NO, [fact_code(variable)], modifiers)


def _of_questions(run: Run, part: str, texts: dict[str, str], crosswalk: Crosswalk) -> Iterator[Term]:
    for complaint in read_complaints(run, part, crosswalk):
        mention, phrase = complaint.mention, complaint.phrase if complaint.sites else None
        modifiers = _pick(mention, "kind", "negated", "hypothetical", "experiencer", "status", "concept_id", "cui")
        sides = dict.fromkeys(filter(None, [mention["laterality"], *(site.laterality for site in complaint.sites)]))
        modifiers["laterality"] = "+".join(sides) or None
        if phrase:
            modifiers |= {"phrase_concept_id": phrase["concept_id"], "region": phrase["region"]}
            modifiers["site"] = "+".join(site.text for site in complaint.sites)
        if complaint.phrase:
            modifiers |= _pick(complaint.phrase, "severity", "duration")
            modifiers["radiates_to"] = "+".join(site.text for site in complaint.radiates_to) or None
        modifiers["role"] = "+".join(complaint.roles) or None
        if complaint.is_broader:
            modifiers["broader_id"] = (complaint.phrase or mention)["broader_id"] or mention["concept_id"]
        span = mention["question_id"], mention["start"], mention["text"]
        exists = complaint.is_the_writers and complaint.roles != ["denied"]
        yield Term(*span, exists, complaint.codes, modifiers, _TEMPORAL.get(complaint.time))


def _pick(row: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: row[name] for name in names}


NOTE_TERMS = JobTerms(_of_notes, _count_notes)
QUESTION_TERMS = JobTerms(_of_questions, _count_questions)
