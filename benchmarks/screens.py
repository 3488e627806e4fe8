"""First screen, keypress to answer, and memory, beside an empty Textual app. Each runs in a real pseudo-terminal."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from terminal import Terminal

PARLOUR = str(Path(sys.executable).with_name("parlour"))
EMPTY = [sys.executable, str(Path(__file__).with_name("empty_app.py"))]
LAUNCHES, MOVES = 9, 200


def launch(command, text, home):
    with Terminal(command, home) as terminal:
        return terminal.wait_for(text) - terminal.began


def first_screens(home):
    times = {"empty app": [], "home": [], "home, new log": [], "play number": []}
    for attempt in range(LAUNCHES):
        times["empty app"].append(launch(EMPTY, "ready", home))
        times["home"].append(launch([PARLOUR], "History", home))
        times["home, new log"].append(launch([PARLOUR], "History", f"{home}/new-{attempt}"))
        times["play number"].append(launch([PARLOUR, "play", "number"], "1000 left", home))
    report("First screen, median", {name: statistics.median(each) for name, each in times.items()})


def keypresses(home):
    race = [word for group in "1234" for word in ("--with", f"ap:simulated/{group}")]
    with (
        Terminal(EMPTY, home) as empty,
        Terminal([PARLOUR, "play", "number", "--seed", "1", "--as", "solo"], home) as solo,
        Terminal([PARLOUR, "play", "number", "--seed", "1", "--as", "racer", *race], home) as racing,
    ):
        terminals = {"empty app": empty, "solo": solo, "racing four agents": racing}
        times = {name: [] for name in terminals}
        for terminal in terminals.values():
            terminal.drain(1.5)
        for number in range(1, MOVES + 1):
            for name, terminal in terminals.items():
                times[name].append(terminal.ask(f"={number}", f"Is it {number}?"))
                terminal.drain(0.2 if terminal is racing else 0.03)
        report("Keypress to answer, 95th percentile", {n: statistics.quantiles(t, n=20)[-1] for n, t in times.items()})
        print("Resident memory")
        for name, terminal in terminals.items():
            print(f"  {name:<22}{terminal.megabytes():>7.0f} MB")
        racing.ask(f"={hidden_number(1)}", "Nearest group")
        print(f"  {'the end screen':<22}{racing.megabytes():>7.0f} MB")


def hidden_number(seed):
    command = [PARLOUR, "run", "number", "--agent", "halver", "--seed", str(seed), "--json"]
    with tempfile.TemporaryDirectory() as home:
        played = subprocess.run(command, env=os.environ | {"PARLOUR_HOME": home}, capture_output=True, check=True)
    return json.loads(played.stdout)["steps"][-1]["action"][1:]


def report(title, seconds):
    print(title)
    for name, value in seconds.items():
        print(f"  {name:<22}{value * 1000:>7.1f} ms {value / seconds['empty app']:>6.2f}×")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for words in ("simulate number --seed 1", "analyze number --study simulated"):
            subprocess.run(
                [PARLOUR, *words.split()], env=os.environ | {"PARLOUR_HOME": folder}, capture_output=True, check=True
            )
        first_screens(folder)
        keypresses(folder)
