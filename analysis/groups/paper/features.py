"""Section 3.3: each decision's two commonalities, and the vectors that describe a person's sequence of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints, shares, tally
from analysis.decision_map import commonality
from analysis.decisions import Decisions
from analysis.kmeans import nearest

CLUSTERS = 6
NAMES = ["x", "y", *(f"{letter}{index}" for index in range(CLUSTERS + 1) for letter in "ASN")]
"""Eq. 7 and 8, then the angle, size and count of the global vector (0) and of each local one."""
SPACES = {
    "Ω1": [name for name in NAMES if name[0] in "AS"],
    "Ω2": [name for name in NAMES if name[0] in "SN"],
    "Ω3": NAMES[2:],
    "Ω4": [f"S{index}" for index in range(1, CLUSTERS + 1)],
}


def columns(names: list[str]) -> list[int]:
    return [NAMES.index(name) for name in names]


class Sequences(NamedTuple):
    """The decisions that Eq. 2 keeps."""

    person: Ints
    attempt: Ints
    """A decision's place among those kept in its round, from 0."""
    ratio: Floats
    rounds: Floats
    """For each person, how many rounds these come from."""

    @classmethod
    def of(cls, decisions: Decisions) -> Sequences:
        kept = ~np.isnan(decisions.ratio)
        rounds, starts, lengths = np.unique(decisions.round[kept], return_index=True, return_counts=True)
        attempt = np.arange(kept.sum()) - np.repeat(starts, lengths)
        played = tally((len(decisions.people),), (decisions.round_person[rounds],))
        return cls(decisions.person[kept], attempt, decisions.ratio[kept], played)


def plane(sequences: Sequences, order_free: Floats, order_related: Floats) -> Floats:
    """(θ, ζ) for each decision. The last order-related map serves every later attempt too."""
    points = np.zeros((len(sequences.ratio), 2))
    points[:, 0] = commonality(order_free, sequences.ratio)
    which = np.minimum(sequences.attempt, len(order_related) - 1)
    for attempt, density in enumerate(order_related):
        points[which == attempt, 1] = commonality(density, sequences.ratio[which == attempt])
    return points


def unit(vectors: Floats) -> Floats:
    length = np.hypot(*vectors.T)[:, None]
    return np.asarray(vectors / np.where(length > 1e-6, length, np.inf))


def features(sequences: Sequences, points: Floats, middle: Floats, centres: Floats) -> Floats:
    """person × NAMES. Sums are divided by a person's rounds, since the paper's people played one each."""
    cluster = nearest(points, centres)
    index, shape = (sequences.person, cluster), (len(sequences.rounds), CLUSTERS)
    rounds = np.maximum(sequences.rounds, 1)[:, None]
    counts = tally(shape, index)
    whole = shares(counts)[:, : len(centres)] @ unit(centres - middle)
    local = np.stack([tally(shape, index, axis) / rounds for axis in unit(points - centres[cluster]).T], axis=-1)
    vectors = np.concatenate([whole[:, None], local], axis=1).round(12) + 0.0
    angle = np.degrees(np.arctan2(vectors[..., 1], vectors[..., 0])) % 360
    count = np.column_stack([(counts > 0).sum(axis=1), counts / rounds])
    sums = np.column_stack([tally(shape[:1], index[:1], axis) for axis in points.T]) / rounds
    described = np.stack([angle, np.hypot(vectors[..., 0], vectors[..., 1]), count], axis=-1)
    return np.column_stack([sums, described.reshape(len(sums), len(NAMES) - 2)])


@dataclass(frozen=True)
class PaperModel:
    gives_probabilities = False

    order_free: Floats
    order_related: Floats
    middle: Floats
    centres: Floats
    """Of the commonality clusters, in the (θ, ζ) plane."""
    chosen: Ints
    """The columns of NAMES on which people are grouped."""
    mean: Floats
    scale: Floats
    group_centres: Floats

    def memberships(self, decisions: Decisions) -> Floats:
        sequences = Sequences.of(decisions)
        table = features(sequences, plane(sequences, self.order_free, self.order_related), self.middle, self.centres)
        group = nearest((table[:, self.chosen] - self.mean) / self.scale, self.group_centres)
        return np.asarray(np.eye(len(self.group_centres))[group])
