"""Means with confidence intervals, and tests corrected for their number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, variance

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from analysis.arrays import Floats, Ints

LEVEL = 0.05


@dataclass(frozen=True)
class Estimate:
    mean: float
    variance: float | None
    """Of the mean. None if any part of it rests on one value."""
    freedom: float

    @property
    def margin(self) -> float | None:
        """Half the width of the 95% interval, by Student's t."""
        return self.variance and float(stdtrit(self.freedom, 1 - LEVEL / 2)) * sqrt(self.variance)

    @property
    def p(self) -> float | None:
        """Two-sided, against a true value of 0. With no spread there is nothing to test by."""
        return float(2 * stdtr(self.freedom, -abs(self.mean) / sqrt(self.variance))) if self.variance else None

    def __sub__(self, other: Estimate) -> Estimate:
        return _weighted([(1, self), (-1, other)])


def mean_of(values: Sequence[float]) -> Estimate:
    """Of independent values."""
    count = len(values)
    return Estimate(fmean(values), float(variance(values)) / count if count > 1 else None, count - 1)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """Of independent estimates of different things, such as one for each game."""
    return _weighted([(1 / len(estimates), each) for each in estimates])


def _weighted(terms: Sequence[tuple[float, Estimate]]) -> Estimate:
    """With Welch and Satterthwaite's degrees of freedom."""
    mean = sum(weight * each.mean for weight, each in terms)
    if any(each.variance is None for _, each in terms):
        return Estimate(mean, None, 0)
    parts = [(weight**2 * each.variance, each.freedom) for weight, each in terms if each.variance]
    total = sum(part for part, _ in parts)
    return Estimate(mean, float(total), total and 1 / sum((part / total) ** 2 / freedom for part, freedom in parts))


def count_interval(count: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval, as a count."""
    low = betaincinv(count, trials - count + 1, LEVEL / 2) if count else 0
    high = betaincinv(count + 1, trials - count, 1 - LEVEL / 2) if count < trials else 1
    return float(low * trials), float(high * trials)


def holm(values: Iterable[float | None]) -> list[float | None]:
    """A test that could not be made is not counted, and stays None."""
    values = list(values)
    if not (made := [p for p in values if p is not None]):
        return values
    from statsmodels.stats.multitest import multipletests

    corrected = iter(multipletests(made, method="holm")[1].tolist())
    return [None if p is None else next(corrected) for p in values]


def significant(p: float | None) -> bool:
    return p is not None and p < LEVEL


def correlation(x: Floats, y: Floats, strata: Ints) -> tuple[float, float] | None:
    """Pearson's r and its p, once each stratum's mean is taken from both. None if either is then constant."""
    _, which, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    x, y = (each - (np.bincount(which, each) / sizes)[which] for each in (x, y))
    if (freedom := len(x) - len(sizes) - 1) < 1 or min(np.abs(x).max(), np.abs(y).max()) < 1e-12:
        return None
    r = float(np.clip(x @ y / sqrt((x @ x) * (y @ y)), -1, 1))
    return r, float(2 * stdtr(freedom, -abs(r) * sqrt(freedom / max(1 - r * r, 1e-300))))
