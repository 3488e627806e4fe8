"""How like its people a group's agent is."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.decisions import Decisions

FOLDS = 5


@dataclass(frozen=True)
class HeldOut:
    """Surprise at held-out members' moves, in bits a move: lower is better."""

    own_bits: float
    pooled_bits: float
    """The same, for one agent fitted on everybody."""
    moves: int

    @property
    def advantage(self) -> float:
        """How many times as probable a typical move is under the group's own agent."""
        return float(2 ** (self.pooled_bits - self.own_bits))


def held_out(decisions: Decisions, labels: Ints, weights: Floats | None) -> list[HeldOut | None]:
    """Fit without a fifth of each group, and score that fifth's moves, five times over. None for a group of one."""
    sizes = np.bincount(labels)
    fold = np.empty_like(labels)
    fold[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % FOLDS
    totals = np.zeros((len(sizes), 3))
    for out in range(FOLDS):
        pooled = decisions.style_of(fold != out)
        for group in np.unique(labels[fold == out]):
            unseen = decisions.of((labels == group) & (fold == out))
            own, moves = unseen.surprise(decisions.style_of((labels == group) & (fold != out), weights))
            totals[group] += own, unseen.surprise(pooled)[0], moves
    return [
        HeldOut(float(own / count), float(pooled / count), int(count)) if size > 1 and count else None
        for (own, pooled, count), size in zip(totals, sizes, strict=True)
    ]
