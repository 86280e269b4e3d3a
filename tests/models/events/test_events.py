import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from situs.models.events import Note
from situs.models.extraction import Document
from situs.models.labels.markup import unmark_note


def summary(events):
    return [(each.start, each.end, each.event_type, each.steps, each.negated) for each in events]


@pytest.mark.parametrize(
    "marked",
    [
        "The mesoappendix and appendix were [stapled APP11+APP12].",
        "The base of the appendix as well as the mesoappendix was [divided APP11+APP12].",
        "The base of the appendix was [stapled APP12] and the mesoappendix was [cauterized APP11].",
        "The cystic duct and artery were [clipped CHO12+CHO13] and [divided CHO12+CHO13].",
        "The cystic artery was [identified CHO10]. It was [clipped CHO13].",
        "The cystic duct was [identified CHO10]. It was [clipped CHO12].",
        "After [induction APP03] of anesthesia, the abdomen was [prepped APP04] and [draped APP05].",
        "Informed consent was [obtained REPORT].",
        "No drain was [placed P_ACTION negated].",
        "No evidence of bleeding or leakage was [seen OBSERVATION negated].",
        "The duct could not be [irrigated P_ACTION negated].",
        "We did not [place P_ACTION negated] a drain.",
        "I elected not to [leave P_ACTION negated] a drain.",
        "We decided against [placing P_ACTION negated] a drain.",
        "The abdomen was [closed APP15] without [placing P_ACTION negated] a drain.",
        "The fascia was not [closed APP15 negated], and the skin was [closed APP15] with Monocryl.",
        "We could not [identify APP09 negated] the appendix.",
        "We were unable to [mobilize APP10 negated] the appendix.",
        "A cholangiogram was not [performed CHO11 negated].",
        "No bleeding was [seen OBSERVATION negated] and the ports were [removed APP15].",
        "Without difficulty the appendix was [removed APP14].",
        "The appendix was [inflamed OBSERVATION] but not [perforated OBSERVATION negated].",
        "A drain will be placed if an abscess forms.",
        "A drain would be placed if needed.",
        "The plan was to place a drain.",
        "I [explained REPORT] that we would remove the appendix and place a drain.",
        "The risks of bleeding, perforation and conversion to open were [explained REPORT].",
        "The appendix was *** and ***.",
        "*** was placed.",
    ],
)
def test_events_are_placed(marked, read):
    note = unmark_note(marked)
    events = read(note.text, "cholecystectomy" if "CHO" in marked else "appendectomy").events
    assert summary(events) == [(start, end, *astuple(label)) for start, end, label in note.words]


@pytest.mark.parametrize(
    ("text", "word", "instrument", "anatomy"),
    [
        ("The mesoappendix was taken with the Harmonic scalpel.", "taken", "energy_device", "mesoappendix"),
        ("An Endo GIA was used to divide the base of the appendix.", "divide", "stapler", "appendix"),
        ("Two Endoloops were placed around the appendix.", "placed", "loop", "appendix"),
        ("The appendiceal artery was clipped and divided with scissors.", "clipped", "clip", "appendiceal artery"),
        ("The mesoappendix was divided using the Bovie.", "divided", "cautery", "mesoappendix"),
        ("The appendix was removed through the umbilical port.", "removed", None, "appendix"),
        ("The ports were closed with Vicryl.", "closed", "suture", None),
        ("The skin was closed with staples.", "closed", "staples", "skin"),
    ],
)
def test_arguments_are_normalized(text, word, instrument, anatomy, read):
    assert [(each.instrument, each.anatomy) for each in read(text).events if each.text == word] == [
        (instrument, anatomy)
    ]


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: "\n".join(textwrap.fill(line, 60) for line in text.split("\n")),
        lambda text: " ".join(text.split()),
        lambda text: text.replace("\n\n", ","),
        lambda text: text.replace("\n", "\r\n").replace("Acute", "🙂 &amp; Acute"),
    ],
)
def test_layout_changes_no_event(change, report, extractor):
    text = change(report)
    note, plain = extractor(text), extractor(report)
    assert [(text[each.start : each.end].lower(), each.steps) for each in note.events] == [
        (each.text.lower(), each.steps) for each in plain.events
    ]
    assert (note.procedure, note.approach) == ("appendectomy", "laparoscopic")


def test_a_note_does_not_depend_on_its_batch(report, story, synthetic, extractor):
    others = [each.document for each in synthetic] + ["", story["base"], report]
    together = extractor([*others[:5], report, *others[5:]])[5]
    alone = extractor(report)
    assert summary(together.events) == summary(alone.events)
    assert [each.confidence for each in together.events] == pytest.approx(
        [e.confidence for e in alone.events], abs=2e-4
    )
    assert together.steps == alone.steps


def test_text_with_nothing_in_it(extractor):
    assert extractor(["", " ", "hello"]) == [
        Note(no_procedure_reason=each) for each in ("no text", "no text", "no operation named or told")
    ]
    assert extractor([]) == []


@given(
    st.lists(
        st.sampled_from(
            [
                "no",
                "not",
                "the",
                "appendix",
                "was",
                "stapled",
                "and",
                ",",
                ".",
                "***",
                "PROCEDURE:",
                "İ",
                "\n\n",
                "drain",
                "it",
                "abscess",
            ]
        )
    )
)
def test_any_words_give_spans_that_fit(extractor, words):
    document = Document.of(" ".join(words), procedure="appendectomy")
    note = extractor(document)
    for event in note.events:
        assert document.text[event.start : event.end] == event.text != "***"
        assert event.start in document.sentences[event.sentence].starts
        assert 0 <= event.confidence <= 1
        assert bool(event.steps) == (event.event_type == "ACTION")
    assert all(step.step in note.events[step.event].steps for step in note.steps if step.event is not None)


def test_extraction_needs_no_sklearn():
    code = "import sys, situs.models.events as e; e.EventExtractor(); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
