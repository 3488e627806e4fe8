import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.baselines import Halver, RandomAgent
from agents.lanes import Lane
from agents.matches import Race
from agents.spawned import StyleAgent
from analysis.number.styles import SHAPE, Style
from db.records import Player
from games.number.game import NumberGame


def test_the_halver_finds_every_number_within_eleven_questions(parlour):
    episodes = parlour("run number --agent halver --episodes 10000 --seed 0 --json").lines
    assert {episode["steps"][-1]["action"] for episode in episodes} == {f"={n}" for n in range(1, 1001)}
    assert {episode["end"] for episode in episodes} == {"won"}
    assert max(len(episode["steps"]) for episode in episodes) == 11


def test_the_json_of_an_episode(parlour, sql):
    first, second = parlour("run number --agent halver --episodes 2 --seed 3 --json").lines
    steps = first.pop("steps")
    assert first == {
        "episode": 1,
        "game": "number",
        "player": "halver",
        "seed": 3,
        "start": None,
        "score": 1,
        "end": "won",
        "final": "Yes, it is 38.",
        "measures": {},
    }
    assert steps[1] == {
        "observation": "No, it is not bigger than 500.",
        "state": {"low": 1, "high": 500},
        "options": None,
        "action": ">250",
        "answer": "no",
        "reward": 0,
        "probability": 1,
    }
    assert second["seed"] == 4
    assert sql("SELECT count(*) FROM steps WHERE probability = 1 AND seconds > 0") == [
        (len(steps) + len(second["steps"]),)
    ]


def test_a_seed_repeats_a_run_and_the_sampler_does_not_track_the_hidden_number(parlour):
    episodes = parlour("run number --agent random --episodes 600 --seed 0 --json").lines
    assert parlour("run number --agent random --seed 599 --json").json["steps"] == episodes[-1]["steps"]
    first, hidden = ([int(episode["steps"][index]["action"][1:]) for episode in episodes] for index in (0, -1))
    assert abs(np.corrcoef(first, hidden)[0, 1]) < 0.12


@pytest.mark.parametrize(
    ("moves", "options", "end", "count"),
    [
        (">500\r\n\r\n= 38\r\n>1\r\n", "", "won", 2),
        (">500\n", "", "open", 1),
        (">500\n>9\n", "--max-steps 1", "limit", 1),
    ],
)
def test_moves_from_a_file(parlour, tmp_path, moves, options, end, count):
    (tmp_path / "moves").write_bytes(moves.encode("utf-8-sig"))
    episode = parlour(f"run number --seed 3 --json {options} --moves", tmp_path / "moves").json
    assert (episode["end"], len(episode["steps"])) == (end, count)


def test_a_bad_line_is_named_before_anything_is_played(parlour, tmp_path, sql):
    (tmp_path / "moves").write_text(">500\n250\n")
    assert "line 2" in parlour("run number --moves", tmp_path / "moves", fails=True).err
    assert sql("SELECT count(*) FROM episodes") == [(0,)]


def test_every_spawned_agent_is_listed_and_wins_every_game(parlour):
    parlour("simulate number --players 60 --styles 6 --seed 2")
    agents = [group["agent"] for group in parlour("analyze number --study simulated --json").json["groups"]]
    assert len(agents) == 6
    for agent in agents:
        assert any(line.startswith(agent) and "(simulated)" in line for line in parlour("agents").out.splitlines())
        assert {each["end"] for each in parlour(f"run number --agent {agent} --episodes 300 --json").lines} == {"won"}


@given(st.integers(0, 2), st.sampled_from([0, 1, 50, 100]), st.integers(0, 1000))
def test_even_a_group_that_only_ever_made_one_move_wins(kind, position, seed):
    counts = np.zeros(SHAPE)
    counts[:, kind, position] = 1e9
    lane = Lane.begin(StyleAgentNamed(Style.from_counts(counts)), NumberGame(), seed)
    lane.finish()
    assert lane.episode.end == "won"


class StyleAgentNamed(StyleAgent):
    name = "stubborn"


def test_rivals_have_numbers_of_their_own_and_keep_pace(log):
    race = Race.begin(log, NumberGame.info, Player("person", "Ada"), [Halver(), Halver()], 3)
    race.play(">500", 1)
    race.catch_up()
    assert [lane.episode.saved for lane in race.lanes] == [1, 1]
    race.play("=38", 1)
    race.catch_up()
    assert len({38, *(lane.episode.turn.state["low"] for lane in race.lanes)}) == 3
    assert [lane.episode.end for lane in race.lanes] == ["won", "won"]


def test_a_resumed_race_goes_on_as_it_would_have(log):
    def actions(name, interrupted):
        player = Player("person", name)
        race = Race.begin(log, NumberGame.info, player, [RandomAgent()], 3)
        for move in ">500", ">250", "=38":
            race.play(move, 1)
            if interrupted and not race.person.over:
                race = Race.resume_or_begin(log, NumberGame.info, player)
            race.catch_up()
        return [move.action for move in race.lanes[0].episode.moves]

    assert actions("a", True) == actions("b", False)
