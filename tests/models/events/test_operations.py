import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from situs.models.events import load_procedures
from situs.models.events.narrative import narrative_finder
from situs.models.events.operations import group_of
from situs.models.events.operations.catalog import all_operations
from situs.models.events.operations.names import NameReader
from situs.models.events.recognition import Recognizer
from situs.models.extraction import Document

OWN = {
    "cholecystectomy": 'name = "cholecystectomy"\nextends = "cholecystectomy"\ncodes = ["0FT4*", "GS-CHOLE", "123"]',
    "colectomy": 'name = "colectomy"\nextends = "colectomy"\ncodes = ["456"]',
    "umbilical_hernia": 'name = "umbilical_hernia"\n[[steps]]\nid = "U1"\nname = "repair"',
}


@pytest.fixture(scope="module")
def read():
    recognizer = Recognizer(load_procedures(OWN))
    return lambda text, given=None: recognizer([Document.of(text, procedure=given)], narrative_finder())[0]


def note(name, story="The patient was prepped and draped.", diagnosis="Pain"):
    return f"PREOPERATIVE DIAGNOSIS: {diagnosis}.\nOPERATION PERFORMED: {name}.\n\nDESCRIPTION OF PROCEDURE: {story}"


@pytest.mark.parametrize(
    ("name", "operations", "approach"),
    [
        ("Diagnostic laparoscopy, lysis of adhesions, appendectomy", "appendectomy", "laparoscopic"),
        ("Laparotomy; resection of the sigmoid colon with end colostomy", "colectomy", "open"),
        ("Cystoscopy with ureteral stents and robotic hysterectomy", "hysterectomy cystoscopy", "robotic"),
        (
            "Laparoscopic cholecystectomy and open inguinal herniorrhaphy",
            "cholecystectomy inguinal_hernia",
            "laparoscopic",
        ),
        ("Mitral valve repair, CABG x2, endoscopic vein harvest", "generic coronary_bypass", "open"),
        ("Whipple procedure with cholecystectomy", "generic cholecystectomy", "open"),
        ("Repeat C-section with bilateral partial salpingectomy for sterilization", "cesarean tubal_ligation", "open"),
        ("Total vaginal hysterectomy", "hysterectomy", "vaginal"),
        ("Laparoscopically assisted vaginal hysterectomy", "hysterectomy", "laparoscopic"),
        ("Left partial mastectomy with sentinel node biopsy", "breast_excision", "open"),
        ("Arthroscopy, right knee, with debridement", "knee_arthroscopy", "arthroscopic"),
        ("Arthroscopic subacromial decompression, mini-open rotator cuff repair", "shoulder_repair", "open"),
        ("Hemiarthroplasty of the left shoulder", "generic", "open"),
        ("Austin bunionectomy with internal screw fixation", "bunionectomy", "open"),
        ("Closed reduction and percutaneous pinning of the elbow", "fracture_fixation", "percutaneous"),
        ("L4-L5 diskectomy", "lumbar_decompression", "open"),
        ("C3-C6 laminectomy", "generic", "open"),
        ("Transurethral resection of the prostate", "cystoscopy", "endoscopic"),
        ("Percutaneous endoscopic gastrostomy", "upper_endoscopy", "endoscopic"),
        ("Right subclavian central line", "venous_port", "percutaneous"),
        ("Removal of Port-A-Cath", "generic", "open"),
        ("Vasectomy reversal", "generic", "open"),
        ("Laparoscopic cholecystecomy", "cholecystectomy", "laparoscopic"),
        ("Percutaneous cholecystostomy", "generic", "percutaneous"),
        ("Incision and drainage of a wound abscess, status post colectomy", "generic", "open"),
        ("Repair of umbilical hernia", "umbilical_hernia", "open"),
    ],
)
def test_the_largest_operation_is_the_main_one(name, operations, approach, read):
    found = read(note(name))
    assert ([found.procedure, *found.others], found.approach) == (operations.split(), approach)


def test_the_diagnosis_completes_a_vague_name(read):
    assert read(note("Excision of mass", diagnosis="Left breast mass")).procedure == "breast_excision"
    assert read(note("Lymph node biopsy", diagnosis="Left breast mass")).procedure == "generic"


@pytest.mark.parametrize(
    ("text", "procedure", "name"),
    [
        (
            "CIRCUMCISION\n\nThe patient was prepped and draped. An incision was made, and closed with 4-0 Vicryl.",
            "circumcision",
            "CIRCUMCISION",
        ),
        (
            note("Endoscopy", "The gastroscope passed the esophagus, antrum and pylorus."),
            "upper_endoscopy",
            "Endoscopy",
        ),
        ("Procedure performed: Yes\nOperation: Left nephrectomy\nEBL 50 mL", "nephrectomy", "Left nephrectomy"),
        (
            "PRIOR SURGERIES: Colectomy.\n\nPROCEDURE: The patient was prepped and draped. An incision was made. "
            "A tracheostomy was performed below the cricoid. The tube was sutured in place.",
            "tracheostomy",
            "tracheostomy",
        ),
    ],
)
def test_the_name_may_stand_anywhere(text, procedure, name, read):
    found = read(text)
    assert (found.procedure, found.operation) == (procedure, name)


def test_only_an_operation_that_was_done_comes_from_the_narrative(read):
    done, declined = "Cystoscopy showed efflux from each ureteral orifice.", "No cystoscopy of the trigone was done."
    assert read(note("Suburethral sling", done)).others == ("cystoscopy",)
    assert read(note("Suburethral sling", declined)).others == ()


@pytest.mark.parametrize(
    ("code", "operations"),
    [
        ("0ft44zz", "cholecystectomy"),
        ("GS-CHOLE", "cholecystectomy"),
        ("123-22, 456.0", "colectomy cholecystectomy"),
        ("1234", "appendectomy"),
        ("generic", "generic"),
    ],
)
def test_a_file_lists_its_codes(code, operations, read):
    found = read(note("Appendectomy"), code)
    assert ([found.procedure, *found.others], found.operation) == (operations.split(), "Appendectomy")


def test_wordings_of_one_operation_make_one_group():
    names = ["Creation of left radiocephalic fistula", "Right arm arteriovenous fistula", "Basilic vein transposition"]
    assert {group_of(name) for name in names} == {"av fistula"}


def test_every_synonym_is_read_as_its_own_operation():
    operations = all_operations(load_procedures())
    reader = NameReader(operations)
    misread = [
        (each.name, synonym)
        for each in operations
        for synonym in each.synonyms
        if each not in [named.operation for named in reader.read((synonym,))]
    ]
    assert misread == []


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("left , ; with and of ( d & c excision cyst colectomy L4 s/p 1.".split()), max_size=12))
def test_any_name_is_read(words):
    group = group_of(" ".join(words))
    assert group is None or group.strip() == group != ""


def test_the_operation_that_a_given_one_stands_for_is_no_further_one(read):
    story = "Bronchoscopy was performed. The bronchoscope passed the carina, each mainstem and the lower lobe."
    assert read(note("Bronchoscopy", story), "umbilical_hernia").others == ()
