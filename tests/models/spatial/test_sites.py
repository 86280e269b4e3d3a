import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from situs.models.spatial.qualifiers.periods import periods
from situs.models.text.anatomy import REGIONS
from situs.models.text.body_map import PARTS, part_named, wholes

MARKS = {"at": "", "radiates_to": ">", "denied": "!"}


def summary(phrase):
    """Such as "chest, >left arm, !jaw": a site that is radiated to has >, and a denied one !."""
    return ", ".join(MARKS[s.role] + " ".join(filter(None, [s.laterality, s.body_part])) for s in phrase.sites)


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        ("Pain in my left knee but not in my right.", "left knee, !right knee"),
        ("I have a rash on my stomach and back but not my arms or legs.", "stomach, back, !arm, !leg"),
        ("Rash on my arms rather than my legs.", "arm, !leg"),
        ("The rash is not just on my arms.", "arm"),
        ("The rash is not only on my arms but also on my legs.", "arm, leg"),
        ("I have itching all over apart from my hands.", "!hand"),
        ("There is no rash on my face, just on my legs.", "!face, leg"),
        ("I have no pain in my chest or arm.", "chest, arm"),
        ("The pain is not in my chest. It is in my upper stomach.", "!chest, upper abdomen"),
        ("Chest pain, no radiation to arm or jaw.", "chest, !arm, !jaw"),
        ("The headache doesn't spread to my neck but it does go into my jaw.", "head, !neck, >jaw"),
        ("My lower back hurts. It shoots down my right leg into my foot.", "lower back, >right leg, >right foot"),
        ("Abdominal pain radiating to the back", "abdomen, >back"),
        ("Pain from my hip to my knee.", "hip, >knee"),
        ("Shooting pain down my left leg.", "left leg"),
        ("I have a rash on my arm. I put cream on my leg.", "arm"),
        ("I have pain in the back of my left knee.", "left knee"),
        ("knee pain b/l", "both knee"),
        ("Leg swelling L>R", "both leg"),
        ("shoulder pain (R)", "right shoulder"),
        ("Lt. Hip pain", "left hip"),
        ("Knee pain on the left.", "left knee"),
        ("I have a right earache.", "right ear"),
        ("It's a kidney stone, right?", "kidney"),
    ],
)
def test_sites(text, sites, extractor):
    assert summary(extractor(text).phrases[0]) == sites


def test_a_phrase_says_only_where_it_is(extractor):
    question = extractor("I have pain in my left knee but not in my right knee.")
    (phrase,) = question.phrases
    assert (phrase.text, phrase.laterality) == ("pain in left knee", "left")
    assert [site.text for site in phrase.tree.sites] == ["left knee"]
    assert [relation.label().role for relation in question.relations] == ["at", "denied"]


@pytest.mark.parametrize(
    ("text", "grades"),
    [
        ("I have a mild to moderate headache and a terrible cough.", ["moderate", "severe"]),
        ("The cramps are mild but the bleeding is severe.", ["mild", "severe"]),
        ("The pain in my knee is very bad.", ["severe"]),
        ("I have stomach pain. I would rate it 5 out of 10.", ["moderate"]),
        ("The pain is not severe.", [None]),
        ("I feel faint.", [None]),
        ("I have a faint rash.", ["mild"]),
        ("I have had pain since 8/10.", [None]),
        ("Is it bad if I have a headache?", [None]),
    ],
)
def test_severity(text, grades, extractor):
    assert [phrase.severity for phrase in extractor(text).phrases] == grades


@pytest.mark.parametrize(
    ("text", "durations"),
    [
        ("I have had a cough for 3 weeks and a fever since Monday.", [("for 3 weeks", 21), ("since Monday", None)]),
        ("For the past week I've had nausea and diarrhea.", [("For the past week", 7)] * 2),
        ("Ankle edema x2d", [("x2d", 2)]),
        ("My back hurts. It started 3 days ago.", [("3 days ago", 3)]),
        ("I have had migraines for twenty-five years.", [("for twenty-five years", 9125)]),
        ("I have had a cough for sixteen days.", [("for sixteen days", 16)]),
        ("I have been taking Zoloft for depression for 3 years.", [(None, None)]),
        ("I get headaches that last for hours.", [(None, None)]),
        ("I have a cough. I have been smoking for 20 years.", [(None, None)]),
        ("My 3 year old has a rash.", [(None, None)]),
    ],
)
def test_duration(text, durations, extractor):
    assert [(phrase.duration, phrase.duration_days) for phrase in extractor(text).phrases] == durations


def test_the_map_agrees_with_the_regions():
    assert {wholes(part)[-1] for part in PARTS} == set(REGIONS)
    assert all(part_named(part) == part for part in PARTS)
    placed = [(name, region) for region, names in REGIONS.items() for name in names if part_named(name)]
    assert [name for name, region in placed if wholes(part_named(name))[-1] != region] == []


WORDS = st.sampled_from(
    "pain rash hurts my left right knee back arm not no but and it in of to down radiates except , . ( L > R b/l "
    "severe little 8/10 10 for x since 2 a half days week ago past started".split()
)


@settings(derandomize=True, max_examples=200)
@given(st.lists(WORDS, max_size=12))
def test_a_period_lies_within_its_words(words):
    for period in periods([word.lower() for word in words]):
        assert 0 <= period.first <= period.last < len(words)


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.lists(st.lists(WORDS, max_size=14).map(" ".join), min_size=20, max_size=20))
def test_any_words_give_sound_sites_whatever_the_batch(extractor, texts):
    questions = extractor(texts)
    assert [each.phrases for each in extractor(texts[::-1])] == [each.phrases for each in questions[::-1]]
    for text, question in zip(texts, questions):
        for phrase in question.phrases:
            assert phrase.duration is None or phrase.duration in text
            assert all(site.mention < len(question.mentions) for site in phrase.sites)
