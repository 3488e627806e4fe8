"""Eq. 1 to 6, against sums done on paper and against the equations taken literally."""

from itertools import combinations
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.decision_map import GRID, Clusters, accumulate, decision_map, strategies
from analysis.kmeans import cluster_lines, elbow
from analysis.number.decisions import from_episodes
from analysis.number.styles import CUT, GUESS, WASTED
from db.records import Player
from db.session import Session
from games.number.game import NumberGame


def test_ratios_and_positions():
    session = Session.begin(NumberGame(), Player("person", "a"), 3)  # The hidden number is 38.
    for action in ">200", ">900", ">20", "=21", "=100", "=100", ">120", ">38", ">37", "=38":
        session.move(action)
    decisions = from_episodes([session.episode])
    assert decisions.size.tolist() == [1000, 200, 200, 180, 179, 178, 178, 98, 17, 1]
    assert decisions.kind.tolist() == [CUT, WASTED, CUT, GUESS, GUESS, WASTED, CUT, CUT, CUT, GUESS]
    ratios = [0.2, np.nan, 0.9, 179 / 180, 178 / 179, np.nan, 98 / 178, 17 / 98, 1 / 17, np.nan]
    assert decisions.ratio == pytest.approx(ratios, nan_ok=True)
    assert decisions.position[[0, 2, 3, 4, 6]] == pytest.approx([0.2, 0.1, 0, 78 / 178, 98 / 178])


def test_single_and_constant_clusters_are_pooled_across_people():
    ratio = np.array([0.1, 0.12, 0.5, 0.5, 0.9, 0.52, 0.92])
    clusters = strategies(ratio, np.array([0, 0, 0, 0, 0, 1, 1]))
    assert clusters.size.tolist() == [2, 3, 2]
    assert clusters.mean == pytest.approx([0.11, 1.52 / 3, 0.91])
    assert clusters.spread == pytest.approx([0.01, (0.0008 / 9) ** 0.5, 0.01])


@given(st.lists(st.tuples(st.integers(1, 6), st.floats(0, 1), st.floats(0.01, 0.3)), min_size=2, max_size=6))
def test_the_weighted_sum_equals_the_sum_over_all_pairs(clusters):
    bells = [(size, np.array([NormalDist(mean, spread).pdf(x) for x in GRID])) for size, mean, spread in clusters]
    literal = sum(n / (n + m) * one + m / (n + m) * other for (n, one), (m, other) in combinations(bells, 2))
    fast = accumulate(Clusters(*map(np.array, zip(*clusters, strict=True))))
    assert fast == pytest.approx(literal / np.trapezoid(literal, GRID), abs=1e-9)


def test_a_cluster_with_no_spread_gets_the_floor():
    density = decision_map(np.full(4, 0.5), np.arange(4))
    assert density.max() == density[250] == pytest.approx(NormalDist(0.5, 0.01).pdf(0.5))


def test_the_elbow():
    assert elbow(np.array([[100, 60, 10, 8, 6], [100, 10, 8, 6, 4], [0, 0, 0, 0, 0]])).tolist() == [3, 2, 1]


@given(st.lists(st.lists(st.integers(1, 40), min_size=1, max_size=8), min_size=1, max_size=4))
def test_each_owner_gets_the_clusters_that_trying_every_split_finds(owners):
    values = np.concatenate(owners) / 40
    owner = np.repeat(np.arange(len(owners)), [len(each) for each in owners])
    labels = cluster_lines(values, owner)
    for index in range(len(owners)):
        mine, line = labels[owner == index], np.sort(values[owner == index])
        splits = [[np.split(line, cuts) for cuts in combinations(range(1, len(line)), k)] for k in range(10)]
        best = [min((sum(len(run) * run.var() for run in runs) for runs in ways), default=0) for ways in splits]
        assert len(set(mine)) == elbow(np.array(best))
        error = sum((mine == label).sum() * values[labels == label].var() for label in set(mine))
        assert error == pytest.approx(best[len(set(mine)) - 1])


def test_a_long_line_is_split_at_its_gaps():
    truth = np.repeat([0, 1, 2], [3000, 2000, 2500])
    values = np.array([0.1, 0.5, 0.9])[truth] + np.random.default_rng(0).uniform(-0.02, 0.02, len(truth))
    assert (cluster_lines(values, np.zeros_like(truth)) == truth).all()
