"""What each person chose, as counts, and how probable such counts are under a group's map.

Placing a player in a saved analysis needs only this module, so the game screen loads no learning library.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from analysis.arrays import Floats, Ints, shares

if TYPE_CHECKING:
    from analysis.decisions import Decisions

OVERLAP = 0.02
"""One person's moves repeat each other's evidence: n of them count as n / (1 + OVERLAP × (n - 1))."""
BLUR = 0.04
"""A choice is evidence for those within about this distance, which absorbs rounding to round numbers."""
COMPARISON_BLUR = 0.085
"""Groups are compared through this wider blur, so that a small shift within one style is no difference."""


@dataclass(frozen=True)
class Choices:
    """A map has several parts, such as stages or traits, and is a PMF over the cells of each."""

    counts: Floats
    """person × cell, with the parts end to end."""
    moves: Floats
    """For each person. One move may count in several parts."""
    prior: Floats
    """Over the cells of one part: the belief, in moves, that a group might do anything."""
    spreading: Floats
    """The matrix that spreads counts by BLUR."""
    comparing: Floats
    """And by COMPARISON_BLUR."""

    @classmethod
    def discounted(cls, counts: Floats, moves: Floats, prior: Floats, spreading: Floats, comparing: Floats) -> Self:
        worth = 1 / (1 + OVERLAP * np.maximum(moves - 1, 0))
        return cls(
            counts.reshape(len(moves), len(spreading)) * worth[:, None], moves * worth, prior, spreading, comparing
        )

    def __len__(self) -> int:
        return len(self.counts)

    def of(self, people: Ints) -> Self:
        return replace(self, counts=self.counts[people], moves=self.moves[people])

    def log_maps(self, spread_counts: Floats) -> Floats:
        parts = spread_counts.reshape(*spread_counts.shape[:-1], -1, len(self.prior)) + self.prior
        return np.log(shares(parts)).reshape(spread_counts.shape)


@dataclass(frozen=True)
class MixtureModel:
    gives_probabilities = True

    weights: Floats
    """Each group's share of the people."""
    log_maps: Floats
    """group × cell: the log-probability of each choice."""

    def memberships(self, decisions: Decisions) -> Floats:
        return posterior(decisions.choices().counts @ self.log_maps.T, self.weights)[0]


def posterior(log_likelihood: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each person's membership probabilities, and the log-probability of their moves under the whole mixture."""
    joint = log_likelihood + np.log(weights)
    peak = joint.max(axis=-1, keepdims=True)
    odds = np.exp(np.maximum(joint - peak, -200))
    total = odds.sum(axis=-1, keepdims=True)
    return odds / total, (peak + np.log(total))[..., 0]
