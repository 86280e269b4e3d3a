from collections import Counter
from random import Random

import pytest
from scipy.stats import binomtest

from situs.models.comparison import Case, Cohort, Comparison, Norms, Practice, Rate, Trait, most_similar
from situs.models.events import load_procedures

PROCEDURE = load_procedures()["appendectomy"]
STEPS = {step.id: step for step in PROCEDURE.steps}
COHORT = Cohort("appendectomy", "appendectomy", "laparoscopic")


def practice(notes, missing=lambda step: 0, **instruments):
    traits = Counter({Trait("equipped", "APP11"): notes})
    traits.update({Trait("instrument", "APP11", name): count for name, count in instruments.items()})
    for step in STEPS:
        traits[Trait("missing", step)] = gaps = missing(step)
        traits[Trait("documented", step)] = notes - gaps
    return Practice(Counter(notes=notes, narrated=notes), traits=+traits, examples=dict.fromkeys(traits, ("n", 0)))


def flagged(practices, cohort=COHORT):
    return {(row["surgeon_id"], row["step"]) for row in Comparison(cohort, PROCEDURE, practices).tables()["flags"]}


@pytest.mark.parametrize(("notes", "among"), [(0, 7), (3, 8), (40, 400), (12, 12)])
def test_the_interval_is_wilsons(notes, among):
    expected = binomtest(notes, among).proportion_ci(method="wilson")
    assert Rate(notes, among, notes, among).interval == pytest.approx(tuple(expected), abs=1e-6)


def test_surgeons_who_are_alike_are_not_flagged():
    random = Random(0)

    def alike(notes):
        return practice(notes, lambda step: sum(random.random() < 0.2 for _ in range(notes)))

    alarms = sum(bool(flagged({str(n): alike(n) for n in (5, 8, 20, 34, 92, 143)})) for _ in range(40))
    assert alarms <= 1


@pytest.mark.parametrize(("notes", "expected"), [(2, set()), (4, set()), (5, {("a", "APP11")})])
def test_a_surgeon_with_few_notes_is_not_flagged(notes, expected):
    assert flagged({"a": practice(notes, lambda step: notes * (step == "APP11")), "b": practice(300)}) == expected


def test_a_significant_but_tiny_difference_is_not_flagged():
    assert not flagged({"a": practice(100_000, lambda step: 2000), "b": practice(100_000, lambda step: 1000)})


def test_operations_with_no_name_are_not_compared():
    assert not flagged({"a": practice(50, lambda step: 50), "b": practice(50)}, Cohort("generic", None, "open"))


def test_a_technique_is_distinctive_only_in_place_of_the_usual_one():
    practices = {
        "usual": practice(200, stapler=200),
        "wordy": practice(50, stapler=50, grasper=50),
        "different": practice(50, cautery=48, stapler=2),
    }
    rows = Comparison(COHORT, PROCEDURE, practices).tables()["surgeon_techniques"]
    assert [(row["surgeon_id"], row["instrument"]) for row in rows if row["distinctive"]] == [("different", "cautery")]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("1. Repair of left inguinal hernia with mesh. 2. Circumcision", "inguinal_hernia"),
        ("OPEN SEPTORHINOPLASTY (30420)", "rhinoplasty"),
        ("Removal of the left urachal remnant", "urachal remnant excision"),
        ("Urachal remnant resection with cautery", "urachal remnant excision"),
        ("Bilateral", None),
        (None, None),
    ],
)
def test_an_older_runs_generic_notes_are_grouped_by_name(written, name):
    assert Cohort.of("generic", written, "open").operation == name


def case(id_, *traits):
    return Case(id_, 0, None, COHORT, tuple(Trait(*trait.split()) for trait in traits))


def test_an_unusual_note_says_why():
    usual = [case(str(n), "documented APP12", "instrument APP12 stapler") for n in range(49)]
    odd = case("odd", "missing APP11", "instrument APP12 energy_device", "instrument APP12 clip", "finding injury")
    norms = Norms.of([*usual, odd])
    assert norms.judge(usual[0], STEPS) == (0, "Nothing unusual.")
    assert norms.judge(odd, STEPS)[1] == (
        "Finding: injury (2% of like operations). "
        "Critical step “divide blood supply” is not documented (2% of like operations). "
        "Critical step “divide appendix” used energy device (2% of like operations)."
    )


def test_a_lone_note_is_judged_by_its_critical_steps_alone():
    lone = case("a", "missing APP11", "missing APP05", "finding adhesions")
    assert Norms.of([lone]).judge(lone, STEPS) == (
        10,
        "Critical step “divide blood supply” is not documented. Too few like operations to compare with.",
    )


def test_neighbours_are_nearest_first_and_never_the_note_itself():
    cases = [
        case("a", "documented APP11", "instrument APP11 clip"),
        case("b", "documented APP11", "instrument APP11 stapler"),
        case("c", "documented APP11", "instrument APP11 clip", "finding abscess"),
        case("d", "missing APP11"),
    ]
    found = list(most_similar(cases, cases))
    assert found[0] == [("c", 1), ("b", pytest.approx(1 / 3, abs=1e-6))]
    assert found[3] == []
