"""Models against the truth and against each other, on the items that all of them answered."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from agreement.analysis.cautions import no_shared_label
from agreement.analysis.coefficients import natural_distance
from agreement.analysis.pair import MOST_TABLE_LABELS, confusion
from agreement.analysis.study import SIGNIFICANCE, Flag
from agreement.analysis.summary import Question, need_two_raters, question
from agreement.analysis.thresholds import Costs, Sweep
from agreement.errors import InputError
from agreement.ratings.ratings import Ratings
from agreement.ratings.scale import Scale
from agreement.ratings.spelling import BOOLEANS, key_of
from agreement.ratings.wording import (
    Note,
    counted,
    decimal,
    listing,
    p_value,
    percent,
    quote,
    quoted,
)
from agreement.stats.arrays import Array, divide
from agreement.stats.coefficients import CohenKappa, ObservedAgreement
from agreement.stats.distances import Nominal
from agreement.stats.estimate import Confidence, Estimate
from agreement.stats.homogeneity import sign_test
from agreement.stats.measures import LabelAgreement, Matthews
from agreement.stats.patterns import Patterns
from agreement.stats.sampling import Sampling
from agreement.stats.statistic import Statistic

MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "f1": "F1",
    "mcc": "MCC",
    "cohen_kappa": "κ",
}
PAIRED = ("cohen_kappa", "mcc", "accuracy")
USUAL_POSITIVES = (1.0, "true", "yes", "positive", "pos")
BASELINE = "always the commonest class"


@dataclass(frozen=True)
class Model:
    """``confusion`` has the truth in its rows. ``n_skipped`` items with a truth got no answer."""

    name: str
    measures: dict[str, Estimate]
    recall: dict[str, float]
    marginals: dict[str, float]
    confusion: list[list[int]] | None
    constant: bool
    n_skipped: int = 0
    cost: float | None = None


@dataclass(frozen=True)
class ModelPair:
    """Differences are the first model less the second. ``p_holm`` allows for all the pairs."""

    models: tuple[str, str]
    differences: dict[str, Estimate]
    only_first_right: int
    only_second_right: int
    p_value: float
    p_holm: float
    better: str | None
    message: str


@dataclass(frozen=True)
class Comparison:
    """``questions`` holds the models' agreement with each other, as a report does raters'."""

    notes: list[Note]
    n_items: int
    labels: list[str]
    questions: list[Question]
    truth: str | None = None
    positive: str | None = None
    weights: str = "unweighted"
    truth_marginals: dict[str, float] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)
    models: list[Model] = field(default_factory=list)
    baseline: Model | None = None
    pairs: list[ModelPair] = field(default_factory=list)
    costs: Costs | None = None
    thresholds: list[Sweep] = field(default_factory=list)


def answered_by_all(ratings: Ratings) -> tuple[Ratings, dict[str, int]]:
    """The common items, with the rest counted in notes, and how many each model skipped."""
    p = ratings.patterns
    if not ratings.raters or ratings.scale.holds is not None:
        raise InputError("Models are compared on one label an item, with one column a model.")
    known = p.size > 0
    if ratings.truth:
        known = p.by_row(p.rater == ratings.raters.index(ratings.truth)) > 0
    answered = np.bincount(p.rater, p.mass * known[p.row], p.n_raters)
    skipped = {
        name: round(p.freq[known].sum() - n)
        for name, n in zip(ratings.raters, answered, strict=True)
    }
    common = p.size == p.n_raters
    who = listing(f"{quote(name)} skipped {n:,}" for name, n in skipped.items() if n)
    if not common.any():
        raise InputError(f"No item has an answer from every model{f': {who}' if who else ''}.")
    lacking = "truth" if ratings.truth else "answer"
    notes = counted(
        f"no_{lacking}", p.freq[~known].sum(), "item", f"Left out {{}} with no {lacking}."
    )
    message = f"Left out {{}} that not every model answered: {who}."
    notes += counted("not_answered", p.freq[known & ~common].sum(), "item", message)
    kept = ratings if common.all() else ratings.select(common)
    return replace(kept.trimmed(), notes=(*ratings.notes, *notes)), skipped


def positive_label(scale: Scale, shares: Array, given: str | None) -> int | None:
    """The label named; or, of two, the one that says so, else the rarer."""
    keys = [
        BOOLEANS.get(key, key) if isinstance(key := key_of(label), str) else key
        for label in scale.labels
    ]
    if given is not None:
        wanted = key_of(given)
        wanted = BOOLEANS.get(wanted, wanted) if isinstance(wanted, str) else wanted
        if wanted not in keys:
            raise InputError(f"--positive: {quote(given)} is none of {quoted(scale.labels, 12)}.")
        return scale.labels.index(given) if given in scale.labels else keys.index(wanted)
    if len(scale) != 2:
        return None
    usual = [k for k, key in enumerate(keys) if key in USUAL_POSITIVES]
    return usual[0] if len(usual) == 1 and 2.0 not in keys else int(shares[1] <= shares[0])


def compare_models(
    whole: Ratings, confidence: Confidence, positive: str | None = None, costs: Costs | None = None
) -> Comparison:
    if not whole.truth:
        if positive is not None or costs:
            raise InputError("--positive and --cost need --truth.")
        need_two_raters(whole)
    ratings, skipped = answered_by_all(whole)
    p, scale = ratings.patterns, ratings.scale
    between = [question(ratings, confidence)] if len(ratings.people) > 1 else []
    labels = [] if scale.continuous else list(scale.labels)
    result = Comparison(list(ratings.notes), round(p.n_items), labels, between)
    if not ratings.truth:
        return replace(result, flags=_skipping(skipped, p.n_items))
    if scale.continuous:
        raise InputError("The models give scores, not labels. Name their columns with --scores.")
    scorer = _Scorer(ratings, confidence, positive, costs)
    models = [
        replace(
            scorer.model(ratings.raters[j], scorer.against_truth(j)),
            n_skipped=skipped[ratings.raters[j]],
        )
        for j in ratings.people
    ]
    baseline = scorer.baseline()
    flags = (
        no_shared_label(ratings) + _skipping(skipped, p.n_items) + _unconvincing(models, baseline)
    )
    return replace(
        result,
        truth=ratings.truth,
        positive=None if scorer.positive is None else scale.labels[scorer.positive],
        weights=scorer.weights,
        truth_marginals=dict(zip(labels, scorer.shares.tolist(), strict=True)),
        flags=flags + _rankings(models, scorer.shares, labels),
        models=models,
        baseline=baseline,
        pairs=scorer.pairs(),
        costs=costs,
    )


class _Scorer:
    def __init__(
        self, ratings: Ratings, confidence: Confidence, positive: str | None, costs: Costs | None
    ) -> None:
        self.ratings, self.confidence, self.costs = ratings, confidence, costs
        self.p, self.scale = ratings.patterns, ratings.scale
        self.truth = ratings.raters.index(ratings.truth or "")
        self.shares = self.p.marginals[self.truth] / self.p.n_items
        self.positive = positive_label(self.scale, self.shares, positive)
        self.weights = "quadratic" if self.scale.ordered else "unweighted"
        if costs and self.positive is None:
            raise InputError(
                "--cost needs two classes, or --positive to name one against the rest."
            )

    def against_truth(self, *models: int) -> Patterns:
        return self.p.between(self.truth, *models).collapse()[0]

    def _statistics(self, p: Patterns) -> dict[str, Statistic]:
        # As in scikit-learn: F1 is over the labels in use, and recall over those in the truth.
        scored = np.flatnonzero(p.label_counts) if self.positive is None else [self.positive]
        return {
            "accuracy": ObservedAgreement(replace(p, n_labels=max(p.n_labels, 2)), Nominal()),
            "balanced_accuracy": LabelAgreement(p, np.flatnonzero(self.shares), lean=1),
            "f1": LabelAgreement(p, np.asarray(scored)),
            "mcc": Matthews(p),
            "cohen_kappa": CohenKappa(p, natural_distance(self.scale)),
        }

    def _weights(self, measure: str) -> str:
        return self.weights if measure == "cohen_kappa" else "unweighted"

    def model(self, name: str, p: Patterns) -> Model:
        truth, said = p.grid().T
        hits = np.bincount(truth, p.freq * (truth == said), p.n_labels)
        cost = None
        if self.costs and self.positive is not None:
            missed, raised = p.marginals[:, self.positive] - hits[self.positive]
            cost = float((self.costs.fn * missed + self.costs.fp * raised) / p.n_items)
        return Model(
            name,
            {m: self.confidence.of(m, s, self._weights(m)) for m, s in self._statistics(p).items()},
            dict(zip(self.scale.labels, divide(hits, p.marginals[0]).tolist(), strict=True)),
            dict(zip(self.scale.labels, (p.marginals[1] / p.n_items).tolist(), strict=True)),
            confusion(p).tolist() if p.n_labels <= MOST_TABLE_LABELS else None,
            constant=bool(np.count_nonzero(p.marginals[1]) == 1),
            cost=cost,
        )

    def baseline(self) -> Model:
        truth = self.against_truth()
        grid = np.column_stack([truth.label, np.full(len(truth), np.argmax(self.shares))])
        p = Patterns.from_grid(grid, truth.freq, truth.n_labels)
        return self.model(BASELINE, replace(p, unit=truth.unit))

    def pairs(self) -> list[ModelPair]:
        couples = list(combinations(self.ratings.people, 2))
        pairs = [self._pair(first, second) for first, second in couples]
        adjusted = [pair.p_value for pair in pairs]
        if len(pairs) > 1:
            from statsmodels.stats.multitest import multipletests

            adjusted = multipletests(adjusted, method="holm", is_sorted=False)[1].tolist()
        return [self._verdict(pair, p, len(pairs)) for pair, p in zip(pairs, adjusted, strict=True)]

    def _pair(self, first: int, second: int) -> ModelPair:
        p = self.against_truth(first, second)
        sides = [self._statistics(p.between(0, j)) for j in (1, 2)]
        differences = {
            m: self.confidence.estimate(
                m, self._weights(m), Sampling(sides[0][m], sides[1][m], paired=True)
            )
            for m in PAIRED
        }
        right = p.grid()[:, 1:] == p.grid()[:, :1]
        only = [round(p.freq[right[:, j] & ~right[:, 1 - j]].sum()) for j in (0, 1)]
        chance = sign_test("mcnemar_exact", *only).p_value
        names = self.ratings.raters[first], self.ratings.raters[second]
        return ModelPair(names, differences, only[0], only[1], chance, chance, None, "")

    def _verdict(self, pair: ModelPair, p_holm: float, n_pairs: int) -> ModelPair:
        """McNemar's test decides. κ can too, at a fifth of the error rate, as it sees rare classes."""
        kappa, accuracy = pair.differences["cohen_kappa"], pair.differences["accuracy"]
        low, high = replace(
            kappa, confidence=Confidence(0.99, kappa.confidence.method).shared_by(n_pairs)
        ).ci
        by_kappa = (low > 0) - (high < 0)
        by_count = int(np.sign(accuracy.value)) * (p_holm < SIGNIFICANCE)
        test = f"exact McNemar {p_value(p_holm)}{' after Holm' * (n_pairs > 1)}"
        if self.p.clustered:  # McNemar's test takes items as independent
            low, high = replace(accuracy, confidence=accuracy.confidence.shared_by(n_pairs)).ci
            by_count, test = (low > 0) - (high < 0), "judged on intervals over clusters"
        lead = by_count or by_kappa or np.sign(kappa.value) or 1
        order = slice(None, None, -1 if lead < 0 else 1)
        (one, other), only = (
            pair.models[order],
            (pair.only_first_right, pair.only_second_right)[order],
        )
        counts = f"{quote(one)} alone is right on {only[0]:,} items and {quote(other)} alone on {only[1]:,}"
        gap = f"κ differs by {decimal(abs(kappa.value))}"
        better = one if (by_count or by_kappa) and not by_count * kappa.value < 0 else None
        if better and by_count:
            message = f"{quote(one)} is better than {quote(other)}: {counts} ({test})."
        elif better:
            message = (
                f"{quote(one)} has the higher κ by {decimal(abs(kappa.value))}, beyond chance, "
                f"though accuracy does not tell it from {quote(other)} ({test})."
            )
        elif by_count:
            message = f"Neither is better outright: {counts} ({test}), but {quote(other)} has the higher κ."
        else:
            if not kappa.ci[0] <= 0 <= kappa.ci[1]:
                gap += ", with an interval that only just excludes 0"
            message = f"These items show no clear winner: {counts} ({test}), and {gap}."
        return replace(pair, p_holm=p_holm, better=better, message=message)


def _skipping(skipped: dict[str, int], n_common: float) -> list[Flag]:
    name = max(skipped, key=skipped.__getitem__)
    if skipped[name] < 0.01 * n_common:
        return []
    message = (
        f"{quote(name)} gave no answer for {skipped[name]:,} items. All models are scored without "
        "them; if those were the hard ones, every figure here is too high."
    )
    return [Flag("skipped_items", message)]


def _unconvincing(models: list[Model], baseline: Model) -> list[Flag]:
    flags, floor = [], baseline.measures["accuracy"].value
    for model in models:
        accuracy = model.measures["accuracy"].value
        if model.constant:
            label = quote(max(model.marginals, key=model.marginals.__getitem__))
            message = (
                f"{quote(model.name)} answers {label} for every item. Its {percent(accuracy)} "
                "accuracy is just that label's share; its κ is 0 and its MCC undefined."
            )
            flags.append(Flag("constant_model", message))
        elif accuracy <= floor:
            message = (
                f"{quote(model.name)} is right on {percent(accuracy)} of items, and answering the "
                f"commonest class every time gives {percent(floor)}. Judge it by κ, MCC or cost."
            )
            flags.append(Flag("below_baseline", message))
    return flags


def _rankings(models: list[Model], shares: Array, labels: list[str]) -> list[Flag]:
    ranked = sorted(models, key=lambda model: -np.nan_to_num(model.measures["cohen_kappa"].value))
    for first, second in combinations(ranked, 2):
        gaps = {MEASURES[m]: first.measures[m].value - second.measures[m].value for m in MEASURES}
        ahead = [name for name, gap in gaps.items() if gap > 1e-9]
        behind = [name for name, gap in gaps.items() if gap < -1e-9]
        if ahead and behind:
            used = np.flatnonzero(shares)
            k = max(used, key=lambda k: abs(first.recall[labels[k]] - second.recall[labels[k]]))
            label = labels[k]
            message = (
                f"{quote(first.name)} leads on {listing(ahead)}, but {quote(second.name)} on "
                f"{listing(behind)}. They find {percent(first.recall[label])} and "
                f"{percent(second.recall[label])} of {quote(label)}, which is {percent(shares[k])} "
                f"of the items, by answering it for {percent(first.marginals[label])} and "
                f"{percent(second.marginals[label])}. Accuracy weighs items equally and balanced "
                "accuracy classes; F1, MCC and κ also charge for false alarms, κ most when a "
                "model's marginals are off. Choose by what each error costs (--cost)."
            )
            return [Flag("rankings_differ", message)]
    return []
