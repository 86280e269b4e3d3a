"""What goes with a status. tests/cases/questions.txt has the wordings."""

import pytest

from situs.models import Document, GivenMention, SitusError, SpatialExtractor

MESSAGE = "My son has no fever, but he has a rash on his arm. I had mumps as a child. I feel dizzy. Do I have anemia?"


def statuses(question):
    return [mention.status for mention in question.mentions if mention.kind != "anatomy"]


def test_the_flags_and_the_phrases_agree_with_the_status(extractor):
    question = extractor(MESSAGE)
    assert [(m.text, m.status, m.negated, m.hypothetical, m.experiencer) for m in question.mentions] == [
        ("fever", "denied", True, False, "other"),
        ("rash", "other", False, False, "other"),
        ("arm", None, False, False, "other"),
        ("mumps", "past", False, False, "self"),
        ("dizzy", "current", False, False, "self"),
        ("anemia", "hypothetical", False, True, "self"),
    ]
    complaints = [(m.status, m.status_confidence) for m in question.mentions if m.status]
    assert [(phrase.status, phrase.status_confidence) for phrase in question.phrases] == complaints
    assert all(0.3 < confidence <= 1 for _, confidence in complaints)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She has chest pain and denies nausea.", ["current", "denied"]),
        ("His mother had breast cancer. He has a cough.", ["other", "current"]),
        ("Mom says the child has had a fever since Monday.", ["current"]),
        ("The patient has a history of asthma and a 3-day history of wheezing.", ["past", "current"]),
        ("FAMILY HISTORY:\nDiabetes and gout.\nASSESSMENT:\nPneumonia.", ["other", "other", "current"]),
        ("Return if vomiting develops.", ["hypothetical"]),
    ],
)
def test_a_clinician_writes_of_the_patient(text, expected, extractor):
    assert statuses(SpatialExtractor(extractor.model, written_by="clinician")(text)) == expected


def test_each_document_may_name_its_writer(extractor):
    documents = [Document.of("She has a rash.", written_by=writer) for writer in (None, "clinician", "patient")]
    assert [statuses(question) for question in extractor(documents)] == [["other"], ["current"], ["other"]]


def test_an_unknown_writer_is_refused(extractor):
    with pytest.raises(SitusError, match='"patient" or "clinician"'):
        SpatialExtractor(extractor.model, written_by="nurse")


def test_given_spans_get_a_status(extractor):
    spans = [GivenMention(3, 12, "disorder"), GivenMention(21, 29, "disorder")]
    assert statuses(extractor(Document.of("No zorblitis. I have wubblies.", mentions=spans))) == ["denied", "current"]


def test_no_status_depends_on_its_batch(extractor):
    texts = ["My daughter is 3.", "Fever since Monday", "FAMILY HISTORY:", "", "Gout", MESSAGE, "It has resolved."]
    assert extractor(texts) == [extractor(text) for text in texts]


@pytest.mark.parametrize("written_by", ["patient", "clinician"])
@pytest.mark.parametrize(
    ("text", "span", "expected"),
    [
        ("Mild thickening of the mitral leaflets.", "thickening of the mitral leaflets", "current"),
        ("LUNGS: Clear to auscultation.", "Clear to auscultation", "current"),
        ("Hypoxia secondary to aspiration.", "Hypoxia", "current"),
        ("There is no pericardial rub.", "pericardial rub", "denied"),
        ("History of gastric bleeding.", "gastric bleeding", "past"),
    ],
)
def test_a_given_finding_of_a_note_is_current_unless_a_cue_says_otherwise(text, span, expected, written_by, extractor):
    given = GivenMention(text.index(span), text.index(span) + len(span), "disorder")
    assert statuses(extractor(Document.of(text, mentions=[given], written_by=written_by))) == [expected]
