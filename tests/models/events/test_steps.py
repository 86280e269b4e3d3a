from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from situs.models.errors import SitusError
from situs.models.events import EventExtractor, adapt, load_procedures, train
from situs.models.events.procedure import BUILT_IN
from situs.models.extraction import Document
from situs.models.labels.markup import read_marked_notes, unmark_note
from situs.models.labels.note_files import read_notes

SYNTHETIC = Path(__file__).parents[3] / "recipes/events/synthetic"
CESAREAN = unmark_note(
    "A spinal was [given CES03]. We [incised CES10] the skin two fingers above the pubis. "
    "The sheath was [opened CES11] with scissors. The peritoneal cavity was [entered CES12] bluntly. "
    "A transverse uterine incision was [made CES14]. A boy was [delivered CES15] head first. "
    "His cord was [cut CES16]. The placenta was [extracted CES17] whole. "
    "The uterus was [exteriorized CES18]. Its incision was [sutured CES19] in two layers. "
    "Ancef was [infused P_ACTION]. The fascia was [closed CES22] with PDS. The skin was [stapled CES23]."
)


def labels(note):
    return {event.text: "+".join(event.steps) or event.event_type for event in note.events}


def wanted(marked):
    return {marked.text[start:end]: label.name for start, end, label in marked.words}


def test_an_operation_gets_its_own_steps_in_the_frame(read):
    assert labels(read(CESAREAN.text, "cesarean")) == wanted(CESAREAN)


def test_a_critical_step_that_is_left_out_is_missing(read):
    note = read(CESAREAN.text.replace("The placenta was extracted whole. ", ""), "cesarean")
    assert [step.step for step in note.steps if step.critical and step.status == "missing"] == ["CES17"]


def test_a_word_with_one_part_does_not_also_perform_the_steps_beside_its_own(read):
    note = read("The tonsils were removed with cautery. The stomach was suctioned.", "tonsillectomy")
    assert labels(note)["suctioned"] == "TON21"


def test_a_note_reads_the_same_beside_other_operations(extractor, story):
    alone = Document.of(CESAREAN.text, procedure="cesarean")
    others = [Document.of(" ".join(story.values()), procedure=name) for name in ("appendectomy", "generic", "cataract")]
    assert extractor([*others, alone])[-1] == extractor(alone)


def test_only_a_copy_of_a_file_keeps_what_was_learned(extractor, tmp_path):
    text = (BUILT_IN / "cesarean.toml").read_text()
    (tmp_path / "copy.toml").write_text(
        text.replace('name = "cesarean"', 'name = "ours"').replace("hysterotomy", "cut")
    )
    (tmp_path / "other.toml").write_text('name = "cesarean"\n[[steps]]\nid = "CES14"\nname = "something else"')
    procedures = load_procedures(tmp_path)
    assert extractor.model.knows(procedures["ours"])
    assert not extractor.model.knows(procedures["cesarean"])


def test_each_operation_of_a_note_gets_its_own_events(extractor):
    text = (
        "Four trocars were placed. The stomach was stapled along a bougie. "
        "The cystic duct was clipped. The gallbladder was dissected off the liver bed. The skin was closed."
    )
    drafts = [
        replace(draft, others=("cholecystectomy",))
        for draft in extractor.select([Document.of(text, procedure="sleeve_gastrectomy")])
    ]
    (note,) = extractor.extract(drafts, extractor.parser(drafts[0].to_parse))
    assert labels(note) == {
        "placed": "SLV10+CHO08",
        "stapled": "SLV15",
        "clipped": "CHO12",
        "dissected": "CHO14",
        "closed": "SLV19+CHO17",
    }
    further = {step.step: step.status for step in note.steps if step.procedure == "cholecystectomy"}
    assert (further["CHO12"], further["CHO13"], further["CHO06"]) == ("documented", "missing", "not_applicable")
    assert "CHO03" not in further


def test_labels_on_the_generic_steps_hold_for_an_operation_with_a_file(extractor):
    marked = unmark_note("Ancef was [infused REPORT].")
    model = adapt(extractor.stored, [replace(marked, procedure="generic")] * 20, parser=extractor.parser)
    note = EventExtractor(model, parser=extractor.parser)(Document.of(CESAREAN.text, procedure="cesarean"))
    assert labels(note) == wanted(CESAREAN) | {"infused": "REPORT"}


def sentence_file(folder, text, steps_by_sentence):
    rows = [
        {"note_id": f"n{copy}", "procedure": "cesarean", "start": text.index(sentence), "steps": steps}
        | {"end": text.index(sentence) + len(sentence)}
        for copy in range(10)
        for sentence, steps in steps_by_sentence.items()
    ]
    pq.write_table(pa.Table.from_pylist(rows), folder / "sentence_steps.parquet")
    return read_notes(folder / "sentence_steps.parquet", lambda ids: dict.fromkeys(ids, text))


def test_words_follow_from_labelled_sentences(extractor, tmp_path):
    told = {"The abdomen was irrigated.": ["CES20"], "The skin was stapled.": ["CES23"]}
    text = f"{' '.join(told)} The fascia was closed with PDS."
    model = adapt(extractor.stored, sentence_file(tmp_path, text, told), parser=extractor.parser)
    note = EventExtractor(model, parser=extractor.parser)(Document.of(text, procedure="cesarean"))
    assert labels(note) == {"irrigated": "CES20", "stapled": "CES23", "closed": "P_ACTION"}


def test_the_steps_of_a_sentence_are_a_list(tmp_path):
    with pytest.raises(SitusError, match="not a list"):
        sentence_file(tmp_path, "The skin was stapled.", {"The skin was stapled.": "CES23"})


def test_a_step_model_is_trained_from_scratch(extractor, synthetic):
    names = "cesarean", "hysterectomy", "cataract"
    notes = [note for name in names for note in read_marked_notes(SYNTHETIC / f"steps/{name}.txt")]
    model = train([*synthetic, *notes], parser=extractor.parser)
    found = labels(EventExtractor(model, parser=extractor.parser)(Document.of(CESAREAN.text, procedure="cesarean")))
    assert (found["extracted"], found["closed"]) == ("CES17", "CES22")
