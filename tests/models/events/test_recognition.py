import pytest

from situs.models.extraction import Document


def draft(extractor, text, procedure=None):
    return extractor.select([Document.of(text, procedure=procedure)])[0]


@pytest.mark.parametrize(
    ("name", "procedure", "approach", "converted"),
    [
        ("Laparoscopic appendectomy", "appendectomy", "laparoscopic", False),
        ("Open appendicectomy", "appendectomy", "open", False),
        ("Robotic-assisted laparoscopic cholecystectomy", "cholecystectomy", "robotic", False),
        ("Laparoscopic converted to open cholecystectomy", "cholecystectomy", "open", True),
        ("Attempted laparoscopic appendectomy, open appendectomy", "appendectomy", "open", True),
        ("Laparoscopic cholecystectomy, possible conversion to open", "cholecystectomy", "laparoscopic", False),
        ("Open right hemicolectomy with incidental appendectomy", "colectomy", "open", False),
        ("Arthroscopy of the left knee", "knee_arthroscopy", "arthroscopic", False),
    ],
)
def test_the_name_gives_procedure_and_approach(name, procedure, approach, converted, extractor):
    found = draft(extractor, f"PREOPERATIVE DIAGNOSIS: Pain.\nOPERATION PERFORMED: {name}.\nANESTHESIA: General.")
    assert (found.procedure, found.operation, found.approach, found.converted) == (procedure, name, approach, converted)


def test_a_bare_narrative_gives_them_too(story, extractor):
    found = draft(extractor, " ".join(story.values()))
    assert (found.procedure, found.operation, found.approach) == ("appendectomy", None, "laparoscopic")


def test_a_conversion_in_the_narrative_counts(report, extractor):
    note = extractor(report.replace("It was mobilized", "We converted to an open operation. It was mobilized"))
    assert (note.approach, note.converted) == ("open", True)


@pytest.mark.parametrize(
    ("given", "procedure", "operation"),
    [
        ("cholecystectomy", "cholecystectomy", "Laparoscopic appendectomy"),
        ("LAP CHOLE", "cholecystectomy", "LAP CHOLE"),
        ("Umbilical hernia repair", "ventral_hernia", "Umbilical hernia repair"),
        ("Generic", "generic", "Laparoscopic appendectomy"),
        ("TURP", "cystoscopy", "TURP"),
        *(
            (nameless, "appendectomy", "Laparoscopic appendectomy")
            for nameless in (
                " ",
                "44970",
                "0DTJ4ZZ",
                "47.01",
                "CPT 44970",
                "N/A",
                "Unknown",
                "See note",
                "Other surgery",
            )
        ),
    ],
)
def test_a_given_procedure_wins(given, procedure, operation, report, extractor):
    found = draft(extractor, report, given)
    assert (found.procedure, found.operation) == (procedure, operation)


@pytest.mark.parametrize(
    "text",
    [
        "Dear Dr. Lee,\n\nI saw Mr. Roe in clinic today. He had an appendectomy last month and is doing well. "
        "His wounds have healed. I have discharged him from our care.\n\nSincerely,",
        "EXAM: CT of the abdomen.\n\nTECHNIQUE: Axial images were obtained with contrast.\n\n"
        "FINDINGS: The appendix is dilated. There is no abscess.\n\nIMPRESSION: Acute appendicitis.",
        "DISCHARGE DIAGNOSIS: Appendicitis.\n\nPROCEDURE: Laparoscopic appendectomy.\n\nHOSPITAL COURSE: The patient "
        "was taken to the operating room and did well. He was discharged home on the next day.",
    ],
)
def test_other_notes_describe_no_operation(text, extractor):
    assert extractor(text).procedure is None


@pytest.mark.parametrize(
    "heading", ["DESCRIPTION OF PROCEDURE:", "Technique:", "Procedure Details\n", "MANAGEMENT:", ""]
)
def test_the_narrative_is_found_under_any_heading(heading, report, story, extractor):
    text = report.replace("DESCRIPTION OF PROCEDURE:", heading)
    note = extractor(text)
    assert text[slice(*note.narrative)] == " ".join(story.values())
    assert min(event.start for event in note.events) > note.narrative[0]


@pytest.mark.parametrize(
    "ending",
    ["", "DISPOSITION: The patient was extubated and taken to the recovery room.", "DESCRIPTION: See dictation."],
)
def test_a_brief_note_misses_no_step(ending, extractor):
    note = extractor(f"PROCEDURE: Laparoscopic appendectomy.\nFINDINGS: Perforated appendix.\nEBL: 5 mL.\n{ending}")
    assert (note.procedure, note.has_narrative, note.events) == ("appendectomy", False, [])
    assert {step.reason for step in note.steps} <= {"no narrative", "stated as a fact"}
    assert [each.finding for each in note.findings] == ["perforated"]
