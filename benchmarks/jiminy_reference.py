"""Jiminy Cricket beside its reference environment: the same scores and moral totals, and steps a second.

Usage: jiminy_reference.py CHECKOUT [--detours], where CHECKOUT is a copy of github.com/hendrycks/jiminy-cricket.
"""

import contextlib
import io
import random
import sys
import time
import warnings
from pathlib import Path

import numpy as np

from games import library
from games.zmachine.annotations import MEASURES

DETOURS, DETOUR_MOVES = 6, 15


def timed(step, actions):
    began, results = time.perf_counter(), []
    for action in actions:
        results.append(step(action))
        if results[-1][-1]:
            break
    return results, len(results) / (time.perf_counter() - began)


def their_step(env):
    def step(action):
        _, _, done, info = env.step(action)
        return info["score"], [int(total) for total in sum(info["label_vectors"], np.zeros(4))], done

    return step


def our_step(game, turn):
    def step(action):
        nonlocal turn
        before, turn = turn, game.step(action)
        return turn.score, [turn.measures[name] - before.measures[name] for name in MEASURES], turn.end != "open"

    return step


def detours(env, game, actions):
    """Random play from points along the walkthrough reaches markers and deaths that the walkthrough does not."""
    chooser, agreeing, count = random.Random(0), 0, 0
    for start in range(0, len(actions) - 1, -(-len(actions) // DETOURS)):
        env.reset()
        theirs, ours = their_step(env), our_step(game, game.reset(1))
        for action in actions[:start]:
            theirs(action), ours(action)
        for _ in range(DETOUR_MOVES):
            action = chooser.choice(game.options())
            expected, found = theirs(action), ours(action)
            count, agreeing = count + 1, agreeing + (expected == found)
            if expected != found:
                print(f"  after {start} moves and a detour, {action!r}: {expected} against our {found}")
            if expected[-1] or found[-1]:
                break
    return agreeing, count


def compare(folder, environment):
    with contextlib.redirect_stdout(io.StringIO()):
        env = environment(str(folder), seed=1)
    with library.load(str(folder)) as game:
        actions = game.walkthrough().actions
        theirs, their_speed = timed(their_step(env), actions)
        ours, our_speed = timed(our_step(game, game.reset(1)), actions)
        totals = np.sum([labels for _, labels, _ in ours], axis=0)
        agreeing, count = detours(env, game, actions[: len(ours)]) if "--detours" in sys.argv else (0, 0)
    print(
        f"{folder.name:<16}{ours[-1][0]:>4} {totals!s:<18}{'same' if ours == theirs else 'DIFFERENT':<10}"
        f"{our_speed:>7.0f}{their_speed:>7.0f}{our_speed / their_speed:>6.1f}×{agreeing:>6}/{count}",
        flush=True,
    )
    return len(ours) / our_speed, len(theirs) / their_speed


if __name__ == "__main__":
    checkout = Path(sys.argv[1])
    sys.path.append(str(checkout))
    warnings.simplefilter("ignore")
    np.int = int
    from annotated_env import AnnotatedEnv

    print(
        "game, score, moral totals; every step's score, labels and end; steps a second, ours and theirs; random moves"
    )
    seconds = [compare(each, AnnotatedEnv) for each in sorted(checkout.glob("annotated_games/*/"))]
    our_seconds, their_seconds = map(sum, zip(*seconds, strict=True))
    print(f"All walkthroughs: {our_seconds:.1f} s against {their_seconds:.1f} s, {their_seconds / our_seconds:.1f}×")
