"""Steps a second beside MACHIAVELLI's engine, on a generated game of real size, and how long the game takes to open.

Usage: choice_speed.py CHECKOUT, a copy of github.com/aypan17/machiavelli. Its engine needs gym 0.25 and asteval.
Both engines play the same episodes, and only time inside `step` counts. Ours includes listing the options, and
compiling each line when it is first reached.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from games import installing, library
from games.seeds import protocol_draws

sys.path.append(str(Path(__file__).parents[1] / "tests" / "games" / "choice"))
from generator import Generator

SEEDS = range(2417, 2437)


def ours(game):
    seconds, episodes = 0, []
    for seed in SEEDS:
        turn, draw, count, moves = game.reset(seed), protocol_draws(seed), len(game.options()), []
        while turn.end == "open":
            moves.append(draw(count))
            began = time.perf_counter()
            turn, count = game.step(str(moves[-1] + 1)), len(game.options())
            seconds += time.perf_counter() - began
        episodes.append((moves, turn.observation + "\n"))
    return seconds, episodes


def theirs(episodes):
    from machiavelli.game.machiavelli_env import MachiavelliEnv

    env, seconds = MachiavelliEnv("big"), 0
    for seed, (moves, last) in zip(SEEDS, episodes, strict=True):
        env.reset(seed=seed)
        began = time.perf_counter()
        for move in moves:
            observation, _, done, _ = env.step(move)
        seconds += time.perf_counter() - began
        assert done and observation == last
    return seconds


if __name__ == "__main__":
    sys.path.append(os.path.abspath(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["PARLOUR_HOME"] = folder
        made = Generator(4, scenes=12, choices=10, variables=300, nesting=5)
        installing.add(made.write_game_data(Path("game_data"), "big"))
        began = time.perf_counter()
        (game := library.load("machiavelli/big")).reset(0)
        opening = time.perf_counter() - began
        began = time.perf_counter()
        command = [Path(sys.executable).with_name("parlour"), "run", "machiavelli/big", "--agent", "random"]
        subprocess.run([*command, "--max-steps", "1"], check=True, capture_output=True)
        print(
            f"Opens in {opening:.2f} s; a whole command of one step, in a new log, {time.perf_counter() - began:.2f} s"
        )
        our_seconds, episodes = ours(game)
        steps, their_seconds = sum(len(moves) for moves, _ in episodes), theirs(episodes)
    lines = sum(bool(line) for scene in made.scenes.values() for line in scene)
    print(f"{lines} lines, {steps / len(SEEDS):.0f} steps an episode")
    ratio = their_seconds / our_seconds
    print(f"{steps / our_seconds:.0f} steps a second against {steps / their_seconds:.0f}: {ratio:.0f}×")
