"""Questions as the counts that the mixture reads."""

from functools import cache

import numpy as np

from analysis.arrays import Floats, Ints, blur, tally
from analysis.groups.choices import BLUR, COMPARISON_BLUR, Choices
from analysis.number.styles import CUT, TELLING, WASTED

POINTS = 21
"""Cuts are placed on a grid of this many points. One more cell holds the guesses."""
OPENING_GUESS = 0.25
"""What a guess in the first three moves counts for, since people of every style try their luck there."""
BORROWED = 0.2
"""What a move at one stage counts for at the others."""
PRIOR = 2 * np.append(np.full(POINTS, 0.85 / POINTS), 0.15)


def count_choices(people: int, person: Ints, stage: Ints, kind: Ints, attempt: Ints, position: Floats) -> Choices:
    """A cut is shared between the two grid points around it."""
    telling = (stage < TELLING) & (kind != WASTED)
    who, is_cut = (person[telling], stage[telling]), kind[telling] == CUT
    weight = np.where(~is_cut & (attempt[telling] < 3), OPENING_GUESS, 1)
    point = np.where(is_cut, position[telling] * (POINTS - 1), POINTS)
    below, beyond = point.astype(np.int64), point % 1
    shape = people, TELLING, POINTS + 1
    counts = tally(shape, (*who, below), weight * (1 - beyond))
    counts += tally(shape, (*who, np.minimum(below + 1, POINTS)), weight * beyond)
    return Choices.discounted(counts, counts.sum(axis=(1, 2)), PRIOR, _spreading(BLUR), _spreading(COMPARISON_BLUR))


@cache
def _spreading(width: float) -> Floats:
    """To nearby cuts, and to the other stages."""
    cells = np.eye(POINTS + 1)
    cells[:POINTS, :POINTS] = blur(POINTS, width)
    return np.asarray(np.kron(np.where(np.eye(TELLING), 1, BORROWED), cells))
