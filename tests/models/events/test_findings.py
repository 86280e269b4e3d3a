import pytest

from situs.models.events import load_procedures
from situs.models.events.findings import read_findings
from situs.models.text.parsing import segment

PHRASES = load_procedures()["appendectomy"].finding_phrases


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
def test_findings_are_read(text, expected):
    found = read_findings(PHRASES, segment(text))
    assert ["-" * each.negated + each.finding for each in found] == expected.split()


def test_findings_come_from_their_section_and_the_narrative_alone(report, extractor):
    found = [(report[each.start : each.end], each.negated) for each in extractor(report).findings]
    assert found == [("gangrenous", False), ("perforation", True), ("inflamed", False)]
