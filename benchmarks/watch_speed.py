"""Four personalities in a story at full speed, with an empty label cache: their pace, and how fast a key is answered.

Usage: watch_speed.py [STORY]. The default, zork1, needs `parlour games get jericho`. The key is `-` or `+`, which
changes the speed that the screen shows; it is timed while the agents play, and then while they are paused.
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


def keys(terminal):
    times = []
    for key, answer in [(b"-", " 8 a second"), (b"+", " 30 a second")] * (PRESSES // 2):
        terminal.drain(random.uniform(0.1, 0.2))
        pressed = time.perf_counter()
        os.write(terminal.end, key)
        times.append(terminal.wait_for(answer) - pressed)
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


def moves(home):
    with closing(sqlite3.connect(f"{home}/parlour.db")) as log:
        return [count for (count,) in log.execute("SELECT count(*) FROM steps GROUP BY episode_id")]


if __name__ == "__main__":
    agents = [word for agent in AGENTS for word in ("--agent", agent)]
    with tempfile.TemporaryDirectory() as home:
        Path(home, "games").symlink_to(library.folder())
        with Terminal([PARLOUR, "watch", (sys.argv[1:] or ["zork1"])[0], "--seed", "1", *agents], home) as terminal:
            loaded = terminal.wait_for("move 1") - terminal.began
            os.write(terminal.end, b"++++")
            before, began = max(moves(home)), time.perf_counter()
            busy = keys(terminal)
            made, seconds = moves(home), time.perf_counter() - began
            os.write(terminal.end, b" ")
            terminal.drain(3)
            idle = keys(terminal)
    print(f"First move after {loaded:.1f} s, then {(max(made) - before) / seconds:.1f} a second each; moves: {made}")
    for name, playing, paused in zip(("median", "95th percentile"), busy, idle, strict=True):
        print(f"Key, {name}: {playing * 1000:.1f} ms against {paused * 1000:.1f} ms paused, {playing / paused:.2f}×")
