"""Differences, clusters and plans: python -m benchmarks.differences [STUDIES]"""

import sys
import zlib
from functools import partial
from itertools import product

import numpy as np

import agreement
from benchmarks import simulate
from benchmarks.simulate import SHARES, copy_or_guess


def _rng(cell: tuple) -> simulate.Rng:
    return np.random.default_rng(zlib.crc32(repr(cell).encode()))


def false_differences(cell: tuple, studies: int) -> float:
    """How often the interval of a difference excludes its true value, 0."""
    paired, name, n, labels, kappa = cell
    rng, coefficient, excluded = _rng(cell), getattr(agreement, name), []
    for _ in range(studies):
        one = copy_or_guess(rng, n, 3, SHARES[labels], kappa)
        other = one[:, [0, 2]] if paired else copy_or_guess(rng, 2 * n, 2, SHARES[labels], kappa)
        found = agreement.difference(coefficient(one[:, :2]), coefficient(other), paired=paired)
        if not found.undefined:
            excluded.append(not found.ci[0] <= 0 <= found.ci[1])
    return float(np.mean(excluded))


def clustered_coverage(cell: tuple, studies: int) -> tuple[float, float]:
    """With and without cluster=, for 30 clusters that each have a topic and a level of care."""
    size, labels, kappa, raters = cell
    rng, shares, covers = _rng(cell), SHARES[labels], []
    for _ in range(studies):
        cluster = np.repeat(np.arange(30), rng.integers(size // 2, size * 3 // 2 + 1, 30))
        topic = rng.choice(len(shares), 30, p=shares)[cluster]
        own = rng.choice(len(shares), len(cluster), p=shares)
        truth = np.where(rng.random(len(cluster)) < 0.5, topic, own)
        care = rng.beta(3 * kappa, 3 * (1 - kappa), 30)[cluster, None]
        grid = copy_or_guess(rng, len(cluster), raters, shares, care, truth)
        found = [agreement.krippendorff_alpha(grid, cluster=c) for c in (cluster, None)]
        if not found[0].undefined:
            covers.append([one.ci[0] <= kappa <= one.ci[1] for one in found])
    return tuple(np.mean(covers, axis=0))


def planned(cell: tuple, studies: int) -> tuple[int, float]:
    """The planned size, and then the median width over that asked for, or the power."""
    goal, target, labels, kappa, raters = cell
    shares = SHARES[labels]
    n = agreement.plan(kappa=kappa, shares=shares, raters_per_item=raters, **{goal: target}).n_items
    coefficient = agreement.cohen_kappa if raters == 2 else agreement.krippendorff_alpha
    rng = _rng(cell)
    ends = [coefficient(copy_or_guess(rng, n, raters, shares, kappa)).ci for _ in range(studies)]
    low, high = np.array(ends).T
    return n, float(np.nanmedian(high - low) / target if goal == "width" else np.mean(low > target))


def main(studies: int) -> None:
    def run(function, cells):
        return np.array(simulate.in_parallel(partial(function, studies=studies), cells))

    kinds, rows = ("even", "95/5", "five"), []
    for paired in (True, False):
        cells = list(product([paired], ["cohen_kappa", "mcc"], (30, 100, 1000), kinds, (0.3, 0.8)))
        found = run(false_differences, cells)
        rows.append([f"{'paired' if paired else 'unpaired'}: excludes 0", found])
    found = run(clustered_coverage, list(product((6, 30), kinds, (0.3, 0.6, 0.9), (2, 4))))
    rows += [["30 clusters: covers", found[:, 0]], ["the same, clusters ignored", found[:, 1]]]
    found = run(planned, list(product(["width"], (0.1, 0.2, 0.4), kinds, (0.3, 0.6, 0.9), (2, 5))))
    rows.append(["planned width: got / asked", found[:, 1]])
    found = run(planned, list(product(["floor"], (0.4, 0.6), kinds, (0.7, 0.9), (2, 5))))
    rows.append(["planned power of 0.8", found[:, 1]])
    summary = [[name, len(x), x.min(), x.mean(), x.max()] for name, x in rows]
    simulate.print_table(["Check", "Cells", "Lowest", "Mean", "Highest"], summary)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
