"""The default method: a mixture in which each group has a Decision Map of its own, over what players chose."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.utils.validation import check_is_fitted

from analysis.arrays import Flags, Floats, shares
from analysis.decisions import Decisions
from analysis.groups.base import MOST_GROUPS, Grouping, largest_first, mean_overlap, overlap
from analysis.groups.choices import Choices, MixtureModel, posterior
from common.progress import Progress

SEARCHES = 3
SEARCHED_PEOPLE = 1000
"""In a larger cohort the groups are sought among this many people, and then refitted on all."""
GROUP_COST = 4.0
"""The gain in held-out log-likelihood that one more group must bring."""
SMALLEST_SHARE = 0.005

CLEAR_GAP = 4.0
"""Cutting one bell curve in two leaves halves 2.7 standard deviations apart, and cutting a flat spread 3.5."""


class Fit(NamedTuple):
    memberships: Floats
    log_likelihood: Floats
    score: float


class MixtureGrouping(Grouping):
    """n_groups: None chooses it from the data.
    resolution: the least divergence between two groups, in nats a move. Half of it is enough across a clear gap.
    n_resamples: the number of bootstrap resamples behind `stability_`.
    """

    def __init__(
        self, n_groups: int | None = None, *, resolution: float = 0.5, n_resamples: int = 40, random_state: int = 0
    ) -> None:
        self.n_groups = n_groups
        self.resolution = resolution
        self.n_resamples = n_resamples
        self.random_state = random_state

    def predict_proba(self, decisions: Decisions) -> Floats:
        check_is_fitted(self)
        return np.asarray(self.model_.memberships(decisions))

    def _fit(self, decisions: Decisions, progress: Progress) -> None:
        random = np.random.default_rng(self.random_state)
        choices = decisions.choices()
        searched = choices.of(np.sort(random.permutation(len(choices))[:SEARCHED_PEOPLE]))
        memberships = self._search(searched, random, progress)
        if len(searched) < len(choices):
            model = _model(searched, memberships)
            memberships = _settle(
                choices, posterior(choices.counts @ model.log_maps.T, model.weights)[0], rounds=3
            ).memberships
        found = len(np.unique(memberships.argmax(axis=1)))
        if self.n_groups not in (None, found):
            raise self._too_alike()
        order = largest_first(memberships.argmax(axis=1), memberships.shape[1])[:found]
        self.probabilities_ = memberships = shares(memberships[:, order])
        self.labels_ = memberships.argmax(axis=1)
        self.model_ = _model(choices, memberships)
        self.stability_ = self._stability(choices, memberships, random, progress)

    def _search(self, choices: Choices, random: Generator, progress: Progress) -> Floats:
        """Start from too many groups and merge them one by one. Keep the step that best predicts held-out people."""
        if self.n_groups == 1:
            return np.ones((len(choices), 1))
        candidates = []
        most = min(MOST_GROUPS, max(len(choices) // 2, self.n_groups or 1))
        for search in range(SEARCHES):
            progress("Looking for groups", search / SEARCHES)
            [start], _ = _plain_em(choices, _scatter(choices, most, random)[None], rounds=1)
            for fit, all_distinct in self._merging(choices, start):
                groups = fit.memberships.shape[1]
                if groups == self.n_groups or (self.n_groups is None and all_distinct):
                    candidates.append((fit.score - GROUP_COST * groups, fit.memberships))
        if self.n_groups is not None and not candidates:
            return self._forced(choices, self.n_groups, random)
        return max(candidates, key=lambda candidate: candidate[0])[1]

    def _forced(self, choices: Choices, groups: int, random: Generator) -> Floats:
        """For more groups than held-out people support: fit plainly, and stop before any group is emptied."""
        starts = np.array([_scatter(choices, groups, random) for _ in range(20)])
        for rounds in 15, 1, 0:
            fits, scores = _plain_em(choices, starts, max(rounds, 1))
            for memberships in (fits if rounds else starts)[np.argsort(-scores)]:
                if len(np.unique(memberships.argmax(axis=1))) == groups:
                    return np.asarray(memberships)
        raise self._too_alike()

    def _merging(self, choices: Choices, memberships: Floats) -> Iterator[tuple[Fit, bool]]:
        while True:
            fit = _settle(choices, memberships)
            memberships, groups = fit.memberships, fit.memberships.shape[1]
            sizes = np.bincount(memberships.argmax(axis=1), minlength=groups)
            if groups > 1 and sizes.min() < max(2, SMALLEST_SHARE * len(choices)):
                kept = np.arange(groups) != sizes.argmin()
                memberships = posterior(fit.log_likelihood[:, kept], memberships[:, kept].sum(axis=0) + 0.5)[0]
                continue
            divergence, distinct = self._compare(choices, memberships)
            yield fit, bool(distinct.all())
            if groups == 1:
                return
            loss = (
                divergence / (1 / sizes + 1 / sizes[:, None])
                if distinct.all()
                else np.where(distinct, np.inf, divergence)
            )
            np.fill_diagonal(loss, np.inf)
            one, other = divmod(int(loss.argmin()), groups)
            memberships = memberships.copy()
            memberships[:, one] += memberships[:, other]
            memberships = np.delete(memberships, other, axis=1)

    def _compare(self, choices: Choices, memberships: Floats) -> tuple[Floats, Flags]:
        """For each pair of groups: their held-out divergence, and whether they are two styles rather than one."""
        moves = np.maximum(choices.moves[:, None], 1e-9)
        fit = _held_out(choices, choices.counts @ choices.comparing, memberships) / moves
        lead = fit[:, :, None] - fit[:, None]
        weight = shares(memberships * moves, axis=0)
        mean = np.einsum("pa,pab->ab", weight, lead)
        variance = np.einsum("pa,pab->ab", weight, (lead - mean) ** 2)
        divergence = mean + mean.T
        gap = divergence >= CLEAR_GAP * np.sqrt((variance + variance.T) / 2)
        distinct = divergence >= np.where(gap, self.resolution / 2, self.resolution)
        return divergence, distinct | np.eye(len(mean), dtype=bool)

    def _stability(self, choices: Choices, memberships: Floats, random: Generator, progress: Progress) -> Floats:
        """Refit resampled people with the same number of groups, from the groups found and from two fresh starts."""
        groups, overlaps = memberships.shape[1], []
        if groups == 1 or not self.n_resamples:
            return np.full(groups, np.nan)
        for resample in range(self.n_resamples):
            progress("Checking how stable the groups are", resample / self.n_resamples)
            drawn = random.integers(len(choices), size=len(choices))
            people = choices.of(drawn)
            starts = np.array([memberships[drawn], *(_scatter(people, groups, random) for _ in range(2))])
            again, scores = _plain_em(people, starts)
            overlaps.append(overlap(self.labels_[drawn], again[scores.argmax()].argmax(axis=1), groups))
        return mean_overlap(overlaps)


def _model(choices: Choices, memberships: Floats) -> MixtureModel:
    by_group = np.swapaxes(memberships, -1, -2)
    return MixtureModel(
        shares(by_group.sum(axis=-1) + 0.5), choices.log_maps(by_group @ choices.counts @ choices.spreading)
    )


def _scatter(choices: Choices, groups: int, random: Generator) -> Floats:
    """First memberships: around people who are far apart, as k-means++ picks them, by Hellinger distance."""
    roots = np.exp(choices.log_maps(choices.counts @ choices.spreading) / 2)
    lengths = (roots**2).sum(axis=1)
    distances = np.full((groups, len(choices)), np.inf)
    nearest = np.ones(len(choices))
    for group in range(groups):
        centre = random.choice(len(choices), p=shares(nearest + 1e-12))
        distances[group] = np.maximum(lengths + lengths[centre] - 2 * roots @ roots[centre], 0)
        nearest = distances.min(axis=0)
    return np.asarray(np.eye(groups)[distances.argmin(axis=0)])


def _plain_em(choices: Choices, starts: Floats, rounds: int = 15) -> tuple[Floats, Floats]:
    """Expectation-maximisation from several starts at once: the memberships and log-likelihood that each reaches."""
    memberships = starts
    for _ in range(rounds):
        model, before = _model(choices, memberships), memberships
        memberships, fit = posterior(choices.counts @ np.swapaxes(model.log_maps, -1, -2), model.weights[:, None])
        if np.abs(memberships - before).max() < 0.02:
            break
    return memberships, fit.sum(axis=-1)


def _held_out(choices: Choices, spread: Floats, memberships: Floats) -> Floats:
    """person × group: the log-likelihood of their moves under the group's map, fitted without them."""
    totals = memberships.T @ spread
    parts = [slice(start, start + 128) for start in range(0, len(choices), 128)]
    return np.concatenate(
        [
            choices.log_maps(totals - memberships[part, :, None] * spread[part, None]) @ choices.counts[part, :, None]
            for part in parts
        ]
    )[..., 0]


def _settle(choices: Choices, memberships: Floats, rounds: int = 25) -> Fit:
    """Expectation-maximisation in which nobody counts toward the map that judges them, so noise earns no group."""
    spread = choices.counts @ choices.spreading
    for _ in range(rounds):
        log_likelihood, before = _held_out(choices, spread, memberships), memberships
        memberships, fit = posterior(log_likelihood, shares(before.sum(axis=0) - before + 0.5))
        if np.abs(memberships - before).max() < 0.02:
            break
    return Fit(memberships, log_likelihood, float(fit.sum()))
