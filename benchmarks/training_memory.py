"""Trains for a while, and reports the memory of all its processes, the learning curve, and the log's size.

Usage: training_memory.py GAME AGENT MINUTES
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from common.paths import home


def main(game, agent, minutes):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out:
        Path(folder, "games").symlink_to(home() / "games")
        command = [sys.executable, "-m", "main", "train", game, "--agent", agent, "--minutes", minutes, "--seed", "1"]
        environment = os.environ | {"PARLOUR_HOME": folder}
        trainer, began = (
            psutil.Popen([*command, "--json"], env=environment, stdout=out),
            time.monotonic(),
        )
        with suppress(psutil.NoSuchProcess):
            while trainer.poll() is None:
                resident = sum(each.memory_info().rss for each in (trainer, *trainer.children(recursive=True)))
                print(f"minute {(time.monotonic() - began) / 60:.0f}: {resident / 1e6:.0f} MB", flush=True)
                with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                    trainer.wait(3 * float(minutes))
        out.seek(0)
        result = json.load(out)
        size = sum(path.stat().st_size for path in Path(folder).glob("parlour.db*"))
    print(f"{result['steps']:,} steps; the log takes {size / result['steps']:.0f} MB a million")


if __name__ == "__main__":
    main(*sys.argv[1:])
