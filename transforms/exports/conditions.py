"""A questions run as FHIR Conditions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from .codes import SNOMED, Code
from .complaints import Complaint, Site, read_complaints
from .fhir import Json, Resources, Source, codeable, plain_string

_TERMINOLOGY = "http://terminology.hl7.org/CodeSystem"
_UNCONFIRMED = {"coding": [{"system": f"{_TERMINOLOGY}/condition-ver-status", "code": "unconfirmed"}]}
# What someone says of their health is on no problem list, and is no diagnosis, which are FHIR's own two categories.
_HEALTH_CONCERN = {
    "coding": [{"system": "http://hl7.org/fhir/us/core/CodeSystem/condition-category", "code": "health-concern"}]
}
_CLINICAL_STATUSES: dict[str | None, Json] = {
    status: {"coding": [{"system": f"{_TERMINOLOGY}/condition-clinical", "code": code}]}
    for status, code in (("current", "active"), ("past", "resolved"))
}
_SEVERITIES = {"mild": "255604002", "moderate": "6736007", "severe": "24484000"}
_BROADER = {"system": "urn:situs:tag", "code": "broader-code", "display": "The code says less than the text"}
_REASONS = {
    "denied": "denied complaints",
    "hypothetical": "hypothetical complaints",
    "other": "someone else's complaints",
}


class QuestionResources(Resources):
    types = ("Condition",)

    def of_part(self, part: str) -> Iterator[Json]:
        documents, repeats, first_wordings = self.sources(part), defaultdict(list), {}
        for complaint in read_complaints(self.run, part, self.crosswalk):
            mention = complaint.mention
            if not complaint.phrase or mention["question_id"] not in documents:
                continue
            text = plain_string(complaint.phrase["text"])
            if reason := _REASONS.get(mention["status"], None if text else "complaints with no words"):
                self.leave_out(mention["question_id"], reason, mention["start"], text)
            else:
                sides = (site.laterality or "" for site in complaint.sites)
                own_side = [mention["laterality"]] if mention["laterality"] and not complaint.sites else []
                wording = (mention["question_id"], text.lower(), *sides, *own_side)
                if concept := complaint.phrase["concept_id"]:
                    # "UTI" and "urinary tract infection" are one complaint.
                    meaning = (mention["question_id"], concept, frozenset(filter(None, wording[2:])))
                    wording = first_wordings.setdefault(meaning, wording)
                repeats[wording].append(complaint)
        for (id_, *identity), complaints in repeats.items():
            yield self._condition(documents[id_], identity, complaints)

    def _condition(self, document: Source, identity: Sequence[str], complaints: Sequence[Complaint]) -> Json:
        """Of a complaint that a question names once or more. If it is current anywhere, it is active."""
        complaints = [each for each in complaints if each.time == "current"] or complaints
        first, phrases = complaints[0], [each.phrase for each in complaints if each.phrase]
        severity, duration = (
            next((phrase[column] for phrase in phrases if phrase[column]), None) for column in ("severity", "duration")
        )
        onward = [site for each in complaints for site in each.radiates_to]
        reached = dict.fromkeys(_with_side(site.text, site.laterality) for site in onward)
        text = phrases[0]["text"] if first.sites else _with_side(phrases[0]["text"], first.mention["laterality"])
        condition = document.resource(
            "Condition",
            *identity,
            clinicalStatus=_CLINICAL_STATUSES.get(first.time),
            verificationStatus=_UNCONFIRMED,
            category=[_HEALTH_CONCERN],
            severity=severity and codeable([Code(SNOMED, _SEVERITIES[severity])], severity),
            code=codeable(first.codes, text),
            bodySite=[_body_site(site) for site in first.sites],
            onsetString=plain_string(duration),
            recordedDate=document.date,
            asserter=self.run.manifest.options.get("written_by") != "clinician" and document.subject,
            note=reached and [{"text": plain_string(f"Radiates to {', '.join(reached)}.")}],
        )
        if first.is_broader:
            condition["meta"]["tag"].append(_BROADER)
        return condition


def _body_site(site: Site) -> Json:
    return codeable(site.codes, _with_side(site.text, site.laterality))


def _with_side(text: str, side: str | None) -> str:
    return f"{text} ({side})" if side and side not in text.lower() else text
