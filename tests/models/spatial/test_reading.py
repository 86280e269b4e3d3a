"""What the starter model finds in sentences that it was not trained on."""

import pytest

from situs.models.phrase import Node


@pytest.mark.parametrize(
    "marked",
    [
        "I have an {ifection} <in> boh [legs].",
        "There is a {pain} <in> my [upper left side].",
        "mrs. p gupta has a {stone} of 1-3 mm and is able to walk, but it came back.",
        "I have a {zit} <on> my [butt].",
        "I HAVE A {RASH} <ON> MY [CHEST]",
    ],
)
def test_mentions(marked, check):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "a {tumor} <on> the [side] <of> the [elbow] <of> his [left arm]",
        "I have {itching} and {redness} <on 1,2:3,4> my [wrists] and [ankles].",
        "There is a {lump} <next to> my [spine] and a {rash} <in front of> my [left ear].",
        "The {ache} started <in> my [hip] last spring and has slowly spread <to 1:3> my [knee].",
        "i have {swelling} <in> my [foot] i also get {cramps} <in> my [calf] what should i do",
        "<In 2:1> my [left heel] there is a sharp {pain}.",
        "I had surgery on my [knee] and now I have {pain} for two weeks.",
        "[knee] {pain:1}",
        "[neck] and [shoulder] {pain:1,2}",
        "{swelling:2}, [left ankle]",
        "[abd] {cramps:1} x 2 days",
        "I *can't bend:2* my [elbow].",
        "I feel *dizzy* and my [ear] *hurts:2*.",
        "my [leg] *hurts:1*",
        "her [knee] is *swollen:1*",
        "I *broke:2* my [ankle] in June.",
    ],
)
def test_relations(marked, check):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "I don't have {pain!} <in> my [chest].",
        "I have no {fever!} or {rash!}, but my [hip] *hurts:3*.",
        "Aspirin does not help my {headaches}.",
        "My [wrist] is not *swollen!:1*.",
        "Could it be a {tumor?} <in> my [brain]?",
        "Why do I have a {rash} <on> my [neck]?",
        "My son has a {rash^} <on> his [arm].",
        "My mother is 80. Last week a {lump^} appeared <on> her [neck].",
        "a {lump} <under> the [jaw]",
    ],
)
def test_context(marked, check):
    check(marked, flags=True)


@pytest.mark.parametrize(
    "marked",
    [
        "my [leg] *hurts:1* and her [knee] is *swollen^:3*",
        "my [throat] is *sore:1* my [head] *hurts:3* and my [ears] are *ringing:5*",
        "I *twisted:2* my [ankle] and my [knee] *hurts:3* too.",
        "I *broke:2* my [wrist] and *sprained:4* my [ankle].",
        "My [hands] and [feet] are *cold:1,2* and my [face] is *flushed:4*.",
        "My [arms] and [legs] *ache:1,2*.",
    ],
)
def test_a_predicate_keeps_to_its_clause(marked, check):
    check(marked, flags=True)


@pytest.mark.parametrize(
    "marked",
    [
        "{Numbness} <in 1:2,3> [left arm] and [leg], [neck] and [shoulder] {pain:4,5}",
        "I have a {lump} <in> my [breast] and [nipple] {discharge:3}.",
        "{Rash} <on 1:2,3> [arms] and [legs] and [stomach] {cramps:4}",
    ],
)
def test_a_site_is_a_landmark_or_in_a_compound(marked, check):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "^ My mother denies {fever!}, {chills!} or {nausea!} and complains of [back] {pain:4}.",
        "I have no {cough!} and the {wheezing} is mild.",
        "The xray didn't show {pneumonia!}.",
        "My [knee] no longer *hurts!:1*.",
        "I get no relief from the {pain}.",
        "I can't get rid of these {headaches}.",
        "I'm not sure if I have a {UTI?}.",
        "Could the {pain} <in> my [calf] be a {blood clot?}?",
        "Is my [thumb] *dislocated?:1*?",
        "Why is my [knee] *swollen:1*?",
    ],
)
def test_scope_of_denials_and_doubts(marked, check):
    check(marked, flags=True)


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("numbness in my left arm and leg", ["left", "left"]),
        ("pain in my right hip, knee and ankle", ["right", "right", "right"]),
        ("pain in my left leg and right arm", ["left", "right"]),
        ("pain in my left shoulder and neck", ["left", None]),
        ("pain in my left hand and my foot", ["left", None]),
        ("a rash on the left side of my face", ["left", None]),
        ("swelling in both of my ankles", ["both"]),
        ("pain in my right and left knee", ["both"]),
        ("edema of the feet and ankles bilaterally", ["both", "both"]),
        ("I have b/l knee pain", ["both"]),
        ("pain in B/L knees", ["both"]),
        ("lt knee pain", ["left"]),
        ("right-sided chest pain", ["right"]),
        ("a pain right behind my eyes", [None]),
    ],
)
def test_laterality(text, sides, extractor):
    assert [mention.laterality for mention in extractor(text).mentions if mention.kind == "anatomy"] == sides


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("I have neck and shoulder pain.", ["neck and shoulder pain"]),
        ("I have pain and swelling in my knee.", ["pain in knee", "swelling in knee"]),
        ("My leg hurts and I have a headache.", ["leg hurts", "headache"]),
        ("Pain in my <b>left</b>&nbsp;leg 😀", ["Pain in left leg"]),
        ("Where is the base of the skull?", []),
        ("L knee pain", ["left knee pain"]),
        ("pain in my R knee", ["pain in right knee"]),
        ("I have *** in my left knee.", []),
        ("Pain in my *** leg.", ["Pain in leg"]),
        ("My knee is ***.", []),
    ],
)
def test_phrases(text, phrases, extractor):
    assert [phrase.text for phrase in extractor(text).phrases] == phrases


def test_a_phrase_is_also_a_tree(extractor):
    (phrase,) = extractor("I got an injury to the back of my head and neck.").phrases
    places = Node("head", "anatomy", None, "of"), Node("neck", "anatomy", None, "of")
    assert phrase.text == "injury to back of head and neck"
    assert phrase.tree == Node("injury", "disorder", sites=(Node("back", "anatomy", None, "to", places),))
