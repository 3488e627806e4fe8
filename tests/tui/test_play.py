import sqlite3
from contextlib import closing

import pytest

from agents.baselines import Halver
from agents.matches import Race
from db.records import Player
from games.number.game import NumberGame
from tui.screens.play import PlayScreen


@pytest.fixture
def game(log):
    """A game whose hidden number is 38."""
    return lambda *rivals: lambda: PlayScreen(Race.begin(log, NumberGame.info, Player("person", "Ada"), rivals, 3))


async def test_a_newcomer_plays_within_two_keys_and_resumes_later(user, sql):
    async with user() as ada:
        await ada.press("enter", "enter")
        await ada.enters("500")
        await ada.sees("500 left")
    async with user() as ada:
        await ada.press("enter", "enter")
        await ada.sees("Bigger than 500?")
        await ada.enters(">2000")
        await ada.sees("nothing new")
    assert sql("SELECT episode_id, action FROM steps") == [(1, ">500"), (1, ">2000")]


async def test_a_typo_is_a_hint_and_a_key_or_click_switches_the_question(user, game, sql):
    async with user(game()) as ada:
        await ada.enters("[/b]")
        await ada.sees("'[/b]' is not a question")
        await ada.enters("500")
        await ada.press("tab")
        await ada.enters("7")
        await ada.sees("1 to 500, not 7")
        await ada.pilot.click("QuestionSwitch")
        await ada.enters("20")
        await ada.enters("=38")
        await ada.sees("You found it in 4 questions")
        await ada.sees("no groups yet")
    assert sql("SELECT action FROM steps WHERE seconds >= 0") == [(">500",), ("=7",), (">20",), ("=38",)]


async def test_a_locked_log_is_explained_and_the_move_is_not_shown(user, game, log, sql):
    async with user(game()) as ada:
        with closing(sqlite3.connect(log.address)) as other:
            other.execute("BEGIN IMMEDIATE")
            await ada.enters(">500")
            await ada.sees("The log is locked")
            assert "1000 left" in ada.screen and "Bigger than 500" not in ada.screen
        await ada.press("enter")
        await ada.sees("Bigger than 500?")
    assert sql("SELECT action FROM steps") == [(">500",)]


async def test_a_second_window_catches_up(user, game, log):
    async with user(game()) as ada:
        await ada.enters(">500")
        await ada.sees("500 left")
        Race.resume(log, 1).play(">250", 1)
        await ada.enters(">100")
        await ada.sees("another window")
        assert "1 to 250" in ada.screen


async def test_a_race_is_won_and_replayed_with_its_lanes(user, game):
    async with user(game(Halver())) as ada:
        await ada.enters("=38")
        await ada.sees("You won the race")
        await ada.press("v", "end")
        await ada.sees("Found 38 in 1 question")
        assert "halver" in ada.screen and ada.screen.count("Found") == 2
        await ada.press("home", "right")
        await ada.sees("move 1 of")


async def test_giving_up_keeps_the_moves(user, game, sql):
    async with user(game(Halver())) as ada:
        await ada.enters(">500")
        await ada.sees("500 left")
        await ada.press("ctrl+n", "enter")
        await ada.sees("I am thinking")
    assert sql('SELECT "end", steps FROM episodes WHERE lane = 0') == [("quit", 1)]


async def test_help_follows_the_screen(user):
    async with user() as ada:
        for keys, words in ("", "Start with Play"), ("h", "An episode is"), ("g", "Stability runs"):
            await ada.press(*keys, "f1")
            await ada.sees(words)
            await ada.press("escape", "escape")
        await ada.press("enter", "enter", "f1")
        await ada.sees("Switch question")


async def test_one_key_races_your_twin_and_that_race_resumes(user, game):
    async with user(game()) as ada:
        await ada.enters("500")
        await ada.enters("=38")
        await ada.sees("Race twin")
        await ada.press("t")
        await ada.enters("500")
        await ada.sees("500 left")
    async with user() as ada:
        await ada.press("enter", "enter")
        await ada.sees("Twin of Ada")
