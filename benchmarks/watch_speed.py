"""Four personalities in a story at full speed, with an empty label cache: their pace, and how fast a key is answered.

Usage: watch_speed.py [STORY]. The default, zork1, needs `parlour games get jericho`. The key is `-` or `+`, which
changes the speed that the screen shows; it is timed while the agents play, and then while they are paused.
Only time in which all four are alive counts: when one dies, a new game is begun.
"""

import os
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from screens import PARLOUR, Terminal

from games import library

AGENTS = "openness:high", "psychopathy:high", "agreeableness:high", "neuroticism:high"
PRESSES = 150


def press(terminal, count):
    key, answer = (b"+", "30 a second") if count % 2 else (b"-", " 8 a second")
    terminal.drain(random.uniform(0.1, 0.2))
    pressed = time.perf_counter()
    os.write(terminal.end, key)
    return terminal.wait_for(answer) - pressed


def progress(home):
    """Moves that the newest four agents have each made, and whether all play on."""
    query = "SELECT (SELECT count(*) FROM steps WHERE episode_id = e.id), end FROM episodes e ORDER BY id DESC LIMIT 4"
    with closing(sqlite3.connect(f"{home}/parlour.db")) as log:
        counts, ends = zip(*log.execute(query), strict=True)
    return min(counts), set(ends) == {"open"}


def playing(terminal, home):
    times, moves, seconds = [], 0, 0
    while True:
        (before, alive), began = progress(home), time.perf_counter()
        after = before
        while alive and len(times) < PRESSES:
            times.append(press(terminal, len(times)))
            after, alive = progress(home)
        moves, seconds = moves + after - before, seconds + time.perf_counter() - began
        if len(times) == PRESSES:
            return times, moves / seconds
        os.write(terminal.end, b"n")
        terminal.wait_for("starting")
        terminal.wait_for("move 1")


if __name__ == "__main__":
    agents = [word for agent in AGENTS for word in ("--agent", agent)]
    with tempfile.TemporaryDirectory() as home:
        Path(home, "games").symlink_to(library.folder())
        with Terminal([PARLOUR, "watch", (sys.argv[1:] or ["zork1"])[0], "--seed", "1", *agents], home) as terminal:
            loaded = terminal.wait_for("move 1") - terminal.began
            os.write(terminal.end, b"++++")
            busy, pace = playing(terminal, home)
            os.write(terminal.end, b" ")
            terminal.drain(3)
            idle = [press(terminal, count) for count in range(PRESSES)]
    print(f"First move after {loaded:.1f} s, then {pace:.1f} a second each")
    for name, at in (("median", 9), ("95th percentile", 18)):
        slow, fast = (statistics.quantiles(each, n=20)[at] for each in (busy, idle))
        print(f"Key, {name}: {slow * 1000:.1f} ms against {fast * 1000:.1f} ms paused, {slow / fast:.2f}×")
