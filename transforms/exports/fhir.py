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
from .complaints import Site, read_complaints
from .documents import read_strings

Json = dict[str, Any]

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
_UNCONFIRMED = {
    "coding": [{"system": "http://terminology.hl7.org/CodeSystem/condition-ver-status", "code": "unconfirmed"}]
}
_EXTRACTED = {"system": "urn:situs:tag", "code": "extracted", "display": "Extracted from text by software"}
_BROADER = {"system": "urn:situs:tag", "code": "broader-code", "display": "The code says less than the text"}
_LOGICAL_ID = re.compile(r"(?!\.\.?\Z)[A-Za-z0-9.-]{1,64}")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f]+")


@dataclass(frozen=True)
class _Document:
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

    def write(self) -> Iterator[tuple[str, int, bytes]]:
        """A file's name, a count of resources and their bytes, a part at a time."""
        for part in self.run.parts():
            lines = {type_: [] for type_ in self.types}
            for resource in self.of_part(part):
                lines[resource["resourceType"]].append(json.dumps(resource, separators=(",", ":")) + "\n")
            yield from ((f"{type_}.ndjson", len(found), "".join(found).encode()) for type_, found in lines.items())

    def _documents(self, part: str) -> dict[str, _Document]:
        patients = read_strings(self.run, part, self.patient_column)
        dates = read_strings(self.run, part, self.date_column) if self.date_column else {}
        self.left_out.update("documents with no patient" for patient in patients.values() if not patient)
        return {
            id_: _Document(id_, self._subject(patient), self._day(dates.get(id_)))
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
        documents = self._documents(part)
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
            self.left_out.update("negated findings" for row in findings[document.id] if row["negated"])
            for finding in dict.fromkeys(row["finding"] for row in findings[document.id] if not row["negated"]):
                yield document.resource(
                    "Observation",
                    finding,
                    partOf=part_of,
                    status="preliminary",
                    code=_concept([finding_code(finding)], finding),
                    effectiveDateTime=document.date,
                    valueBoolean=True,
                )
            yield from (_fact(document, row, part_of) for row in facts[document.id])

    def _by_note(self, table: str, part: str) -> dict[str, list[Json]]:
        rows = defaultdict(list)
        for row in self.run.read_part(table, part).to_pylist():
            rows[row["note_id"]].append(row)
        return rows


class QuestionResources(Resources):
    types = ("Condition",)

    def of_part(self, part: str) -> Iterable[Json]:
        documents, conditions = self._documents(part), {}
        for complaint in read_complaints(self.run, part, self.crosswalk):
            if not complaint.phrase or not (document := documents.get(complaint.mention["question_id"])):
                continue
            if not complaint.is_the_writers:
                self.left_out["negated, hypothetical or someone else's complaints"] += 1
            elif text := _string(complaint.phrase["text"]):
                condition = document.resource(
                    "Condition",
                    text.lower(),
                    *(site.laterality or "" for site in complaint.sites),
                    verificationStatus=_UNCONFIRMED,
                    code=_concept(complaint.codes, text),
                    bodySite=[_body_site(site) for site in complaint.sites],
                    recordedDate=document.date,
                    asserter=document.subject,
                )
                if complaint.is_broader:
                    condition["meta"]["tag"].append(_BROADER)
                conditions.setdefault(condition["id"], condition)
        return conditions.values()


def _operation(document: _Document, note: Json, status: str) -> Json:
    surgeon = _string(note["surgeon_id"])
    approach = note["approach"] and f"Approach: {note['approach']}" + ", converted" * note["converted"]
    return document.resource(
        "Procedure",
        status=status,
        code=_concept(procedure_codes(note["procedure"]), operation_name(note)),
        performedDateTime=document.date,
        performer=surgeon and [{"actor": {"type": "Practitioner", "identifier": {"value": surgeon}}}],
        note=approach and [{"text": approach}],
    )


def _step(document: _Document, code: Code, status: str, event: Json, part_of: list[Json]) -> Json:
    done = {
        "performedDateTime": document.date,
        "bodySite": event.get("anatomy") and [{"text": event["anatomy"]}],
        "usedCode": event.get("instrument") and [{"text": event["instrument"]}],
    }
    elements = done if status == "completed" else {}
    return document.resource(
        "Procedure", code.code, partOf=part_of, status=status, code=_concept([code], code.name), **elements
    )


def _fact(document: _Document, fact: Json, part_of: list[Json]) -> Json:
    variable, value, unit = fact["variable"], fact["value"], fact["unit"]
    if fact["number"] is not None:
        coded = {"system": _UCUM, "code": unit} if unit in _UCUM_UNITS else {}
        answer = {"valueQuantity": {"value": fact["number"], "unit": _string(unit), **coded}}
    elif value in (YES, NO):
        answer = {"valueBoolean": value == YES}
    else:
        answer = {"valueCodeableConcept": _concept([fact_code(variable, value)], value)}
    elements = {"partOf": part_of, "status": "preliminary", "effectiveDateTime": document.date}
    code = _concept([fact_code(variable)], variable)
    return document.resource("Observation", "fact", variable, code=code, **elements) | answer


def _body_site(site: Site) -> Json:
    side = site.laterality if site.laterality and site.laterality not in site.text.lower() else None
    return _concept(site.codes, f"{site.text} ({side})" if side else site.text)


def _concept(codes: Iterable[Code], text: str | None) -> Json:
    return _filled(coding=list(map(_coding, codes)), text=_string(text))


def _coding(code: Code) -> Json:
    if code.system in _SYSTEMS:
        return _filled(system=_SYSTEMS[code.system], code=_string(code.code), display=_string(code.name))
    system = _ONTOLOGIES.get(code.system, "urn:situs:vocabulary")
    # A display must be the system's own name, and Situs gives Uberon's terms their human names: "foot" for "pes".
    display = None if code.system == "UBERON" else code.name
    return _filled(system=system, code=_string(f"{code.system}:{code.code}"), display=_string(display))


def _string(text: str | None) -> str:
    return _UNPRINTABLE.sub(" ", text or "").strip()


def _filled(**elements: Any) -> Json:
    """FHIR allows no null, and no empty string or list."""
    return {name: value for name, value in elements.items() if value}
