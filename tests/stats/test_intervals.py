import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import agreement
from agreement import InputError, Ratings, cohen_kappa, difference
from benchmarks import coverage, differences
from benchmarks.coverage import Cell
from benchmarks.simulate import copy_or_guess

RNG = np.random.default_rng
TABLE = Ratings.from_table([[40, 9], [6, 45]])


@pytest.mark.parametrize(
    "cell",
    [
        Cell("rare", "κ", 2, 30, "95/5", 0.9),
        Cell("rare", "MCC", 2, 100, "95/5", 0.0),
        Cell("gaps", "α", 5, 30, "95/5", 0.6),
    ],
    ids=repr,
)
def test_the_default_covers_where_two_standard_errors_do_not(cell):
    ours, wald, *_ = coverage.run(cell, 200)
    assert ours >= 0.90 and wald < 0.8


def test_the_default_is_no_wider_than_it_needs_to_be():
    ours, _, width, wald_width = coverage.run(Cell("plain", "κ", 2, 200, "five", 0.6), 200)
    assert ours >= 0.90 and width <= 1.1 * wald_width


@pytest.mark.parametrize("paired", [True, False])
def test_equal_coefficients_seldom_look_different(paired):
    assert differences.false_differences((paired, "cohen_kappa", 100, "95/5", 0.8), 200) <= 0.07


def test_clustered_intervals_cover_where_plain_ones_do_not():
    clustered, plain = differences.clustered_coverage((30, "five", 0.6, 2), 150)
    assert clustered >= 0.90 and plain < 0.8


def test_a_planned_study_has_the_width_asked_for():
    assert differences.planned(("width", 0.4, "95/5", 0.6, 2), 150)[1] == approx(1, abs=0.1)


def test_wald_is_the_textbook_interval_at_any_level():
    found = cohen_kappa(TABLE, interval="wald", confidence_level=0.9)
    assert found.ci == approx(stats.t.interval(0.9, 99, found.value, found.se))
    wide, narrow = (cohen_kappa(TABLE, confidence_level=level).ci for level in (0.99, 0.8))
    assert wide[0] < narrow[0] < narrow[1] < wide[1]
    with pytest.raises(InputError, match="between 0 and 1"):
        cohen_kappa(TABLE, confidence_level=95)


def jackknife_se(statistic, groups):
    left_out = [statistic(groups != group) for group in np.unique(groups)]
    return np.sqrt((len(left_out) - 1) * np.var(left_out))


@pytest.mark.parametrize("name", ["mcc", "icc"])
def test_standard_errors_with_no_reference_match_the_jackknife(name):
    grid = copy_or_guess(RNG(1), 300, 2, [0.5, 0.3, 0.2], 0.5)

    def estimate(rows):
        return agreement.mcc(grid[rows]) if name == "mcc" else agreement.icc(grid[rows], form="2,1")

    expected = jackknife_se(lambda rows: estimate(rows).value, np.arange(300))
    assert estimate(slice(None)).se == approx(expected, rel=0.02)


def test_paired_and_clustered_standard_errors_match_the_jackknife():
    grid, cluster = copy_or_guess(RNG(2), 300, 3, [0.6, 0.4], 0.5), np.arange(300) // 3

    def gap(rows, **options):
        sides = [cohen_kappa(grid[rows, 0], grid[rows, j], **options) for j in (1, 2)]
        return difference(*sides, paired=True)

    for groups, options in ((np.arange(300), {}), (cluster, {"cluster": cluster})):
        expected = jackknife_se(lambda rows: gap(rows).value, groups)
        assert gap(slice(None), **options).se == approx(expected, rel=0.03)


def test_an_unpaired_difference_adds_the_variances():
    first, second = cohen_kappa(TABLE), cohen_kappa(Ratings.from_table([[20, 9], [6, 15]]))
    assert difference(first, second, paired=False).se == approx(np.hypot(first.se, second.se))
    with pytest.raises(InputError, match="paired=False"):
        difference(first, second, paired=True)


def test_a_paired_difference_matches_series_by_index():
    frame = pd.DataFrame(copy_or_guess(RNG(3), 80, 3, [0.5, 0.5], 0.6))
    mixed = frame.sample(frac=1, random_state=0)
    first = cohen_kappa(frame[0], frame[1])
    found = [difference(first, cohen_kappa(f[0], f[2]), paired=True) for f in (frame, mixed)]
    assert found[0].ci == found[1].ci
    named, mixed = (f.rename(index=lambda i: f"i{i}") for f in (frame, mixed))
    again = difference(cohen_kappa(named[0], named[1]), cohen_kappa(mixed[[0, 2]]), paired=True)
    assert again.ci == approx(found[0].ci)


def test_a_cluster_column_and_a_cluster_sequence_agree():
    frame = pd.DataFrame(copy_or_guess(RNG(4), 90, 2, [0.5, 0.5], 0.6), columns=["A", "B"])
    frame["doc"] = np.arange(90) // 6
    by_name = agreement.report(frame, cluster="doc", raters="A,B", item="row").headline
    assert by_name.ci == approx(cohen_kappa(frame.A, frame.B, cluster=frame.doc).ci)
    # The cluster's id repeats, and must not be taken for the item's.
    assert agreement.report(frame, cluster="doc").headline.ci == approx(by_name.ci)
