import os
import shutil
import signal
import time
from pathlib import Path

import psutil

from games import library

STORY = Path(library.__file__).with_name("bundled") / "lamplighter.z5"


async def open_story(ada):
    await ada.press("p", "down", "enter")
    await ada.sees("Lamplighter's Lodge")


async def test_reading_completing_recalling_and_undoing(user, sql):
    async with user() as ada:
        await open_story(ada)
        await ada.sees("more lines: PgDn or Enter")
        await ada.press("enter")
        await ada.sees("a sausage and a blanket")
        await ada.press(*"take sau", "tab", "enter")
        await ada.sees("> take sausage")
        await ada.press("enter")
        await ada.enters("echo [b]x[/b]")
        await ada.sees("> echo [b]x[/b]")
        await ada.press("up", "up", "enter")
        await ada.sees("already have")
        for move in ("east", "south", "swim", "swim"):
            await ada.enters(move)
        await ada.sees("The story is over")
        await ada.enters("undo")
        await ada.sees("you carried on from here")
        await ada.press(*["pageup"] * 12)
        await ada.sees("Tonight Nether Wick")
    assert [action for (action,) in sql("SELECT action FROM steps")][:4] == [
        "take sausage",
        "",
        "echo [b]x[/b]",
        "take sausage",
    ]
    assert sql("SELECT end, parent_step FROM episodes") == [("lost", None), ("open", 7)]


async def test_options_are_listed_chosen_and_logged(user, sql):
    async with user() as ada:
        await open_story(ada)
        await ada.press("ctrl+o")
        await ada.sees("│east")
        await ada.press("down", "down", "enter")
        await ada.sees("Tallow Lane")
    [(action, state)] = sql("SELECT action, state FROM steps")
    assert action == "east" and '"saw_options":true' in state


async def test_a_move_does_not_wait_for_the_options(user, emulators):
    earlier = set(emulators())
    async with user() as ada:
        await open_story(ada)
        own = set(emulators()) - earlier
        await ada.press("ctrl+o")
        await ada.sees("│east")
        [scout] = set(emulators()) - own - earlier
        scout.suspend()
        await ada.enters("east")
        await ada.enters("north")
        await ada.sees("Moves 2", seconds=10)
        await ada.sees("Looking…")
        scout.resume()
    assert not [each for each in emulators() if each.pid in {process.pid for process in own}]


async def test_watching_and_replaying_a_story(user):
    async with user(size=(160, 50)) as ada:
        await ada.press("w", "down", "enter", "end", "space", "up", "space", "enter", "right", "right")
        await ada.sees("odds of last move")
        await ada.sees("> take pole")
        await ada.press("escape", "h", "enter", "end")
        await ada.sees("Replay › The Last Lamplighter")
        await ada.sees("> read letter")


async def test_a_story_is_added_from_the_play_screen_and_replays_once_it_is_gone(user, tmp_path, home):
    shutil.copy(STORY, tmp_path / "tale.z5")
    async with user() as ada:
        await ada.press("p", "end", "enter", "end", "enter")
        await ada.enters(str(tmp_path / "tale.z5"))
        await ada.sees("Added: tale.")
        await ada.press("enter", "end", "enter")
        await ada.enters("east")
        await ada.sees("Tallow Lane")
        shutil.rmtree(home / "games")
        await ada.press("escape", "h", "enter", "end")
        await ada.sees("the game is no longer there")
        await ada.sees("Tallow Lane")


def test_a_story_resumes_after_kill_9_with_its_rival(tmux, executable, emulators):
    tmux.start(executable, "play", "lamplighter", "--with", "walkthrough", size=(160, 50))
    tmux.wait_for("Moves 0")
    tmux.keys("take pole", "Enter", "east", "Enter", "undo", "Enter")
    tmux.wait_for("you carried on from here")
    tmux.wait_for("Score 4")
    left = emulators(tmux.pid)
    os.kill(tmux.pid, signal.SIGKILL)
    tmux.socket += "2"
    tmux.start(executable, "play", "lamplighter", size=(160, 50))
    tmux.wait_for("Resumed")
    tmux.wait_for("Score 4")
    tmux.keys("inventory", "Enter")
    tmux.wait_for("carrying")
    assert len(left) == 2 and not any(each.is_running() and each.status() != "zombie" for each in left)


def test_the_app_ends_when_its_terminal_does_even_with_no_hang_up_signal(tmux, executable):
    tmux.start(f"trap '' HUP; {executable} play number; true")
    tmux.wait_for("1000 left")
    [app] = psutil.Process(tmux.pid).children()
    tmux("kill-server")
    until = time.monotonic() + 10
    while app.is_running() and app.status() != "zombie" and time.monotonic() < until:
        time.sleep(0.1)
    survived = time.monotonic() >= until
    if survived:
        app.kill()
    assert not survived
