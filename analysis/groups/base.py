"""What every grouping method offers, in scikit-learn's manner."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from analysis.arrays import Floats, Ints
from analysis.decisions import Decisions
from common.errors import ParlourError
from common.progress import Progress, silent
from db.names import counted

FEWEST_PEOPLE = 4
FEWEST_MOVES = 3
MOST_GROUPS = 12


class TooLittleData(ParlourError):
    """The data cannot answer the question that was asked."""


class Grouping(ClusterMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """`fit` takes Decisions, and sets these attributes. Groups count from 0, largest first.

    labels_: each person's group.
    probabilities_: person × group, or None for a method that gives none.
    stability_: for each group, its mean overlap with its counterpart in bootstrap resamples, from 0 to 1.
    styles_: each group's PMF.
    model_: plain data that places new people.
    """

    n_groups: int | None
    labels_: Ints
    probabilities_: Floats | None
    stability_: Floats
    styles_: list[Any]
    model_: Any

    def fit(self, decisions: Decisions, y: None = None, progress: Progress = silent) -> Self:
        self._check_enough(decisions)
        return self.fit_regardless(decisions, progress)

    def fit_regardless(self, decisions: Decisions, progress: Progress = silent) -> Self:
        """`fit`, without refusing data that is too thin to group."""
        self._fit(decisions, progress)
        weights, groups = self.move_weights(decisions), range(int(self.labels_.max()) + 1)
        self.styles_ = [decisions.style_of(self.labels_ == group, weights) for group in groups]
        return self

    def predict(self, decisions: Decisions) -> Ints:
        check_is_fitted(self)
        return np.asarray(self.model_.memberships(decisions).argmax(axis=1))

    def move_weights(self, decisions: Decisions) -> Floats:
        """What each move counts for in its group's PMF."""
        return np.ones(len(decisions.ratio))

    def cautions(self) -> list[str]:
        """Sentences on where the method had to depart from its usual course."""
        return []

    def findings(self) -> dict[str, Any]:
        """What the method found besides the groups, as JSON values that name nobody."""
        return {}

    @abstractmethod
    def _fit(self, decisions: Decisions, progress: Progress) -> None: ...

    def _check_enough(self, decisions: Decisions) -> None:
        people = len(decisions.people)
        if self.n_groups is not None and not 1 <= self.n_groups <= MOST_GROUPS:
            raise ParlourError(f"The number of groups must be from 1 to {MOST_GROUPS}.")
        if people < (needed := self.n_groups or FEWEST_PEOPLE):
            wanted = "Finding groups" if self.n_groups is None else f"Making {counted(self.n_groups, 'group')}"
            raise TooLittleData(
                f"{wanted} takes at least {counted(needed, 'player')}, and there are moves from {people}."
            )
        if self.n_groups is None and np.median(np.bincount(decisions.person, minlength=people)) < FEWEST_MOVES:
            raise TooLittleData(
                f"Most players made fewer than {FEWEST_MOVES} moves, which is too few to tell styles apart."
            )

    def _too_alike(self) -> TooLittleData:
        return TooLittleData(f"These players are too alike to make {self.n_groups} groups. Ask for fewer.")


def largest_first(labels: Ints, groups: int) -> Ints:
    """The groups in order of size, and then of their first member."""
    first = [np.argmax(labels == group) for group in range(groups)]
    return np.asarray(np.lexsort((first, -np.bincount(labels, minlength=groups))))


def overlap(labels: Ints, again: Ints, groups: int) -> Floats:
    """For each group, its best Jaccard index with a group of another partition, or NaN if it is absent."""
    others = int(again.max()) + 1
    both = np.bincount(labels * others + again, minlength=groups * others).reshape(groups, others)
    either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
    return np.where(both.any(axis=1), (both / np.maximum(either, 1)).max(axis=1), np.nan)


def mean_overlap(overlaps: list[Floats]) -> Floats:
    seen = ~np.isnan(np.array(overlaps))
    return np.asarray(np.nansum(overlaps, axis=0) / np.maximum(seen.sum(axis=0), 1))
