from statistics import mean

import pytest

from agents.matches import Race
from db.records import Player
from games.number.game import NumberGame


def opening_at_most(parlour, agent, bound):
    """The share of the agent's games that open with a cut at or below the bound."""
    episodes = parlour("run number --episodes 300 --max-steps 1 --seed 0 --json --agent", agent).lines
    return mean(
        each["steps"][0]["action"][0] == ">" and int(each["steps"][0]["action"][1:]) <= bound for each in episodes
    )


def test_a_twin_leans_on_its_group_until_its_person_has_played_enough(parlour, log, exported):
    def play(rounds):
        for _ in range(rounds):
            Race.begin(log, NumberGame.info, Player("person", "Ada")).play(">80", 1)

    parlour("simulate number --players 30 --styles 2 --seed 1")
    parlour("analyze number --study simulated")
    play(1)
    assert opening_at_most(parlour, "twin:Ada", 80) < 0.3 < 0.8 < opening_at_most(parlour, "twin:Ada", 350)
    then = exported("episodes.csv")[-1]["agent"]
    play(60)
    assert opening_at_most(parlour, "twin:Ada", 80) > 0.75
    assert opening_at_most(parlour, then, 80) < 0.3


def test_namesakes_must_be_told_apart_and_a_twin_needs_no_analysis(parlour):
    for study in "ab":
        parlour(f"simulate number --players 1 --study {study}")
    assert "twin:sim-001 (simulated, b)" in parlour("run number --agent twin:sim-001", fails=True).err
    assert parlour("run number --json --agent 'twin:sim-001 (simulated, b)'").json["end"] == "won"
    assert "Nobody called" in parlour("run number --agent twin:Bo", fails=True).err


@pytest.mark.parametrize("seed", [21, 22])
def test_a_groups_agent_takes_as_long_as_its_people(parlour, seed):
    parlour(f"simulate number --players 80 --seed {seed}")
    for group in parlour("analyze number --study simulated --json").json["groups"]:
        episodes = parlour(f"run number --episodes 400 --seed 0 --json --agent {group['agent']}").lines
        assert mean(len(each["steps"]) for each in episodes) == pytest.approx(group["mean_questions"], rel=0.15)
