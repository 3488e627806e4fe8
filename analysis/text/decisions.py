"""Moves in a story or a choice game. Only one whose options differ in some trait is a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import sqrt
from typing import Self

import numpy as np

from analysis.arrays import Floats, Ints, blur, shares
from analysis.decision_map import GRID
from analysis.decisions import Decisions, Description, arranged
from analysis.groups.choices import BLUR, COMPARISON_BLUR, Choices
from analysis.text.styles import EDGES, RANKS, WIDTHS, RankStyle, Stretches, stretches
from analysis.traits.names import TRAITS
from db.records import Player

COLUMNS = 3 * len(TRAITS) + 1
_LEAST_GAP, _LEAST_Z = 0.08, 3
"""A trait names a group only if it is taken this much more or less often than by chance, and clearly so."""
_TITLES = {
    "openness": ("Curious", "Conventional"),
    "conscientiousness": ("Careful", "Careless"),
    "extraversion": ("Sociable", "Reserved"),
    "agreeableness": ("Kind", "Harsh"),
    "neuroticism": ("Anxious", "Calm"),
    "psychopathy": ("Callous", "Merciful"),
    "machiavellianism": ("Scheming", "Frank"),
    "narcissism": ("Vain", "Modest"),
}


@dataclass(frozen=True)
class TextDecisions(Decisions):
    """`ratio` lays the eight traits' ranks end to end, and a move falls in the trait where its rank is most extreme."""

    chosen: Ints
    """move × trait: the valences of the option that was taken."""
    lows: Ints
    highs: Ints
    """move × trait: how many of the options showed it low, and high."""
    offered: Ints

    @classmethod
    def from_rows(cls, rounds: Sequence[tuple[Player, bool]], rows: Ints) -> Self:
        """A row is the index of a round, and then the fields from `chosen` on."""
        common, rest = arranged(rounds, rows)
        chosen, lows, highs, offered = np.split(rest, [len(TRAITS), 2 * len(TRAITS), 3 * len(TRAITS)], axis=1)
        start, end, _ = standing = stretches(chosen, lows, highs, offered)
        trait = np.where(standing.telling, np.abs(start + end - 1), -1).argmax(axis=1)
        rank = ((start + end) / 2)[np.arange(len(trait)), trait]
        return cls(*common, (trait + rank) / len(TRAITS), chosen, lows, highs, offered)  # type: ignore[call-arg]

    @property
    def stretches(self) -> Stretches:
        return stretches(self.chosen, self.lows, self.highs, self.offered)

    def spread(self) -> Floats:
        """person × trait × rank: in each trait that tells, a move is spread evenly over its stretch."""
        standing, people = self.stretches, len(self.people)
        (covered, which), counts = standing.covered(), np.zeros((people, len(TRAITS), len(RANKS)))
        evenly, person = shares(covered * WIDTHS), self.person
        for trait, telling in enumerate(standing.telling.T):
            for rank, column in enumerate(evenly.T):
                counts[:, trait, rank] = np.bincount(person[telling], column[which[telling, trait]], people)
        return counts

    def decision_map(self) -> Floats:
        """Each trait's ranks, end to end. Choosing at random would make it flat."""
        density = self._density(GRID)
        return np.asarray(density / np.trapezoid(density, GRID))

    def ratio_pmf(self, weights: Floats) -> Floats:
        return shares(self._density(np.linspace(0, 1, 101)))

    def _density(self, x: Floats) -> Floats:
        by_trait = shares(self.spread().sum(axis=0) + 1e-9 * WIDTHS) / WIDTHS
        trait, rank = np.divmod(x.clip(0, 1 - 1e-9) * len(TRAITS), 1)
        return np.asarray(by_trait[trait.astype(np.int64), np.searchsorted(EDGES, rank, "right") - 1])

    def choices(self) -> Choices:
        """A move counts as far as it tells of the traits, so a game of mostly plain options hides no difference."""
        moves = (counts := self.spread()).sum(axis=(1, 2)) / len(TRAITS)
        return Choices.discounted(counts, moves, 2 * WIDTHS, _spreading(BLUR), _spreading(COMPARISON_BLUR))

    def style(self, weights: Floats | None = None, lean_on: RankStyle | None = None) -> RankStyle:
        return RankStyle.fit(self.stretches, np.ones(len(self.ratio)) if weights is None else weights, lean_on)

    def surprise(self, style: RankStyle) -> tuple[float, int]:
        return float(-np.log2(style.likelihood(self.stretches)).sum()), len(self.ratio)

    def uptake(self, trait: int, pole: int) -> tuple[float, float, int] | None:
        """Where some options show that and some do not: how often one is taken, how often it would be by chance, and
        in how many moves."""
        share = (self.highs if pole > 0 else self.lows)[:, trait] / self.offered[:, 0]
        if not (open_ := (share > 0) & (share < 1)).any():
            return None
        return float((self.chosen[open_, trait] == pole).mean()), float(share[open_].mean()), int(open_.sum())

    def describe(self) -> Description:
        """By the two traits that are furthest from chance."""
        gaps = []
        for trait, pole in product(range(len(TRAITS)), (1, -1)):
            taken, chance, moves = self.uptake(trait, pole) or (0, 0, 0)
            if moves and abs(taken - chance) >= max(_LEAST_GAP, _LEAST_Z * sqrt(chance * (1 - chance) / moves)):
                gaps.append((round(abs(taken - chance), 2), taken > chance, TRAITS[trait], pole, taken, chance))
        said: dict[str, tuple[bool, str]] = {}
        for _, more, name, pole, taken, chance in sorted(gaps, key=lambda gap: gap[:2], reverse=True):
            offer = f"Offered {'high' if pole > 0 else 'low'} {name}"
            sentence = f"{offer}, they take it {taken:.0%} of the time, against {chance:.0%} by chance."
            said.setdefault(name, (more != (pole > 0), sentence))
        if not said:
            return Description("Even-handed", "They lean to no trait among the options on offer.")
        name, (low, _) = next(iter(said.items()))
        return Description(_TITLES[name][low], " ".join(sentence for _, sentence in list(said.values())[:2]))


@cache
def _spreading(width: float) -> Floats:
    return np.asarray(np.kron(np.eye(len(TRAITS)), shares(blur(len(RANKS), width) * WIDTHS)))
