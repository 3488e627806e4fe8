"""One worker against two, and a run that loses a worker against a local one.

    python benchmarks/experiment_scaling.py postgresql://USER@HOST/EMPTY_DATABASE

The scheduler and each worker are processes of their own on loopback, with homes of their own. It needs zork1.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

PARLOUR = str(Path(sys.executable).with_name("parlour"))
TIMED = 'games = ["zork1", "regency"]\nagents = ["drrn"]\nseeds = [1, 2, 3, 4, 5, 6]\nsteps = 2400'
ONE_CORE = 'games = ["regency"]\nagents = ["random"]\nseeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]\nepisodes = 600'
COMPARED = 'games = ["regency"]\nagents = ["drrn", "drrn+openness:high"]\nseeds = [1, 2, 3, 4]\nsteps = 1200'
MOVES = """SELECT round, step, action, reward, probability FROM steps JOIN episodes ON episodes.id = episode_id
    JOIN players ON players.id = player_id WHERE study = %s ORDER BY round, episode_id, step"""


@contextmanager
def cluster(workers, pinned):
    with TemporaryDirectory() as folder:
        file, started = Path(folder, "scheduler.json"), []
        common = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            file,
        ]
        dask, worker = [sys.executable, "-m", "dask"], ["worker", "--nthreads", "1", "--no-nanny"]
        commands = [[*dask, "scheduler", "--port", "0"]]
        commands += [[*["taskset", "-c", str(core)] * pinned, *dask, *worker] for core in range(workers)]
        for n, command in enumerate(commands):
            env = os.environ | {"PARLOUR_HOME": f"{folder}/{n}"}
            started.append(subprocess.Popen([*command, *common], env=env, stderr=subprocess.DEVNULL))
        try:
            time.sleep(4)
            yield ["--scheduler", json.loads(file.read_text())["address"]], started[-1]
        finally:
            for each in started:
                each.kill()


def start(database, folder, name, text, options):
    (file := Path(folder, f"{name}.toml")).write_text(text)
    command = [PARLOUR, "--db", database, "experiment", file, *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def main(database):
    with TemporaryDirectory() as folder, psycopg.connect(database, autocommit=True) as log:
        assert not start(database, folder, "local", COMPARED, []).wait()
        with cluster(2, False) as (options, victim):
            run = start(database, folder, "killed", COMPARED, options)
            while (done := log.execute("SELECT count(*) FROM cells WHERE experiment = 'killed'").fetchone()[0]) < 3:
                time.sleep(0.1)
            victim.kill()
            assert not run.wait()
        local, killed = (log.execute(MOVES, [name]).fetchall() for name in ("local", "killed"))
        print(
            f"A worker killed after {done} of 8 cells: {len(killed):,} steps; equal to a local run: {local == killed}"
        )
        for n, (what, grid, pinned) in enumerate(
            [("DRRN", TIMED, True), ("DRRN", TIMED, False), ("random", ONE_CORE, False)]
        ):
            seconds = []
            for workers in 1, 2:
                with cluster(workers, pinned) as (options, _):
                    began = time.perf_counter()
                    assert not start(database, folder, f"timed-{n}-{workers}", grid, options).wait()
                    seconds.append(time.perf_counter() - began)
            how = "a core each" if pinned else "free to use both cores"
            print(
                f"{what}, workers {how}: one {seconds[0]:.0f} s, two {seconds[1]:.0f} s, {seconds[0] / seconds[1]:.2f}×"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
