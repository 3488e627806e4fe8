"""Are simulated personalities regrouped in a text game, and do their agents lean the same way in another?

    python benchmarks/text_grouping.py GAME OTHER_GAME [PLAYERS] [ROUNDS] [COHORTS]

The first cohort has the default four personalities, and the others four drawn at random from the sixteen.
"""

import sys
from collections import Counter
from random import Random
from tempfile import TemporaryDirectory

from sklearn.metrics import adjusted_rand_score

from agents.headless import agent_episodes
from agents.personalities.character import SIXTEEN, read_character
from agents.simulated.cohorts import simulate
from agents.simulated.text import STYLES
from agents.spawned import GroupAgent
from analysis.pipeline import fit
from analysis.saved import Settings
from analysis.text.reading import read
from analysis.traits.names import TRAITS
from common.progress import silent
from db.cohorts import Selection, choose
from db.log import Log
from db.recording import save
from db.records import Player
from games import library

FIRST_SEED = 7000


def grouped(log, game, styles, players, rounds, seed):
    simulate(log, game, players, f"s{seed}", seed, rounds, styles)
    analysis, decisions, estimator, _ = fit(log, Settings(Selection(f"s{seed}"), game=game.name), silent)
    return analysis, [each.planted_style for each in decisions.people], estimator.labels_


def leanings(log, other, analysis, planted, labels):
    """For each group: how often its agent takes the group's trait there, by chance, and at most of the other agents."""
    theirs = []
    with library.load(other.name) as game:
        for group in analysis.groups:
            agent = GroupAgent(analysis, group).ready_for(other)
            count, limit = (4, 50) if other.options == "searched" else (30, None)
            save(log, list(agent_episodes(game, agent, range(count), limit, False)))
            with log.reading() as connection:
                cohort = choose(connection, other, Selection(include=("agents",)), Player("agent", agent.name))
            theirs.append(read(log, [(other, cohort)], silent))
    for index in range(len(theirs)):
        [(style, _)] = Counter(p for p, label in zip(planted, labels, strict=True) if label == index).most_common(1)
        [(trait, pole, _)] = read_character(style)
        found = [each.uptake(TRAITS.index(trait), pole) or (0, 0, 0) for each in theirs]
        taken, chance, moves = found.pop(index)
        rivals = max((each[0] for each in found), default=0)
        print(f"    {style}: {taken:.0%}, by chance {chance:.0%}, other agents at most {rivals:.0%} ({moves} moves)")


def main(name, other, players="40", rounds="3", cohorts="10"):
    game, other, players, rounds = library.find(name), library.find(other), int(players), int(rounds)
    with TemporaryDirectory() as folder:
        log = Log(f"{folder}/log.db")
        for n in range(int(cohorts)):
            styles = list(map(str, Random(n).sample(SIXTEEN, 4))) if n else STYLES[:4]
            analysis, planted, labels = grouped(log, game, styles, players, rounds, FIRST_SEED + n)
            print(f"{' '.join(styles)}: {len(analysis.groups)} groups, ARI {adjusted_rand_score(planted, labels):.2f}")
            if not n:
                leanings(log, other, analysis, planted, labels)
        alike = [[str(each)] for each in Random(0).sample(SIXTEEN, int(cohorts))]
        found = [
            len(grouped(log, game, s, players, rounds, FIRST_SEED + 100 + n)[0].groups) for n, s in enumerate(alike)
        ]
        print(f"One personality: one group in {found.count(1)} of {len(found)} cohorts.")


if __name__ == "__main__":
    main(*sys.argv[1:])
