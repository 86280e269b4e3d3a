import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.models.events import EventExtractor, load_procedures
from situs.models.extraction import Document

STEP = '[[steps]]\nid = "A"\nname = "cut"\n'
HERNIA_NOTE = (
    "OPERATION: Right herniorrhaphy.\n\nDETAILS: General anesthesia was induced. The groin was prepped and draped. "
    "An oblique incision was made. The hernia sac was dissected and ligated. A mesh was sutured to the floor. "
    "The skin was closed with Monocryl."
)


def test_the_built_in_procedures_have_ids_of_their_own():
    procedures = load_procedures()
    assert len(procedures) == len({step[:3] for each in procedures.values() for step in each.step_ids}) == 42
    for name, prefix, steps in [("appendectomy", "APP", 17), ("cholecystectomy", "CHO", 19), ("generic", "GEN", 10)]:
        assert procedures[name].step_ids == tuple(f"{prefix}{number:02}" for number in range(1, steps + 1))


def test_the_frame_takes_the_files_prefix_and_its_changes(tmp_path):
    steps = '[[steps]]\nid = "X10"\nname = "cut"\n[[steps]]\nid = "SLEEP"\nkind = "anesthesia"\nimportance = "optional"'
    (tmp_path / "mine.toml").write_text(f'name = "mine"\ninclude = "frame"\n{steps}')
    mine = load_procedures(tmp_path)["mine"]
    assert mine.step_ids == ("X01", "X02", "SLEEP", "X04", "X05", "X10", "X30", "X31")
    assert (mine.steps[2].name, mine.steps[2].importance, mine.steps[1].swaps) == ("anesthesia", "optional", ("SLEEP",))


def test_a_new_procedure_gets_its_steps_without_labels(hernia_folder, extractor):
    note = EventExtractor(procedures=hernia_folder, parser=extractor.parser)(HERNIA_NOTE)
    assert note.procedure == "hernia_repair"
    assert {event.text: "+".join(event.steps) or event.event_type for event in note.events} == {
        "induced": "H1",
        "prepped": "H2",
        "draped": "P_ACTION",
        "made": "H3",
        "dissected": "H4",
        "ligated": "H4",
        "sutured": "H6",
        "closed": "H7",
    }
    assert [step.step for step in note.steps if step.status != "documented"] == ["H5"]


def test_a_users_file_replaces_a_built_in(tmp_path):
    (tmp_path / "mine.toml").write_text(f'name = "appendectomy"\n{STEP}')
    assert load_procedures(tmp_path)["appendectomy"].step_ids == ("A",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name = ", "Invalid value"),
        ('name = "x"', "steps"),
        (f'name = "x"\n{STEP}{STEP}', "Two steps have the id A"),
        (f'name = "x"\n{STEP}critical = true', "unknown field `critical`"),
        (f'name = "x"\n{STEP}kind = "cutting"', "`kind` is one of transfer_in"),
        (f'name = "x"\n{STEP}swaps = ["B"]', "swaps with 'B'"),
        (f'name = "x"\n{STEP}when = ["abscess"]', "`findings` lacks"),
        (f'name = "x"\nformat_version = 2\n{STEP}', "format_version"),
    ],
)
def test_a_wrong_file_is_named_with_its_fault(content, cause, tmp_path):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(SitusError, match=f"mine.toml.*{cause}"):
        load_procedures(tmp_path)


def test_a_folder_without_files_is_refused(tmp_path):
    with pytest.raises(SitusError, match="holds no procedure file"):
        load_procedures(tmp_path / "nowhere")


@given(st.data())
def test_a_damaged_file_works_or_gives_one_line(hernia_folder, extractor, data):
    lines = (hernia_folder / "hernia.toml").read_bytes().split(b"\n")
    values = st.sampled_from([b"[]", b'""', b'["_"]', b"1", b'"REPORT"', b'["H1"]', b"{}", b'"\\n"']) | st.binary(
        max_size=4
    )
    for index in data.draw(st.lists(st.integers(0, len(lines) - 1), max_size=3)):
        key, equals, _ = lines[index].partition(b"=")
        lines[index] = key + equals + data.draw(values) if equals else b""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "mine.toml").write_bytes(b"\n".join(lines))
        try:
            mine = EventExtractor(extractor.stored, procedures=folder, parser=extractor.parser)
        except SitusError as error:
            assert "mine.toml" in str(error)
            assert "\n" not in str(error)
        else:
            name = list(mine.procedures)[-1]
            note = mine(Document.of(HERNIA_NOTE, procedure=name))
            assert tuple(step.step for step in note.steps) == mine.procedures[name].step_ids


def test_the_manuals_example_loads(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/procedures.md").read_text()
    (tmp_path / "example.toml").write_text(manual.split("```toml")[1].split("```")[0])
    kinds = [step.shared_kind for step in load_procedures(tmp_path)["umbilical_hernia"].steps]
    assert kinds == ["anesthesia", "access", "main", "main", "closure"]


def test_one_file_will_do_for_a_folder(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "cholecystectomy"\nsize = 4')
    assert load_procedures(tmp_path / "mine.toml")["cholecystectomy"].size == 4
