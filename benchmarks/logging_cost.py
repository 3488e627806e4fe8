"""The cost of logging agents' moves, beside bare sqlite3 inserting the same rows, ready-made, in like batches."""

import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from agents.baselines import Halver, RandomAgent
from agents.headless import agent_episodes
from db.log import Log
from db.recording import BATCH_MOVES, save_in_batches
from games.number.game import NumberGame

TABLES = "players", "texts", "episodes", "steps"


def measure(agent, count, folder):
    episodes = list(agent_episodes(NumberGame(), agent, range(count), None, False))
    ours, bare = Log(str(folder / "ours.db")), Log(str(folder / "bare.db"))
    bare.close()
    began = time.perf_counter()
    for _ in save_in_batches(ours, episodes):
        pass
    parlour = time.perf_counter() - began
    ours.close()

    with closing(sqlite3.connect(ours.address)) as source:
        rows = {table: source.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
    with closing(sqlite3.connect(bare.address)) as connection:
        connection.execute("PRAGMA synchronous = FULL")
        began = time.perf_counter()
        for table in TABLES:
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[table][0]))})"
            for start in range(0, len(rows[table]), BATCH_MOVES):
                connection.executemany(insert, rows[table][start : start + BATCH_MOVES])
                if table == "steps":
                    connection.commit()
        return len(rows["steps"]), parlour, time.perf_counter() - began


if __name__ == "__main__":
    for agent, count in (Halver(), 2_000), (Halver(), 20_000), (RandomAgent(), 10_000):
        runs = []
        for _ in range(5):
            with tempfile.TemporaryDirectory() as folder:
                runs.append(measure(agent, count, Path(folder)))
        moves, parlour, bare = (statistics.median(column) for column in zip(*runs, strict=True))
        each = f"{parlour / moves * 1e6:.1f} µs a move, bare {bare / moves * 1e6:.1f} µs"
        print(f"{agent.name:<8}{moves:>8,} moves: {each}: {parlour / bare:.2f}×")
