import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.text.assertion import Assertion, Span, has_cue, read_places, read_spans, setting_of
from situs.models.text.parsing import Parser, segment
from situs.models.text.table import NOTHING, WordTable

MARK = re.compile(r"<(.+?) ([a-z]+)>")


@pytest.fixture(scope="module")
def parser():
    return Parser()


def unmark(marked):
    """The sentences of "No <drain denied> was left", its spans and their labels."""
    sentences, spans, labels = segment(MARK.sub(r"\1", marked)), [], []
    for match in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: match.start()]))
        number = next(number for number, sentence in enumerate(sentences) if start < sentence.end)
        first, last = sentences[number].starts.index(start), sentences[number].ends.index(start + len(match[1]))
        spans.append(Span(sentences, number, first, last))
        labels.append(Assertion[match[2].upper()])
    return sentences, spans, labels


@pytest.mark.parametrize(
    "marked",
    [
        "The cecum was <mobilized affirmed>.",
        "We saw no <bleeding denied> or <leak denied>, but there were <adhesions affirmed>.",
        "A <drain denied> was not felt to be necessary.",
        "No <stent denied> was left in the <stricture affirmed>.",
        "I was unable to <excise failed> the <cyst affirmed>.",
        "The <critical view failed> could not be achieved.",
        "The vessel was <tied affirmed> instead of <clipped denied>.",
        "The ureter was <stented affirmed> to prevent <injury considered>.",
        "A <fistula considered> cannot be excluded.",
        "He had a <colectomy history> three years ago.",
        "I have <no appetite affirmed>.",
    ],
)
def test_prose_is_read_with_a_parse_and_without(marked, parser):
    sentences, spans, labels = unmark(marked)
    assert read_spans(spans, parser(each.words for each in sentences if has_cue(each.words))) == labels
    assert read_spans(spans) == labels


@pytest.mark.parametrize(
    "marked",
    [
        "<Drain denied>: None\n<Mesh affirmed>: Yes\n<Stent unanswered>: N/A\n<Graft unanswered>:",
        "<Fever denied>: No <Cough affirmed>: Yes",
        "<fever denied>: no, <cough affirmed>: yes",
        "<Fever denied>? No. <Cough affirmed>? Yes, for a week.",
        "<Cholangiogram failed>: attempted, duct too small\n<Biopsy denied>: not performed",
        "<Appendix affirmed>: no <perforation denied>\n<Drains denied>: no drain was left",
        "<Drain affirmed>: No. 10 flat",
        "- <Perforation denied>: N\n- <Abscess affirmed>: Y\n- <Drain unanswered> - N/A",
        "The appendix was <perforated denied>: No\n<Abscess affirmed>: not drained\n<Pus denied>: no obvious",
        "What is this <rash affirmed>? None of the creams help.",
        "History of <abscess denied>: No",
        "<Drain denied>: [ ] Yes [x] No\n<Mesh affirmed>: ☒ Yes ☐ No\n<Stent unanswered>: [ ] Yes [ ] No",
        "[ ] <Abscess unanswered>\n[x] <Adhesions affirmed>",
        "The appendix was {<perforated unanswered>/inflamed:12}.",
        "There was no sign of:\n- <abscess denied>\n- <perforation denied>\nAppendix <stapled affirmed>",
        "Denies:\n<Fever denied>\n<Chills denied>\nShe has a <cough affirmed>.",
        "Past surgical history:\n1. <Appendectomy history>.\n2. <Colectomy history>.",
        "HISTORY OF PRESENT ILLNESS: Two days of <pain affirmed>.",
    ],
)
def test_forms_and_lists_are_read(marked):
    _, spans, labels = unmark(marked)
    assert read_spans(spans) == labels


def test_the_cue_that_decides_is_given():
    table = WordTable(segment("The scan was not easy, but it found no abscess. It was clear."))
    places = np.array([table.words.index(word) for word in ("abscess", "clear")])
    assert read_places(table, places).cue.tolist() == [table.words.index("no"), NOTHING]


WORDS = [
    "no",
    "not",
    "could",
    "history of",
    "abscess",
    "was",
    "placed",
    ":",
    "?",
    ".",
    ",",
    "\n",
    "-",
    "[",
    "]",
    "{",
    "x",
]
TEXTS = st.lists(st.sampled_from([*WORDS, "Yes", "None", "N/A", "***"]), min_size=1, max_size=25).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_text_is_read_the_same_in_any_batch(text, other):
    def read(*documents):
        table = WordTable([sentence for sentences in documents for sentence in sentences])
        settings = [setting_of(sentences, index) for sentences in documents for index in range(len(sentences))]
        return read_places(table, np.flatnonzero(~table.empty), settings=settings).probabilities

    own, before = segment(f"Note {text}"), segment(other)
    alone = read(own)
    assert np.allclose(alone.sum(1), 1, atol=1e-5)
    assert np.array_equal(read(before, own)[-len(alone) :], alone)
