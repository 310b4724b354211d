"""A statistic is a function of item weights. Estimates, draws and slices all go through it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from agreement.stats.arrays import Array
from agreement.stats.patterns import Patterns

NO_SHARED_ITEMS = "no item has two ratings"


@dataclass(frozen=True)
class Weights:
    """A weight for each row: ``base`` alone, or ``base * draws[:, group]`` for many draws.

    Sums are taken by group first, so the cost of draws does not grow with the rows.
    """

    base: Array
    group: Array | None = None
    draws: Array | None = None

    def total(self, values: Array) -> Array:
        """The weighted sum of one value a row."""
        if self.group is None or self.draws is None:
            return np.add.reduce(self.base * values)
        return self.draws @ np.bincount(self.group, self.base * values, self.draws.shape[1])

    def tally(self, row: Array, key: Array, values: Array, size: int) -> Array:
        """The weighted sums of one value an entry, by key, along the last axis."""
        values = self.base[row] * values
        if self.group is None or self.draws is None:
            return np.bincount(key, values, size)
        sums = np.bincount(self.group[row] * size + key, values, self.draws.shape[1] * size)
        return self.draws @ sums.reshape(-1, size)


@dataclass(frozen=True, eq=False)
class Statistic(ABC):
    """A number computed from patterns whose rows all have two ratings or more."""

    patterns: Patterns

    @abstractmethod
    def at(self, weights: Weights) -> Array:
        """The value under these weights, with a leading axis if they hold draws."""

    @abstractmethod
    def influence(self) -> Array:
        """For each row, n times the change in the value when one such item is added."""

    @property
    @abstractmethod
    def why_undefined(self) -> str:
        """What a value of 0/0 means for this statistic."""

    @property
    def bounds(self) -> tuple[float, float]:
        return -1.0, 1.0

    @property
    def chance(self) -> float:
        """The agreement that chance alone would give, where the statistic corrects for it."""
        return np.nan

    @property
    def sums_per_draw(self) -> int:
        return self.patterns.n_labels

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.patterns.freq)

    @cached_property
    def value(self) -> float:
        if not len(self.patterns):
            return np.nan
        value = float(self.at(self.weights))
        return 0.0 if abs(value) < 1e-14 else min(value, self.bounds[1])

    @property
    def undefined(self) -> str | None:
        if self.value == self.value:
            return None
        return self.why_undefined if len(self.patterns) else NO_SHARED_ITEMS

    def on(self, patterns: Patterns) -> Self:
        """The same statistic of other data on the same scale."""
        return replace(self, patterns=patterns)
