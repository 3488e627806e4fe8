"""Parlour's options beside Jericho's `get_valid_actions`, at evenly spaced states along each walkthrough.

Usage: story_options.py [GAME ...]. Needs `parlour games get jericho`, and spaCy's en_core_web_sm for Jericho.

Both run on one core. Parlour's time is that of `Game.options` from a cold start: reading the story's grammar and code,
and the trips to the emulator's process, are in it. Jericho's leaves out loading spaCy. Recall is the share of the
states, by Jericho's own hash, that its actions reach and that one of Parlour's options reaches too. That hash also
covers a few bytes that Jericho lists for each game, some of them the parser's scratch space, so recall is given over
the object tree alone as well. (`get_valid_actions` crashes in Hollywood Hijinx and is too slow in Party Foul.)
"""

import os
import sys
import time

import numpy as np
from jericho import FrotzEnv

from games import library

NAMED = "zork1 detective pentari zork3 balances library deephome ludicorp".split()
NOT_TUNED_ON = "adventureland ballyhoo enter jewel lurking spirit tryst205 zenon".split()
STATES = 25


def timed(function):
    began = time.perf_counter()
    return function(), time.perf_counter() - began


def reached(env, state, actions):
    """By Jericho's hash, and by the object tree."""
    worlds = []
    for action in [None, *actions]:
        env.set_state(state)
        if action is not None:
            env.step(action)
        worlds.append((env.get_world_state_hash(), hash(tuple(map(str, env.get_world_objects(clean=True))))))
    env.set_state(state)
    return [set(each) - {each[0]} for each in zip(*worlds, strict=True)]


def recalls(found, wanted):
    return "".join(f"{share:>8.1%}" for share in found / wanted)


def compare(name):
    [story] = library.folder().glob(f"stories/{name}/*.z?")
    env = FrotzEnv(str(story))
    env.get_valid_actions(use_parallel=False)
    env.reset()
    our_time = their_time = count = 0
    found, wanted = np.zeros(2, int), np.zeros(2, int)
    with library.load(name) as game:
        actions, seed = game.walkthrough()
        game.reset(seed)
        sampled = {int((index + 0.5) * len(actions) / STATES) for index in range(STATES)}
        for index, action in enumerate(actions):
            if index in sampled:
                state = env.get_state()
                ours, seconds = timed(game.options)
                theirs, their_seconds = timed(lambda: env.get_valid_actions(use_parallel=False))
                goals = reached(env, state, theirs)
                found += [len(goal & got) for goal, got in zip(goals, reached(env, state, ours), strict=True)]
                wanted += list(map(len, goals))
                our_time, their_time, count = our_time + seconds, their_time + their_seconds, count + len(ours)
            env.step(action)
            game.step(action)
    each = 1000 / len(sampled)
    print(
        f"{name:<14}{our_time * each:>8.0f}{their_time * each:>9.0f}{their_time / our_time:>7.1f}×"
        f"{recalls(found, wanted)}{wanted[0]:>8}{count:>9}",
        flush=True,
    )
    return our_time, their_time, found, wanted


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"{'':<14} ours ms  Jericho   ratio  recall objects  states  options")
    for names in [sys.argv[1:]] if sys.argv[1:] else (NAMED, NOT_TUNED_ON):
        ours, theirs, found, wanted = map(sum, zip(*map(compare, names), strict=True))
        print(f"{'together':<31}{theirs / ours:>7.1f}×{recalls(found, wanted)}")
