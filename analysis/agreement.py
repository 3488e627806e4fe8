"""How far two groupings of the same people agree."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, tally

SHUFFLES = 1999


class Agreement(NamedTuple):
    table: Floats
    """How many people are in each pair of groups."""
    adjusted_rand: float
    p: float


def agreement(one: Ints, other: Ints, seed: int) -> Agreement:
    """With the groups' sizes fixed, the index rises with the table's sum of squares, so the test shuffles that."""
    from sklearn.metrics import adjusted_rand_score

    shape, random = (int(one.max()) + 1, int(other.max()) + 1), np.random.default_rng(seed)
    table = tally(shape, (one, other))
    by_chance = np.array([(tally(shape, (one, random.permutation(other))) ** 2).sum() for _ in range(SHUFFLES)])
    p = (1 + int((by_chance >= (table**2).sum()).sum())) / (1 + SHUFFLES)
    return Agreement(table, float(adjusted_rand_score(one, other)), p)
