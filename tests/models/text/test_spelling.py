from random import Random

from rapidfuzz.distance import OSA

from situs.models.text.spelling import Speller, _Targets


def test_signatures_rule_out_no_word_that_is_near():
    random = Random(0)
    words = ["".join(random.choices("abcdeéñ1", k=random.randint(3, 9))) for _ in range(400)]
    targets = _Targets(words)
    for word in words[:40]:
        for edits in (1, 2, 3):
            near = {other for other in words if OSA.distance(word, other) <= edits and abs(len(word) - len(other)) < 3}
            assert near == set(targets.within(word, edits))


def test_no_word_is_near_when_there_are_none():
    assert _Targets([]).within("rash", 2) == {}


def test_a_british_spelling_of_a_familiar_word_may_be_three_edits_away():
    speller = Speller(english={"diarrhoea": 1000}, familiar=["diarrhea"])
    assert ("diarrhoea",) in speller.suggest("diahhorea")
