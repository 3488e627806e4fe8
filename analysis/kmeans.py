"""k-means with the elbow rule, for many small problems at once.

The paper's method runs k-means for every person, attempt and resample: tens of thousands of times, on a few dozen
points each. A library call for each would spend nearly all its time setting up, so they are solved together in arrays.
"""

import numpy as np
from numpy.random import Generator

from analysis.arrays import Floats, Ints

MOST_CLUSTERS = 10
MOST_BREAKS = 256
MOST_ITERATIONS = 30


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
    for length in np.unique(lengths).tolist():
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


def nearest(points: Floats, centres: Floats) -> Ints:
    """The index of each point's nearest centre. Leading axes, if any, run over separate problems."""
    closeness = points @ np.swapaxes(centres, -1, -2)
    closeness -= (centres**2).sum(axis=-1)[..., None, :] / 2
    return np.asarray(closeness.argmax(axis=-1))


def cluster_sets(sets: Floats, random: Generator, starts: int, k: int | None = None) -> Floats:
    """For problem × point × feature, each problem's centres: k of them, or as many as its elbow says.

    Centres that a problem does not use are repeats of its first, and so are never the nearest. Each k starts from the
    solution for k - 1 and one more centre, drawn as k-means++ draws it.
    """
    points = np.repeat(sets, starts, axis=0)
    most, rows = k or MOST_CLUSTERS, np.arange(len(points))
    centres = points.mean(axis=1, keepdims=True)
    found = np.empty((most, len(points), most, sets.shape[-1]))
    errors = np.empty((len(points), most))
    for count in range(1, most + 1):
        offsets = points - centres[rows[:, None], _lloyd(points, centres)]
        distance = np.einsum("pnf,pnf->pn", offsets, offsets).cumsum(axis=1)
        errors[:, count - 1] = distance[:, -1]
        found[count - 1], found[count - 1, :, :count] = centres[:, :1], centres
        drawn = (distance < random.random((len(points), 1)) * distance[:, -1:]).sum(axis=1)
        centres = np.concatenate([centres, points[rows, drawn][:, None]], axis=1)
    by_start = errors.reshape(len(sets), starts, most)
    wanted = np.full(len(sets), k - 1) if k else elbow(by_start.min(axis=1)) - 1
    problems = np.arange(len(sets))
    return np.asarray(found[wanted, problems * starts + by_start[problems, :, wanted].argmin(axis=1)])


def _lloyd(points: Floats, centres: Floats) -> Ints:
    """Move the centres, in place, until no point changes cluster. Problems drop out as they settle."""
    labels, moving = nearest(points, centres), np.arange(len(points))
    choices = np.eye(centres.shape[1])
    for _ in range(MOST_ITERATIONS):
        theirs, members = points[moving], choices[labels[moving]].swapaxes(1, 2)
        sizes = members @ np.ones((points.shape[1], 1))
        centres[moving] = moved = np.where(sizes > 0, members @ theirs / np.maximum(sizes, 1), centres[moving])
        again = nearest(theirs, moved)
        changed = (again != labels[moving]).any(axis=1)
        labels[moving] = again
        if not len(moving := moving[changed]):
            break
    return labels
