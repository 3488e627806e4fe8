"""A style of play in a text game: a probability mass function over a trait, and a rank among the options in it.

Options that show a trait alike are tied, so a choice is known only to lie in a stretch of the ranks. Somebody who pays
a trait no heed then has a flat PMF, whatever was on offer, and that is what lets a style carry over to another game.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from analysis.arrays import Flags, Floats, Ints, shares
from analysis.traits.names import TRAITS, Shown

RANKS = np.linspace(0, 1, 21).round(2)
EDGES = np.linspace(-0.025, 1.025, len(RANKS) + 1).clip(0, 1)
WIDTHS = np.diff(EDGES)
SMOOTHING, LEANING = 4, 10
"""Moves' worth of weight given to a flat PMF, or to another style that this one leans on."""
_ROUNDS, _MOST_MOVES = 40, 20_000


class Stretches(NamedTuple):
    """move × trait: where the chosen option stands among those on offer."""

    start: Floats
    end: Floats
    tied: Ints

    @property
    def telling(self) -> Flags:
        return np.asarray(self.end - self.start < 1)

    def covered(self) -> tuple[Floats, Ints]:
        """For each distinct stretch, the share of each cell that lies in it; and which is each move's."""
        distinct, which = np.unique(self.start + 1j * self.end, return_inverse=True)
        inside = np.minimum(distinct.imag[:, None], EDGES[1:]) - np.maximum(distinct.real[:, None], EDGES[:-1])
        return inside.clip(0) / WIDTHS, which.reshape(self.start.shape)


def stretches(chosen: Ints, lows: Ints, highs: Ints, offered: Ints) -> Stretches:
    """From the chosen option's valences, and how many options were low, were high, and were offered in all."""
    neutral = offered - lows - highs
    below = np.select([chosen > 0, chosen == 0], [lows + neutral, lows], 0)
    tied = np.select([chosen > 0, chosen == 0], [highs, neutral], lows)
    return Stretches(below / offered, (below + tied) / offered, tied)


def valences(shown: Sequence[Shown]) -> Ints:
    """option × trait."""
    return np.array([[each.get(trait, 0) for trait in TRAITS] for each in shown], np.int64)


@dataclass(frozen=True)
class RankStyle:
    pmf: Floats
    """trait × rank, summing to 1. A move draws from the traits in which its options differ."""

    @classmethod
    def fit(cls, chosen: Stretches, weights: Floats, lean_on: RankStyle | None = None) -> Self:
        """By expectation-maximisation, on an even sample of very many moves."""
        some = slice(None, None, len(weights) // _MOST_MOVES + 1)
        chosen, weights = Stretches._make(each[some] for each in chosen), weights[some]
        pmf = np.tile(WIDTHS / len(TRAITS), (len(TRAITS), 1))
        prior = SMOOTHING * pmf if lean_on is None else LEANING * lean_on.pmf
        (covered, which), telling, traits = chosen.covered(), chosen.telling, np.arange(len(TRAITS))
        each_tied = telling / chosen.tied
        for _ in range(_ROUNDS):
            likelihood = ((covered @ pmf.T)[which, traits] * each_tied).sum(axis=1)
            credit = each_tied * (weights / likelihood)[:, None]
            by_stretch = np.array([np.bincount(which[:, t], credit[:, t], len(covered)) for t in traits])
            chances = (weights / (telling @ pmf.sum(axis=1))) @ telling
            pmf = shares((pmf * (by_stretch @ covered) + prior) / (chances[:, None] + prior.sum()), axis=(0, 1))
        return cls(pmf)

    def likelihood(self, chosen: Stretches) -> Floats:
        """Of each move, if tied options are equally likely."""
        return np.asarray((self._of_stretches(chosen) / chosen.tied).sum(axis=1))

    def over_options(self, shown: Sequence[Shown], appeal: Sequence[float]) -> Floats:
        """Draw a trait and a rank, and take the option there. `appeal` decides between options that are tied."""
        each, weights = valences(shown), np.array(appeal)
        standing = stretches(each, (each < 0).sum(axis=0), (each > 0).sum(axis=0), np.array(len(each)))
        if not standing.telling.any():
            return shares(weights)
        among_tied = weights[:, None] / np.einsum("abt,b->at", each[:, None] == each, weights)
        return np.asarray((self._of_stretches(standing) * among_tied).sum(axis=1))

    def leanings(self) -> Floats:
        """For each trait, from -1 if it decides every move and the lowest option is taken, to 1 for the highest."""
        return np.asarray(self.pmf @ (2 * RANKS - 1))

    def as_json(self) -> dict[str, Any]:
        """The PMF as `analyze --json` prints it."""
        return {"x": RANKS, **dict(zip(TRAITS, self.pmf, strict=True))}

    def _of_stretches(self, chosen: Stretches) -> Floats:
        covered, which = chosen.covered()
        mass = (covered @ self.pmf.T)[which, np.arange(len(TRAITS))] * chosen.telling
        return np.asarray(mass / (chosen.telling @ self.pmf.sum(axis=1))[:, None])
