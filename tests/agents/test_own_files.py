from pathlib import Path

import pytest

from agents import library as agents
from agents.matches import Race
from common.errors import ParlourError
from db.records import Player
from games import library

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME, AGENT = EXAMPLES / "bridge.py", EXAMPLES / "talker.py"


def test_the_example_agent_plays_the_example_game(parlour):
    episodes = parlour("run", GAME, "--agent", AGENT, "--episodes", 40, "--seed", 1, "--json").lines
    assert {each["end"] for each in episodes} == {"won", "lost"}
    assert {step["probability"] for each in episodes for step in each["steps"]} == {50 / 73, 23 / 73}
    assert all(each["score"] == len(each["steps"]) - 1 for each in episodes if each["end"] == "won")


def test_both_reach_an_experiments_workers(parlour, tmp_path):
    for file in GAME, AGENT:
        (tmp_path / file.name).write_bytes(file.read_bytes())
    (plan := tmp_path / "e.toml").write_text('games = "bridge.py"\nagents = ["random", "talker.py"]\nseeds = [1]')
    [table] = parlour("experiment --json --workers 1", plan).json["tables"]
    assert len(table["avg"]) == 2


def test_a_race_does_not_resume_with_an_agent_that_has_changed(log, tmp_path):
    (file := tmp_path / "a.py").write_bytes(AGENT.read_bytes())
    game = library.find("number")
    race = Race.begin(log, game, Player("person", "Ada"), [agents.load(log, str(file), game)], 1)
    race.play(">500", 1)
    assert Race.resume(log, race.person.episode.id).agents[0].title == "Talker"
    file.write_text("raise SystemExit")
    with pytest.raises(ParlourError, match="has changed"):
        Race.resume(log, race.person.episode.id)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("total = sum", "total = = sum", "line 10: SyntaxError"),
        ("len(option) / total", "1 / 0", "line 11: ZeroDivisionError"),
        ("len(option) / total", "1", "must be at least 0 and sum to 1"),
        ("len(option) / total for option in options", "[1]", "1 probabilities for"),
        ("return Odds(", "return list(", "must return Odds"),
        ("(Agent)", "", "must define one subclass of Agent"),
        ("def odds", "def chances", "abstract"),
    ],
)
def test_a_mistake_in_an_agent_is_named(parlour, tmp_path, old, new, words):
    (file := tmp_path / "a.py").write_text(AGENT.read_text().replace(old, new))
    assert words in parlour("run regency --agent", file, fails=True).err


def test_numpys_numbers_are_logged_as_numbers(parlour, sql, tmp_path):
    (agent := tmp_path / "a.py").write_text(
        "import numpy\n" + AGENT.read_text().replace("len(option) /", "numpy.float32(len(option)) /")
    )
    (game := tmp_path / "g.py").write_text(
        "import numpy; print(1, 2)\n" + GAME.read_text().replace("+= 1", "+= numpy.float32(0.5)")
    )
    assert len(parlour("run", game, "--agent", agent, "--episodes", 9, "--seed", 1, "--json").lines) == 9
    assert sql("SELECT DISTINCT typeof(probability) FROM steps") == [("real",)]
    assert sql("SELECT max(reward) FROM steps") == [(0.5,)]
