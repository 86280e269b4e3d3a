import json
import random
import shutil
import tomllib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.discovery import draft_procedure
from situs.models.events import STARTER, EventExtractor, load_procedures
from situs.pipelines.cli import main
from situs.transforms.extract.notes import NoteModels

STEPS = [
    ["A transverse incision was made over the wrist.", "We made a small incision in the wrist crease."],
    ["The cephalic vein was mobilized and its branches were ligated.", "I mobilized the cephalic vein."],
    ["The radial artery was clamped with bulldogs.", "Bulldogs were applied and the radial artery clamped."],
    ["An anastomosis was sewn with running suture.", "The end-to-side anastomosis was sewn by Abernathy."],
    ["The skin was closed with Monocryl.", "We closed the skin of Mrs. Quibble with subcuticular Monocryl <b>."],
]


def note(number):
    chance = random.Random(number)
    story = " ".join(chance.choice(wordings) for wordings in STEPS)
    return (
        f"MRN: 77{number}\nPROCEDURE: Left radiocephalic fistula.\n\nDESCRIPTION OF PROCEDURE: "
        f"The patient was prepped and draped. {story} She was taken to the recovery room."
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("discover")
    texts = [*map(note, range(12)), "PROCEDURE: Rhinoplasty.\n\nDESCRIPTION: The nasal hump was rasped."]
    pq.write_table(pa.table({"note_id": range(len(texts)), "text": texts}), folder / "notes.parquet")
    assert main(["notes", "--input", str(folder / "notes.parquet"), "--output", str(folder / "run")]) == 0
    assert main(["discover", "--run", str(folder / "run"), "--output", str(folder / "drafts")]) == 0
    return folder


def test_a_large_group_gets_a_file_that_works_at_once(folder):
    assert [file.name for file in (folder / "drafts").glob("*.toml")] == ["av_fistula.toml"]
    text = note(99)
    found = EventExtractor(procedures=folder / "drafts")(text)
    assert found.procedure == "av_fistula"
    own = [event for event in found.events if event.steps and "10" <= event.steps[0][3:] <= "29"]
    by_sentence = {event.sentence: event.steps[0] for event in own}
    assert list(by_sentence.values()) == sorted(by_sentence.values())
    assert len(by_sentence) == len(STEPS) and len(set(by_sentence.values())) >= 4
    steps = load_procedures(folder / "drafts")["av_fistula"].steps
    assert "close skin" in [step.name for step in steps] and not any(step.critical for step in steps)


def test_a_shared_step_that_the_notes_do_not_tell_is_not_asked_of_them(folder):
    found = EventExtractor(procedures=folder / "drafts")(note(99))
    assert [step.name for step in found.steps if step.status == "missing"] == []
    importance = {step.kind: step.importance for step in load_procedures(folder / "drafts")["av_fistula"].steps}
    assert (importance["anesthesia"], importance["prep"]) == ("optional", "routine")


def test_the_file_holds_no_name_and_the_page_escapes_its_examples(folder):
    file = (folder / "drafts/av_fistula.toml").read_text().lower()
    assert "monocryl" in file and not any(secret in file for secret in ("quibble", "abernathy", "77"))
    page = (folder / "drafts/review.html").read_text()
    assert "100% of notes" in page and "Monocryl &lt;b&gt;" in page


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_a_name_is_left_out_in_any_case(change):
    drafted = draft_procedure("fistula", [change(note(number)) for number in range(10)], EventExtractor())
    assert drafted.steps and "quibble" not in json.dumps([each.step.words for each in drafted.steps])


def test_notes_with_nothing_in_common_give_no_steps():
    for texts in ([], ["", "Hello."], [note(1)]):
        assert draft_procedure("none", texts, EventExtractor()).steps == []


def test_an_edited_draft_is_never_replaced(folder, situs, tmp_path):
    arguments = "discover", "--run", folder / "run", "--output", tmp_path, "--name", "all"
    assert "13 notes" in situs(*arguments)
    assert tomllib.loads((tmp_path / "all.toml").read_text())["name"] == "all"
    assert "already holds" in situs(*arguments)
    (tmp_path / "all.toml").write_text("# Mine")
    assert "edited by someone" in situs(*arguments, "--overwrite", code=2)


@pytest.mark.parametrize(
    ("options", "advice"), [(["--min-notes", 50], "Lower --min-notes"), (["--name", "../up"], "--name takes")]
)
def test_a_refusal_names_the_way_out(options, advice, folder, situs, tmp_path):
    assert advice in situs("discover", "--run", folder / "run", "--output", tmp_path, *options, code=2)


def test_a_model_of_a_drafted_procedure_misses_its_file(folder, tmp_path):
    card = json.loads((shutil.copytree(STARTER, tmp_path / "model") / "events.json").read_text())
    (tmp_path / "model/events.json").write_text(json.dumps(card | {"corrections": ["av_fistula", "generic"]}))
    assert NoteModels.read(tmp_path / "model").absent_procedures() == ["av_fistula"]
    assert NoteModels.read(tmp_path / "model", folder / "drafts").absent_procedures() == []
