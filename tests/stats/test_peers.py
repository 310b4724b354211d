"""Random data against scikit-learn and the krippendorff package."""

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

import agreement
from agreement import InputError, Ratings
from agreement.stats.distances import Ratio
from benchmarks.simulate import copy_or_guess, with_gaps
from tests.helpers import grids

pytestmark = pytest.mark.filterwarnings("ignore::agreement.InputWarning")


@given(grids(), st.sampled_from(["nominal", "ordinal", "interval", "ratio"]))
def test_alpha_matches_the_krippendorff_package(grid, level):
    found = agreement.krippendorff_alpha(grid, level=level)
    assume(not found.undefined)
    assert found.value == approx(krippendorff.alpha(grid.T, level_of_measurement=level), abs=1e-9)


@pytest.mark.parametrize("raters", [17, 25, 40, 130])
def test_many_raters_match_the_krippendorff_package(raters):
    rng = np.random.default_rng(raters)
    grid = with_gaps(rng, copy_or_guess(rng, 400, raters, [0.6, 0.4], 0.6), 0.7)
    expected = krippendorff.alpha(grid.T, level_of_measurement="nominal")
    assert agreement.krippendorff_alpha(grid).value == approx(expected)
    assert agreement.report(grid).headline.value == approx(expected)


@given(grids(raters=2, gaps=False), st.sampled_from([None, "linear", "quadratic"]))
def test_kappa_matches_scikit_learn(grid, weights):
    found = agreement.cohen_kappa(*grid.T, weights=weights)
    assume(not found.undefined)
    expected = metrics.cohen_kappa_score(*grid.T, weights=weights, labels=[1, 2, 3, 4])
    assert found.value == approx(expected, abs=1e-9)


@given(st.lists(st.integers(0, 200), min_size=4, max_size=4).filter(any))
def test_kappa_is_never_further_from_zero_than_mcc(counts):
    table = Ratings.from_table([counts[:2], counts[2:]])
    assume(not agreement.mcc(table).undefined)
    assert abs(agreement.cohen_kappa(table).value) <= abs(agreement.mcc(table).value) + 1e-12


def test_ratio_distances_of_many_values_match_the_plain_sum():
    rng = np.random.default_rng(0)
    x, shares = np.append(0, rng.lognormal(0, 3, 2500)), rng.dirichlet(np.ones(2501))
    plain = ((x[:, None] - x) / (x[:, None] + x + 1e-300)) ** 2 @ shares
    assert Ratio(x).to_shares(shares) == approx(plain, abs=1e-11)


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_each_raters_figures_match_direct_computation(level):
    rng = np.random.default_rng(0)
    grid = with_gaps(rng, copy_or_guess(rng, 80, 4, [0.4, 0.3, 0.3], 0.5), 0.3)
    question = agreement.report(grid, level=level).question
    for j, rater in enumerate(question.raters):
        expected = krippendorff.alpha(np.delete(grid, j, 1).T, level_of_measurement=level)
        assert rater.headline_without == approx(expected)
    for pair in question.pairwise:
        both = pd.DataFrame(grid[:, [int(name[-1]) - 1 for name in pair.raters]]).dropna()
        weights = "quadratic" if level == "ordinal" else None
        assert pair.kappa == approx(metrics.cohen_kappa_score(both[0], both[1], weights=weights))
        assert pair.n_items == len(both)


def test_custom_weights_may_be_agreement_or_disagreement_and_follow_their_labels():
    a, b = list("aabbccab"), list("abbcccaa")
    expected = metrics.cohen_kappa_score(a, b, weights="linear")
    steps = np.abs(np.subtract.outer(range(3), range(3)))
    for weights in (steps, 1 - steps / 2):
        assert agreement.cohen_kappa(a, b, weights=weights, labels="a,b,c").value == approx(
            expected
        )
    named = pd.DataFrame(steps, list("abc"), list("abc")).loc[list("bca"), list("cab")]
    assert agreement.cohen_kappa(a, b, weights=named).value == approx(expected)
    with pytest.raises(InputError, match="which row is which label"):
        agreement.cohen_kappa(a, b, weights=steps)
    with pytest.raises(InputError, match="symmetric"):
        agreement.cohen_kappa(a, b, weights=np.triu(steps), labels="a,b,c")


def test_two_way_icc_says_when_it_leaves_items_out():
    grid = np.array([[1, 2, 1], [3, 3, 4], [5, 4, 5], [2, np.nan, 2]])
    with pytest.warns(agreement.InputWarning, match="left out 1 item"):
        assert agreement.icc(grid, form="3,1").value == agreement.icc(grid[:3], form="3,1").value
