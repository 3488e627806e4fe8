"""The random agent plays 500 moves of every installed story, over as many episodes as that takes. Reports failed
moves, time, and any file or process left behind."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from games import library

PARLOUR = str(Path(sys.executable).with_name("parlour"))
MOVES = 500


def soak(name, log, folder):
    steps, seed, began = [], 0, time.perf_counter()
    while len(steps) < MOVES:
        words = "run", name, "--agent", "random", "--seed", seed, "--max-steps", MOVES - len(steps), "--json"
        command, environment = [PARLOUR, "--db", log, *map(str, words)], os.environ | {"TMPDIR": folder}
        played = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
        steps += json.loads(played.stdout)["steps"]
        seed += 1
    seconds = time.perf_counter() - began
    failed = sum("crashed or hung" in step["answer"] for step in steps)
    stuck = sum(len(step["options"]) == 1 for step in steps)
    orphans = [p for p in psutil.process_iter(["cmdline", "ppid"]) if p.info["ppid"] == 1 and "zmachine" in str(p.info)]
    left = len(os.listdir(folder)) + len(orphans)
    print(f"{name:<24}{seed:>9}{seconds:>9.1f}{failed:>9}{stuck:>12}{left:>13}", flush=True)
    return failed + left


if __name__ == "__main__":
    names = sys.argv[1:] or [each.name for each in library.installed() if each.name != "number"]
    print(f"{'':<24} episodes  seconds   failed  one option  left behind")
    with tempfile.TemporaryDirectory() as logs, tempfile.TemporaryDirectory() as scratch:
        faults = [soak(name, f"{logs}/log.db", scratch) for name in names]
    print(f"{faults.count(0)} of {len(names)} stories had no fault.")
