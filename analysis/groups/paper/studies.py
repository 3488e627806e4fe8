"""Sections 4.1 to 4.3: how the groups change with the features used, and under resampling."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.stats import gamma

from analysis.arrays import Floats, Ints
from analysis.kmeans import cluster_sets, nearest

MOST_PEOPLE = 300
"""In a larger cohort these studies run on a random sample of this many."""
MOST_FEATURES = 7
SUBSETS = 6
FEATURE_COUNTS = range(2, 7)
SHARES = 35 / 54, 40 / 54, 45 / 54, 50 / 54
STEPS = (3, 2), (4, 2), (5, 2), (6, 2), (4, 3), (5, 4), (6, 5)
"""The (i, j) of Figure 11: cumulative, then stepwise."""


class GammaFit(NamedTuple):
    """-D follows a gamma distribution that starts at `start`."""

    shape: float
    start: float
    scale: float


class Tracking(NamedTuple):
    people: Ints
    """Who was studied, as indices into the cohort."""
    labels: Ints
    """feature count × person."""
    followed: Ints
    """The person followed in each repetition."""
    remaining: Ints
    """T: repetition × feature count."""
    sizes: list[int]
    resampled: Ints
    """T in the bootstrap: size × repetition × feature count."""

    def difference(self, i: int, j: int) -> Ints:
        """D for each repetition."""
        return self.remaining[:, FEATURE_COUNTS.index(i)] - self.remaining[:, FEATURE_COUNTS.index(j)]

    def dot(self) -> dict[int, Ints]:
        """DoT for each number of features, over every size and repetition."""
        gap = np.abs(self.resampled - self.remaining)
        return {count: gap[..., index].ravel() for index, count in enumerate(FEATURE_COUNTS)}

    def dod(self) -> list[tuple[int, Ints]]:
        """DoD for each size, over every repetition and every i > j."""
        j, i = np.triu_indices(len(FEATURE_COUNTS), 1)
        change = self.resampled - self.remaining
        return [(size, np.abs(each[:, i] - each[:, j]).ravel()) for size, each in zip(self.sizes, change, strict=True)]


def sample(people: int, random: Generator) -> Ints:
    return np.sort(random.permutation(people)[:MOST_PEOPLE])


def cluster_counts(scaled: Floats, random: Generator) -> list[float]:
    """Figure 9: the mean number of clusters that 1, 2, … of these features give, over subsets of that size."""
    total = min(scaled.shape[1], MOST_FEATURES)
    subsets = []
    for size in range(1, total + 1):
        every = list(combinations(range(total), size))
        subsets += [every[index] for index in random.permutation(len(every))[:SUBSETS]]
    if not subsets:
        return []
    sets = np.array([scaled[:, :total] * np.isin(range(total), subset) for subset in subsets])
    found = [len(np.unique(labels)) for labels in nearest(sets, cluster_sets(sets, random, starts=3))]
    sizes = [len(subset) - 1 for subset in subsets]
    return list((np.bincount(sizes, found) / np.bincount(sizes)).tolist())


def track(scaled: Floats, people: Ints, repetitions: int, random: Generator) -> Tracking:
    """Follow random people's groups as 2 to 6 features are used, in the order of `scaled`'s six columns."""
    views = np.array([scaled[people] * (np.arange(scaled.shape[1]) < count) for count in FEATURE_COUNTS])
    labels = nearest(views, cluster_sets(views, random, starts=10))
    followed = random.integers(len(people), size=repetitions)
    sizes = [max(2, round(share * len(people))) for share in SHARES]
    resampled = []
    for size in sizes:
        drawn = views[:, random.integers(len(people), size=(repetitions, size))]
        centres = cluster_sets(drawn.reshape(-1, *drawn.shape[2:]), random, starts=2)
        again = nearest(views[:, None], centres.reshape(len(views), repetitions, *centres.shape[1:]))
        resampled.append(still_together(labels[0], again, followed))
    unchanged = np.repeat(labels[:, None], repetitions, axis=1)
    return Tracking(
        people, labels, followed, still_together(labels[0], unchanged, followed), sizes, np.array(resampled)
    )


def still_together(first: Ints, labels: Ints, followed: Ints) -> Ints:
    """Of those who share the followed person's group in `first`, how many share it in each of the other partitions.

    `labels` is feature count × repetition × person, and the result is repetition × feature count.
    """
    marked = first == first[followed, None]
    theirs = labels[:, np.arange(len(followed)), followed]
    return np.asarray(((labels == theirs[..., None]) & marked).sum(axis=-1).T)


def fit_gamma(differences: Ints) -> GammaFit | None:
    """By maximum likelihood. D is whole and mostly negative, so -D is fitted, from half below its least value."""
    if np.ptp(differences) == 0:
        return None
    return GammaFit(*map(float, gamma.fit(-differences, floc=-differences.max() - 0.5)))
