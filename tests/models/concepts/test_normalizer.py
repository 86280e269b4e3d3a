import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.concepts import MAX_CHARACTERS, METHODS
from situs.models.errors import SitusError
from situs.models.phrase import Node


def one(normalizer, text, method="default"):
    return normalizer.normalize([text], method)[0]


def name(coding):
    return coding.concept and coding.concept.name.lower()


@pytest.mark.parametrize(
    "marked",
    [
        "Pain in my left leg → ICD10CM:M79.605",
        "pain in the right leg → ICD10CM:M79.604",
        "L knee pain → ICD10CM:M25.562",
        "Fracture on his thigh bone → HP:0031846",
        "Tumors in her brain → HP:0030692",
        "cancer in her brain → MONDO:0001657",
        "pain in right ear → ICD10CM:H92.01",
        "ringing in both ears → ICD10CM:H93.13",
        "cirrhosis of the liver → HP:0001394",
        "heel of my foot → UBERON:0015875",
        "diarhea → HP:0002014",
        "swolen lymp nodes → HP:0002716",
        "heart attach → HP:0001658",
        "pain in lef ear → ICD10CM:H92.02",
        "hammorhoide → HP:0032551",
        "femur bone → UBERON:0000981",
        "severe headaches → HP:0002315",
        "face → UBERON:0001456",
        "hepatitis A → MONDO:0005790",
        "alopecia areata → MONDO:0005340",
        "dizziness → ICD10CM:R42",
        "feeling down → HP:0000716",
        "sprained left ankle → ICD10CM:S93.402",
        "Crohn&#39;s disease → HP:0100280",
    ],
)
def test_concepts_are_found(normalizer, marked):
    text, expected = marked.split(" → ")
    assert one(normalizer, text).concept.id == expected


@pytest.mark.parametrize(
    "text",
    [
        "left knee",
        "stone in left kidney",
        "pain in both knees",
        "pain behind my ear",
        "pain in left arm and right leg",
        "pain in my side",
        "sores on my shoulder",
        "no pain",
        "ulcer on my tongue",
        "lump on my ankle",
        "rash on my elbow",
        "tip",
        "page",
        "deficiency",
        "kidney damage",
        "weak jaw",
        "tail",
        "",
    ],
)
def test_a_concept_that_says_more_or_less_is_not_given(normalizer, text):
    coding = one(normalizer, text)
    assert (coding.concept, coding.score) == (None, 0)


@pytest.mark.parametrize(
    "paraphrases",
    [
        "knee pain; pain in my knees; sore knee; my knee hurts; aching knee; pain in the knee joint",
        "kidney stones; renal calculi; calculus of kidney; nephrolithiasis; stone in my kidney",
        "headache; head ache; pain in my head; my head hurts; cephalgia",
        "stomach ache; belly pain; abdominal pain; tummy ache; pain in the abdomen",
        "heart attack; myocardial infarction; MI",
        "high blood pressure; hypertension; HTN",
        "shortness of breath; dyspnoea; short of breath; trouble breathing",
        "joint pain; arthralgia; pain in joint; aching joints",
        "breast cancer; cancer of the breast; malignant neoplasm of breast; cancer in her breast",
        "broken femur; femoral fracture; fracture of the thigh bone",
        "sore throat; pain in throat; my throat hurts",
        "low back pain; lumbago; pain in my lower back; lower backache; pain in the lower part of my back",
        "ear pain; earache; otalgia",
        "can't fall asleep; trouble falling asleep; unable to fall asleep; difficulty falling asleep",
        "high blood sugar; elevated blood sugars; raised glucose levels; hyperglycemia",
        "lump in my stomach; abdominal mass",
        "type 2 diabetes; diabetes mellitus type II; T2DM",
    ],
)
def test_one_meaning_has_one_id(normalizer, paraphrases):
    concepts = {text: one(normalizer, text).concept for text in paraphrases.split("; ")}
    assert None not in concepts.values() and len(set(concepts.values())) == 1, concepts


@given(
    st.sampled_from(["pain", "fracture", "lump", "cyst", "swelling", "stiffness", "infection", "ringing", "cancer"]),
    st.sampled_from([("left", "right"), ("right", "left")]),
    st.sampled_from(["leg", "knee", "ear", "eye", "breast", "ovary", "kidney", "wrist", "thigh bone", "lung"]),
)
def test_a_side_is_never_lost_or_swapped(normalizer, complaint, sides, site):
    said, other = sides
    coding = one(normalizer, f"{complaint} in my {said} {site}")
    assert coding.concept is None or said in name(coding)
    assert f"|{said.title()}|" in coding.expression and other not in coding.expression.lower()


@pytest.mark.parametrize(
    "marked",
    [
        "knee → lower limb",
        "sciatic nerve → lower limb",
        "abdominal pain → abdomen",
        "headache → head",
        "hepatitis → abdomen",
        "lump on the back of my hand → upper limb",
        "rash on the skin of my face → head",
        "waist pain → abdomen",
        "pneumonia → chest",
        "myocardial infarction → chest",
        "bunion → lower limb",
        "viral pharyngitis → neck",
        "Charcot-Marie-Tooth disease → None",
        "influenza → None",
        "fever → None",
        "depression → None",
        "herpes → None",
    ],
)
def test_sites_roll_up_to_regions(normalizer, marked):
    text, expected = marked.split(" → ")
    assert str(one(normalizer, text).region) == expected


def test_a_tree_is_coded_like_its_text(normalizer):
    tree = Node("pain", "disorder", sites=(Node("left leg", "anatomy", "left", "in"),))
    predicate = Node("hurts", "predicate", sites=(Node("leg", "anatomy", "left"),))
    raw = one(normalizer, "pain in my left leg")
    for coding in map(normalizer.code, (tree, predicate)):
        assert (coding.concept, coding.expression, coding.region) == (raw.concept, raw.expression, raw.region)


def test_a_compound_lies_in_the_site_after_it(normalizer):
    def tree(complaint, compound, site):
        return Node(complaint, "disorder", sites=(Node(compound, "anatomy"), Node(site, "anatomy", indicator="in")))

    assert name(normalizer.code(tree("weakness", "muscle", "arm"))) == "upper limb muscle weakness"
    assert normalizer.code(tree("pain", "chest", "back")).expression.count("Finding site") == 2


def test_cold_feet_have_no_cold(normalizer):
    said = normalizer.code(Node("cold", "predicate", sites=(Node("feet", "anatomy"),)))
    assert "common cold" not in said.expression + one(normalizer, "cold feet").expression
    assert name(one(normalizer, "cold")) == "common cold"


@pytest.mark.parametrize("text", ["index finger", "toenail", "eyeball", "shin", "skin of finger", "big toe"])
def test_parts_have_their_human_names(normalizer, text):
    assert sorted(name(one(normalizer, text)).split()) == sorted(text.replace(" of", "").split())


def test_a_mention_keeps_its_concept_when_the_side_is_beside_it(normalizer):
    coding = normalizer.code(Node("knees", "anatomy", "both"))
    assert name(coding) == "knee" and "Right and left" in coding.expression


@pytest.mark.parametrize(
    ("text", "context", "expected"),
    [
        ("cramps", "I get cramps before my period", "dysmenorrhea"),
        ("cramps", "I get cramps when I run", "muscle spasm"),
        ("MS", "the echo showed MS of the valve", "mitral stenosis"),
        ("MS", "I was told I have MS", "multiple sclerosis"),
        ("discharge", "my nose has a discharge", "rhinorrhea"),
        ("discharge", "there is a discharge", None),
    ],
)
def test_the_sentence_chooses_the_sense(normalizer, text, context, expected):
    assert name(normalizer.code(Node(text, "disorder"), context)) == expected


def test_a_cui_comes_from_whichever_source_has_it(normalizer):
    assert one(normalizer, "knee pain").concept.cui == "C0231749"


def test_candidates_start_with_the_answer_and_fill_the_limit(normalizer):
    found = normalizer.candidates("lump in my neck", 5)
    assert found[0] == one(normalizer, "lump in my neck").concept and len(set(found)) == 5
    assert normalizer.candidates("", 5) == []


def test_a_candidate_is_found_by_its_code(normalizer):
    concept = one(normalizer, "headache").concept
    for code in (concept.id, f" {concept.id.lower()}", concept.id.partition(":")[2]):
        assert concept in normalizer.candidates(code, 5)


def test_a_long_text_gets_nothing(normalizer):
    text = "pain " * MAX_CHARACTERS
    assert one(normalizer, text).concept is None and normalizer.code(Node(text, "disorder")).concept is None


def test_an_unknown_method_is_refused(normalizer):
    with pytest.raises(SitusError, match="norm_str"):
        normalizer.normalize(["pain"], "nearest")


@pytest.mark.parametrize(
    ("method", "text", "expected"),
    [
        ("exact", "Knee Pain", "knee pain"),
        ("exact", "knee pains", None),
        ("norm_str", "pains in the knees", "knee pain"),
        ("norm_str", "knee", "knee"),
        ("words", "pain knee", "knee pain"),
        ("words", "pains knee", None),
        ("norm_words", "pains knee", "knee pain"),
        ("right_trunc", "trigeminal neuralg", "trigeminal neuralgia"),
        ("left_trunc", "trigeminal neuralg", None),
        ("left_trunc", "geminal neuralgia", "trigeminal neuralgia"),
        ("approximate", "stomack", "stomach"),
        ("tfidf_pref", "pain in knee", "pain in knee"),
        ("tfidf_all", "trigeminal neuralgia", "trigeminal neuralgia"),
        ("vote", "knee pain", "knee pain"),
    ],
)
def test_the_papers_methods(normalizer, method, text, expected):
    assert name(one(normalizer, text, method)) == expected


def test_a_tied_vote_goes_to_the_lower_id(normalizer):
    # HPO, Mondo and ICD-10-CM all have this name.
    assert one(normalizer, "trigeminal neuralgia", "vote").concept.id.startswith("HP:")


WORDS = ["pain", "in", "of", "my", "left", "and", "leg", "a", ",", "side", "up", "inside", "both", "back", "sore"]


@given(st.text(max_size=20) | st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), st.sampled_from(METHODS))
def test_any_text_gets_a_coding(normalizer, text, method):
    coding = one(normalizer, text, method)
    assert 0 <= coding.score <= 1 and (coding.concept is None) == (coding.score == 0)
