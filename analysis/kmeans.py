"""k-means with the elbow rule, for many small problems at once.

The paper's method runs k-means for every person and every attempt. Solving them together in arrays is hundreds of
times faster than a library call for each.
"""

import numpy as np

from analysis.arrays import Floats, Ints

MOST_CLUSTERS = 10
MOST_BREAKS = 256


def elbow(errors: Floats) -> Ints:
    """For squared errors at k = 1, 2, … along the last axis: the k that lies furthest below the chord."""
    chord = np.linspace(errors[..., 0], errors[..., -1], errors.shape[-1], axis=-1)
    scale = np.where(errors[..., :1] > 1e-12, errors[..., :1], np.inf)
    return np.asarray(((chord - errors) / scale).round(9).argmax(axis=-1) + 1)


def cluster_lines(values: Floats, owner: Ints) -> Ints:
    """Cluster each owner's values apart from the others'. Labels count from 0 across all owners, with no gaps.

    On a line the best clusters are runs of the sorted values, so dynamic programming finds them exactly, with no seed.
    For an owner of more than MOST_BREAKS values, breaks are sought at that many places, spread by rank and by value.
    """
    order = np.lexsort((values, owner))
    line = values[order]
    _, starts, lengths = np.unique(owner[order], return_index=True, return_counts=True)
    begins_cluster = np.zeros(len(line), bool)
    for length in np.unique(lengths):
        alike = starts[lengths == length]
        at_once = 1 if length > MOST_BREAKS else max(1, 100_000 // (length + 1) ** 2)
        for first in range(0, len(alike), at_once):
            chosen = alike[first : first + at_once, None]
            begins_cluster[chosen + _cluster_starts(line[chosen + np.arange(length)])] = True
    labels = np.empty(len(line), np.int64)
    labels[order] = np.cumsum(begins_cluster) - 1
    return labels


def _cluster_starts(lines: Floats) -> Ints:
    """For each sorted row, where its clusters start, padded with zeros."""
    count, length = lines.shape
    breaks = np.arange(length + 1)
    if length > MOST_BREAKS:
        half = MOST_BREAKS // 2
        marks = np.append(lines[0, :: length // half], np.linspace(lines[0, 0], lines[0, -1], half))
        breaks = np.unique(np.append(np.searchsorted(lines[0], marks), length))
    centred = np.zeros((count, length + 1))
    centred[:, 1:] = lines - lines.mean(axis=1, keepdims=True)
    sums, squares = centred.cumsum(axis=1)[:, breaks], (centred**2).cumsum(axis=1)[:, breaks]
    # cost[row, end, start] is the squared error of the run between two breaks.
    width = breaks[:, None] - breaks
    cost = squares[:, :, None] - squares[:, None] - (sums[:, :, None] - sums[:, None]) ** 2 / np.maximum(width, 1)
    cost[:, width < 0] = np.inf

    best = [cost[:, :, 0]]
    for _ in range(1, min(MOST_CLUSTERS, length)):
        best.append((best[-1][:, None] + cost).min(axis=2))
    errors = np.zeros((count, MOST_CLUSTERS))
    errors[:, : len(best)] = np.transpose([each[:, -1] for each in best])
    wanted = elbow(errors)

    rows, end = np.arange(count), np.full(count, len(breaks) - 1)
    found = np.zeros((count, MOST_CLUSTERS), np.int64)
    for k in range(wanted.max() - 1, 0, -1):
        end = np.where(k < wanted, (best[k - 1] + cost[rows, end]).argmin(axis=1), end)
        found[:, k] = breaks[end] % length
    return found
