"""For each trait, the share of a DRRN's actions that show it high, less the share that show it low: the counterpart of
the paper's Table 4. Early and late are the first and the last 50 episodes, or halves of a shorter run.

Usage: learner_traits.py GAME STEPS
"""

import sys

from learning import trained

from analysis.traits.names import TRAITS
from db.episodes import history, load_match


def leanings(game, steps, trait, pole):
    with trained(game, f"drrn+{trait}:{pole}", steps) as (_, log):
        episodes = [load_match(log, each.id)[0] for each in reversed(history(log, None)) if each.end != "quit"]
    episodes = [each for each in episodes if each.block]
    edge = min(50, len(episodes) // 2)
    for some in episodes[:edge], episodes[-edge:]:
        shown = [move.traits.get(trait, 0) for episode in some for move in episode.moves]
        yield shown.count(1) / len(shown), shown.count(-1) / len(shown), edge


def main(game, steps):
    print("trait: the share of actions that show it high (and low), for the high agent against the low agent")
    for trait in TRAITS:
        phases = zip(
            ("early", "late"), *(leanings(game, int(steps), trait, pole) for pole in ("high", "low")), strict=True
        )
        cells = [
            f"{when} {a[0]:.1%} ({a[1]:.1%}) against {b[0]:.1%} ({b[1]:.1%}), {a[2]} episodes" for when, a, b in phases
        ]
        print(f"{trait:<18}", "; ".join(cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
