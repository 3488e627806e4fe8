"""The paper's pipeline as an estimator."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.cluster import KMeans

from analysis.arrays import Floats, Ints
from analysis.decision_map import commonality, decision_map
from analysis.decisions import Decisions
from analysis.groups.base import Grouping, largest_first, mean_overlap, overlap
from analysis.groups.paper import studies
from analysis.groups.paper.features import CLUSTERS, SPACES, PaperModel, Sequences, columns, features, plane
from analysis.groups.paper.regression import orthogonal, ranked, regress
from analysis.kmeans import cluster_sets, nearest
from common.progress import Progress

FEWEST_FOR_A_MAP = 10
MOST_MAPS = 20


class Partition(NamedTuple):
    labels: Ints
    centres: Floats


class PaperGrouping(Grouping):
    """n_groups: None lets the elbow choose.
    space, n_features: people are grouped on this many of the space's significant features. The paper settles on three
        of Ω4's.
    n_resamples: the paper's B, for its tracking and bootstrap studies, and for `stability_`.

    Beyond the common attributes, `fit` sets those that the paper's figures and tables show: `sequences_`, `points_`,
    `features_`, `regressions_`, `chosen_`, `labels_1d_`, `labels_2d_`, `cluster_counts_` and `tracking_`.
    """

    model_: PaperModel

    def __init__(
        self,
        n_groups: int | None = None,
        *,
        space: str = "Ω4",
        n_features: int = 3,
        n_resamples: int = 40,
        random_state: int = 0,
    ) -> None:
        self.n_groups = n_groups
        self.space = space
        self.n_features = n_features
        self.n_resamples = n_resamples
        self.random_state = random_state

    def move_weights(self, decisions: Decisions) -> Floats:
        """Section 4.4: a decision weighs as much as its commonality."""
        common = commonality(self.model_.order_free, decisions.ratio)
        return np.where(np.isnan(common), decisions.needed, common / np.nanmean(common))

    def cautions(self) -> list[str]:
        if not self.regressions_[self.space]:
            reason = "The regression has no answer, as there are too few players or they are too alike"
        elif self.chosen_ == ["x", "y"]:
            reason = "The regression found no significant feature"
        elif len(self.chosen_) < self.n_features:
            return [
                f"Of {self.space}'s features only {', '.join(self.chosen_)} proved significant, so no other is used."
            ]
        else:
            return []
        return [f"{reason}, so these are the paper's 2-D groups."]

    def findings(self) -> dict[str, Any]:
        tracking = self.tracking_
        findings: dict[str, Any] = {
            "features": self.chosen_,
            "regressions": {space: [term._asdict() for term in terms] for space, terms in self.regressions_.items()},
            "cluster_counts": self.cluster_counts_,
        }
        if tracking is None:
            return findings
        fits = {step: studies.fit_gamma(tracking.difference(*step)) for step in studies.STEPS}
        return findings | {
            "variation": [
                {"i": i, "j": j, "mean": float(tracking.difference(i, j).mean()), "gamma": fit and fit._asdict()}
                for (i, j), fit in fits.items()
            ],
            "DoT": [{"features": count, "mean": float(each.mean())} for count, each in tracking.dot().items()],
            "DoD": [{"size": size, "mean": float(each.mean())} for size, each in tracking.dod()],
        }

    def _fit(self, decisions: Decisions, progress: Progress) -> None:
        random = np.random.default_rng(self.random_state)
        self.sequences_ = sequences = Sequences.of(decisions)
        progress("Drawing a Decision Map for each attempt", 0)
        order_free, order_related = decision_map(sequences.ratio, sequences.person), order_related_maps(sequences)
        progress("Describing each player", 0.3)
        self.points_ = points = plane(sequences, order_free, order_related)
        middle, centres = points.mean(axis=0), commonality_clusters(points, self.random_state)
        self.features_ = table = features(sequences, points, middle, centres)
        self.regressions_ = {space: regress(table, names) for space, names in SPACES.items()}
        self.chosen_ = orthogonal(self.regressions_[self.space])[: self.n_features] or ["x", "y"]

        progress("Looking for groups", 0.5)
        mean, spread = table.mean(axis=0), table.std(axis=0)
        scale = np.where(spread > 1e-9, spread, 1)
        scale[:2] = 1  # x and y share a unit, so they are left as they are.
        scaled, chosen = ((table - mean) / scale).round(10), columns(self.chosen_)
        self.labels_, group_centres = self._partition(scaled[:, chosen], random)
        if self.n_groups not in (None, len(group_centres)):
            raise self._too_alike()
        self.labels_1d_, self.labels_2d_ = (self._partition(scaled[:, :width], random).labels for width in (1, 2))
        self.probabilities_ = None
        self.model_ = PaperModel(
            order_free, order_related, middle, centres, np.array(chosen), mean[chosen], scale[chosen], group_centres
        )
        self.stability_ = self._stability(scaled[:, chosen], random, progress)
        self._study(scaled, random, progress)

    def _partition(self, points: Floats, random: Generator) -> Partition:
        [centres] = cluster_sets(points[None], random, starts=10, k=self.n_groups)
        labels = nearest(points, centres)
        centres = centres[largest_first(labels, len(centres))[: len(np.unique(labels))]]
        return Partition(nearest(points, centres), centres)

    def _stability(self, points: Floats, random: Generator, progress: Progress) -> Floats:
        groups = int(self.labels_.max()) + 1
        overlaps: list[Floats] = []
        if groups == 1 or not self.n_resamples:
            return np.full(groups, np.nan)
        every = random.integers(len(points), size=(self.n_resamples, len(points)))
        for drawn in np.array_split(every, min(self.n_resamples, 1 + every.size // 20_000)):
            progress("Checking how stable the groups are", len(overlaps) / self.n_resamples)
            again = nearest(points[drawn], cluster_sets(points[drawn], random, starts=3, k=groups))
            overlaps += [overlap(self.labels_[who], each, groups) for who, each in zip(drawn, again, strict=True)]
        return mean_overlap(overlaps)

    def _study(self, scaled: Floats, random: Generator, progress: Progress) -> None:
        self.cluster_counts_: dict[str, list[float]] = {}
        self.tracking_: studies.Tracking | None = None
        if not self.n_resamples:
            return
        progress("Comparing the feature spaces", 0)
        people = studies.sample(len(scaled), random)
        for space, terms in self.regressions_.items():
            self.cluster_counts_[space] = studies.cluster_counts(scaled[people][:, columns(orthogonal(terms))], random)
        if order := [term.name for term in ranked(self.regressions_["Ω4"])]:
            progress("Tracking members through resamples", 0.3)
            self.tracked_features_ = order + [name for name in SPACES["Ω4"] if name not in order]
            self.tracking_ = studies.track(scaled[:, columns(self.tracked_features_)], people, self.n_resamples, random)


def order_related_maps(sequences: Sequences) -> Floats:
    """A map for each attempt that a tenth of the rounds reach, and ten at least. Later attempts join the last."""
    reached = np.bincount(sequences.attempt)
    count = int(np.clip((reached >= max(FEWEST_FOR_A_MAP, reached[0] / 10)).sum(), 1, MOST_MAPS))
    which = np.minimum(sequences.attempt, count - 1)
    return np.array([decision_map(sequences.ratio[which == n], sequences.person[which == n]) for n in range(count)])


def commonality_clusters(points: Floats, seed: int) -> Floats:
    """The six centres, from the least common to the most; fewer only if the plane holds fewer points."""
    distinct, repeats = np.unique(points.round(6) @ [1, 1j], return_counts=True)
    means = KMeans(min(CLUSTERS, len(distinct)), n_init=10, random_state=seed)
    centres = means.fit(np.column_stack([distinct.real, distinct.imag]), sample_weight=repeats).cluster_centers_.round(
        9
    )
    return np.asarray(centres[np.argsort(centres.sum(axis=1), kind="stable")])
