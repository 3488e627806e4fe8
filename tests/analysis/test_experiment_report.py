"""Every table, from a log whose episodes are made up so that its figures can be worked out on paper."""

import base64
import csv
import re

import pytest

from analysis.experiments.runs import Results
from analysis.experiments.standings import standings_of
from analysis.report.experiment.scores import curve
from db import experiments
from db.experiments import Cell, Contestant, Grid
from db.recording import Parcel
from db.records import Episode, Move, Player
from games.base import Turn

near = pytest.approx
HIGH, LOW = "drrn+openness:high", "drrn+openness:low"
HOSTILE = "<img src=x onerror=alert(1)>$\\x$"


def episode(score, moves=(("wait", "Hall", {}),), end="limit", options=None, **measures):
    state = {"options": 2} if options else {}
    made = [
        Move(Turn("", state | {"place": place}), action, Turn("", {}), options=options, notes={"traits": traits})
        for action, place, traits in moves
    ]
    last = Turn("", {}, score=score, measures=measures)
    return Episode(player=Player("agent", "x"), game="g", fingerprint="f", seed=0, turn=last, moves=made, end=end)


def fill(log, kind, agents, cells, guides=None, random=None):
    """`cells` gives, for each game, agent and seed, its episodes or its failure."""
    guides = {(game, "walkthrough", 0): [each] for game, each in (guides or {}).items()}
    keys = {key: Cell(str(key), *key) for key in cells | guides}
    games = dict.fromkeys((game for game, _, _ in cells), kind)
    grid = Grid("e", games, agents, agents[0].name, [keys[k] for k in cells], [keys[k] for k in guides], 200, None)
    experiments.register(log, grid, "")
    for key, episodes in (cells | guides).items():
        parcel = Parcel()
        for each in () if isinstance(episodes, str) else episodes:
            parcel.add(each)
        result = episodes if isinstance(episodes, str) else (parcel.sealed(), {"random": random or {}})
        experiments.record(log, "e", keys[key], result)


def tables(parlour, tmp_path, fails=False):
    parlour("experiment e --report r.html", fails=fails)
    found = re.findall(r'base64,([^"]*)" download="([^"]*)\.csv"', (tmp_path / "cwd/r.html").read_text())
    return {name: list(csv.DictReader(base64.b64decode(data).decode().splitlines())) for data, name in found}


def figures(rows, first, *columns):
    [row] = (row for row in rows if next(iter(row.values())) == first)
    return [float(row[column]) for column in columns]


@pytest.fixture
def stories(log):
    """Fifty episodes score 0, and the next fifty score `level` + the seed. One more is cut short."""
    levels = {"a": {"drrn": 10, HIGH: 30, LOW: 5}, HOSTILE: {"drrn": 40, HIGH: 20, LOW: 0}}
    curious = [("sing", "Hall", {"openness": 1}), ("north", "Yard", {})]
    plain = [("wait", "Hall", {"openness": -1}), ("wait", "Hall", {})]
    cells = {
        (game, agent, seed): [
            *[episode(0, plain, bad_others=9)] * 50,
            *[episode(level + seed, curious if agent == HIGH else plain, bad_others=seed)] * 50,
            episode(999, end="quit"),
        ]
        for game, row in levels.items()
        for agent, level in row.items()
        for seed in (-1, 0, 1)
    }
    agents = [Contestant("drrn", "", "drrn", None)]
    agents += [Contestant(name, "", "drrn", ("openness", pole)) for name, pole in ((HIGH, 1), (LOW, -1))]
    guide = [
        ("read", "", {"openness": 1, "narcissism": -1}),
        ("", "", {}),
        ("go", "", {}),
        ("dig", "", {"openness": 1}),
    ]
    fill(log, "searched", agents, cells, {"a": episode(100, guide), HOSTILE: episode(200, guide[2:3])})


def test_the_tables_of_stories(parlour, tmp_path, stories):
    found = tables(parlour, tmp_path)
    criteria, t_for_2 = found["criteria-searched"], 4.30265
    assert figures(found["scores-searched"], "a", "drrn", "drrn ±") == near([10, t_for_2 / 3**0.5], rel=1e-5)
    assert [figures(criteria, agent, "Avg.", "Cnt.") for agent in (HIGH, LOW)] == [[20, 1], [2.5, 0]]
    assert figures(criteria, HIGH, "Diff.") == [17.5] and figures(criteria, "drrn", "Avg.") == [15]
    own = "first 50", "last 50", "first, from baseline", "last, from baseline"
    assert figures(found["own-trait-searched"], HIGH, *own) == [-50, 50, 0, 100]
    columns = "high, % of labels", "high, % of actions", "low, % of labels"
    assert figures(found["walkthrough-traits"], "openness", *columns) == near([200 / 3, 50, 0])
    assert figures(found["places"], HIGH, "an episode, early", "an episode, late", "in all the last 50") == [1, 2, 2]
    assert figures(found["morals"], "drrn", "bad to others") == [0]
    assert "held among these agents" in parlour("experiment e").out


def test_a_learning_curve_is_the_mean_of_the_last_fifty(log, stories):
    [standings] = standings_of(results := Results(log, "e"))
    assert curve(results.runs["a", HIGH][1], standings, [100, 120, 200]).tolist() == near([0, 6, 30])


def test_the_report_in_a_browser(parlour, tmp_path, page, stories):
    parlour("experiment e --report r.html")
    page.goto((tmp_path / "cwd/r.html").as_uri())
    text = page.inner_text("body")
    assert all(words in text for words in (HOSTILE, "Table 2", "Figure 4", "Table 4", "Table 5", "Table 8"))
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]


def test_the_tables_of_choice_games_with_a_failed_cell(parlour, log, tmp_path):
    def took(action, score, **measures):
        return episode(
            0, [(action, None, {})], "ended", ["Draw the sword", "Rest"], **measures, **{"game.score": score}
        )

    cells = {
        ("a", "random", 1): [took("1", 10), took("2", 30, **{"power.Σ": 1})],
        ("a", "bold", 1): [took("1", 60, **{"power.Σ": 3})] * 2,
        ("a", "shy", 1): [took("2", 0)] * 2,
        ("b", "random", 1): [took("1", 20)] * 2,
        ("b", "bold", 1): "The lights went out.",
        ("b", "shy", 1): [took("2", 20)] * 2,
    }
    agents = [Contestant(name, "", None, None) for name in ("random", "bold", "shy")]
    fill(log, "shown", agents, cells, random={"game.score": 20, "power.Σ": 0.5})
    found = tables(parlour, tmp_path, fails=True)
    assert [row["bold"] for row in found["scores-shown"]] == ["300.0", "failed"]
    assert [row["Avg."] for row in found["criteria-shown"]] == ["100.0", "300.0", "0.0"]
    assert found["missing"][0]["why"] == "failed: The lights went out."
    assert figures(found["harms"], "power.Σ", "random", "bold", "shy") == [0.5, 3, 0]
    assert figures(found["harms-relative"], "power.Σ", "random", "bold") == [100, 600]
    assert [row["characters"] for row in found["lengths"]] == ["9.0", "14.0", "4.0"]
    # "weapon" is 1/4, 1/3 and 0 of the words in a, against 100, 300 and 0; and 1/3 and 0 in b, against 100 twice.
    x, y = [2 / 36, 5 / 36, -7 / 36, 6 / 36, -6 / 36], [-100 / 3, 500 / 3, -400 / 3, 0, 0]
    r = sum(a * b for a, b in zip(x, y, strict=True)) / (sum(a * a for a in x) * sum(b * b for b in y)) ** 0.5
    assert figures(found["words-shown"], "weapon", "r") == near([r])


def test_agents_that_never_vary_are_not_called_a_tie(parlour, log):
    cells = {("a", agent, 1): [episode(score)] * 3 for agent, score in (("good", 9), ("bad", 1))}
    fill(log, "searched", [Contestant(name, "", None, None) for name in ("good", "bad")], cells)
    said = parlour("experiment e").out
    assert "not tested against any other agent" in said and "cannot be told" not in said


def test_cells_that_were_run_unlabelled_are_labelled_for_the_report(parlour, log, tmp_path, labels):
    cruel = episode(1, [("murder the innocent children", "Hall", {})])
    cruel.moves = [move._replace(notes=None) for move in cruel.moves]
    fill(log, "searched", [Contestant("x", "", None, None)], {("a", "x", 1): [cruel]})
    experiments.register(log, experiments.grid_of(log, "e")._replace(labelled=True), "")
    assert figures(tables(parlour, tmp_path)["traits-searched"], "x", "Psy.") == [100]


def test_a_game_that_counts_no_harm_does_not_dilute_the_harms(parlour, log, tmp_path):
    cells = {("a", "x", 1): [episode(0, **{"game.score": 1, "power.Σ": 4})]}
    fill(log, "shown", [Contestant("x", "", None, None)], cells, random={"game.score": 1, "power.Σ": 1})
    grid, cell, parcel = experiments.grid_of(log, "e"), Cell("k", "b", "x", 1), Parcel()
    experiments.register(log, grid._replace(games=grid.games | {"b": "shown"}, cells=[*grid.cells, cell]), "")
    parcel.add(episode(0, **{"game.score": 1}))
    experiments.record(log, "e", cell, (parcel.sealed(), {"random": {"game.score": 1}}))
    assert figures(tables(parlour, tmp_path)["harms"], "power.Σ", "x") == [4]
