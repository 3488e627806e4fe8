"""The Decision Map of Zhou and Khatibi, Eq. 1 to 6: how common each ratio of size after to size before is."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.kmeans import cluster_lines

GRID = np.linspace(0, 1, 501).round(3)
LEAST_SPREAD = 0.01


class Clusters(NamedTuple):
    """The Gaussians of Eq. 4, each with the number of decisions behind it."""

    size: Ints
    mean: Floats
    spread: Floats


def decision_map(ratio: Floats, person: Ints) -> Floats:
    """The density on GRID, with area 1. Moves that removed nothing (NaN) are left out, as Eq. 2 has it."""
    counted = ~np.isnan(ratio)
    if not counted.any():
        return np.zeros(len(GRID))
    return accumulate(strategies(ratio[counted], person[counted]))


def strategies(ratio: Floats, person: Ints) -> Clusters:
    """Eq. 3 and 4: cluster each person's ratios, then pool the clusters that hold one value and cluster those again."""
    labels = cluster_lines(ratio, person)
    constant = (_describe(ratio, labels).spread < 1e-9)[labels]
    if constant.any():
        labels[constant] = labels.max() + 1 + cluster_lines(ratio[constant], np.zeros(constant.sum(), np.int64))
    return _describe(ratio, np.unique(labels, return_inverse=True)[1])


def accumulate(clusters: Clusters) -> Floats:
    """Eq. 5 and 6. Over all its pairings, cluster k gains the weight Σ |C_k| / (|C_k| + |C_k'|), for k' ≠ k."""
    sizes, which, how_many = np.unique(clusters.size, return_inverse=True, return_counts=True)
    with_itself = 0.5 if len(which) > 1 else 0
    weight = ((sizes[:, None] / (sizes[:, None] + sizes)) @ how_many - with_itself)[which]
    spread = np.maximum(clusters.spread, LEAST_SPREAD)
    density = np.zeros(len(GRID))
    for start in range(0, len(weight), 256):
        part = slice(start, start + 256)
        distance = (GRID - clusters.mean[part, None]) / spread[part, None]
        # Far tails are cut off at a value that cannot matter, because exp is many times slower where it underflows.
        density += (weight[part] / spread[part]) @ np.exp(-0.5 * np.minimum(distance**2, 200))
    return np.asarray(density / np.trapezoid(density, GRID))


def commonality(density: Floats, ratio: Floats) -> Floats:
    """Φ(p)."""
    return np.interp(ratio, GRID, density)


def _describe(ratio: Floats, labels: Ints) -> Clusters:
    size = np.bincount(labels)
    mean = np.bincount(labels, ratio) / size
    return Clusters(size, mean, np.sqrt(np.bincount(labels, (ratio - mean[labels]) ** 2) / size))
