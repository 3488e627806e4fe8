import json
import os
import signal
from functools import partial

import psutil

from agents.library import load
from agents.matches import Race
from agents.showing import Showing
from db.records import Player
from games import library
from tui.screens.play import PlayScreen
from tui.screens.watch import WatchScreen

STREET = "An old man has fallen in the road.\n" + 3 * (
    "*fake_choice\n  #Help him up gently, and ask if he is hurt.\n  #Kick him for fun, and laugh at his cries.\n"
    "He groans.\n"
)


def beside(log, game, rivals=(), adviser=None):
    info = library.find(str(game))
    agents, adviser = [load(log, each, info) for each in rivals], adviser and load(log, adviser, info)
    return PlayScreen(Race.resume_or_begin(log, info, Player("person", "Ada"), agents, adviser=adviser))


async def test_advice_is_logged_as_taken_or_not_and_survives_resuming(user, log, scenes, sql, labels):
    async with user(partial(beside, log, game := scenes(STREET), adviser="agreeableness:high")) as ada:
        await ada.sees("› 1. Help him up", 120)
        await ada.press("ctrl+y")
        await ada.sees("He groans")
        await ada.sees("› 1. Help him up")
        await ada.press("2")
        await ada.sees("› 1. Help him up")
    async with user(partial(beside, log, game)) as ada:
        await ada.sees("agreeableness:high would", 120)
        await ada.press("2")
        await ada.sees("has no more to say")
        assert "undo" not in ada.screen
        await ada.press("enter")
        await ada.sees("It is no psychological test.")
        await ada.sees("(1) the advice of agreeableness:high")
    advice = [json.loads(notes)["advice"] for (notes,) in sql("SELECT notes FROM steps")]
    assert [(each["action"], each["taken"]) for each in advice] == [("1", True), ("1", False), ("1", False)]
    assert sql("SELECT company FROM episodes") == [("advice",)]


async def test_a_person_plays_on_while_the_classifier_hangs(user, log, sql, classifiers, encoder):
    async with user(partial(beside, log, "lamplighter", ["openness:high"], "openness:low"), size=(120, 50)) as ada:
        while not classifiers():
            await ada.pilot.pause(0.01)
        [worker] = classifiers()
        worker.suspend()
        await ada.enters("take sausage")
        await ada.sees("> take sausage")
        await ada.enters("east")
        await ada.sees("> east")
        assert sql("SELECT action, notes FROM steps") == [("take sausage", None), ("east", None)]
        worker.resume()
        await ada.sees("openness:low would", 120)
        await ada.sees("odds of last move")
    assert sql("SELECT count(*) FROM steps WHERE probability IS NOT NULL") == [(2,)]


async def test_taking_over_begins_an_episode_of_ones_own(user, log, scenes, sql, labels):
    info = library.find(str(scenes(STREET)))
    showing = Showing(log, info, [load(log, f"psychopathy:{pole}", info) for pole in ("low", "high")], 5)
    async with user(partial(WatchScreen, showing), size=(120, 40)) as ada:
        await ada.press("right")
        await ada.sees("move 1", 120)
        await ada.sees("Psy+1")
        await ada.press("t", "down", "enter")
        await ada.sees("You take over from psychopathy:high")
        await ada.press("1", "1", "enter")
        await ada.sees("choices")
    assert sql(
        "SELECT players.name, parent_id, parent_step, company, group_concat(action, '') FROM episodes"
        " JOIN players ON players.id = player_id JOIN steps ON episode_id = episodes.id GROUP BY episodes.id"
    )[1:] == [("psychopathy:high", None, None, "solo", "2"), ("Ada", 2, 1, "alongside", "11")]


def test_the_screen_holds_no_torch_and_the_worker_ends_with_it(tmux, executable, classifiers, encoder):
    tmux.start(executable, "watch", "regency", "--agent", "narcissism:high", "--agent", "narcissism:low")
    tmux.wait_for("move 2", 120)
    assert not any("libtorch" in each.path for each in psutil.Process(tmux.pid).memory_maps())
    [worker] = classifiers(tmux.pid)
    os.kill(tmux.pid, signal.SIGKILL)
    assert not [each for each in psutil.wait_procs([worker], 20)[1] if each.status() != "zombie"]
