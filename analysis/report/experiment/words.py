"""Table 8: the categories of the words in chosen actions, against the score."""

from collections import Counter

import numpy as np

from analysis.estimates import correlation, holm, significant
from analysis.experiments.lexicon import Lexicon
from analysis.experiments.runs import Results
from analysis.experiments.standings import NUMBER, Standings
from analysis.report.parts import Section, Table

_SHOWN = 20


def words(results: Results, standings: list[Standings], lexicon: Lexicon) -> Section:
    return Section(
        "Words", [part for each in standings if each.kind != NUMBER for part in _parts(results, each, lexicon)]
    )


def _parts(results: Results, standings: Standings, lexicon: Lexicon) -> list[str | Table]:
    points = [(game, agent) for game, row in standings.by_game.items() for agent in row]
    used = [lexicon.shares(sum((run.chosen for run in results.runs[point]), Counter())) for point in points]
    scores = np.array([standings.by_game[game][agent].mean for game, agent in points])
    games = np.unique([game for game, _ in points], return_inverse=True)[1]
    found = {}
    for category in sorted(set().union(*used)):
        shares = np.array([each.get(category, 0) for each in used])
        if within := correlation(shares, scores, games):
            pooled = correlation(shares, scores, 0 * games)
            found[category] = within, pooled and pooled[0], int(np.count_nonzero(shares))
    title = f"{standings.kind.title}: words against score (Table 8)"
    if not found:
        return [f"{title} has no answer: there are too few agents, or nothing varies between them."]
    corrected = holm(within[1] for within, _, _ in found.values())
    rows = [(name, r, p, fixed, *rest) for (name, ((r, p), *rest)), fixed in zip(found.items(), corrected, strict=True)]
    caption = (
        f"{lexicon.name}'s categories, as shares of the words chosen, over {len(points)} pairs of agent and game. r is "
        "Pearson's, within games; the paper pools them, which also measures how games differ. Of "
        f"{len(rows)} categories, {sum(map(significant, corrected))} pass Holm's correction. The same agents play "
        "every game, so a category may only mark out an agent that does well."
    )
    header = "category", "r", "p", "corrected p", "r, pooled", "pairs that use it"
    ordered = sorted(rows, key=lambda row: -abs(found[str(row[0])][0][0]))
    return [Table(f"words-{standings.kind.options}", title, caption, header, ordered, _SHOWN)]
