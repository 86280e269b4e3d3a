from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import binomtest, fisher_exact

from situs.models.comparison.cases import CONVERTIBLE, NARRATED, NOTES, OF_ANY_OPERATION, Cohort, Trait
from situs.models.comparison.cohorts import Comparison
from situs.models.comparison.neighbours import most_similar
from situs.models.comparison.norms import Norms
from situs.models.comparison.overall import Overall
from situs.models.comparison.periods import months_of, period_of
from situs.models.comparison.rates import Contrast, wilson
from situs.models.comparison.tally import Tally
from situs.models.events import load_procedures

PROCEDURES = load_procedures()
PROCEDURE = PROCEDURES["appendectomy"]
COHORT = Cohort("appendectomy", "appendectomy", "laparoscopic")
MONTHS = [f"{year}-{month:02}" for year in (2022, 2023) for month in range(1, 13)]


def tally(rows):
    """From pairs of a row and its traits' counts."""
    traits = sorted({trait for _, counts in rows for trait, count in counts.items() if count})
    counts = np.array([[counts.get(trait, 0) for trait in traits] for _, counts in rows], float)
    schema = pa.schema(dict.fromkeys(rows[0][0], pa.string()))
    return Tally(pa.Table.from_pylist([row for row, _ in rows], schema), traits, sparse.csr_array(counts))


def cell(surgeon, notes, *, month=None, cohort=COHORT, **counts):
    """Notes that document every step, but for `counts` such as missing_APP11=3, APP11_clip=9 and drain_yes=2."""
    traits = Counter({NOTES: notes, NARRATED: notes, CONVERTIBLE: notes})
    traits.update({Trait("documented", step): notes for step in PROCEDURES[cohort.procedure].step_ids})
    traits[Trait("documented", "prep", OF_ANY_OPERATION)] = notes
    for name, count in counts.items():
        first, _, last = name.rpartition("_")
        if first in ("missing", "not_done"):
            scope = OF_ANY_OPERATION * (last == "prep")
            traits.update({Trait(first, last, scope): count, Trait("documented", last, scope): -count})
        elif first.isupper():
            traits[Trait("instrument", first, last)], traits[Trait("equipped", first)] = count, notes
        else:
            traits.update({Trait("fact", first, last): count, Trait("stated", first): count})
            traits[Trait("confirmed", first)] += count * (last == "yes")
    return {"surgeon_id": surgeon, **cohort._asdict(), "month": month}, traits


def compare(*cells, cohort=COHORT):
    return Comparison(cohort, PROCEDURES[cohort.procedure], tally(cells), len({row["surgeon_id"] for row, _ in cells}))


def flagged(comparison):
    return {(flag.surgeon, flag.problem, flag.measure.subject) for flag in comparison.flags}


@pytest.mark.parametrize(("notes", "among"), [(0, 7), (3, 8), (40, 400), (12, 12)])
def test_the_interval_is_wilsons(notes, among):
    assert wilson(notes, among) == pytest.approx(
        tuple(binomtest(notes, among).proportion_ci(method="wilson")), abs=1e-6
    )


def test_with_one_stratum_the_test_is_fishers():
    expected = fisher_exact([[9, 21], [30, 370]], alternative="greater")[1]
    assert Contrast(*np.array([[9], [30], [30], [400]])).p_value() == pytest.approx(expected)


@given(st.integers(1950, 2098), st.integers(1, 12), st.sampled_from(["month", "quarter", "year"]))
def test_a_month_is_in_its_period(year, number, period):
    since, before = months_of(period_of(month := f"{year}-{number:02}", period))
    assert since <= month < before and period_of(since, period) == period_of(month, period) != period_of(before, period)


def test_surgeons_who_are_alike_and_do_not_change_are_not_flagged():
    random = np.random.default_rng(0)

    def alike(surgeon, month):
        notes = random.poisson(surgeon) + 1
        gaps = {f"missing_{step}": random.binomial(notes, 0.2) for step in PROCEDURE.step_ids}
        clips = random.binomial(notes, 0.4)
        others = {"drain_yes": random.binomial(notes, 0.1), "APP11_clip": clips, "APP11_stapler": notes - clips}
        return cell(str(surgeon), notes, month=month, **gaps, **others)

    alarms = sum(bool(compare(*(alike(n, month) for n in (0, 1, 3, 8) for month in MONTHS)).flags) for _ in range(40))
    assert alarms <= 1


@pytest.mark.parametrize(("notes", "expected"), [(2, set()), (4, set()), (5, {("a", "missing", "APP11")})])
def test_a_surgeon_with_few_notes_is_not_flagged(notes, expected):
    assert flagged(compare(cell("a", notes, missing_APP11=notes), cell("b", 300))) == expected


def test_a_significant_but_tiny_difference_is_not_flagged():
    assert not compare(cell("a", 100_000, missing_APP11=2000), cell("b", 100_000, missing_APP11=1000)).flags


def test_neither_unnamed_operations_nor_unnamed_surgeons_are_flagged():
    unnamed = Cohort("generic", None, "open")
    assert not compare(
        cell("a", 50, cohort=unnamed, missing_GEN07=50), cell("b", 50, cohort=unnamed), cohort=unnamed
    ).flags
    assert not compare(cell(None, 50, missing_APP11=50), cell("b", 50)).flags


def test_steps_not_done_and_facts_are_flagged():
    comparison = compare(
        cell("a", 71, not_done_APP11=43), cell("b", 90, drain_yes=40), cell("c", 200, injury_yes=14), cell("d", 600)
    )
    assert flagged(comparison) == {("a", "not_done", "APP11"), ("b", "fact", "drain"), ("c", "fact", "injury")}


def test_to_deny_what_others_pass_over_is_no_flag_but_silence_on_the_critical_view_is():
    cohort = Cohort("cholecystectomy", "cholecystectomy", "laparoscopic")
    thorough = cell("a", 60, cohort=cohort, drain_no=60, not_done_CHO11=60, critical_view_yes=58)
    others = cell("b", 60, cohort=cohort, critical_view_yes=55), cell("c", 60, cohort=cohort, critical_view_yes=9)
    assert flagged(compare(thorough, *others, cohort=cohort)) == {("c", "fact", "critical_view")}


def history(surgeon, counts_in):
    return [cell(surgeon, 8, month=month, **counts_in(month)) for month in MONTHS]


def test_a_recent_omission_is_a_change_though_the_overall_rate_is_usual():
    late = history("a", lambda month: {"missing_APP11": 8 * (month >= "2023-11") + (month == "2022-03")})
    (flag,) = compare(*late, *history("b", lambda _: {"missing_APP11": 1})).flags
    assert (flag.surgeon, flag.since, flag.notes, flag.among, flag.earlier_notes) == ("a", "2023-11", 16, 16, 1)


def test_a_bad_spell_that_has_passed_and_an_improvement_are_no_change():
    spell = history("a", lambda month: {"missing_APP11": 8 * ("2023-01" <= month < "2023-05")})
    assert not compare(*spell).flags
    assert not compare(*history("a", lambda month: {"missing_APP11": 8 * (month < "2023")})).flags


def test_an_instrument_is_a_change_only_in_place_of_another():
    switch = history("a", lambda month: {"APP11_cautery" if month < "2023-04" else "APP11_stapler": 8})
    wordier = history("b", lambda month: {"APP11_cautery": 8, "APP11_grasper": 8 * (month > "2023")})
    (flag,) = compare(*switch, *wordier).flags
    assert (flag.surgeon, flag.since, flag.replaced, flag.measure.value) == ("a", "2023-04", "cautery", "stapler")


def operation(number, approach="open"):
    return Cohort("generic", f"operation {number}", approach)


def test_an_omission_shows_across_operations_that_are_each_too_small():
    cells = [cell(name, 2, cohort=operation(n), missing_prep=2 * (name == "a")) for n in range(12) for name in "abc"]
    assert flagged(Overall(tally(cells), [], PROCEDURES)) == {("a", "missing", "prep")}


def test_a_different_mix_of_operations_is_no_flag():
    often, seldom = operation(1), operation(2)
    cells = [cell("a", 200, cohort=often, drain_yes=160), cell("a", 20, cohort=seldom, drain_yes=1)]
    cells += [cell("b", 20, cohort=often, drain_yes=16), cell("b", 200, cohort=seldom, drain_yes=10)]
    assert not Overall(tally(cells), [], PROCEDURES).flags


def test_conversions_are_compared_whatever_the_approach_became():
    cells = [cell("a", 70, cohort=operation(1, "laparoscopic")), cell("a", 30, cohort=operation(1), converted_yes=30)]
    cells += [cell("b", 200, cohort=operation(1, "laparoscopic")), cell("b", 6, cohort=operation(1), converted_yes=6)]
    assert flagged(Overall(tally(cells), [], PROCEDURES)) == {("a", "fact", "converted")}


def test_a_technique_is_distinctive_only_in_place_of_the_usual_one():
    wordy, different = (
        cell("wordy", 50, APP11_stapler=50, APP11_grasper=50),
        cell("different", 50, APP11_cautery=48, APP11_stapler=2),
    )
    rows = compare(cell("usual", 200, APP11_stapler=200), wordy, different).tables("year")["surgeon_techniques"]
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
    return {"note_id": id_}, dict.fromkeys([NARRATED, *(Trait(*trait.split()) for trait in traits)], 1)


def judged(*cases):
    return list(Norms(COHORT, tally(cases).totals()).judge(tally(cases), PROCEDURE))


def test_an_unusual_note_says_why():
    usual = [case(str(n), "documented APP12", "instrument APP12 stapler") for n in range(49)]
    odd = case("odd", "missing APP11", "instrument APP12 energy_device", "instrument APP12 clip", "finding injury")
    *_, last_usual, verdict = judged(*usual, odd)
    assert last_usual == (0, "Nothing unusual.")
    assert verdict[1] == (
        "Finding: injury (2% of like operations). "
        "Critical step “divide blood supply” is not documented (2% of like operations). "
        "Critical step “divide appendix” used energy device (2% of like operations)."
    )


def test_a_few_notes_are_judged_by_their_critical_steps_and_ordered_by_their_other_gaps():
    reason = "Critical step “divide blood supply” is not documented. Too few like operations to compare with."
    cases = (
        case("a", "missing APP11", "finding adhesions"),
        case("b", "missing APP11", "missing APP05"),
        case("c", "missing APP05"),
    )
    assert judged(*cases) == [(10, reason), (10.1, reason), (0, "Too few like operations to compare with.")]


def test_neighbours_are_nearest_first_and_never_the_note_itself():
    cases = tally(
        [
            case("a", "documented APP11", "instrument APP11 clip"),
            case("b", "documented APP11", "instrument APP11 stapler"),
            case("c", "documented APP11", "instrument APP11 clip", "finding abscess"),
            case("d", "missing APP11"),
        ]
    )
    found = [tuple(row.values()) for row in most_similar(cases, cases).to_pylist() if row["note_id"] in "ad"]
    assert found == [("a", 1, "c", 1), ("a", 2, "b", 0.333333)]
