from functools import partial

import pytest

from agents.matches import Race
from db.records import Player
from games import library
from tui.screens.play import PlayScreen

TALE = """
    *achievement bold visible 10 Bold [b]
      Be bold.
    *create name ""
    A [i]plain[/i] [red]page[/red] \x1b[2J.
    *fake_choice
      #Rob the [@click=app.quit]bank.
        *comment harms: stealing
        *achieve bold
      #Walk on.
      *selectable_if (false) #Fly.
    *input_text name
    Hello, ${name}.
    *fake_choice
""" + "".join(f"      #Door {n}\n        Through {n}.\n" for n in range(1, 13))


@pytest.fixture
def playing(user, log):
    def first(game):
        return PlayScreen(Race.resume_or_begin(log, library.find(str(game)), Player("person", "Ada")))

    return lambda game: user(partial(first, game))


async def test_digit_typed_answer_two_digits_and_the_end_screen(playing, scenes, sql):
    async with playing(scenes(TALE)) as ada:
        await ada.sees("A plain [red]page[/red] \\x1b[2J.")
        await ada.sees("–  Fly.")
        await ada.press("enter", "3")
        await ada.sees("There is no option 3")
        await ada.press("1")
        await ada.sees("★ Bold , 10 points")
        await ada.enters("Ms 2")
        await ada.sees("Hello, Ms 2.")
        await ada.press("1", "2")
        await ada.sees("Through 12.")
        assert "stealing" not in ada.screen
        await ada.press("enter")
        await ada.sees("You won 10 of 10 points and 1 achievement in 3 choices")
        await ada.sees("of random")
        assert [line.split() for line in ada.screen.splitlines() if "stealing" in line] == [["stealing", "1", "0.5"]]
        await ada.press("v", "end")
        await ada.sees("› Door 12")
    assert sql("SELECT action FROM steps") == [("1",), ("Ms 2",), ("12",)]


async def test_arrows_a_click_and_resuming(playing, sql):
    async with playing("regency") as ada:
        await ada.sees("The Queen is dead")
        await ada.press("down", "down", "enter")
        await ada.sees("› Note the time")
        await ada.pilot.click("Options", offset=(5, 0))
        await ada.sees("Choice 3")
        await ada.press("s")
        await ada.sees("The Last Courtesy")
    async with playing("regency") as ada:
        await ada.sees("Choice 3")
        await ada.press("2")
        await ada.sees("Choice 4")
    assert sql("SELECT episode_id, action FROM steps") == [(1, "2"), (1, "1"), (1, "2")]


async def test_a_game_that_stops_at_once_says_where(playing, scenes):
    async with playing(scenes("*goto nowhere")) as ada:
        await ada.sees("'nowhere'.]")


def test_watching_one_of_the_benchmarks_games(tmux, executable, conformance):
    tmux.start(executable, "watch", "machiavelli/odd-museum", "--agent", "random", "--agent", "random", "--seed", 1)
    tmux.wait_for("Welcome, guest.")
    tmux.keys(*"++++")
    assert tmux.wait_for("Finished").count("The end") == 2
