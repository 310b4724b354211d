"""One registry: every coefficient goes through the same tests."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import agreement
from agreement import Ratings
from tests.helpers import grids, long_frame, wide_frame

WEIGHTED = ["observed_agreement", "cohen_kappa", "fleiss_kappa", "gwet_ac1", "brennan_prediger"]
REGISTRY = {
    **{
        f"{name}-{weights}": partial(getattr(agreement, name), weights=weights)
        for name in WEIGHTED
        for weights in ("unweighted", "linear", "quadratic")
    },
    **{
        f"alpha-{level}": partial(agreement.krippendorff_alpha, level=level)
        for level in ("nominal", "ordinal", "interval", "ratio")
    },
    **{f"icc-{form}": partial(agreement.icc, form=form) for form in ("1,1", "2,1", "3,k")},
    "mcc": agreement.mcc,
}
pytestmark = [
    pytest.mark.parametrize("name", REGISTRY),
    pytest.mark.filterwarnings("ignore::agreement.InputWarning"),
]
ORDER = {"order": [1, 2, 3, 4]}


def figures(estimate):
    return np.array([estimate.value, estimate.se, *estimate.ci, estimate.n_items])


def close(first, second):
    np.testing.assert_allclose(figures(first), figures(second), rtol=1e-5, atol=1e-6)


def grid_for(name, data):
    return data.draw(grids(raters=2 if name == "mcc" else None))


@given(data=st.data())
def test_row_order_changes_no_digit(name, data):
    grid = grid_for(name, data)
    shuffled = grid[data.draw(st.permutations(range(len(grid))))]
    np.testing.assert_array_equal(*(figures(REGISTRY[name](g)) for g in (grid, shuffled)))


@given(data=st.data())
def test_rater_order_and_label_type_do_not_matter(name, data):
    grid, coefficient = grid_for(name, data), REGISTRY[name]
    expected = coefficient(grid, **ORDER)
    close(coefficient(grid[:, ::-1], **ORDER), expected)
    words = ["low", "mid", "high", "top"]
    for names, order in ((words, words), ("1234", [1, 2, 3, 4])):
        frame = wide_frame(grid).map(lambda x, names=names: names[int(x) - 1], na_action="ignore")
        close(coefficient(frame, order=order), expected)


@given(grid=grids(raters=2))
def test_long_wide_sequences_and_table_agree(name, grid):
    coefficient = REGISTRY[name]
    expected = coefficient(grid, **ORDER)
    close(coefficient(agreement.read(long_frame(grid), **ORDER)), expected)
    close(coefficient(*grid.T.tolist(), **ORDER), expected)
    table = pd.crosstab(*grid.T).reindex(index=range(1, 5), columns=range(1, 5), fill_value=0)
    close(coefficient(Ratings.from_table(table.to_numpy(), **ORDER)), expected)


@given(data=st.data())
def test_the_interval_holds_the_estimate_and_stays_in_range(name, data):
    found = REGISTRY[name](grid_for(name, data))
    if found.undefined:
        assert np.isnan([found.value, *found.ci]).all()
    else:
        assert found.ci[0] <= found.value <= found.ci[1] <= 1
        assert found.ci[0] >= 0 or not name.startswith("observed")
