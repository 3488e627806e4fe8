"""Every screen and command, on an almost empty log, on 1,000 people, and on 10,000 people with nearly 5 million steps.

    python benchmarks/everything.py FOLDER [screens | commands] [NAME]...

The logs are built in FOLDER and kept. Their people are simulated, with each one's rounds copied to make up the steps.
"""

import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from terminal import Terminal

PARLOUR = str(Path(sys.executable).with_name("parlour"))
EXAMPLES = Path(__file__).parents[1].absolute() / "examples"
SIZES, COPIES, LAUNCHES = (4, 1000, 10_000), 9, 3
STUDY = 'name = "big"\nconsent = "May we?"\n[[blocks]]\ngame = "number"\nrounds = 1\n'
ENTER = "\r"
SCREENS = {
    "home": ([], [], "Players and groups"),
    "play: choose a game": ([], [("p", "Race against agents")], None),
    "watch: choose agents": ([], [("w", "Watch which game"), (ENTER, "halver")], None),
    "train: choose a game": ([], [("t", "Train on which")], None),
    "groups": ([], [("g", "Decision Map of")], None),
    "groups: analyse": ([], [("g", "Decision Map of"), ("a", "Group the players of")], None),
    "groups: whom": ([], [("g", "Decision Map of"), ("a", "Group the players of"), (ENTER, "which players")], None),
    "players": ([], [("g", "Decision Map of"), ("p", "sim-002")], None),
    "history": ([], [("h", "Episode")], None),
    "history: agents": ([], [("h", "Episode"), ("f", "people"), ("f", "simulated people"), ("f", "halver")], None),
    "studies": ([], [("s", "Participant")], None),
    "play number": (["play", "number"], [], "1000 left"),
    "result": (["play", "number", "--seed", "3"], [("", "1000 left"), ("=38" + ENTER, "Nearest group")], None),
    "play a twin": (["play", "number", "--as", "racer", "--with", "twin:sim-002"], [], "1000 left"),
    "play a story": (["play", "lamplighter"], [], "Score"),
    "play a choice game": (["play", "regency"], [], "Choice 1"),
    "watch": (["watch", "number", "--agent", "ap:big.pilot/1"], [], "left"),
    "replay": (["replay", "1"], [], "Replay"),
}
COMMANDS = {
    "games": "games",
    "agents": "agents",
    "run": "run number --agent halver --episodes 100",
    "run a twin": "run number --agent twin:sim-003",
    "run a story": "run lamplighter --agent walkthrough",
    "simulate": "simulate number --study other --seed 1",
    "import": f"import {EXAMPLES}/rounds.csv --study other",
    "traits": "traits sing",
    "train": "train regency --agent explorer --steps 500 --name bench",
    "experiment": "experiment grid.toml",
    "study pilot": "study pilot big.toml --bots 5",
    "study status": "study status big.pilot --json",
    "export one study": "export one --study other",
    "analyze one study": "analyze number --study other --include simulated",
    "analyze": "analyze number --study big.pilot",
    "analyze, paper": "analyze number --study big.pilot --method paper",
    "analyze, report": "analyze number --study big.pilot --report r.html",
    "analyze a choice game": "analyze regency --study big.pilot",
    "export": "export all",
    "study withdraw": "study withdraw big.pilot sim-004 --yes",
}


def parlour(home, line):
    began, env = time.perf_counter(), os.environ | {"PARLOUR_HOME": str(home)}
    process = subprocess.Popen(
        [PARLOUR, *line.split()], env=env, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert not status, line
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def build(home, people):
    home.mkdir(parents=True)
    (home / "big.toml").write_text(STUDY)
    (home / "grid.toml").write_text('games = "number"\nagents = ["halver", "random"]\n')
    parlour(home, "run number --agent halver")
    parlour(home, "study pilot big.toml --bots 1")
    parlour(home, f"simulate number --players {people} --study big.pilot --seed 77")
    parlour(home, "simulate regency --players 40 --rounds 1 --study templates --seed 77")
    with closing(sqlite3.connect(home / "parlour.db")) as log, log:
        ours = "SELECT id FROM players WHERE study = 'big.pilot' AND name LIKE 'sim-%'"
        log.execute(
            "INSERT OR IGNORE INTO enrolments SELECT p.id, study, version, ticket || p.id, condition, medium, seed, "
            f"position, consented, seen, finished, code, NULL, parameters FROM enrolments, ({ours}) p"
        )
        theirs = log.execute(f"SELECT id, player_id FROM episodes WHERE player_id IN ({ours})").fetchall()
        templates = [each for (each,) in log.execute("SELECT id FROM episodes WHERE game = 'regency'")]
        wanted = theirs * (COPIES if people > 4 else 0)
        wanted += [(templates[each % len(templates)], each) for (each,) in log.execute(ours)]
        [(last,)] = log.execute("SELECT max(id) FROM episodes")
        log.execute("CREATE TEMP TABLE copies (new INTEGER PRIMARY KEY, old, who)")
        log.executemany("INSERT INTO copies VALUES (?, ?, ?)", [(n, *each) for n, each in enumerate(wanted, last + 1)])
        for table, first, key in ("episodes", "new, who", "id"), ("steps", "new", "episode_id"):
            rest = [f'"{each[1]}"' for each in log.execute(f"PRAGMA table_info({table})")][first.count(",") + 1 :]
            log.execute(
                f"INSERT INTO {table} SELECT {first}, {', '.join(rest)} FROM copies JOIN {table} ON {key} = old"
            )
        log.execute("UPDATE players SET name = 'template-' || id WHERE study = 'templates'")
        log.execute("UPDATE counters SET last = last + ? WHERE name = 'episodes'", [len(wanted)])
        print(f"{people:,} people, {log.execute('SELECT count(*) FROM steps').fetchone()[0]:,} steps", flush=True)
    parlour(home, "analyze number --study big.pilot")


def screen(home, words, presses, text):
    """From the launch, or from the last key."""
    with Terminal([PARLOUR, *words], str(home)) as terminal:
        began, shown = terminal.began, terminal.wait_for(text or "Parlour")
        for keys, wanted in presses:
            terminal.drain(0.4)
            began = time.perf_counter()
            os.write(terminal.end, keys.encode())
            shown = terminal.wait_for(wanted) if keys else began
        return shown - began


def main(folder, part=None, *names):
    homes = [Path(folder, str(people)).absolute() for people in SIZES]
    for home, people in zip(homes, SIZES, strict=True):
        if not home.exists():
            build(home, people)
    copies = [home.with_name(f"{home.name}-used") for home in homes]
    for home, copy in zip(homes, copies, strict=True):
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(home, copy)
    os.sync()
    for name, way in SCREENS.items() if part in (None, "screens") else ():
        if name in (names or SCREENS):
            launches = [[screen(home, *way) for home in copies] for _ in range(LAUNCHES)]
            times = list(map(statistics.median, zip(*launches, strict=True)))
            print(
                f"{name:<24}",
                *(f"{each * 1000:>7.0f} ms" for each in times),
                f"{times[-1] / times[0]:>6.1f}×",
                flush=True,
            )
    for name, line in COMMANDS.items() if part in (None, "commands") else ():
        if name in (names or COMMANDS):
            runs = [parlour(home, line) for home in copies]
            print(f"{name:<24}", *(f"{seconds:>7.1f} s" for seconds, _ in runs), f"{runs[-1][1]:>7.0f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
