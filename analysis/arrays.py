"""Array types, and small sums that several methods share."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def shares(values: Floats, axis: int | tuple[int, ...] = -1) -> Floats:
    """`values` scaled to sum to 1 along an axis. What sums to 0 stays 0."""
    total = values.sum(axis=axis, keepdims=True)
    return np.asarray(values / np.where(total > 0, total, 1))


def tally(shape: tuple[int, ...], index: tuple[Ints, ...], weights: Floats | None = None) -> Floats:
    """An array that holds, at each index, the total weight of the items with that index."""
    flat = np.bincount(np.ravel_multi_index(index, shape), weights, minlength=int(np.prod(shape)))
    return flat.reshape(shape).astype(np.float64)


def blur(points: int, width: float) -> Floats:
    """A matrix that spreads each point of an even grid on [0, 1] into a bell, and loses nothing at the ends."""
    grid = np.linspace(0, 1, points)
    return shares(np.exp(-0.5 * ((grid[:, None] - grid) / width) ** 2))
