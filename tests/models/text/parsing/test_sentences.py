import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.text.parsing import BLANK, is_english, segment, segment_all
from situs.models.text.parsing.boundaries import LONGEST_SENTENCE
from situs.models.text.parsing.cleaning import clean, line_breaks
from situs.models.text.parsing.tokens import LONGEST_WORD

NOTE = (
    "DIAGNOSIS:  Acute appendicitis.\n\nPROCEDURE IN DETAIL:  The patient was taken to the operating room by Dr. X and "
    "given Ancef 1 g i.v. before a small incision was made below the umbilicus.  The Hasson trocar was placed, and two "
    "more ports were placed under direct vision.  The fascia was closed with 0 Vicryl.  She tolerated this well."
)
FRAGMENTS = [
    *"knee Pain THE don't 5mm 2-0 b.i.d. Dr. . , : ? *** ___ > • 1. ( ) é 痛".split(),
    *["&amp;", "&#39;", "&nbsp;", "<b>", "</p>", "<br/>", "[**Name**]", "[NAME]", "e\u0301", "😀", "👩‍⚕️", "ﬁ", "½"],
    *[" ", " ", " ", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u200b", "\x00", "\n> ", "\nOn Monday, someone wrote:\n"],
]
messy = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join) | st.text(max_size=80)


def words(text):
    return [word for sentence in segment(text) for word in sentence.words]


def spans(text):
    return [(w, text[a:b]) for s in segment(text) for w, a, b in zip(s.words, s.starts, s.ends, strict=True)]


@pytest.mark.parametrize(
    "marked",
    [
        "The port was placed. |It was 5.5 mm wide.",
        "my leg hurts.|it is swollen",
        "Dr. Smith gave 1 g p.o. daily. |She slept.",
        "ANESTHESIA: |General endotracheal |PROCEDURE IN DETAIL: |The patient was prepped.",
        "DESCRIPTION OF PROCEDURE |The patient was prepped.",
        "FINDINGS\n|1. Inflamed appendix\n|2. No abscess",
        "symptoms\n|• knee pain\n|• rash\n \n|what is it",
        "Seen by [**Name (NI) 12**]. |No complaints.",
        "I have pain in my\nleft knee and in the\nHip.",
        "DIAGNOSES,|1.  Hernia.,|OPERATION:,  |Repair.",
        "<ul><li>|knee pain</li><li>|rash</li></ul>",
        "Foley: |No\n|The patient was intubated.",
        "Foley: |No |The patient was intubated.",
        "FINDINGS: |No\nperforation was seen.",
        "the skin was prepped |The drapes were placed",
    ],
)
def test_sentences_begin_at_the_bars(marked):
    starts = [at - marked[:at].count("|") for at, character in enumerate(marked) if character == "|"]
    assert [sentence.start for sentence in segment(marked.replace("|", "")) if sentence.start] == starts


@pytest.mark.parametrize(
    "restyle",
    [
        str.upper,
        str.lower,
        lambda text: " ".join(text.split()),
        lambda text: "\n".join(textwrap.fill(line, 60) for line in text.split("\n")),
        lambda text: "\n".join(textwrap.fill(line, 72) for line in text.upper().split("\n")),
        lambda text: text.replace("\n", "\r\n").replace("  ", "\xa0 "),
        lambda text: text.replace("\n\n", ",").replace(":  ", ": , "),
        lambda text: "<p>" + text.replace("\n\n", "</p><p>").replace("Hasson", "<b>Hasson</b>") + "</p>",
    ],
)
def test_the_form_of_a_note_does_not_change_its_sentences(restyle):
    def sentences(text):
        return [" ".join(sentence.words).lower() for sentence in segment(text)]

    assert sentences(restyle(NOTE)) == sentences(NOTE)


def test_words_follow_the_treebank():
    assert words("I don’t like #2-0 5mm non-tender.") == "I do n't like # 2-0 5 mm non-tender .".split()


def test_only_identifiers_in_brackets_are_blanked():
    assert words("[FIRST_NAME] [DATE 2] [COPD] 1½") == [BLANK, BLANK, "[", "COPD", "]", "1", "1/2"]


def test_a_cleaned_word_spans_its_original():
    assert spans("😀 I&#39;m cafe\u0301 [NAME] kn<b>ee") == [
        ("I", "I"),
        ("'m", "&#39;m"),
        ("cafe", "cafe\u0301"),
        (BLANK, "[NAME]"),
        ("knee", "kn<b>ee"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks.\n\n> my knee hurts\n> a lot",
        "<blockquote type='cite'><blockquote>hello</blockquote>my knee hurts</blockquote>Thanks.",
        "Thanks.\n\nOn Monday, the clinic <a@b.org>\nwrote:\nmy knee hurts",
        "Thanks.\n\n-----Original Message-----\nmy knee hurts",
        "Thanks.\n\nOn Monday, the clinic wrote:\nmy knee hurts",
    ],
)
def test_a_quoted_message_is_marked(text):
    quoted = {word: sentence.quoted for sentence in segment(text) for word in sentence.words}
    assert (quoted["Thanks"], quoted["knee"]) == (False, True)


def test_more_than_is_not_a_quote():
    assert not any(sentence.quoted for sentence in segment("Size:\n> 5 cm"))


def test_unpunctuated_text_is_cut_before_clauses():
    sentences = segment("the patient was taken to the room and placed supine on the table " * 40)
    assert {sentence.words[:2] for sentence in sentences} == {("the", "patient")}
    assert max(len(sentence.words) for sentence in sentences) < 50


@pytest.mark.parametrize("unit", ["a", "a ", "a-", "1.", ". ", "\n", "> \n", "<a b=", "[**", "A, ", "AAA "])
def test_sentences_and_words_are_bounded(unit):
    text = unit * 3000 + " end"
    sentences = segment(text)
    assert sentences[-1].end == len(text)
    assert all(len(s.words) <= LONGEST_SENTENCE and max(map(len, s.words)) <= LONGEST_WORD for s in sentences)


@given(messy)
def test_offsets_are_ordered_and_inside_the_text(text):
    found = [(a, b) for sentence in segment(text) for a, b in zip(sentence.starts, sentence.ends, strict=True)]
    assert found == sorted(found)
    assert all(0 <= start < end <= len(text) for start, end in found)
    assert all(word and word.split() == [word] for word in words(text))


@given(st.lists(messy, max_size=4))
def test_texts_are_split_together_as_they_are_alone(texts):
    assert segment_all(texts) == list(map(segment, texts))


@given(messy)
def test_a_word_keeps_its_span_after_any_noise(noise):
    text = f"{noise} .\n\nmy elbow hurts"
    assert spans(text)[-2] == ("elbow", "elbow")


@given(st.text("abcXYZ019 .,:'-?\n", max_size=120).filter(lambda text: "," not in text))
def test_plain_text_loses_no_character(text):
    assert all(word == original for word, original in spans(text) if len(original) <= LONGEST_WORD)
    assert "".join(original for _, original in spans(text)) == "".join(text.split())


@given(st.text("aeéüñ ", max_size=40))
def test_composed_and_decomposed_accents_read_the_same(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("knee pain", True),
        ("Is de Quervain la belle indifference a disease of the wrist?", True),
        ("Tengo dolor en la rodilla desde ayer.", False),
        ("J'ai mal au genou depuis hier.", False),
        ("Ich habe seit gestern Schmerzen im Knie.", False),
        ("Der Patient wurde in den Saal gebracht und die Haut desinfiziert.", False),
        ("У меня болит колено", False),
    ],
)
def test_other_languages_are_told_apart(text, english):
    assert is_english(segment(text)) == english


@pytest.mark.parametrize(
    ("stored", "plain"),
    [
        (r"Inflamed\nNo abscess\r\nwas\tseen\nin it", "Inflamed\nNo abscess\nwas seen\nin it"),
        (r"Inflamed\.br\No abscess_x000D_", "Inflamed\nNo abscess\n"),
        (r"head\neck and left\right", r"head\neck and left\right"),
    ],
)
def test_an_escaped_line_break_is_a_line_break(stored, plain):
    assert clean(stored).text == plain
    assert line_breaks(stored) == plain.count("\n")


@pytest.mark.parametrize(
    ("text", "word", "is_whole"),
    [
        ("pain in the R. knee", "R.", True),
        ("gave 2 R. then stopped", "R.", False),
        ("Rt. knee", "Rt.", True),
        ("on the Rt.\nThen", "Rt.", False),
        ("a no. 5 blade", "no.", True),
        ("she said no. Then", "no.", False),
        ("grew E. coli today", "E.", True),
        ("vitamin E. Then", "E.", False),
    ],
)
def test_the_words_beside_an_abbreviation_decide_whether_it_keeps_its_stop(text, word, is_whole):
    assert (word in [each for sentence in segment(text) for each in sentence.words]) == is_whole
