"""Every installed walkthrough through `parlour run`, beside bare Jericho; then again with the story padded, so that
Jericho no longer recognises it. Needs `parlour games get jericho`. Episodes go to a log that is thrown away."""

import ctypes
import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from jericho import FrotzEnv

from games import library

PARLOUR = str(Path(sys.executable).with_name("parlour"))


def run(folder, *words):
    command = [PARLOUR, "--db", f"{folder}/log.db", "run", *map(str, words), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])


def opening_moves(env):
    """Jericho types these itself for a story that it recognises, so a padded story has to be sent them."""
    count = ctypes.c_int()
    env.frotz_lib.get_intro_actions.restype = ctypes.POINTER(ctypes.c_char_p)
    moves = env.frotz_lib.get_intro_actions(ctypes.byref(count))
    return [moves[index].decode().strip() for index in range(count.value)]


def compare(story, folder):
    env = FrotzEnv(str(story))
    if not env.bindings:
        return None
    env.reset()
    scores = [env.step(move)[3]["score"] for move in env.get_walkthrough()]
    known = run(folder, story.stem, "--agent", "walkthrough")
    padded, moves = Path(folder, story.name), Path(folder, "moves.txt")
    padded.write_bytes(story.read_bytes() + bytes(64))
    moves.write_text("".join(f"{move}\n" for move in [*filter(None, opening_moves(env)), *env.get_walkthrough()]))
    unknown = run(folder, padded, "--moves", moves, "--seed", env.bindings["seed"])
    along = [step["state"]["score"] for step in unknown["steps"][-len(scores) :][1:]] + [unknown["score"]]
    differing = sum(ours not in (None, theirs) for ours, theirs in zip(along, scores, strict=False))
    print(
        f"{story.stem:<14}{scores[-1]:>8}{known['score']:>8} {known['end']:<6}"
        f"{unknown['score']!s:>7} {unknown['end']:<6}{differing:>6}",
        flush=True,
    )
    return scores[-1], known["score"], unknown["score"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(f"{'':<14}{'Jericho':>8}{'Parlour':>8}{'padded':>14}   steps at which the padded score differs")
    with tempfile.TemporaryDirectory() as scratch:
        rows = [row for story in sorted(library.folder().glob("stories/*/*.z?")) if (row := compare(story, scratch))]
    print(f"Of {len(rows)} walkthroughs, {sum(theirs == ours for theirs, ours, _ in rows)} score as on bare Jericho.")
    same, none = sum(theirs == ours for theirs, _, ours in rows), sum(ours is None for *_, ours in rows)
    print(f"Padded, {same} score the same, {none} show no score, and {len(rows) - same - none} show another.")
