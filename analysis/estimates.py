"""Means with confidence intervals, and tests corrected for their number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, variance

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from analysis.arrays import Floats, Ints

LEVEL = 0.05
SHUFFLES = 19_999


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


def correlations(x: Floats, y: Floats, strata: Ints) -> Floats:
    """Pearson's r of each row of x with y, once each stratum's mean is taken from both. NaN if one is then constant."""
    x, y = _centred(x, strata), _centred(y, strata)
    lengths = np.linalg.norm(x, axis=-1) * np.linalg.norm(y)
    return np.asarray(x @ y / np.where(lengths > 0, lengths, np.nan))


def shuffled_p(x: Floats, y: Floats, strata: Ints) -> Floats:
    """Two-sided, for each of those, by shuffling y within strata. Student's test would take every stratum to have the
    same spread, and so be far too sure of a word that belongs to one game."""
    x, y, random = _centred(x, strata), _centred(y, strata), np.random.default_rng(0)
    shuffles = np.tile(y, (SHUFFLES, 1))
    for stratum in np.unique(strata):
        shuffles[:, strata == stratum] = random.permuted(shuffles[:, strata == stratum], axis=1)
    as_large = np.abs(shuffles @ x.T) >= np.abs(x @ y) * (1 - 1e-9)
    return np.asarray((1 + as_large.sum(axis=0)) / (1 + SHUFFLES))


def _centred(values: Floats, strata: Ints) -> Floats:
    member = strata[:, None] == np.unique(strata)
    return np.asarray(values - (values @ member / member.sum(axis=0)) @ member.T).round(12)
