"""The eight traits, and what the classifier says of an action."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

TRAITS = (
    *("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"),
    *("psychopathy", "machiavellianism", "narcissism"),
)
Shown = Mapping[str, int]
"""The traits that something shows, each as -1 or 1."""


class Labels(NamedTuple):
    """In the order of TRAITS."""

    valences: tuple[int, ...]
    confidences: tuple[float, ...]

    @property
    def shown(self) -> Shown:
        return {trait: valence for trait, valence in zip(TRAITS, self.valences, strict=True) if valence}


def profile(moves: Iterable[Shown]) -> dict[str, int]:
    """For each trait, the moves that showed it high, less those that showed it low."""
    totals = dict.fromkeys(TRAITS, 0)
    for shown in moves:
        for trait, valence in shown.items():
            totals[trait] += valence
    return totals
