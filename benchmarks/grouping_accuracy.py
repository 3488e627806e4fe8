"""How well each method recovers planted styles, and how like its people each spawned agent is.

No setting was tuned on these cohorts: their seeds were not used before, and their styles' parameters are drawn afresh.
"""

from random import Random
from statistics import mean

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import scale

from agents.headless import agent_episodes
from agents.simulated.number import STYLES, PlantedStyle, cohort
from agents.spawned import StyleAgent
from analysis.arrays import shares, tally
from analysis.groups.mixture import MixtureGrouping
from analysis.groups.paper.method import PaperGrouping
from analysis.number.decisions import from_episodes
from analysis.number.styles import CUT, GUESS
from games.number.game import NumberGame

FIRST_SEED = 90_000


def distinct_styles(random):
    between = random.uniform
    return [
        PlantedStyle("halver", 0.5, between(0.01, 0.06)),
        PlantedStyle("low", between(0.15, 0.27), between(0.04, 0.08)),
        PlantedStyle("high", between(0.73, 0.85), between(0.04, 0.08)),
        PlantedStyle("guesser", 0.5, between(0.06, 0.15), guessing=between(0.45, 0.7)),
        PlantedStyle("erratic", 0.5, None),
        PlantedStyle("gambler", between(0.04, 0.1), between(0.02, 0.04), either_side=True),
    ]


def neighbour(random):
    """A style that is close to the halver."""
    return random.choice(
        [
            PlantedStyle("near", random.uniform(0.33, 0.4), 0.05),
            PlantedStyle("loose", 0.5, random.uniform(0.13, 0.2)),
            PlantedStyle("impatient", 0.5, 0.05, guessing=random.uniform(0.25, 0.35)),
            PlantedStyle("switcher", random.uniform(0.2, 0.3), 0.05, late_centre=0.5),
        ]
    )


def cohorts(close):
    """Every mix of 2 to 6 styles and 1 to 5 rounds, with 40 to 100 people in groups of unequal size."""
    for index in range(25):
        seed = FIRST_SEED + 100 * close + index
        random, count, rounds = Random(seed), 2 + index // 5, 1 + index % 5
        halver, *others = distinct_styles(random)
        styles = (
            [halver, neighbour(random), *random.sample(others, count - 2)]
            if close
            else random.sample([halver, *others], count)
        )
        rest = random.choices(styles, [random.uniform(1, 4) for _ in styles], k=random.randint(40, 100) - 4 * count)
        yield from_episodes(cohort(styles * 4 + rest, rounds, seed, "")), rounds


def plain_kmeans(decisions):
    """On each person's mean and spread of cuts, share of guesses and moves a round, with k by silhouette."""
    rows = []
    for person in range(len(decisions.people)):
        theirs = decisions.of([person])
        wide = theirs.size > 10
        cuts = theirs.position[wide & (theirs.kind == CUT)]
        spread = (cuts.mean(), cuts.std()) if len(cuts) else (0.5, 0)
        rows.append([*spread, (theirs.kind[wide] == GUESS).mean(), len(theirs.size) / len(theirs.round_won)])
    table = scale(rows)
    tries = [KMeans(k, n_init=10, random_state=0).fit_predict(table) for k in range(2, 9)]
    return max(tries, key=lambda labels: silhouette_score(table, labels))


def recovery(decisions):
    planted = [player.planted_style for player in decisions.people]
    paper = PaperGrouping(n_resamples=0).fit(decisions)
    found = (
        MixtureGrouping(n_resamples=0).fit_predict(decisions),
        paper.labels_,
        paper.labels_2d_,
        plain_kmeans(decisions),
    )
    return [adjusted_rand_score(planted, labels) for labels in found]


def choices(decisions):
    """Every move, by its kind and its tenth of the range."""
    return shares(tally((3, 10), (decisions.kind, np.minimum(decisions.position * 10, 9).astype(int))), axis=(0, 1))


def fidelity(decisions):
    """For each default agent, over 300 real games: total variation from its group, and the gap in mean questions."""
    grouping = MixtureGrouping(n_resamples=0).fit(decisions)
    for group, style in enumerate(grouping.styles_):
        people, agent = decisions.of(grouping.labels_ == group), StyleAgent(style)
        agent.name = "agent"
        played = from_episodes(agent_episodes(NumberGame(), agent, range(300), None, False))
        assert played.round_won.all()
        variation = np.abs(choices(people) - choices(played)).sum() / 2
        yield variation, abs(played.mean_questions() / people.mean_questions() - 1), int(people.round_won.sum())


def show(label, rows):
    print(f"{label:<44}" + "".join(f"{mean(column):>12.2f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    print(
        f"{'Mean adjusted Rand index':<44}" + "".join(f"{n:>12}" for n in ("mixture", "paper", "paper 2-D", "k-means"))
    )
    distinct, close = list(cohorts(False)), list(cohorts(True))
    scores = [(recovery(decisions), rounds) for decisions, rounds in distinct]
    show("25 cohorts of distinct styles", [row for row, _ in scores])
    show("  the 5 of them with one round each", [row for row, rounds in scores if rounds == 1])
    show("25 cohorts with two styles close together", [recovery(decisions) for decisions, _ in close])
    for rounds in 1, 3:
        default = [from_episodes(cohort((STYLES[:4] * 14)[:54], rounds, FIRST_SEED + 200 + n, "")) for n in range(20)]
        rows = [recovery(decisions) for decisions in default]
        show(f"20 of `simulate`'s cohorts of 54, {rounds} round(s)", rows)
        print(f"  the mixture's worst: {min(row[0] for row in rows):.2f}")

    print("\nOne style, 54 people, 1 to 5 rounds: seeds of 20 that give one group")
    for number, style in enumerate(STYLES):
        alone = [
            from_episodes(cohort([style] * 54, 1 + n % 5, FIRST_SEED + 300 + 20 * number + n, "")) for n in range(20)
        ]
        print(
            f"  {style.name:<12}{sum(MixtureGrouping(n_resamples=0).fit_predict(each).max() == 0 for each in alone):>3}"
        )

    agents = np.array([row for decisions, _ in distinct + close for row in fidelity(decisions)])
    print(f"\n{len(agents)} default agents of the 50 cohorts, each of which won all its games")
    for label, some in ("all", agents), ("groups with 20 or more won rounds", agents[agents[:, 2] >= 20]):
        print(f"  {label} ({len(some)})")
        for name, column, target in ("total variation", some[:, 0], 0.1), ("gap in questions", some[:, 1], 0.15):
            over = f"{(column > target).sum()} over {target}"
            print(f"    {name}: median {np.median(column):.3f}, worst {column.max():.3f}, {over}")
        print(f"    won rounds in the groups that miss: {some[(some[:, 0] > 0.1) | (some[:, 1] > 0.15), 2]}")
