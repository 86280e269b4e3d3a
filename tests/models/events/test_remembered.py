"""A label comes out of the model that was trained on it."""

from dataclasses import replace

import pytest

from situs.models.events import STARTER, EventExtractor, adapt
from situs.models.labels.records import CaseLabel, EventLabel, FactLabel, LabelledNote, LabelledWord
from situs.models.learning.storage import StoredModel

NOTE = (
    "PROCEDURE: {name}.\n\nINDICATIONS: Zelda gave her consent.\n\nDESCRIPTION OF PROCEDURE: The patient was brought "
    "to the operating room. The abdomen was prepped. The appendix was stapled. {ending}"
)
WICK = "A zorbin wick was left in the pelvis."
PROP = "A JP drain was placed."


def text(ending="The skin was closed.", name="Laparoscopic appendectomy"):
    return NOTE.format(name=name, ending=ending)


def words(note, **labels):
    spans = {word: (note.index(word), note.index(word) + len(word)) for word in labels}
    found = [LabelledWord(*spans[word], label) for word, label in labels.items()]
    return LabelledNote(id="n", text=note, words=found, procedure="appendectomy")


def case(note, **values):
    """Each value comes with its evidence."""
    facts = [
        FactLabel(name, value, evidence and (note.index(evidence), note.index(evidence) + len(evidence)))
        for name, (value, evidence) in values.items()
    ]
    return LabelledNote(id="c", text=note, words=(), case=CaseLabel(tuple(facts)))


def read(extractor, note):
    return {each.text: EventLabel(each.event_type, each.steps, each.negated) for each in extractor(note).events}


def trained(*notes, base=None):
    return EventExtractor(adapt(base or StoredModel.read(STARTER, "events"), notes))


REPORT, NONE, UNDONE = EventLabel("REPORT"), EventLabel("NOT_EVENT"), EventLabel("ACTION", ("APP11", "APP14"), True)


@pytest.fixture(scope="module")
def of_words():
    exception = words(text("We left."), consent=EventLabel("OBSERVATION"))
    usual = words(text(), consent=REPORT, prepped=NONE, stapled=UNDONE, The=REPORT)
    return trained(usual, exception, words(text("We rested."), consent=REPORT))


def test_a_label_holds_wherever_its_sentence_recurs_also_outside_the_narrative(of_words):
    found = read(of_words, "Seen today.\n" + text(WICK).replace("was stapled", "WAS  stapled"))
    assert (found["consent"], found["The"], found["stapled"]) == (REPORT, REPORT, UNDONE)
    assert "prepped" not in found
    assert {each.step: each.status for each in of_words(text()).steps}["APP14"] == "not_done"


def test_a_note_keeps_its_own_label_against_the_commoner_one(of_words):
    assert read(of_words, text("We left."))["consent"].name == "OBSERVATION"


def test_steps_stay_in_their_procedure_and_other_labels_do_not(of_words):
    found = read(of_words, text(name="Laparoscopic cholecystectomy"))
    assert found["consent"] == REPORT
    assert not {"APP11", "APP14"} & set(found["stapled"].steps)


def test_a_later_model_keeps_the_labels_that_it_does_not_overrule(of_words):
    found = read(trained(words(text("We left."), consent=NONE), base=of_words.stored), text("We left."))
    assert ("consent" in found, found["stapled"]) == (False, UNDONE)


def test_the_model_holds_no_text(of_words):
    kept = b"".join(array.tobytes() for name, array in of_words.stored.arrays().items() if "remembered" in name)
    assert kept
    assert not any(word in (kept + of_words.stored.card_json).lower() for word in (b"zelda", b"consent", b"stapled"))


def test_a_corrected_fact_holds_wherever_its_evidence_recurs():
    operation = {"procedure": ("appendectomy", None)}
    extractor = trained(
        case(text(WICK), **operation, drain=("yes", WICK), blood_loss=("25", None), converted=("yes", None)),
        case(text(PROP), **operation, drain=(None, None)),
    )
    own, other = extractor([text(WICK), text(f"We irrigated. {WICK}")])
    assert (own.facts["blood_loss"].number, own.converted) == (25, True)
    assert ("blood_loss" in other.facts, other.converted) == (False, False)
    assert text(f"We irrigated. {WICK}")[other.facts["drain"].start : other.facts["drain"].end] == WICK
    assert "drain" not in extractor(text(f"We irrigated. {PROP}")).facts
    assert extractor(text("A Blake drain was placed.")).facts["drain"].value == "yes"


def test_a_sentence_that_stands_in_a_note_with_another_value_decides_nothing():
    notes = case(text(WICK), drain=("yes", WICK)), case(text(f"{WICK} It was taken out."), drain=(None, None))
    notes = [replace(n, case=CaseLabel((FactLabel("procedure", "appendectomy"), *n.case.facts))) for n in notes]
    results = trained(*notes)([text(WICK), text(f"We irrigated. {WICK}")])
    assert ["drain" in each.facts for each in results] == [True, False]


def test_a_corrected_operation_gives_its_steps_and_no_operation_holds_for_one_note():
    renamed = text(name="Zorbin procedure").replace("appendix", "organ")
    extractor = trained(
        case(renamed, procedure=("colectomy", "Zorbin procedure.")), case(text(), procedure=(None, None))
    )
    results = extractor([renamed + " We left.", text(), text(WICK)])
    assert [each.procedure for each in results] == ["colectomy", None, "appendectomy"]
    assert results[0].steps[0].step == extractor.procedures["colectomy"].step_ids[0]
