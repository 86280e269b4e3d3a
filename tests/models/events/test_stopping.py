import pytest

from situs.models.events.stopping import was_stopped


def note(story, name="Laparoscopic appendectomy"):
    return f"PROCEDURE: {name}.\n\nDESCRIPTION OF PROCEDURE: The abdomen was entered. {story} The skin was closed."


@pytest.mark.parametrize(
    "text",
    [
        note("", "Aborted laparoscopic appendectomy"),
        note("", "Laparoscopic appendectomy (abandoned)"),
        note("", "Laparoscopic appendectomy, aborted due to hypotension"),
        note("", "Diagnostic laparoscopy, attempted appendectomy"),
        note("", "Incomplete colonoscopy"),
        note("The procedure was therefore aborted."),
        note("She became unstable and the appendectomy had to be abandoned.").upper(),
        note("Given the phlegmon, we elected to abort the operation and place a drain."),
        note("The decision was made to terminate the case."),
        note("The operation was stopped because of bradycardia."),
        note("The appendectomy could not be completed."),
        note("We were unable to safely complete the laparoscopic appendectomy."),
        note("Rather than convert to open, we abandoned the procedure."),
        note("Cardiac arrest; procedure aborted."),
        note("It was decided to abort."),
        note("We therefore chose not to proceed with the appendectomy."),
        note("The appendectomy was not performed."),
        note("The laparoscopic procedure was aborted."),
    ],
)
def test_an_operation_that_was_given_up(text):
    assert was_stopped(text)


@pytest.mark.parametrize(
    "text",
    [
        note("At this point, the procedure was terminated."),
        note("The bleeding stopped."),
        note("Cholangiography was not performed.", "Laparoscopic cholecystectomy"),
        note("We chose not to proceed with the colectomy."),
        note("The laparoscopic approach was abandoned."),
        note("The procedure was aborted. We converted to a laparotomy and removed the appendix."),
        note("The cholangiogram was aborted.", "Laparoscopic cholecystectomy"),
        note("The planned cholecystectomy was abandoned."),
        note("", "Laparoscopic cholecystectomy, aborted cholangiogram"),
        note("", "Attempted laparoscopic appendectomy, open appendectomy"),
        note("There was no need to abort the procedure."),
        note("The procedure was not aborted."),
        note("He knew that we might have to abandon the operation."),
        note("The procedure was halted because of a desaturation, and soon resumed."),
        "INDICATIONS: The operation was aborted in May.\n\n" + note(""),
    ],
)
def test_one_that_was_finished(text):
    assert not was_stopped(text)


def test_a_converted_operation_is_stopped_only_afterwards():
    name = "Aborted laparoscopic, converted to open appendectomy"
    assert not was_stopped(note("The procedure was aborted and converted to open.", name), converted=True)
    assert was_stopped(note("We converted to open. He arrested, and the operation was aborted.", name), converted=True)
