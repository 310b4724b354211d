import numpy as np
import pytest
from hypothesis import assume, given
from pytest import approx

import agreement
from benchmarks import flags
from benchmarks.simulate import copy_or_guess
from tests.helpers import codes, grids

PREVALENCE, BIAS, NARROW = "prevalence_paradox", "bias_paradox", "narrow_range"


def paradoxes(result):
    return [code for code in codes(result.flags) if code in (PREVALENCE, BIAS, NARROW)]


@pytest.mark.parametrize(
    ("table", "observed", "kappa", "mcc", "expected"),
    [
        ("45,5;5,45", 0.90, 0.800, 0.800, []),
        ("85,5;5,5", 0.90, 0.444, 0.444, [PREVALENCE]),
        ("80,10;0,10", 0.90, 0.615, 0.667, [PREVALENCE, BIAS]),
        ("40,9;6,45", 0.85, 0.700, 0.701, []),
        ("80,10;5,5", 0.85, 0.318, 0.327, [PREVALENCE]),
        ("45,15;25,15", 0.60, 0.130, 0.134, []),
        ("25,35;5,35", 0.60, 0.259, 0.312, [BIAS]),
        ("9944,6;0,50", 0.999, 0.943, 0.945, []),
        ("520,100,0;100,279,1;0,0,0", 0.80, 0.574, 0.574, []),
    ],
)
def test_flags_on_known_tables(table, observed, kappa, mcc, expected):
    result = agreement.report(table=table)
    values = {e.name: e.value for e in result.question.coefficients if e.weights == "unweighted"}
    assert (values["cohen_kappa"], values["mcc"]) == approx((kappa, mcc), abs=5e-4)
    assert values["observed_agreement"] == approx(observed, abs=1.1e-3)
    assert paradoxes(result) == expected


def test_a_narrow_range_is_flagged_only_on_the_whole_declared_scale():
    table = np.array([[1, 3, 1], [3, 28, 16], [1, 16, 31]])
    result = agreement.report(table=np.pad(table, (2, 0)), order=[1, 2, 3, 4, 5])
    assert (result.headline.value, paradoxes(result)) == (approx(0.334, abs=5e-4), [NARROW])
    assert '100% of ratings lie from "3" to "5"' in result.flags[0].message
    assert paradoxes(agreement.report(table=table, order=[3, 4, 5])) == []


def test_messages_carry_the_datas_own_numbers_and_names():
    prevalence, bias, *_ = agreement.report(table="80,10;0,10", labels="yes,no").flags
    for part in ('85% of ratings are "yes"', "74% agreement", "κ = 0.80", 'on "no" 67%'):
        assert part in prevalence.message
    for part in ('"rater 2" gives "no" to 20%', "cap κ at 0.615", "adds 0.008", "p = 0.002"):
        assert part in bias.message


@given(grids())
def test_the_three_parts_add_up_to_kappa(grid):
    parts = agreement.report(grid).question.decomposition
    assume(parts.total == parts.total)
    rated = ~np.isnan(grid)
    complete = rated[rated.sum(1) > 1].all()
    total = agreement.cohen_kappa(grid) if complete else agreement.fleiss_kappa(grid)
    assert (parts.bias_effect is not None) == complete
    assert parts.even_labels + parts.prevalence_effect + (parts.bias_effect or 0) == approx(
        total.value
    )


@pytest.mark.parametrize(
    "design", [(2, 2, 100, "five", True), (3, 3, 150, "even", False), (10, 2, 600, "five", False)]
)
def test_bias_is_seldom_seen_in_like_raters_or_put_on_the_wrong_one(design):
    false_alarms, wrongly_blamed, named = flags.bias(design, 70)
    assert false_alarms <= 0.06 and wrongly_blamed <= 0.06 and named >= 0.5


def test_raters_who_saw_different_items_are_not_called_biased():
    rng, grid = np.random.default_rng(0), np.full((600, 4), np.nan)
    grid[:300, :2] = copy_or_guess(rng, 300, 2, [0.9, 0.1], 0.7)
    grid[300:, 2:] = copy_or_guess(rng, 300, 2, [0.2, 0.8], 0.7)
    result = agreement.report(grid)
    assert BIAS not in codes(result.flags)
    assert result.question.rater_groups == [["rater 1", "rater 2"], ["rater 3", "rater 4"]]
    assert codes(result.question.findings) == ["separate_groups"]


def test_few_items_says_how_many_more():
    few = agreement.report(table="8,2;2,8").flags[-1]
    assert few.code == "few_items" and "more items" in few.message
    assert agreement.report(table="80,20;20,80").flags == []
