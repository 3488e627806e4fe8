"""What both methods must do, and what the default must do besides."""

import csv
import random

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score

from agents.simulated.number import STYLES, PlantedStyle, cohort
from analysis import saved
from analysis.decisions import from_log
from analysis.fidelity import held_out
from analysis.groups.base import overlap
from analysis.groups.mixture import MixtureGrouping
from analysis.groups.paper.method import PaperGrouping
from analysis.number.decisions import from_episodes
from analysis.number.styles import Style
from db.cohorts import Selection

both = pytest.mark.parametrize("method", ["mixture", "paper"])
HALVING = [("bigger", 500, "no"), ("bigger", 250, "no"), ("bigger", 125, "no"), ("equal", 7, "yes")]


def people(styles, rounds=3, seed=1):
    return from_episodes(cohort(styles, rounds, seed, ""))


@pytest.fixture
def imported(parlour, tmp_path):
    def load(rows, study="s"):
        with (tmp_path / "in.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("participant", "round", "question", "number", "answer"), *rows])
        parlour(f"import --study {study}", tmp_path / "in.csv")

    return load


@pytest.mark.parametrize("estimator", [MixtureGrouping(random_state=3), PaperGrouping(n_resamples=5, random_state=3)])
def test_they_are_scikit_learn_estimators(estimator):
    decisions = people(STYLES[:3] * 8)
    with pytest.raises(NotFittedError):
        clone(estimator).predict(decisions)
    labels = clone(estimator).fit_predict(decisions)
    assert (clone(estimator).fit(decisions).labels_ == labels).all()
    assert np.bincount(labels).tolist() == sorted(np.bincount(labels), reverse=True)
    for count in 1, 2, 7:
        assert set(clone(estimator).set_params(n_groups=count).fit(decisions).labels_) == set(range(count))


@both
def test_the_order_of_the_rows_makes_no_difference(parlour, exported, imported, method):
    parlour("simulate number --players 30 --seed 4")
    rounds = {}
    for step in exported("steps.jsonl"):
        row = [step[key] for key in ("participant", "round", "question", "number", "answer")]
        rounds.setdefault(step["episode"], []).append(row)
    imported([row for rows in rounds.values() for row in rows], "a")
    shuffled = random.Random(0).sample(list(rounds.values()), len(rounds))
    imported([rows[n] for n in range(200) for rows in shuffled if n < len(rows)], "b")
    a, b = (parlour(f"analyze number --json --name n --method {method} --study {study}").json for study in "ab")
    assert a | {"selection": None} == b | {"selection": None}


@both
def test_everyone_identical_is_one_group(parlour, imported, tmp_path, method):
    imported([(name, 1, *move) for name in range(30) for move in HALVING])
    result = parlour(f"analyze number --json --method {method} --report", tmp_path / "r.html").json
    assert [len(group["members"]) for group in result["groups"]] == [30]
    assert "too alike" in parlour(f"analyze number --method {method} --groups 2", fails=True).err
    assert parlour(f"run number --json --agent {result['groups'][0]['agent']}").json["end"] == "won"


@both
def test_one_person(parlour, imported, tmp_path, method):
    imported([("a", 1, "equal", 7, "yes")])
    assert "at least 4 players" in parlour(f"analyze number --method {method}", fails=True).err
    assert "too thin" in parlour(f"analyze number --method {method} --groups 1 --report", tmp_path / "r.html").out


@both
def test_one_move_rounds(parlour, imported, method):
    imported([(name, 1, "bigger", 10 + 20 * name, "no") for name in range(40)])
    assert "too few to tell" in parlour(f"analyze number --method {method}", fails=True).err


@both
def test_abandoned_rounds_count_and_players_who_decided_nothing_are_named(parlour, imported, method):
    rows = [
        (f"{part} {n}", 1, "bigger", 1000 * part**step // 10**step, "no")
        for part in (5, 8)
        for n in range(8)
        for step in range(1, 6)
    ]
    imported([*rows, ("idle", 1, "bigger", 5000, "no")])
    result = parlour(f"analyze number --json --method {method}").json
    assert [{name[0] for name in group["members"]} for group in result["groups"]] == [{"5"}, {"8"}]
    assert result["left_out"] == {"by players whose questions never removed a number": 1}
    assert result["groups"][0]["mean_questions"] is None


@both
def test_a_saved_analysis_places_its_own_people_in_their_groups(parlour, log, method):
    parlour("simulate number --players 24 --study s --seed 6")
    result = parlour(f"analyze number --json --study s --method {method}").json
    decisions, _ = from_log(log, Selection("s"))
    placed = saved.load(log, result["name"]).place(decisions)
    for group in result["groups"]:
        names = [
            p.name
            for p, place in zip(decisions.people, placed, strict=True)
            if group["agent"].endswith(f"/{place.group.number}")
        ]
        assert names == group["members"]


def test_conditions_can_be_analysed_apart(parlour, tmp_path):
    rows = [f"{name},1,bigger,500,no,{condition}" for name, condition in ("ax", "bx", "cy")]
    (tmp_path / "in.csv").write_text("\n".join(["participant,round,question,number,answer,condition", *rows]))
    parlour("import", tmp_path / "in.csv")
    result = parlour("analyze number --json --groups 1 --condition x").json
    assert (result["groups"][0]["members"], result["left_out"]) == (["a", "b"], {"in another condition": 1})
    assert "x, y" in parlour("analyze number --condition z", fails=True).err


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style.name)
def test_one_style_is_one_group(style):
    assert set(MixtureGrouping().fit_predict(people([style] * 54))) == {0}


def test_styles_that_differ_only_in_when_they_cut_low_are_told_apart():
    early, late = PlantedStyle("early", 0.25, 0.05, late_centre=0.5), PlantedStyle("late", 0.5, 0.05, late_centre=0.25)
    mixture = MixtureGrouping().fit(people([early, late] * 15))
    assert mixture.labels_.tolist() == [0, 1] * 15
    assert mixture.predict_proba(people([late, early], seed=2)) == pytest.approx(np.array([[0, 1], [1, 0]]), abs=0.05)


def test_real_groups_are_stable_and_groups_forced_on_one_style_are_not():
    assert MixtureGrouping().fit(people(STYLES[:3] * 12)).stability_.min() > 0.9
    assert MixtureGrouping(4).fit(people([STYLES[3]] * 36)).stability_.mean() < 0.8
    assert overlap(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]), 3) == pytest.approx(
        [2 / 3, 1 / 2, np.nan], nan_ok=True
    )


def test_a_large_cohort_is_searched_on_a_sample_and_all_of_it_is_placed():
    decisions = people(STYLES[:2] * 600, rounds=1)
    labels = MixtureGrouping(n_resamples=2).fit_predict(decisions)
    assert adjusted_rand_score([player.planted_style for player in decisions.people], labels) > 0.9


def test_an_agent_predicts_held_out_members_only_if_its_group_is_real():
    decisions = people(STYLES[:2] * 15)
    assert all(check.advantage > 1.4 for check in held_out(decisions, np.arange(30) % 2, None))
    assert all(check.advantage < 1.02 for check in held_out(decisions, np.arange(30) // 15, None))
    assert held_out(decisions, (np.arange(30) == 0).astype(int), None)[1] is None


def test_the_expected_length_of_counting_from_one():
    counts = np.zeros((7, 3, 101))
    counts[:, 1, 0] = 1e12
    assert Style.from_counts(counts).expected_questions() == pytest.approx(500.5)
