"""How like its people a group's agent is."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats, Ints, tally
from analysis.decisions import Decisions
from analysis.styles import POSITIONS, SHAPE, TELLING, Style, cells
from games.number.rules import Candidates

FOLDS = 5
_TENTHS = np.eye(10)[np.minimum(np.arange(len(POSITIONS)) // 10, 9)]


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
    """Fit without a fifth of each group, and score that fifth's moves, five times over. None for a group of one.

    What is predicted is the kind of question and the tenth of the range, while more than 10 numbers remain.
    """
    sizes = np.bincount(labels)
    fold = np.empty_like(labels)
    fold[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % FOLDS
    shape, index = (FOLDS, len(sizes), *SHAPE), (fold[decisions.person], labels[decisions.person], *cells(decisions))
    made, fitted = tally(shape, index), tally(shape, index, weights)
    bits = np.zeros((len(sizes), 2))
    for out in range(FOLDS):
        others = np.arange(FOLDS) != out
        pooled = Style.from_counts(made[others].sum(axis=(0, 1)))
        for group, counts in enumerate(fitted[others].sum(axis=0)):
            bits[group] += [_surprise(style, made[out, group]) for style in (Style.from_counts(counts), pooled)]
    moves = made[:, :, :TELLING].sum(axis=(0, 2, 3, 4))
    return [
        HeldOut(float(own / count), float(pooled / count), int(count)) if size > 1 and count else None
        for (own, pooled), count, size in zip(bits, moves, sizes, strict=True)
    ]


def _surprise(style: Style, counts: Floats) -> float:
    return float(-(counts[:TELLING] @ _TENTHS * np.log2(style.pmf[:TELLING] @ _TENTHS)).sum())


def expected_questions(style: Style) -> float:
    """The exact mean length of the agent's rounds, built up from one number left to all of them."""
    left = np.zeros(Candidates().size + 1)
    for size in range(1, len(left)):
        odds, below = style.over_questions(size), np.arange(1, size)
        after_cut = odds[: size - 1] @ (below * left[below] + (size - below) * left[size - below]) / size
        after_guess = odds[size:].sum() * left[size - 1] * (size - 1) / size
        left[size] = (1 + after_cut + after_guess) / (1 - odds[size - 1])
    return float(left[-1])
