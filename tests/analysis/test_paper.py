"""The paper's equations on cases small enough to work out on paper."""

from math import sqrt

import numpy as np
import pytest
from scipy import special, stats
from sklearn.cluster import KMeans

from agents.simulated.number import STYLES, cohort
from analysis.decision_map import GRID
from analysis.groups.paper.features import NAMES, SPACES, Sequences, features, plane
from analysis.groups.paper.method import PaperGrouping, order_related_maps
from analysis.groups.paper.regression import orthogonal, regress
from analysis.groups.paper.studies import Tracking, fit_gamma, still_together
from analysis.kmeans import cluster_sets, nearest
from analysis.number.decisions import from_episodes


def sequences(ratio, attempt, rounds=1):
    return Sequences(np.zeros(len(ratio), int), np.array(attempt), np.array(ratio), np.array([rounds]))


def test_the_spaces_have_the_sizes_of_table_6():
    assert [len(names) for names in SPACES.values()] == [14, 14, 21, 6]


def test_commonalities_are_looked_up_by_attempt():
    points = plane(sequences([0.25, 0.5, 0.75], [0, 1, 5]), 2 * GRID, np.array([1 - GRID, 4 * GRID]))
    assert points.tolist() == [[0.5, 0.75], [1, 2], [1.5, 3]]


def test_thin_late_attempts_join_the_last_map():
    maps = order_related_maps(sequences([0.2] * 12 + [0.5] * 10 + [0.9] * 9, [0] * 12 + [1] * 10 + [2] * 9))
    assert len(maps) == 2 and GRID[maps[0].argmax()] == 0.2
    assert maps[1][450] / maps[1][250] == pytest.approx(9 / 10)


@pytest.mark.parametrize("rounds", [1, 2])
def test_global_and_local_vectors(rounds):
    # Three decisions near a centre due east of the middle, and one near a centre due north of it.
    centres, points = np.array([[10.0, 0], [0, 10], [-50, -50]]), np.array([[11, 0], [10, 2], [13, 0], [0, 9]])
    [row] = features(sequences([0.5] * 4, range(4), rounds), points, np.zeros(2), centres)
    expected = dict.fromkeys(NAMES, 0) | {"x": 34 / rounds, "y": 11 / rounds}
    expected |= {"A0": 18.43495, "S0": sqrt(10) / 4, "N0": 2}  # (3/4, 1/4)
    expected |= {"A1": 26.56505, "S1": sqrt(5) / rounds, "N1": 3 / rounds}  # (1, 0) + (0, 1) + (1, 0)
    expected |= {"A2": 270, "S2": 1 / rounds, "N2": 1 / rounds}
    assert dict(zip(NAMES, row, strict=True)) == pytest.approx(expected)


def test_the_regression():
    # d = 2, 4, 5, 4, 5, 7 against S1 = 1 … 6: Sxy = 13.5, Sxx = 17.5, Syy = 13.5.
    table, distance = np.zeros((6, len(NAMES))), np.array([2, 4, 5, 4, 5, 7])
    table[:, 0], table[:, 1] = 0.6 * distance, 0.8 * distance
    table[:, NAMES.index("S1")] = np.arange(1, 7)
    table[:, NAMES.index("S3")] = 2 * np.arange(1, 7)
    intercept, slope = terms = regress(table, ["S1", "S2", "S3"])
    error = sqrt((13.5 - 13.5**2 / 17.5) / 4 / 17.5)
    assert intercept.estimate == pytest.approx(1.8)
    assert slope[1:] == pytest.approx([27 / 35, error, 27 / 35 / error, 2 * stats.t.sf(27 / 35 / error, 4)])
    assert orthogonal(terms) == ["S1"]
    assert regress(table, SPACES["Ω4"]) == []


def test_tracking_and_its_dissimilarities():
    first = np.array([0, 0, 0, 0, 1])
    later = np.array([[first, first], [[0, 0, 1, 2, 0], [0, 0, 1, 2, 0]]])
    assert still_together(first, later, np.array([0, 4])).tolist() == [[4, 2], [1, 1]]
    tracking = Tracking(None, None, None, np.array([[9, 7, 7, 4, 4]]), [35], np.array([[[8, 7, 7, 4, 6]]]))
    assert tracking.difference(5, 3).tolist() == [-3]
    assert {count: each.tolist() for count, each in tracking.dot().items()} == {2: [1], 3: [0], 4: [0], 5: [0], 6: [2]}
    assert sorted(tracking.dod()[0][1]) == [0, 0, 0, 1, 1, 1, 2, 2, 2, 3]


def test_the_gamma_fit_solves_the_likelihood_equations():
    shape, start, scale = fit_gamma(np.array([0, -1, -1, -2, -6]))
    shifted = np.array([0.5, 1.5, 1.5, 2.5, 6.5])
    assert (start, shape * scale) == pytest.approx((-0.5, 2.5))
    assert np.log(shape) - special.digamma(shape) == pytest.approx(np.log(2.5) - np.log(shifted).mean())
    assert fit_gamma(np.zeros(3, int)) is None


def test_batched_kmeans_is_as_good_as_scikit_learns_and_finds_the_elbow():
    random = np.random.default_rng(0)
    sets = np.array([5 * np.eye(5)[np.arange(60) % k] + random.normal(0, 0.3, (60, 5)) for k in (2, 3, 5)])
    centres = cluster_sets(sets, random, starts=10)
    for points, own, labels, k in zip(sets, centres, nearest(sets, centres), (2, 3, 5), strict=True):
        assert len(set(labels)) == k
        assert ((points - own[labels]) ** 2).sum() == pytest.approx(
            KMeans(k, n_init=10, random_state=0).fit(points).inertia_
        )


def test_a_groups_pmf_weighs_each_decision_by_its_commonality():
    decisions = from_episodes(cohort(STYLES * 9, 1, 5, ""))
    paper = PaperGrouping(n_resamples=5).fit(decisions)
    weights, kept = paper.move_weights(decisions), ~np.isnan(decisions.ratio)
    common = np.interp(decisions.ratio[kept], GRID, paper.model_.order_free)
    assert weights[kept] / weights[kept].sum() == pytest.approx(common / common.sum())
    assert paper.tracking_.sizes == [35, 40, 45, 50]
    assert (paper.predict(decisions) == paper.labels_).all()
