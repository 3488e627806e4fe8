"""A learner's scores after training for so long. Needs `parlour games get jericho`.

Usage: learner_scores.py AGENT MINUTES SEEDS GAME ...
For drrn the `random` agent plays too, for 10 episodes.
"""

import sys
from statistics import mean

from jericho import FrotzEnv
from learning import trained

from agents.baselines import RandomAgent
from agents.headless import agent_episodes
from games import library


def main(agent, minutes, seeds, *games):
    shares, kept = [], []
    for game in games:
        most = FrotzEnv(str(next((library.folder() / "stories" / game).glob("*.z?")))).get_max_score()
        for seed in range(1, int(seeds) + 1):
            with trained(game, agent, minutes=float(minutes), seed=seed) as (result, _):
                found = result.as_data()
            if agent == "drrn":
                line = "first 50 {first_50:.1f}, last 50 {last_50:.1f}; {steps:,} steps".format(**found)
            else:
                line = "{score:g} in {moves} moves; other seeds {unseen_seeds:.1f}; {steps:,} steps".format(**found)
                shares.append(found["score"] / most)
                kept += [found["unseen_seeds"] / found["score"]] if found["score"] > 0 else []
            print(f"{game} (of {most}), seed {seed}: {line}", flush=True)
        if agent == "drrn":
            with library.load(game) as playing:
                scores = [each.turn.score for each in agent_episodes(playing, RandomAgent(), range(10), None, False)]
            print(f"{game}, random: {mean(scores):.1f}", flush=True)
    if kept:
        print(f"Mean share of the maximum {mean(shares):.1%}; kept on other seeds {mean(kept):.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
