import pytest

NAME = "PROCEDURE: Laparoscopic appendectomy"
CANCELLED = f"{NAME}, cancelled.\nThe case was cancelled before induction. No incision was made."


@pytest.mark.parametrize(
    "text",
    [
        CANCELLED,
        CANCELLED.upper(),
        f"{NAME} (postponed).",
        f"{NAME} - not performed.\nEBL: None.",
        f"{NAME}.\nThe patient had eaten, and the appendectomy was therefore postponed.",
        f"{NAME}.\nDESCRIPTION: He was brought to the operating room. The case was aborted before any incision.",
        f"{NAME}.\nDESCRIPTION: Anesthesia was induced. The incision was not made. We cancelled the case.",
        f"PREOPERATIVE H&P\n{NAME}.\nRisks were discussed. Surgery is scheduled for tomorrow.",
        f"Pre-op note\n{NAME}.\nRisks were discussed.",
        f"{NAME}.\nSurgery is scheduled for tomorrow.",
    ],
)
def test_an_operation_that_never_began_is_none(text, extractor):
    assert extractor(text).no_procedure_reason == "cancelled or still to come"


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "EBL: 5 mL.\nPLAN: Surgery is scheduled for Monday to close the wound.",
        "PLAN: A second operation is planned for Monday.",
        "FINDINGS: Gallstones. Cholecystectomy was deferred.",
        "INDICATIONS: The surgery was postponed for a fever, which has settled.",
        "Her surgery was cancelled last week.",
        "The CT was cancelled. See the H&P.",
    ],
)
def test_a_brief_note_keeps_its_procedure(rest, extractor):
    assert extractor(f"{NAME}.\n{rest}").procedure == "appendectomy"


@pytest.mark.parametrize("ending", ["The case was aborted.", "The case was cancelled.", "We converted to open."])
def test_an_operation_that_was_begun_keeps_its_events(ending, story, extractor):
    note = extractor(f"{NAME}.\nDESCRIPTION: {story['anesthesia']} {story['incision']} {story['camera']} {ending}")
    assert note.procedure == "appendectomy"
    assert {"induced", "made", "inserted"} <= {event.text for event in note.events}


def test_a_given_procedure_wins(read):
    assert read(CANCELLED).procedure == "appendectomy"
