"""What holds for any input."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.models.extraction import Document, GivenMention
from situs.models.learning.card import Card
from situs.models.learning.storage import StoredModel
from situs.models.spatial import STARTER, Question, SpatialExtractor
from situs.models.spatial.phrases import LARGEST_TREE, Edge, phrases

PIECES = (
    "pain rash lump in on of to my her left both leg back head side and , . ? no hurts is swollen next \n > &nbsp; é 😀"
)
texts = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=4), max_size=30).map(" ".join)


def size(node):
    return 1 + sum(map(size, node.sites))


def assert_well_formed(text, question):
    for mention in question.mentions:
        assert mention.text == text[mention.start : mention.end] != ""
    pairs = [(relation.trajector, relation.landmark) for relation in question.relations]
    assert len(set(pairs)) == len(pairs)
    for relation in question.relations:
        trajector, landmark = question.mentions[relation.trajector], question.mentions[relation.landmark]
        assert landmark.kind == "anatomy"
        assert trajector.sentence == landmark.sentence
        # Links between sites only ever point forward, so there is no cycle.
        assert trajector.kind != "anatomy" or relation.trajector < relation.landmark
        assert relation.indicator in (None, text[relation.indicator_start : relation.indicator_end])
        assert 0 <= relation.confidence <= 1
    assert all(size(phrase.tree) <= LARGEST_TREE for phrase in question.phrases)


@given(st.lists(texts, max_size=4))
def test_results_are_well_formed_and_the_same_in_any_batch(extractor, batch):
    for text, together in zip(batch, extractor(batch), strict=True):
        alone = extractor(text)
        assert_well_formed(text, alone)
        assert (alone.mentions, alone.phrases) == (together.mentions, together.phrases)
        assert [r[:-1] for r in alone.relations] == [r[:-1] for r in together.relations]


@given(texts.filter(bool), st.data())
def test_given_spans_come_out_exactly(extractor, text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    kinds = st.sampled_from(["disorder", "anatomy", "predicate"])
    spans = [GivenMention(*span, kind) for span, kind in data.draw(st.lists(st.tuples(ends, kinds), max_size=8))]
    _, question = extractor(["a rash on my leg", Document.of(text, mentions=spans)])
    assert sorted(m[:2] + m[3:4] for m in question.mentions) == sorted({(s.start, s.end, s.kind) for s in spans})
    assert_well_formed(text, question)


def test_given_spans_replace_the_recognizer(extractor):
    text = "I have a wibble on my zorp and knee pain."
    spans = [GivenMention(22, 26, "anatomy"), GivenMention(9, 15, "disorder")]
    assert [phrase.text for phrase in extractor(Document.of(text, mentions=spans)).phrases] == ["wibble on zorp"]
    assert extractor(Document.of(text, mentions=[])) == Question([], [], [])


def test_a_given_span_outside_the_text_is_refused(extractor):
    with pytest.raises(SitusError, match="no span of its text"):
        extractor(Document.of("pain", mentions=[GivenMention(0, 9, "disorder")]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Now I have a rash on my arm.\n\n> I have pain in my knee.", ["rash on arm"]),
        ("My leg hurts now.\n\n> I have pain in my knee.", ["leg hurts"]),
        ("Please see below.\n\n> I have pain in my knee.", ["pain in knee"]),
        ("See below.\n\n> I have pain in my knee.\n>\n>> I have pain in my knee.", ["pain in knee"]),
    ],
)
def test_quoted_mail_is_read_once_and_only_if_nothing_else_is_said(text, expected, extractor):
    assert [phrase.text for phrase in extractor(text).phrases] == expected


def test_only_sentences_with_a_doubtful_indicator_are_parsed(extractor):
    plain = "Hello. I have knee pain. My leg hurts. There is a rash on my arm."
    doubtful = "I get pain when I press on my knee. I have a rash and put cream on my arm."
    drafts = extractor.select([Document.of(plain), Document.of(doubtful)])
    assert [bool(draft.to_parse) for draft in drafts] == [False, True]
    assert "rash on arm" in [phrase.text for phrase in extractor(plain).phrases]


def test_drafts_can_be_sent_to_another_worker_and_regrouped(extractor):
    texts = ["pain in my hip", "", "She has no rash on her left arm or leg."]
    drafts = pickle.loads(pickle.dumps(extractor.select([Document.of(text) for text in texts])))[::-1]
    found = extractor.extract(drafts, extractor.parser(words for draft in drafts for words in draft.to_parse))
    assert [question.phrases for question in found[::-1]] == [question.phrases for question in extractor(texts)]


def test_drafts_may_be_extracted_after_others_were_selected(extractor):
    hip, arm = (extractor.select([Document.of(text)]) for text in ("hip pain", "arm rash"))
    found = [extractor.extract(drafts, {})[0].phrases[0].text for drafts in (hip, arm, arm)]
    assert found == ["hip pain", "arm rash", "arm rash"]


def test_a_chain_of_coordinated_sites_gives_a_bounded_tree(extractor):
    complaint, site = extractor("pain in my side").mentions
    edges = [Edge(upper, lower + (upper + 1) // 2 * 2, "of") for upper in range(79) for lower in (1, 2)]
    (phrase,) = phrases([complaint, *[site] * 82], edges, [])
    assert size(phrase.tree) == LARGEST_TREE


def test_scoring_in_pieces_changes_nothing(extractor, monkeypatch):
    text = "No pain or rash in my left arm and leg, but her knee and hip pain is back and her feet are swollen."
    whole = extractor(text)
    monkeypatch.setattr("situs.models.spatial.classifier._PIECE", 2)
    pieces = extractor(text)
    assert (pieces.mentions, pieces.phrases) == (whole.mentions, whole.phrases)


def test_text_in_another_language_gives_nothing(extractor):
    assert extractor("Tengo un dolor en la pierna y mi hermana tiene cancer de colon").mentions == []


def test_a_model_with_other_features_or_missing_arrays_is_refused():
    card = StoredModel.read(STARTER, "relations").card
    with pytest.raises(SitusError, match="another version"):
        SpatialExtractor(StoredModel.of("relations", Card(feature_version=0), {}))
    with pytest.raises(SitusError, match="incomplete"):
        SpatialExtractor(StoredModel.of("relations", card, {}))


def test_extraction_imports_no_training_library():
    script = (
        "import sys; from situs.models.spatial import SpatialExtractor; SpatialExtractor()('knee pain');"
        "assert not {'sklearn', 'pandas', 'apache_beam'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_an_adjective_before_a_complaint_is_none_of_its_own(extractor):
    texts = ["I have a painful red bump on my arm.", "itchy rash on my legs", "My leg is itchy"]
    found = [[m.text for m in question.mentions if m.kind != "anatomy"] for question in extractor(texts)]
    assert found == [["bump"], ["rash"], ["itchy"]]
