"""A style of play: a probability mass function over moves, for each stage of the number game."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from analysis.arrays import Floats, Ints, blur, shares
from games.number.rules import Candidates

CUT, GUESS, WASTED = range(3)
"""A "bigger than" question, an "equal" question, and either kind when its answer could not change anything."""
FLOORS = np.array([101, 31, 11, 4, 3, 2, 1])
"""The least number of candidates at each stage."""
TELLING = 3
"""The stages before this one show a style. From it on, moves are nearly forced or are counted off."""
STAGE_NAMES = "over 100", "31 to 100", "11 to 30", "4 to 10", "3", "2", "1"
POSITIONS = np.linspace(0, 1, 101).round(2)
SHAPE = len(FLOORS), 3, len(POSITIONS)

SMOOTHING = 4
"""Moves' worth of weight, at each stage, given to a blurred copy of the same players' moves at nearby stages."""
LEANING = 10
"""Moves' worth of weight, at each stage, given to another style that this one leans on."""
MOST_WASTED = 0.5
"""With at least every other move removing a number, an agent always wins."""


def stage_of(size: Ints | int) -> Ints:
    return np.asarray(np.searchsorted(-FLOORS, -np.asarray(size)))


@dataclass(frozen=True)
class Style:
    pmf: Floats
    """stage × kind × position. Each stage sums to 1."""
    moves: Floats
    """How many moves it rests on at each stage."""

    @classmethod
    def from_counts(cls, counts: Floats, lean_on: Style | None = None) -> Self:
        prior = SMOOTHING * _blurred(counts) if lean_on is None else LEANING * lean_on.pmf
        return cls(shares(counts + prior, axis=(1, 2)), counts.sum(axis=(1, 2)))

    def over_questions(self, size: int) -> Floats:
        """The probability of each of the 2 × size options, in the order of `games.number.rules.Questions`."""
        cuts, guesses, wasted = self.pmf[stage_of(size)]
        odds = np.zeros(2 * size)
        odds[size:] = np.bincount(np.rint(POSITIONS * (size - 1)).astype(np.int64), guesses, size)
        if size > 1:
            odds[:size] = np.bincount(np.clip(np.rint(POSITIONS * size).astype(np.int64), 1, size - 1) - 1, cuts, size)
        slip = min(wasted.sum(), MOST_WASTED)
        odds = shares(odds) * (1 - slip)
        odds[size - 1] = slip
        return odds

    def telling(self) -> Floats:
        """(cut, guess) × position, over the moves that remove something while more than 10 numbers remain."""
        return shares(np.tensordot(self.moves[:TELLING] + 1e-9, self.pmf[:TELLING, :WASTED], 1), axis=(0, 1))

    def expected_questions(self) -> float:
        """The exact mean length of the agent's rounds, built up from one number left to all of them."""
        left = np.zeros(Candidates().size + 1)
        for size in range(1, len(left)):
            odds, below = self.over_questions(size), np.arange(1, size)
            after_cut = odds[: size - 1] @ (below * left[below] + (size - below) * left[size - below]) / size
            after_guess = odds[size:].sum() * left[size - 1] * (size - 1) / size
            left[size] = (1 + after_cut + after_guess) / (1 - odds[size - 1])
        return float(left[-1])

    def as_json(self) -> dict[str, Any]:
        """The PMF as `analyze --json` prints it."""
        overall = self.telling()
        stages = [
            {"remaining": name, "bigger": pmf[CUT], "equal": pmf[GUESS], "wasted": pmf[WASTED].sum()}
            for name, pmf in zip(STAGE_NAMES, self.pmf, strict=True)
        ]
        return {"x": POSITIONS, "bigger": overall[CUT], "equal": overall[GUESS], "stages": stages}


def _nearby() -> Floats:
    stage = np.arange(len(FLOORS))
    weight = 0.3 ** np.abs(stage[:, None] - stage)
    weight[:TELLING, TELLING:] = 0
    return np.asarray(weight)


_NEARBY, _BLUR = _nearby(), blur(len(POSITIONS), 0.05)


def _blurred(counts: Floats) -> Floats:
    """Every move keeps some probability, since nobody has been watched for long enough to rule one out."""
    return shares(np.tensordot(_NEARBY, counts, 1) @ _BLUR + 1 / counts[0].size, axis=(1, 2))
