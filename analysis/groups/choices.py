"""What each person chose, as counts, and how probable such counts are under a group's map.

Placing a player in a saved analysis needs only this module, so the game screen loads no learning library.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from analysis.arrays import Floats, blur, shares, tally
from analysis.decisions import CUT, WASTED, Decisions
from analysis.styles import TELLING, stage_of

POINTS = 21
"""Cuts are placed on a grid of this many points. One more cell holds the guesses."""
CELLS = TELLING * (POINTS + 1)

OVERLAP = 0.02
"""One person's moves repeat each other's evidence: n of them count as n / (1 + OVERLAP × (n - 1))."""
OPENING_GUESS = 0.25
"""What a guess in the first three moves counts for, since people of every style try their luck there."""
BORROWED = 0.2
"""What a move at one stage counts for at the others."""
BLUR = 0.04
"""A cut is evidence for the cuts within about this distance, which absorbs rounding to round numbers."""
PRIOR = 2 * np.append(np.full(POINTS, 0.85 / POINTS), 0.15)
"""Two moves' worth of belief, at each stage, that a group might do anything."""


@dataclass(frozen=True)
class MixtureModel:
    gives_probabilities = True

    weights: Floats
    """Each group's share of the people."""
    log_maps: Floats
    """group × cell: the log-probability of each choice at each stage."""

    def memberships(self, decisions: Decisions) -> Floats:
        return posterior(count_choices(decisions) @ self.log_maps.T, self.weights)[0]


def count_choices(decisions: Decisions) -> Floats:
    """person × cell. A cut is shared between the two grid points around it."""
    stage = stage_of(decisions.size)
    telling = (stage < TELLING) & (decisions.kind != WASTED)
    who = decisions.person[telling], stage[telling]
    is_cut = decisions.kind[telling] == CUT
    weight = np.where(~is_cut & (decisions.attempt[telling] < 3), OPENING_GUESS, 1)
    position = np.where(is_cut, decisions.position[telling] * (POINTS - 1), POINTS)
    below, beyond = position.astype(np.int64), position % 1
    shape = len(decisions.people), TELLING, POINTS + 1
    counts = tally(shape, (*who, below), weight * (1 - beyond))
    counts += tally(shape, (*who, np.minimum(below + 1, POINTS)), weight * beyond)
    counts = counts.reshape(-1, CELLS)
    return np.asarray(counts / (1 + OVERLAP * np.maximum(counts.sum(axis=1, keepdims=True) - 1, 0)))


@cache
def spreading(width: float = BLUR) -> Floats:
    """The matrix that spreads counts to nearby cuts and to the other stages."""
    cells = np.eye(POINTS + 1)
    cells[:POINTS, :POINTS] = blur(POINTS, width)
    return np.asarray(np.kron(np.where(np.eye(TELLING), 1, BORROWED), cells))


def log_maps(spread_counts: Floats) -> Floats:
    staged = spread_counts.reshape(*spread_counts.shape[:-1], TELLING, POINTS + 1) + PRIOR
    return np.log(shares(staged)).reshape(spread_counts.shape)


def posterior(log_likelihood: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each person's membership probabilities, and the log-probability of their moves under the whole mixture."""
    joint = log_likelihood + np.log(weights)
    peak = joint.max(axis=-1, keepdims=True)
    odds = np.exp(np.maximum(joint - peak, -200))
    total = odds.sum(axis=-1, keepdims=True)
    return odds / total, (peak + np.log(total))[..., 0]
