"""Whether the groups differ in their questionnaire scores, which the grouping paper left open."""

from typing import NamedTuple

import numpy as np
from scipy.stats import kruskal

from analysis.arrays import Floats, Ints
from analysis.decisions import Decisions
from analysis.estimates import holm, significant
from analysis.report.parts import MOST_POINTS, Figure, Section, Table, colour
from analysis.saved import Analysis
from db.studies.scores import Scale, Scores

FEWEST = 5
"""In a smaller group, the test's χ² approximation does not hold."""
_MOST_PANELS = 12


class Difference(NamedTuple):
    people: int
    groups: int
    h: float
    epsilon_squared: float
    p: float


def difference(samples: list[Floats]) -> Difference | None:
    tested = [each for each in samples if len(each) >= FEWEST]
    if len(tested) < 2 or not np.ptp(pooled := np.concatenate(tested)):
        return None
    h, p = map(float, kruskal(*tested))
    return Difference(len(pooled), len(tested), h, h / (len(pooled) - 1), p)


def section(analysis: Analysis, decisions: Decisions, labels: Ints, scores: Scores) -> Section:
    group_of = dict(zip(decisions.people, labels.tolist(), strict=True))
    samples = {
        _named(scale, list(scores)): [
            np.array([score for player, score in theirs.items() if group_of[player] == index])
            for index in range(len(analysis.groups))
        ]
        for scale, theirs in scores.items()
    }
    tests = {name: found for name, each in samples.items() if (found := difference(each))}
    corrected = holm([each.p for each in tests.values()])
    differing = [name for name, p in zip(tests, corrected, strict=True) if significant(p)]
    if not tests:
        said = f"Nothing could be tested: that takes two groups of at least {FEWEST} whose scores vary."
    elif differing:
        said = f"The groups differ in {', '.join(differing)} (p < 0.05 after correction)."
    else:
        said = "No trait differs between the groups at p < 0.05 after correction. A small study can miss a real one."
    means = Table(
        "trait-scores",
        "Scores by group",
        "A score is the mean of a person's keyed answers, where they answered at least 80% of the trait's questions.",
        ("trait", "group", "people", "mean", "standard deviation"),
        [
            (
                name,
                f"{group.number} {group.title}",
                len(x),
                float(x.mean()),
                float(x.std(ddof=1)) if x[1:].size else None,
            )
            for name, each in samples.items()
            for group, x in zip(analysis.groups, each, strict=True)
            if len(x)
        ],
    )
    tested = Table(
        "trait-tests",
        "Do the groups differ?",
        f"Kruskal–Wallis tests over the groups with at least {FEWEST} scores, with Holm's correction for the number of "
        "traits. ε² is the share of the variance in ranks that lies between groups. The groups were found from play "
        "alone, so the scores had no part in them.",
        ("trait", "people", "groups", "H", "ε²", "p", "corrected p"),
        [(name, *found, p) for (name, found), p in zip(tests.items(), corrected, strict=True)],
    )
    return Section("Groups and questionnaires", [said, *[tested] * bool(tests), _figure(samples), means])


def _named(scale: Scale, scales: list[Scale]) -> str:
    if [each.trait for each in scales].count(scale.trait) == 1:
        return scale.trait
    return f"{scale.trait} ({scale.questionnaire}, {scale.study})"


def _figure(samples: dict[str, list[Floats]]) -> Figure:
    shown = list(samples.items())[:_MOST_PANELS]
    caption = "A dot is a person, and a bar their group's mean."
    figure = Figure("trait-scores", "Questionnaire scores in each group", caption)
    jitter = np.random.default_rng(0)
    with figure.drawing(len(shown), min(len(shown), 3), height=2.3) as axes:
        for axis, (name, groups) in zip(axes, shown, strict=True):
            for index, scores in ((index, each) for index, each in enumerate(groups) if len(each)):
                some = scores[: MOST_POINTS // len(groups)]
                axis.plot(index + 1 + jitter.uniform(-0.2, 0.2, len(some)), some, ".", color=colour(index), alpha=0.6)
                axis.hlines(scores.mean(), index + 0.7, index + 1.3, color="black")
            axis.set(xticks=range(1, len(groups) + 1), xlabel="group", ylabel="score")
            axis.set_title(name[:40])
    return figure
