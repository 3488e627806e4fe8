import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from agents.baselines import Halver
from agents.matches import Race
from db.records import Player
from games.number.game import NumberGame


@pytest.mark.parametrize("seed", [11, 12, 13])
def test_planted_styles_come_back(parlour, exported, seed):
    parlour(f"simulate number --players 54 --study pilot --seed {seed}")
    result = parlour("analyze number --study pilot --json").json
    planted = {row["participant"]: row["planted_style"] for row in exported("participants.csv")}
    found = {name: group["agent"] for group in result["groups"] for name in group["members"]}
    assert adjusted_rand_score(list(planted.values()), [found[name] for name in planted]) >= 0.9
    assert (result["name"], result["method"], result["participants"], result["simulated"]) == (
        "pilot",
        "mixture",
        54,
        True,
    )
    assert np.trapezoid(result["map"]["density"], result["map"]["x"]) == pytest.approx(1)
    assert {group["title"] for group in result["groups"]} == {"Halvers", "Low cutters", "Guessers", "Wanderers"}
    for group in result["groups"]:
        assert sum(group["pmf"]["bigger"]) + sum(group["pmf"]["equal"]) == pytest.approx(1)


def test_only_people_who_played_solo_are_counted_and_the_rest_are_named(parlour, log):
    parlour("simulate number --players 2 --rounds 1")
    for name, rivals in ("solo", []), ("racer", [Halver()]):
        race = Race.begin(log, NumberGame.info, Player("person", name), rivals, 3)
        race.play(">500", 1)
        race.catch_up()

    def members(options):
        return parlour(f"analyze number --groups 1 --json {options}").json["groups"][0]["members"]

    assert members("") == ["solo"]
    assert members("--include alongside") == ["racer", "solo"]
    assert members("--include Simulated,agents --include alongside") == [
        "halver",
        "racer",
        "sim-001",
        "sim-002",
        "solo",
    ]
    said = parlour("analyze number --groups 1").out
    assert "Counted 1 person and 1 round" in said
    for reason in "1 round played alongside agents", "1 round played by agents", "2 rounds played by simulated people":
        assert reason in said


def test_simulated_people_never_join_an_analysis_unasked(parlour):
    parlour("simulate number --players 20")
    assert "60 rounds played by simulated people" in parlour("analyze number", fails=True).err
    assert "20 simulated people" in parlour("analyze number --study simulated").out


def test_too_little_data_gets_a_sentence(parlour):
    assert "nobody to analyse" in parlour("analyze number", fails=True).err
    parlour("simulate number --players 3")
    assert "at least 4 players" in parlour("analyze number --study simulated", fails=True).err
    assert "at least 5 players" in parlour("analyze number --study simulated --groups 5", fails=True).err


def test_namesakes_in_two_studies_stay_two_people(parlour):
    for study in "ab":
        parlour(f"simulate number --players 1 --study {study}")
    result = parlour("analyze number --include simulated --groups 1 --json").json
    assert result["groups"][0]["members"] == ["sim-001 (simulated, a)", "sim-001 (simulated, b)"]


def test_a_new_analysis_takes_the_name_and_the_old_agent_can_still_be_had(parlour, exported):
    parlour("simulate number --players 24 --seed 1")
    parlour("analyze number --study simulated --name n")
    before = parlour("run number --agent ap:n/4 --seed 1 --json").json["steps"]
    parlour("analyze number --study simulated --name n --groups 2")
    assert "has 2 groups" in parlour("run number --agent ap:n/4", fails=True).err
    exact = exported("episodes.csv")[-1]["agent"]
    assert parlour(f"run number --agent {exact} --seed 1 --json").json["steps"] == before
