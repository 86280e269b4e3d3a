import pytest

NAME = "PROCEDURE: Laparoscopic appendectomy.\n"
STORY = "\nDESCRIPTION OF PROCEDURE: The appendix was stapled and removed."


def listed(note):
    return " ".join("-" * each.negated + each.finding for each in note.findings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The appendix was ruptured, with an abscess.", "perforated abscess"),
        ("No perforation was seen.", "-perforated"),
        ("There was no evidence of perforation, abscess, or gangrene.", "-perforated -abscess -gangrenous"),
        ("There was no abscess, but the tip was gangrenous.", "-abscess gangrenous"),
        ("There was no abscess and the tip was gangrenous.", "-abscess gangrenous"),
        ("A non-perforated appendix.", "-perforated"),
        ("The pelvis was free of adhesions.", "-adhesions"),
        ("The cecum was dissected free of adhesions.", "adhesions"),
        ("Adhesions were not present.", "-adhesions"),
        ("Abscess: none.\nPerforation: yes.\nAdhesions: ***", "-abscess perforated"),
        ("After careful lysis of adhesions, the cecum was seen.", "adhesions"),
        ("The base could not be seen due to adhesions.", "adhesions"),
        ("Conversion to open was not necessary.", "-conversion"),
        ("We discussed the risks of abscess and injury to the bowel.", ""),
        ("Care was taken to avoid injury to the ureter.", ""),
        ("The bowel was inspected for injury.", ""),
        ("The appendix was *** perforated.", ""),
    ],
)
def test_findings_are_read(text, expected, extractor):
    assert listed(extractor(f"{NAME}FINDINGS: {text}\n{STORY}")) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("PREOPERATIVE DIAGNOSIS: Perforated appendicitis.\nPOSTOPERATIVE DIAGNOSIS: Acute appendicitis.", ""),
        ("PREOPERATIVE DIAGNOSIS: Perforated appendicitis.\nPOSTOPERATIVE DIAGNOSIS: Same.", "perforated"),
        ("Post-op dx: Gangrenous appendicitis without perforation", "gangrenous -perforated"),
        ("POSTOPERATIVE DIAGNOSES:\n1. Appendicitis.\n2. History of pelvic abscess.\n3. Adhesions.", "adhesions"),
        ("Complications: Rupture of the appendix on handling", "perforated injury"),
        ("Appendix: gangrenous\nAbscess: N/A\nAdhesions present? No", "gangrenous -adhesions"),
        ("Perforation: ☐ Yes ☒ No\nAbscess: ☒ Yes ☐ No", "-perforated abscess"),
        ("CT scan: Perforation with abscess", ""),
        ("INDICATIONS: Perforated appendicitis.", ""),
    ],
)
def test_findings_are_read_from_fields(fields, expected, extractor):
    assert listed(extractor(f"{NAME}{fields}\n{STORY}")) == expected


def test_findings_come_from_their_section_and_the_narrative_alone(report, extractor):
    found = [(report[each.start : each.end], each.negated) for each in extractor(report).findings]
    assert found == [("gangrenous", False), ("perforation", True), ("inflamed", False)]
