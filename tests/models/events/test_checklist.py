import pytest

from situs.models.events.checklist import Circumstances, check_steps


def unusual(note):
    """The steps that are anything but documented in order."""
    return {
        step.step: "out_of_order" if step.out_of_order else step.status
        for step in note.steps
        if step.out_of_order or step.status != "documented"
    }


def test_a_whole_note_lacks_nothing(report, extractor):
    note = extractor(report)
    assert unusual(note) == {}
    assert [step.step for step in note.steps if step.critical] == ["APP09", "APP11", "APP12"]


@pytest.mark.parametrize(("part", "step"), [("artery", "APP11"), ("base", "APP12"), ("anesthesia", "APP03")])
def test_an_omitted_step_is_missing(part, step, story, read):
    assert unusual(read(" ".join((story | {part: ""}).values()))) == {step: "missing"}


def test_a_step_that_rests_on_a_doubtful_word_is_unclear(report, extractor):
    events = [each._replace(confidence=0.1) if "APP12" in each.steps else each for each in extractor(report).events]
    circumstances = Circumstances(facts={}, findings=(), narrated=True, narrative=())
    steps = check_steps(extractor.procedures["appendectomy"], events, circumstances)
    assert [(step.step, step.status) for step in steps if step.reason == "unclear"] == [("APP12", "documented")]


def test_a_denied_step_is_not_done(story, read):
    told = story | {"bag": "No bag was used. The appendix was removed through the umbilicus."}
    assert unusual(read(" ".join(told.values()))) == {"APP13": "not_done"}


def test_an_open_operation_needs_no_ports(story, read):
    told = story | {"camera": "", "ports": "", "bag": "The specimen was passed off the field."}
    found = unusual(read(" ".join(told.values()), "Open appendectomy"))
    assert [found[step] for step in ("APP07", "APP08", "APP13")] == ["not_applicable"] * 3


def test_steps_that_may_swap_are_in_order_either_way(story, read):
    assert unusual(read(" ".join((story | {"artery": story["base"], "base": story["artery"]}).values()))) == {}


def test_an_unusual_order_comes_out_as_written(story, read):
    told = story | {"ports": "", "bag": f"{story['bag']} {story['ports']}"}
    assert unusual(read(" ".join(told.values()))) == {"APP08": "out_of_order"}


@pytest.mark.parametrize(("seen", "status"), [("", "not_applicable"), ("A common duct stone was felt.", "missing")])
def test_a_finding_calls_for_its_branch(seen, status, read):
    note = read(f"The cystic duct was clipped and divided. {seen}", "cholecystectomy")
    assert unusual(note)["CHO11"] == status
