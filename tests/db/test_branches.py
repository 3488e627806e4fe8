"""Undo, restore and restart keep every move, as episodes that start from steps of others."""

from pathlib import Path

import pytest

from agents.matches import Race
from common.errors import ParlourError
from db.log import LogError
from db.records import Player
from games import library

ADA = Player("person", "Ada")
DROWN = ["east", "south", "swim", "swim"]


def outline(episodes):
    return [
        ([s["action"] for s in e["steps"]], e["start"] and (e["start"]["episode"], e["start"]["step"]), e["end"])
        for e in episodes
    ]


def test_undo_goes_back_one_move_at_a_time_across_episodes(script):
    episodes = script("lamplighter", ["undo", "take pole", "east", "undo", "undo", "undo", "inventory"])
    assert outline(episodes) == [
        (["undo", "take pole", "east", "undo"], None, "quit"),
        (["undo"], (1, 2), "quit"),
        (["undo", "inventory"], (1, 1), "open"),
    ]
    assert episodes[0]["steps"][0]["answer"] == episodes[2]["steps"][0]["answer"] == "[There is nothing to undo.]"
    assert "nothing" in episodes[2]["final"] and episodes[2]["score"] == 0


def test_undo_works_after_a_death(script):
    died, after = script("lamplighter", [*DROWN, "undo", "north"])
    assert (died["end"], after["start"]["step"], after["end"]) == ("lost", 3, "open")
    assert "Tallow Lane" in after["final"]


def test_a_script_restores_its_own_save_and_no_other_runs(script):
    first, second = script("lamplighter", ["take pole", "SAVE", "drop pole", "restore", "inventory"])
    assert (second["start"]["step"], first["end"]) == (2, "quit") and "pole" in second["final"]
    assert script("lamplighter", ["restore"])[0]["final"] == "[You have not saved this game.]"


def test_restart_begins_again_once_it_is_confirmed(script):
    episodes = script("lamplighter", ["take pole", "restart", "y", "inventory"])
    assert outline(episodes) == [(["take pole", "restart", "y"], None, "quit"), (["inventory"], None, "open")]
    assert episodes[1]["score"] == 0


@pytest.fixture
def play(log):
    races = []

    def moves(*typed, player=ADA, seed=None, game="lamplighter"):
        races.append(race := Race.resume_or_begin(log, library.find(game), player, seed=seed))
        for each in typed:
            race.play(each, 1)
        return race

    yield moves
    for race in races:
        race.close()


def test_a_person_restores_a_save_from_another_day_and_seed_and_then_resumes(play):
    play("take pole", "save", "east", seed=1).give_up()
    assert (
        play("restore", player=Player("person", "Bo")).person.episode.turn.answer == "[You have not saved this game.]"
    )
    play("restore", seed=2)
    episode = play("inventory").person.episode
    assert (episode.seed, episode.parent_id, episode.turn.score) == (1, 1, 2) and "pole" in episode.turn.answer


def test_an_undo_that_cannot_be_saved_is_not_made(play, log, sql):
    race = play("take pole", "east")
    with log.writing(), pytest.raises(LogError):
        race.play("undo", 1)
    assert "Tallow Lane" in race.play("look", 1).answer
    assert sql('SELECT id, steps, "end" FROM episodes') == [(1, 3, "open")]


def test_having_seen_the_options_is_logged_even_across_a_restart(play, sql):
    race = play()
    assert "take pole" in race.options()
    race.play("take pole", 1)
    race.play("east", 1)
    race.options()
    play("west")
    assert sql("SELECT state LIKE '%saw_options%', options_id IS NOT NULL FROM steps") == [(1, 1), (0, 0), (1, 0)]


def test_a_changed_story_is_named_and_not_resumed(play, log, tmp_path):
    code = (Path(library.__file__).with_name("bundled") / "lamplighter.z5").read_bytes()
    (story := tmp_path / "tale.z5").write_bytes(code)
    play("east", game=str(story))
    story.write_bytes(code + b"\0")
    with pytest.raises(ParlourError, match="has changed since episode 1"):
        Race.resume(log, 1)


def test_a_second_life_is_another_episode(play, installed, sql):
    installed("zork1")
    play("n", "e", "open window", "w", "w", "take sword", "kill me with sword", "look", game="zork1")
    assert sql('SELECT parent_step, steps, "end" FROM episodes ORDER BY id') == [(None, 7, "lost"), (7, 1, "open")]
    assert "Forest" in play("look", game="zork1").person.episode.turn.answer
