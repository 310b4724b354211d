"""How often flags and verdicts are right: python -m benchmarks.flags [STUDIES]"""

import sys
from collections import Counter
from functools import partial
from itertools import product

import numpy as np

import agreement
from benchmarks import simulate
from benchmarks.simulate import SHARES, copy_or_guess
from datasets import make_project


def bias(cell: tuple, studies: int) -> tuple[float, float, float]:
    """False alarms among like raters; then, with one biased, blame on another and on that one."""
    raters, per_item, n, labels, ordered = cell
    rng, counts = np.random.default_rng(raters + n), np.zeros(3)
    options = {"order": range(len(SHARES[labels]))} if ordered else {}
    for _ in range(studies):
        grid = simulate.sparse(rng, copy_or_guess(rng, n, raters, SHARES[labels], 0.5), per_item)
        fair, biased = (
            agreement.report(g, **options) for g in (grid, simulate.leaning(rng, grid, 0.3))
        )
        blamed = [bool(rater.flags) for rater in biased.question.raters]
        said = "".join(flag.message for flag in biased.flags if flag.code == "bias_paradox")
        named = [f'"{rater.name}"' in said for rater in biased.question.raters]
        alarm = any(flag.code == "bias_paradox" for flag in fair.flags)
        counts += alarm, raters > 2 and any(blamed[1:] + named[1:]), named[0]
    return tuple(counts / studies)


def project(seed: int) -> Counter:
    frame = make_project.simulate(seed)
    result = agreement.report(frame, by="batch")
    q, clean = (
        result.question,
        agreement.report(make_project.simulate(seed, faults=False), by="batch"),
    )
    flagged = {rater.name for rater in q.raters if rater.flags}
    truth = frame.groupby("item")["gold"].first()
    votes = frame.groupby("item")["label"].value_counts().unstack(fill_value=0)
    tied = votes.eq(votes.max(axis=1), axis=0)
    right = tied.to_numpy()[np.arange(len(tied)), tied.columns.get_indexer(truth)]
    suggested = result.items().set_index("item")["suggested_label"]
    week = q.batches[3]
    return Counter(
        {
            "the careless rater is flagged": "rater_3" in flagged,
            "the rater who never uses a label is flagged": "rater_6" in flagged,
            "the competent rater with the hard items is flagged": "rater_8" in flagged,
            "any other rater is flagged": bool(flagged - {"rater_3", "rater_6", "rater_8"}),
            "the confusable pair is the first finding": q.findings[0].subject
            == ("billing", "refund"),
            "the label-mix batch is put down to the mix": week.cause == "label_mix",
            "the label-mix batch is called a fall in quality": any(
                f.subject == (week.name,) for f in q.findings
            ),
            "no faults: any rater is flagged": any(rater.flags for rater in clean.question.raters),
            "no faults: there is any finding": bool(clean.question.findings),
            "accuracy of the suggested labels": (suggested.reindex(truth.index) == truth).mean(),
            "accuracy of the majority vote": (right / tied.sum(axis=1)).mean(),
        }
    )


def equal_models(cell: tuple, studies: int) -> float:
    """How often one of several equally good models is called better than another."""
    models, n, labels = cell
    rng, called = np.random.default_rng(n + models), 0
    for _ in range(studies):
        truth = rng.choice(len(SHARES[labels]), n, p=SHARES[labels])
        grid = copy_or_guess(rng, n, models, SHARES[labels], 0.6, truth)
        found = agreement.compare(np.column_stack([truth, grid]), truth="rater 1")
        called += any(pair.better for pair in found.result.pairs)
    return called / studies


def judges(cell: tuple, studies: int) -> tuple[float, float]:
    """How often a judge as good as the people passes, and how often a constant one does."""
    people, shares, kappa = cell
    rng, passes = np.random.default_rng(people), np.zeros(2)
    for _ in range(studies):
        grid = copy_or_guess(rng, 500, people + 1, shares, kappa)
        constant = np.column_stack([np.zeros(500), grid[:, 1:]])
        passes += [agreement.judge(one, judge="rater 1").passed for one in (grid, constant)]
    return tuple(passes / studies)


def main(studies: int) -> None:
    def run(function, cells):
        return np.array(simulate.in_parallel(partial(function, studies=studies), cells))

    designs = [
        (2, 2, 100),
        (2, 2, 400),
        (3, 3, 150),
        (5, 5, 100),
        (8, 3, 400),
        (10, 2, 600),
        (40, 3, 1000),
    ]
    kinds = [("even", False), ("95/5", False), ("five", False), ("five", True)]
    found = run(bias, [(*design, *kind) for design, kind in product(designs, kinds)])
    rows = [
        ["bias_paradox among like raters", found[:, 0]],
        ["one biased rater: another is blamed", found[:, 1]],
    ]
    rows.append(["one biased rater: they are named", found[:, 2]])
    found = run(equal_models, list(product((2, 4), (100, 1000), ("even", "95/5", "five"))))
    rows.append(["equal models are called different", found])
    found = run(judges, list(product((2, 3, 5), ([0.5] * 2, [0.25] * 4), (0.4, 0.6, 0.8))))
    rows.append(["a judge as good as the people passes", found[:, 0]])
    rare = run(judges, list(product((3,), ([0.96, 0.04], [0.99, 0.01]), (0.2, 0.8))))
    rows.append(["a constant judge passes", np.append(found[:, 1], rare[:, 1])])
    summary = [[name, len(x), x.min(), x.mean(), x.max()] for name, x in rows]
    simulate.print_table(
        ["Share of studies in which", "Designs", "Lowest", "Mean", "Highest"], summary
    )

    seeds = simulate.in_parallel(project, range(100))
    means = [[name, float(np.mean([one[name] for one in seeds]))] for name in seeds[0]]
    simulate.print_table(["Over 100 seeds of the simulated project", "Share"], means)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 300)
