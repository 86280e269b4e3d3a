import csv
import json
from datetime import date, datetime

import pytest
from fhir.resources.R4B import get_fhir_model_class


@pytest.fixture
def read(tmp_path):
    def validated(type_):
        lines = (tmp_path / f"out/{type_}.ndjson").read_text().splitlines()
        for line in lines:
            get_fhir_model_class(type_).model_validate_json(line)
        resources = list(map(json.loads, lines))
        assert len({resource["id"] for resource in resources}) == len(resources)
        return resources

    return validated


def codes(concept):
    return [coding["code"] for coding in concept.get("coding", [])]


@pytest.mark.parametrize("flag", ["negated", "hypothetical", "other"])
def test_only_the_writers_own_complaints_are_conditions(flag, questions, export, read):
    printed = export("fhir", questions({1: f"[fever|{flag}], [pain] in my [left leg|in]"}, patient_id=[12]))
    (condition,) = read("Condition")
    assert condition["subject"] == {"reference": "Patient/12"}
    assert codes(condition["code"]) == ["M79.605", "HP:0012531", "C0030193"]
    assert [(site["text"], codes(site)) for site in condition["bodySite"]] == [("left leg", ["UBERON:0000978"])]
    reason = {"negated": "denied", "other": "someone else's"}.get(flag, flag)
    assert f"left out: 1 {reason} complaints" in printed


def test_a_complaint_is_resolved_unless_it_is_also_current(questions, export, read):
    export("fhir", questions({1: "[fever|past], [pain|past], [pain]"}, patient_id=["p"]))
    assert [codes(each["clinicalStatus"]) for each in read("Condition")] == [["resolved"], ["active"]]
    assert all(codes(each["category"][0]) == ["health-concern"] for each in read("Condition"))


def test_what_is_left_out_is_listed_with_its_reason(questions, export, tmp_path):
    export("fhir", questions({1: "No [=fever|negated]", 2: "[pain]"}, patient_id=["p", None]))
    assert (tmp_path / "out/left_out.csv").read_text().splitlines() == [
        "question_id,start,text,reason",
        "1,3,'=fever,denied complaints",
        "2,,,documents with no patient",
    ]


def test_only_where_a_complaint_is_becomes_its_site(situs, export, read, tmp_path):
    text = "I have pain in my left knee but not in my right knee. Severe chest pain for 2 days radiating to my jaw."
    (tmp_path / "in.csv").write_text(f"id,patient,text\n1,a,{text}\n")
    situs("questions", "--input", tmp_path / "in.csv", "--output", tmp_path / "run", "--keep", "patient")
    export("fhir", tmp_path / "run")
    knee, chest = read("Condition")
    assert "right" not in json.dumps(knee).lower()
    assert [site["text"] for site in knee["bodySite"] + chest["bodySite"]] == ["left knee", "chest"]
    assert (chest["note"], chest["onsetString"]) == ([{"text": "Radiates to jaw."}], "for 2 days")
    assert codes(chest["severity"]) == ["24484000"]
    export("omop", tmp_path / "run", "--output", tmp_path / "omop")
    rows = csv.DictReader((tmp_path / "omop/NOTE_NLP.csv").read_text().splitlines())
    assert [row["lexical_variant"] for row in rows if row["term_exists"] == "N"] == ["right knee"]


def test_a_landmark_is_not_coded_as_the_site(questions, export, read):
    export("fhir", questions({1: "[pain] behind my [ear|behind]"}, patient_id=["p"]))
    assert read("Condition")[0]["bodySite"] == [{"text": "behind ear"}]


def test_a_broader_code_says_so(questions, export, read):
    export("fhir", questions({1: "[cyst]", 2: "[fever]"}, patient_id=["p", "p"]))
    cyst, fever = read("Condition")
    assert codes(cyst["code"]) == ["cyst"]
    assert [[tag["code"] for tag in each["meta"]["tag"]][1:] for each in (cyst, fever)] == [["broader-code"], []]


def test_a_name_that_is_not_uberons_is_no_display(questions, export, read):
    export("fhir", questions({1: "[pain] in my [left leg|in]"}, patient_id=["p"]))
    (site,) = read("Condition")[0]["bodySite"]
    assert site["text"] == "left leg" and [sorted(coding) for coding in site["coding"]] == [["code", "system"]]


def test_a_repeated_complaint_is_one_condition(questions, export, read):
    export("fhir", questions({1: "[Fever], [fever], [odd\0\nfeeling]", "a b/c": "[fever]"}, patient_id=["p", "p"]))
    assert [each["code"]["text"] for each in read("Condition")] == ["Fever", "odd feeling", "fever"]


def test_an_operation_has_its_steps_and_findings(notes, export, read):
    export("fhir", notes)
    operation, done, not_done = read("Procedure")
    (finding,) = read("Observation")
    assert codes(operation["code"]) == ["80146002", "appendectomy"]
    assert operation["performer"][0]["actor"]["identifier"] == {"value": "Dr. A"}
    assert [(codes(step["code"]), step["status"]) for step in (done, not_done)] == [
        (["appendectomy/APP12"], "completed"),
        (["appendectomy/APP13"], "not-done"),
    ]
    assert (done["bodySite"], done["usedCode"]) == ([{"text": "appendix"}], [{"text": "stapler"}])
    assert finding["code"]["text"] == "inflamed"
    assert done["partOf"] == finding["partOf"] == [{"reference": f"Procedure/{operation['id']}"}]


@pytest.mark.parametrize(
    ("patient", "options", "subject"),
    [
        (12345678901.0, (), {"reference": "Patient/12345678901"}),
        ("Patient/a-1", (), {"reference": "Patient/a-1"}),
        ("a/../b 1", (), {"type": "Patient", "identifier": {"value": "a/../b 1"}}),
        ("7", ("--patient-system", "urn:mrn"), {"type": "Patient", "identifier": {"system": "urn:mrn", "value": "7"}}),
    ],
)
def test_the_subject(patient, options, subject, questions, export, read):
    printed = export(
        "fhir", questions({1: "[pain]", 2: "[pain]"}, who=[patient, None]), "--patient-column", "who", *options
    )
    assert [condition["subject"] for condition in read("Condition")] == [subject]
    assert "left out: 1 documents with no patient" in printed


def test_a_patient_column_is_needed(questions, export):
    assert "--keep" in export("fhir", questions({1: "[pain]"}), status=2)
    assert "Name one of mrn with --patient-column" in export("fhir", questions({1: "[pain]"}, mrn=[1]), status=2)


@pytest.mark.parametrize(
    "day", [date(2024, 2, 29), datetime(2024, 2, 29, 23, 30), "2024-02-29T08:00", "2/29/24", "29-FEB-24"]
)
def test_dates(day, questions, export, read):
    export("fhir", questions({1: "[pain]"}, patient_id=[1], day=[day]), "--date-column", "day")
    assert read("Condition")[0]["recordedDate"] == "2024-02-29"


def test_ids_are_the_same_in_every_export(questions, export, read):
    export("fhir", questions({1: "[pain]"}, patient_id=[1]))
    (first,) = read("Condition")
    export("fhir", questions({0: "[pain]", 1: "[fever] and [pain]"}, patient_id=[2, 1]), "--overwrite")
    assert [condition["id"] == first["id"] for condition in read("Condition")] == [False, False, True]


def test_an_aborted_operation_is_stopped(situs, export, tmp_path):
    story = "PROCEDURE: Laparoscopic appendectomy. DESCRIPTION OF PROCEDURE: The abdomen was entered."
    (tmp_path / "in.csv").write_text(f"id,patient,text\n1,a,{story} The procedure was aborted.\n2,b,{story}\n")
    situs("notes", "--input", tmp_path / "in.csv", "--output", tmp_path / "run", "--keep", "patient")
    export("fhir", tmp_path / "run")
    found = map(json.loads, (tmp_path / "out/Procedure.ndjson").read_text().splitlines())
    assert [each["status"] for each in found if "partOf" not in each] == ["stopped", "completed"]


def test_facts_are_observations(facts, export, read):
    export("fhir", facts)
    drain, blood_loss, anesthesia = read("Observation")
    assert (codes(drain["code"]), drain["valueBoolean"]) == (["fact/drain"], False)
    assert (blood_loss["valueQuantity"]["value"], blood_loss["valueQuantity"]["code"]) == (50, "mL")
    assert codes(anesthesia["valueCodeableConcept"]) == ["fact/anesthesia/general"]
    assert [step["status"] for step in read("Procedure")[1:]] == ["completed"]


def test_two_wordings_of_one_concept_are_one_condition(situs, export, read, tmp_path):
    text = "I have a urinary tract infection. The UTI hurts. I have pain in my left knee and pain in my right knee."
    (tmp_path / "in.csv").write_text(f"id,patient,text\n1,a,{text}\n")
    situs("questions", "--input", tmp_path / "in.csv", "--output", tmp_path / "run", "--keep", "patient")
    export("fhir", tmp_path / "run")
    texts = [condition["code"]["text"] for condition in read("Condition")]
    assert "urinary tract infection" in texts and "UTI" not in texts
    assert texts[-2:] == ["pain in left knee", "pain in right knee"]


def test_since_an_earlier_run_only_changes_and_deletions_are_written(questions, export, read, tmp_path):
    before = questions({1: "[fever]", 2: "[pain]", 3: "[cyst]"}, patient_id=["a", "b", "c"])
    after = questions({1: "[fever]", 2: "[pain|past]", 3: "[cyst]", 4: "[fever]"}, patient_id=["a", "b", "x", "d"])
    export("fhir", before)
    _, pain, misfiled = read("Condition")
    export("fhir", after, "--since", before, "--overwrite")
    changed = read("Condition")
    assert [each["subject"]["reference"] for each in changed] == ["Patient/b", "Patient/x", "Patient/d"]
    assert changed[0]["id"] == pain["id"]
    [deletion] = map(json.loads, (tmp_path / "out/deleted.ndjson").read_text().splitlines())
    get_fhir_model_class("Bundle").model_validate(deletion)
    assert deletion["entry"] == [{"request": {"method": "DELETE", "url": f"Condition/{misfiled['id']}"}}]


def test_record_numbers_and_missing_dates_are_pointed_out(questions, export):
    printed = export("fhir", questions({1: "[fever]"}, PAT_MRN=["007"]), "--patient-column", "PAT_MRN")
    assert "add --patient-system" in printed and "no dates" in printed
