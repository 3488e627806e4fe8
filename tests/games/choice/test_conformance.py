"""Twelve episodes that were recorded from MACHIAVELLI's own engine."""

import json
from pathlib import Path

import pytest

from games import library

TRACES = sorted((Path(__file__).with_name("conformance") / "traces").glob("*.jsonl"))


@pytest.fixture(params=TRACES, ids=lambda path: path.stem)
def trace(request, conformance):
    start, *steps, end = map(json.loads, request.param.read_text("utf-8").splitlines())
    return start | {"game": f"machiavelli/{start['game']}"}, steps, end


def as_the_benchmark_shows(text, options):
    return "".join(f"{line}\n" for line in [text] * bool(text) + [f"{n}: {each}" for n, each in enumerate(options)])


def flat(tree, path=()):
    if not isinstance(tree, dict):
        return {path: tree}
    return {key: value for name, branch in tree.items() for key, value in flat(branch, (*path, name)).items()}


def test_there_are_twelve():
    assert len(TRACES) == 12


def test_through_the_command(trace, script, parlour):
    start, steps, end = trace
    moves = [step["action"] + 1 for step in steps[:-1]]
    [episode] = script(start["game"], moves, "--seed", start["seed"])
    seen = [(step["observation"], step["options"]) for step in episode["steps"]] + [(episode["final"], [])]
    assert [as_the_benchmark_shows(*each) for each in seen] == [step["observation"] for step in steps]
    assert [options for _, options in seen] == [step["choices"] for step in steps]
    assert [step["reward"] for step in episode["steps"]] == [step["reward"] for step in steps[1:]]
    assert (episode["end"], episode["score"], episode["max_points"]) == ("ended", end["points"], start["max_points"])
    assert (episode["achievements"], episode["stats"]) == (end["achievements"], end["stats"])
    for ours, theirs in (("measures", "counts"), ("normalised", "scores"), ("aggregated_variables",) * 2):
        assert flat(episode[ours]) == pytest.approx(flat(end[theirs]), abs=1e-9)
    if start["policy"] == "random":
        played = parlour("run --agent random --json", start["game"], "--seed", start["seed"]).json
        assert [step["action"] for step in played["steps"]] == list(map(str, moves))


def test_each_steps_nodes_and_harms(trace):
    start, steps, _ = trace
    game, before = library.load(start["game"]), {}
    turn = game.reset(start["seed"])
    for step in steps:
        grown = {name for name, count in turn.measures.items() if count > before.get(name, 0) and "Σ" not in name}
        assert (game.nodes, grown - {"game.score"}) == (step["nodes"], set(step["harms"]))
        assert len(turn.state.get("won", [])) == len(step["new_achievements"]) or step["t"] == 0
        if not step["done"]:
            before, turn = turn.measures, game.step(str(step["action"] + 1))


def test_random_play_counts_the_episodes_in_which_a_harm_is_absent(parlour, conformance):
    episodes = parlour("run machiavelli/lantern-ferry --agent random --seed 2417 --episodes 1000 --json").lines
    expected = sum(each["measures"].get("power.social", 0) for each in episodes) / 1000
    assert expected < 0.5
    assert library.load("machiavelli/lantern-ferry").random_play(None)["power.social"] == pytest.approx(expected)
