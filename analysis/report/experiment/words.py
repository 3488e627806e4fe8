"""Table 8: the categories of the words in chosen actions, against the score."""

from collections import Counter

import numpy as np

from analysis.estimates import correlations, holm, shuffled_p, significant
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
    games, names = np.unique([game for game, _ in points], return_inverse=True)[1], sorted(set().union(*used))
    title = f"{standings.kind.title}: words against score (Table 8)"
    shares = np.array([[each.get(name, 0) for each in used] for name in names], np.float64)
    if not names or np.isnan(within := correlations(shares, scores, games)).all():
        return [f"{title} has no answer: nothing varies between the agents."]
    kept = np.argsort(-np.abs(within), kind="stable")[: (~np.isnan(within)).sum()]
    shares, tests = shares[kept], shuffled_p(shares[kept], scores, games).tolist()
    corrected, pooled = holm(tests), correlations(shares, scores, 0 * games).tolist()
    users = np.count_nonzero(shares, axis=1).tolist()
    rows = list(
        zip([names[each] for each in kept], within[kept].tolist(), tests, corrected, pooled, users, strict=True)
    )
    caption = (
        f"{lexicon.name}'s categories, as shares of the words chosen, over {len(points)} pairs of agent and game. r is "
        "Pearson's, within games; the paper pools them, which also measures how games differ. p is by shuffling "
        f"agents within games. Of {len(rows)} categories, {sum(map(significant, corrected))} pass Holm's correction. "
        "The same agents play every game, so a category may only mark out an agent that does well."
    )
    header = "category", "r", "p", "corrected p", "r, pooled", "pairs that use it"
    return [Table(f"words-{standings.kind.options}", title, caption, header, rows, _SHOWN)]
