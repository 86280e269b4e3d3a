"""A run as FHIR R4 resources, in the NDJSON of a bulk export."""

import json
import re
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar
from urllib.parse import quote

from ...models.events import Procedure
from ...models.events.procedure import step_names
from ...models.events.stopping import was_stopped
from ...models.facts.variables import NO, YES
from ...models.fingerprints import fingerprint
from ..io.dates import DateFormat
from ..io.runs import Run
from .codes import (
    SITUS,
    SNOMED,
    UMLS,
    Code,
    Crosswalk,
    fact_code,
    finding_code,
    operation_name,
    procedure_codes,
    step_code,
)
from .documents import read_strings
from .spreadsheets import as_csv, as_text

Json = dict[str, Any]
LEFT_OUT, DELETED = "left_out.csv", "deleted.ndjson"

_SYSTEMS = {
    SITUS: "urn:situs:code",
    SNOMED: "http://snomed.info/sct",
    UMLS: "http://www.nlm.nih.gov/research/umls",
    "ICD10CM": "http://hl7.org/fhir/sid/icd-10-cm",
}
_ONTOLOGIES = {
    "HP": "http://human-phenotype-ontology.org",
    "MONDO": "http://purl.obolibrary.org/obo/mondo.owl",
    "UBERON": "http://purl.obolibrary.org/obo/uberon.owl",
}
_UCUM, _UCUM_UNITS = "http://unitsofmeasure.org", ("mL", "L", "s", "min", "h", "mm", "cm", "mg", "g", "kg", "%")
_STATUSES = {"documented": "completed", "not_done": "not-done"}
_EXTRACTED = {"system": "urn:situs:tag", "code": "extracted", "display": "Extracted from text by software"}
_LOGICAL_ID = re.compile(r"(?!\.\.?\Z)[A-Za-z0-9.-]{1,64}")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f]+")


@dataclass(frozen=True)
class Source:
    """A document, as the source of resources."""

    id: str
    subject: Json
    date: str | None

    def resource(self, type_: str, *identity: str, **elements: Any) -> Json:
        """Its id is the same in every export, so that loading one again updates and doubles nothing."""
        id_ = uuid.uuid5(uuid.NAMESPACE_URL, "urn:situs:" + json.dumps([type_, self.subject, self.id, *identity]))
        meta = {"source": f"urn:situs:document:{quote(self.id, safe='')}", "tag": [_EXTRACTED]}
        return _filled(resourceType=type_, id=str(id_), meta=meta, subject=self.subject, **elements)


@dataclass(frozen=True)
class Resources:
    types: ClassVar[tuple[str, ...]]
    run: Run
    crosswalk: Crosswalk
    procedures: dict[str, Procedure]
    patient_column: str
    patient_system: str | None = None
    date_column: str | None = None
    date_format: DateFormat = field(default_factory=DateFormat)
    left_out: Counter[str] = field(default_factory=Counter)
    """How many were left out for each reason."""
    _omitted: list[tuple[str, int | None, str, str]] = field(default_factory=list)

    def write(self, earlier: "Resources | None" = None) -> Iterator[tuple[str, int, bytes]]:
        """A file's name, a count of resources and their bytes, a part at a time.

        Those that `earlier` has too, unchanged, are left out, and those that only it has are deleted.
        """
        loaded = earlier.fingerprints() if earlier else {}
        yield LEFT_OUT, 0, as_csv([(self.run.job.id_column, "start", "text", "reason")])
        for part in self.run.parts():
            lines = {type_: [] for type_ in self.types}
            for resource in self.of_part(part):
                line, known = _line(resource), loaded.pop(_address(resource), None)
                if known is None or known != fingerprint(line):
                    lines[resource["resourceType"]].append(line)
            yield from ((f"{type_}.ndjson", len(found), "".join(found).encode()) for type_, found in lines.items())
            yield LEFT_OUT, len(self._omitted), as_csv(self._omitted)
            self._omitted.clear()
        # Last first, so that a step or a fact goes before the operation that it is part of.
        yield from ((DELETED, 1, _line(_deletion(address)).encode()) for address in reversed(loaded))

    def fingerprints(self) -> dict[str, str]:
        """Of each resource, by its address on a server."""
        resources = (resource for part in self.run.parts() for resource in self.of_part(part))
        return {_address(resource): fingerprint(_line(resource)) for resource in resources}

    @property
    def files(self) -> list[str]:
        return [*(f"{type_}.ndjson" for type_ in self.types), LEFT_OUT]

    def leave_out(self, document: str, reason: str, start: int | None = None, text: str = "") -> None:
        self.left_out[reason] += 1
        self._omitted.append((as_text(document), start, as_text(plain_string(text)), reason))

    def sources(self, part: str) -> dict[str, Source]:
        patients = read_strings(self.run, part, self.patient_column)
        dates = read_strings(self.run, part, self.date_column) if self.date_column else {}
        for id_ in (id_ for id_, patient in patients.items() if not patient):
            self.leave_out(id_, "documents with no patient")
        return {
            id_: Source(id_, self._subject(patient), self._day(dates.get(id_)))
            for id_, patient in patients.items()
            if patient
        }

    def _subject(self, patient: str) -> Json:
        if not self.patient_system and _LOGICAL_ID.fullmatch(id_ := patient.removeprefix("Patient/")):
            return {"reference": f"Patient/{id_}"}
        return {"type": "Patient", "identifier": _filled(system=self.patient_system, value=patient)}

    def _day(self, text: str | None) -> str | None:
        """FHIR takes a time only with its zone, which such columns seldom have."""
        day = self.date_format.day(text)
        return day and day.isoformat()

    def of_part(self, part: str) -> Iterable[Json]:
        raise NotImplementedError


class NoteResources(Resources):
    types = ("Procedure", "Observation")

    def of_part(self, part: str) -> Iterator[Json]:
        documents = self.sources(part)
        events = self.run.read_part("events", part, ["event_id", "instrument", "anatomy"]).to_pylist()
        events = {event["event_id"]: event for event in events}
        texts = dict(zip(*self.run.read_part("texts", part, ["note_id", "text"]).to_pydict().values()))
        steps, findings, facts = (self._by_note(table, part) for table in ("note_steps", "findings", "facts"))
        for note in self.run.read_part("notes", part).to_pylist():
            if not note["procedure"] or not (document := documents.get(note["note_id"])):
                continue
            stopped = was_stopped(texts[document.id], converted=note["converted"])
            operation = _operation(document, note, "stopped" if stopped else "completed")
            yield operation
            part_of = [{"reference": f"Procedure/{operation['id']}"}]
            names = step_names(self.procedures, note["procedure"])
            for row in (row for row in steps[document.id] if row["status"] in _STATUSES):
                code = step_code(row.get("procedure") or note["procedure"], row["step"], names.get(row["step"]))
                yield _step(document, code, _STATUSES[row["status"]], events.get(row["event_id"], {}), part_of)
            for row in (row for row in findings[document.id] if row["negated"]):
                self.leave_out(document.id, "negated findings", row["start"], row["finding"])
            for finding in dict.fromkeys(row["finding"] for row in findings[document.id] if not row["negated"]):
                yield document.resource(
                    "Observation",
                    finding,
                    partOf=part_of,
                    status="preliminary",
                    code=codeable([finding_code(finding)], finding),
                    effectiveDateTime=document.date,
                    valueBoolean=True,
                )
            yield from (_fact(document, row, part_of) for row in facts[document.id])

    def _by_note(self, table: str, part: str) -> dict[str, list[Json]]:
        rows = defaultdict(list)
        for row in self.run.read_part(table, part).to_pylist():
            rows[row["note_id"]].append(row)
        return rows


def _line(resource: Json) -> str:
    return json.dumps(resource, separators=(",", ":")) + "\n"


def _address(resource: Json) -> str:
    return f"{resource['resourceType']}/{resource['id']}"


def _deletion(address: str) -> Json:
    """As a bulk export tells of one."""
    entry = {"request": {"method": "DELETE", "url": address}}
    return {"resourceType": "Bundle", "type": "transaction", "entry": [entry]}


def _operation(document: Source, note: Json, status: str) -> Json:
    surgeon = plain_string(note["surgeon_id"])
    approach = note["approach"] and f"Approach: {note['approach']}" + ", converted" * note["converted"]
    return document.resource(
        "Procedure",
        status=status,
        code=codeable(procedure_codes(note["procedure"]), operation_name(note)),
        performedDateTime=document.date,
        performer=surgeon and [{"actor": {"type": "Practitioner", "identifier": {"value": surgeon}}}],
        note=approach and [{"text": approach}],
    )


def _step(document: Source, code: Code, status: str, event: Json, part_of: list[Json]) -> Json:
    done = {
        "performedDateTime": document.date,
        "bodySite": event.get("anatomy") and [{"text": event["anatomy"]}],
        "usedCode": event.get("instrument") and [{"text": event["instrument"]}],
    }
    elements = done if status == "completed" else {}
    return document.resource(
        "Procedure", code.code, partOf=part_of, status=status, code=codeable([code], code.name), **elements
    )


def _fact(document: Source, fact: Json, part_of: list[Json]) -> Json:
    variable, value, unit = fact["variable"], fact["value"], fact["unit"]
    if fact["number"] is not None:
        coded = {"system": _UCUM, "code": unit} if unit in _UCUM_UNITS else {}
        answer = {"valueQuantity": {"value": fact["number"], "unit": plain_string(unit), **coded}}
    elif value in (YES, NO):
        answer = {"valueBoolean": value == YES}
    else:
        answer = {"valueCodeableConcept": codeable([fact_code(variable, value)], value)}
    elements = {"partOf": part_of, "status": "preliminary", "effectiveDateTime": document.date}
    code = codeable([fact_code(variable)], variable)
    return document.resource("Observation", "fact", variable, code=code, **elements) | answer


def codeable(codes: Iterable[Code], text: str | None) -> Json:
    return _filled(coding=list(map(_coding, codes)), text=plain_string(text))


def _coding(code: Code) -> Json:
    if code.system in _SYSTEMS:
        return _filled(system=_SYSTEMS[code.system], code=plain_string(code.code), display=plain_string(code.name))
    system = _ONTOLOGIES.get(code.system, "urn:situs:vocabulary")
    # A display must be the system's own name, and Situs gives Uberon's terms their human names: "foot" for "pes".
    display = None if code.system == "UBERON" else code.name
    return _filled(system=system, code=plain_string(f"{code.system}:{code.code}"), display=plain_string(display))


def plain_string(text: str | None) -> str:
    return _UNPRINTABLE.sub(" ", text or "").strip()


def _filled(**elements: Any) -> Json:
    """FHIR allows no null, and no empty string or list."""
    return {name: value for name, value in elements.items() if value}
