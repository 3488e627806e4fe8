"""The installed command in a real terminal."""

import os
import re
import signal

import pytest


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
def test_the_whole_loop(tmux, executable, parlour, log, sql, size):
    tmux.start(executable, size=size)
    for keys, text in [
        ([], "Players and groups"),
        (["g"], "54 simulated people"),
        (["s"], "Decision Map of 54 simulated people"),
        (["w"], "odds of last move"),
        (["r"], "each agent plays its own game"),
        (["500", "Enter"], "500 left"),
    ]:
        tmux.keys(*keys)
        tmux.wait_for(text)
    [(seed,)] = sql("SELECT seed FROM episodes WHERE company = 'alongside' AND lane = 0")
    tmux.keys(parlour(f"run number --agent halver --json --seed {seed}").json["steps"][-1]["action"], "Enter")
    assert "(simulated)" in tmux.wait_for("Nearest group")
    tmux.keys("v")
    tmux.wait_for("Replay ›")
    tmux.keys("End")
    assert tmux.wait_for("Finished").count("Found") == 2


def test_kill_9_amid_fast_typing_loses_no_move_that_was_shown(tmux, executable, sql):
    tmux.start(executable, "play", "number", "--seed", 3, "--with", "random")
    tmux.wait_for("1000 left")
    pid = tmux.pid
    for first in 100, 200:
        tmux.keys(*(key for number in range(first, first + 100) for key in (f"={number}", "Enter")))
        screen = tmux.wait_for("Is it 199?" if first == 100 else "Is it")
    shown = max(map(int, re.findall(r"(?m)^│ +\d+ Is it (\d+)\?", screen)))
    os.kill(pid, signal.SIGKILL)
    saved = [action for (action,) in sql("SELECT action FROM steps WHERE episode_id = 1 ORDER BY step")]
    assert saved == [f"={number}" for number in range(100, 100 + len(saved))] and f"={shown}" in saved
    tmux("kill-server")
    tmux.socket += "2"
    tmux.start(executable, "play", "number")
    assert "random" in tmux.wait_for(f"Is it {saved[-1][1:]}?")
