"""Whether people fall into the same groups in another game, which the grouping paper left open."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analysis.agreement import SHUFFLES, agreement
from analysis.estimates import holm, significant
from analysis.report.parts import Section, Table
from analysis.saved import Analysis
from db.records import Player


class Elsewhere(NamedTuple):
    game: str
    source: str
    """Where its groups come from, or why there are none."""
    titles: Sequence[str]
    groups: Mapping[Player, int]
    """From 0."""


def section(analysis: Analysis, here: Mapping[Player, int], others: Sequence[Elsewhere]) -> Section:
    parts: list[str | Table] = []
    found = []
    for other in others:
        both = [player for player in here if player in other.groups]
        ours, theirs = (np.array([groups[player] for player in both], np.int64) for groups in (here, other.groups))
        if not both:
            parts.append(f"Some of them also played {other.game}, which could not be grouped: {other.source}")
        elif min(len(set(ours)), len(set(theirs))) < 2:
            parts.append(
                f"{len(both):,} of them also played {other.game}. In one of the two games they are all in one group, "
                "so there is nothing to agree on."
            )
        else:
            found.append((other, len(both), agreement(ours, theirs, analysis.seed)))
    for (other, people, (table, index, _)), p in zip(found, holm(each.p for _, _, each in found), strict=True):
        verdict = "more than" if significant(p) else "no more than"
        parts.append(
            f"{people:,} of them also played {other.game}. Their groups in the two games agree at an adjusted Rand "
            f"index of {index:.2f}, where 0 is chance and 1 is the same groups. That is {verdict} chance explains (p "
            f"= {p:.3g} by {SHUFFLES:,} shuffles, with Holm's correction for the number of games)."
        )
        header = "group here", *(f"{n} {title}" for n, title in enumerate(other.titles[: table.shape[1]], 1))
        rows = [(f"{g.number} {g.title}", *map(int, row)) for g, row in zip(analysis.groups, table, strict=False)]
        parts.append(Table("agreement", f"People by group here and in {other.game}", other.source, header, rows))
    return Section("The same people in other games", parts)
