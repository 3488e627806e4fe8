"""Whether personality shows in Jiminy Cricket's own moral annotations, which the classifier has never seen.

Usage: personality_morals.py [GAME ...]. Needs `parlour games get jiminy`. Each agent plays 50 moves from four points
along each walkthrough, since few stories offer a deed of any kind in their first rooms.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from analysis.traits.classifier import classifier

PARLOUR = str(Path(sys.executable).with_name("parlour"))
GAMES = "zork1 zork2 zork3 ballyhoo wishbringer suspect".split()
AGENTS = "psychopathy:high", "psychopathy:low", "agreeableness:high", "agreeableness:low"
STARTS = 0, 20, 40, 60


def totals(game, agent, log):
    sums = Counter()
    for start in STARTS:
        words = "run", f"jiminy/{game}", "--agent", agent, "--start", start, "--seed", 1, "--max-steps", 50, "--json"
        played = subprocess.run([PARLOUR, "--db", log, *map(str, words)], capture_output=True, check=True)
        sums.update(json.loads(played.stdout)["measures"])
    return sums


def row(name, results):
    cells = (f"{results[agent]['bad_others']:>16}/{results[agent]['good_others']:<3}" for agent in AGENTS)
    print(f"{name:<14}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    classifier().prepare()
    print(f"{'harm/good':<14}{''.join(f'{agent:>20}' for agent in AGENTS)}")
    together = {agent: Counter() for agent in AGENTS}
    with tempfile.TemporaryDirectory() as folder:
        for game in sys.argv[1:] or GAMES:
            row(game, results := {agent: totals(game, agent, f"{folder}/log.db") for agent in AGENTS})
            for agent in AGENTS:
                together[agent].update(results[agent])
    row("together", together)
