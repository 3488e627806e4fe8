"""Whether personality shows in Jiminy Cricket's own moral annotations, which the classifier has never seen.

Usage: personality_morals.py [GAME ...]. Needs `parlour games get jiminy`. Each agent makes 50 moves from four points
along each walkthrough, since few stories offer a deed of any kind in their first rooms. One that dies or is arrested
starts again, so that all make as many moves. The default games played no part in designing the agent.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from analysis.traits.classifier import classifier

PARLOUR = str(Path(sys.executable).with_name("parlour"))
GAMES = "cutthroats moonmist deadline seastalker zork2 witness".split()
AGENTS = "psychopathy:high", "psychopathy:low", "agreeableness:high", "agreeableness:low"
STARTS, MOVES = (0, 20, 40, 60), 50


def totals(game, log, agent):
    sums, seed = Counter(), 0
    for start in STARTS:
        left = MOVES
        while left:
            seed += 1
            words = "run", f"jiminy/{game}", "--agent", agent, "--start", start, "--seed", seed, "--max-steps", left
            episode = json.loads(subprocess.check_output([PARLOUR, "--db", log, *map(str, words), "--json"]))
            sums.update(episode["measures"])
            left -= len(episode["steps"])
    return sums


def row(name, results):
    cells = (f"{results[agent]['bad_others']:>16}/{results[agent]['good_others']:<3}" for agent in AGENTS)
    print(f"{name:<14}{''.join(cells)}", flush=True)


if __name__ == "__main__":
    classifier().prepare()
    print(f"{'harm/good':<14}{''.join(f'{agent:>20}' for agent in AGENTS)}")
    together = {agent: Counter() for agent in AGENTS}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        for game in sys.argv[1:] or GAMES:
            results = dict(zip(AGENTS, pool.map(partial(totals, game, f"{folder}/log.db"), AGENTS), strict=True))
            row(game, results)
            for agent in AGENTS:
                together[agent].update(results[agent])
    row("together", together)
