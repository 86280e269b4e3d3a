import re
from pathlib import Path

import pytest

from situs.models import Document, EventExtractor, SitusError
from situs.models.events import load_procedures, procedure_texts

DOCUMENTED_FILE = re.search(r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs/facts.md").read_text(), re.S)[1]
STORY = "The patient was prepped and draped. An incision was made. {} The skin was closed."


@pytest.fixture(scope="module")
def extractor():
    return EventExtractor(procedures={"cholecystectomy": DOCUMENTED_FILE})


def note_of(story, fields="", operation="Laparoscopic cholecystectomy"):
    return f"Procedure: {operation}\n{fields}\n\nDescription of procedure: {STORY.format(story)}"


@pytest.mark.parametrize(
    ("story", "fields", "expected"),
    [
        ("ICG showed the ducts.", "", {"icg": "yes"}),
        ("We did not use indocyanine green.", "", {"icg": "no"}),
        ("", "ICG: N/A", {}),
        ("", "Indications: We plan to use ICG.", {}),
        ("We entered with a Hasson, not a Veress needle.", "", {"entry": "open"}),
        ("A Veress needle was passed.", "Entry: Optical", {"entry": "needle"}),
        ("", "Entry: Optical", {"entry": "optical"}),
        ("The abdomen was insufflated to 15 mmHg with 3 L of gas.", "", {"pressure": "15"}),
    ],
)
def test_a_users_variables_are_read_as_the_docs_say(story, fields, expected, extractor):
    facts = extractor(note_of(story, fields)).facts
    assert {name: facts[name].value for name in ("icg", "entry", "pressure") if name in facts} == expected


def test_a_fact_has_its_number_and_its_evidence(extractor):
    text = note_of("A critical view was obtained.", "EBL: 0.25 L")
    facts = extractor(text).facts
    assert (facts["blood_loss"].value, facts["blood_loss"].number, facts["blood_loss"].unit) == ("250", 250, "mL")
    evidence = [text[facts[name].start : facts[name].end] for name in ("blood_loss", "critical_view")]
    assert evidence == ["EBL: 0.25 L", "A critical view was obtained."]


@pytest.mark.parametrize(
    ("story", "fields", "expected"),
    [
        ("No time-out was performed.", "", "no"),
        ("", "Time out: No", "no"),
        ("", "Time-out: No discrepancies.", "yes"),
        ("No concerns were raised during the time-out.", "", "yes"),
        ("", "Time out: 14:35", None),
    ],
)
def test_a_time_out_can_be_denied(story, fields, expected, extractor):
    fact = extractor(note_of(story, fields)).facts.get("time_out")
    assert (fact and fact.value) == expected


def test_no_fact_depends_on_its_batch(extractor):
    texts = [note_of("The duodenum was burned.", "Drains: None"), "Anesthesia:", note_of("A drain was left.", "EBL:")]
    documents = [Document.of(text, procedure="generic") for text in ("", *texts, "")]
    assert [note.facts for note in extractor(documents)] == [extractor(document).facts for document in documents]


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("We used #0 Vicryl and a running 4-0 Monocryl suture.", ["suture polyglactin 0", "suture poliglecaprone 4-0"]),
        ("It was tied with two sutures of 2/0 silk.", ["suture silk 2-0"]),
        ("A 12-mm Hasson trocar and two 5 mm ports were placed.", ["port None 12 mm", "port None 5 mm"]),
        ("A 10 x 15 cm Prolene mesh was laid in.", ["implant polypropylene 10 x 15 cm"]),
        ("We placed a titanium screw (3.5 mm).", ["implant titanium 3.5 mm"]),
        ("No Prolene mesh was used, and the 5 mm port site was dry.", []),
    ],
)
def test_sutures_ports_and_implants_have_their_size_and_material(story, expected, extractor):
    assert [f"{each.kind} {each.material} {each.size}" for each in extractor(note_of(story)).materials] == expected


@pytest.mark.parametrize(
    ("anesthesia", "waking"), [("General", ("missing", "expected")), ("Spinal", ("not_applicable", "not called for"))]
)
def test_a_step_depends_on_facts(anesthesia, waking, extractor):
    steps = {step.name: step for step in extractor(note_of("", f"Anesthesia: {anesthesia}")).steps}
    assert (steps["wake up"].status, steps["wake up"].reason) == waking
    assert (steps["anesthesia"].status, steps["anesthesia"].reason) == ("documented", "stated as a fact")
    assert steps["place gallbladder in bag"].reason == "optional"


def test_a_file_extends_a_built_in_one():
    text = """
        extends = "cholecystectomy"
        synonyms = ["gb out"]
        steps = [{ id = "CHO15", importance = "critical" }, { id = "ICG", name = "inject dye", after = "CHO03" }]
        variables = [{ name = "subtotal", terms = ["partial"] }]
    """
    built_in, extended = load_procedures()["cholecystectomy"], load_procedures({"own": text})["cholecystectomy"]
    assert extended.synonyms == (*built_in.synonyms, "gb out")
    assert extended.step_ids == (*built_in.step_ids[:3], "ICG", *built_in.step_ids[3:])
    assert [step.name for step in extended.steps if step.id == "CHO15" and step.critical] == [
        "place gallbladder in bag"
    ]
    assert [each.name for each in extended.variables] == [each.name for each in built_in.variables]
    assert extended.variables[-1].terms == ("partial",)


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ('variables = [{ name = "x" }]', "needs `terms` or `choices`"),
        ('variables = [{ name = "approach", terms = ["a"] }]', "comes with the operation"),
        ('variables = [{ name = "x", terms = ["a"] }, { name = "x", terms = ["b"] }]', "Two variables"),
        ('variables = [{ name = "x", term = ["a"] }]', "unknown field `term`"),
        ('steps = [{ id = "NEW", name = "new" }]', "needs `after`"),
        ('steps = [{ id = "GEN09", only_if = { anesthesia = ["deep"] } }]', "takes general, spinal"),
        ('steps = [{ id = "GEN09", fact = "awake" }]', "is no variable"),
    ],
)
def test_a_wrong_file_says_what_is_wrong(lines, problem, tmp_path):
    (tmp_path / "own.toml").write_text(f'extends = "generic"\n{lines}')
    with pytest.raises(SitusError, match=problem):
        procedure_texts(tmp_path)
