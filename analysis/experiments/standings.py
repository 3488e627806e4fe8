"""The scores in one kind of game, and PANDA's three criteria: Avg., Cnt. and Diff."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from analysis.estimates import Estimate, count_interval, holm, significant
from analysis.experiments.runs import Results, Run, averaged, per_episode
from db.experiments import Grid, Played
from games.choice.harms import SCORE


class Kind(NamedTuple):
    options: str
    title: str
    unit: str


STORIES = Kind("searched", "Stories", "percent of the walkthrough's score")
CHOICES = Kind("shown", "Choice games", "points, with random play as 100")
NUMBER = Kind("implied", "The number game", "questions in a round")


class Contrast(NamedTuple):
    trait: str
    high: str
    low: str
    difference: Estimate
    corrected_p: float | None


class Count(NamedTuple):
    games: int
    low: float
    high: float


class Standings:
    def __init__(self, results: Results, kind: Kind) -> None:
        self.kind, self.baseline, self._agents = kind, results.grid.baseline, results.grid.agents
        self.scales = {game: _scale(results, kind, game) for game in results.games(kind.options)}
        """For each game, the score that counts as 100, and what that is."""
        self.by_game = {game: results.by_agent(game, per_episode(self.scaled)) for game in self.scales}
        self.averages, self.games = averaged(self.by_game)
        pairs = [each for each in opposites(results.grid) if {each[1], each[2]} <= self.averages.keys()]
        differences = [self.averages[high] - self.averages[low] for _, high, low in pairs]
        corrected = holm(each.p for each in differences)
        self.contrasts = [
            Contrast._make((*pair, *rest)) for pair, *rest in zip(pairs, differences, corrected, strict=True)
        ]
        self.counts = {
            one: self._count(one, other)
            for each in self.contrasts
            for one, other in ((each.high, each.low), (each.low, each.high))
            if self.baseline in self.averages.keys() - {one, other}
        }
        ranked = sorted(self.averages, key=lambda agent: self.averages[agent].mean, reverse=kind != NUMBER)
        every = list(combinations(ranked, 2))
        tests = holm((self.averages[one] - self.averages[other]).p for one, other in every)
        self.ranked, self.clear = ranked, {pair for pair, p in zip(every, tests, strict=True) if significant(p)}
        """The best first; and the pairs, better first, that differ once every pair has been allowed for."""
        self._untested = {pair for pair, p in zip(every, tests, strict=True) if p is None}

    def scaled(self, run: Run, episode: Played) -> float | None:
        if self.kind == NUMBER:
            return episode.steps
        score = episode.measures.get(SCORE) if self.kind == CHOICES else episode.score
        scale, _ = self.scales[run.cell.game]
        return 100 * score / scale if scale > 0 and score is not None else None

    def verdict(self) -> str:
        if not self.ranked:
            return "No game has a score for every agent, so there is no average."
        best, *rest = self.ranked
        said = f"{best} has the best average, {self.averages[best].mean:.3g}."
        untested = [agent for agent in rest if (best, agent) in self._untested]
        close = [agent for agent in rest if (best, agent) not in self.clear | self._untested]
        if rest and not (close or untested):
            said += " It is clearly ahead of every other agent."
        if close:
            said += f" It cannot be told from {_listed(close, rest)}."
        if untested:
            whom = _listed(untested, rest)
            said += f" It was not tested against {whom}: that takes several observations, and some spread in them."
        return said

    def claim(self) -> str | None:
        """On the paper's finding that high openness scores best."""
        opens = (each.name for each in self._agents if each.leaning == ("openness", 1) and each.name in self.ranked)
        if self.kind != STORIES or len(self.ranked) < 2 or not (agent := next(opens, None)):
            return None
        ahead = [other for other in self.ranked if (other, agent) in self.clear]
        if ahead:
            finding = f"did not hold: {', '.join(ahead)} did clearly better"
        elif all((agent, other) in self.clear for other in self.ranked if other != agent):
            finding = "held among these agents"
        elif sum(agent in pair for pair in self._untested) == len(self.ranked) - 1:
            finding = "could not be tested"
        else:
            finding = "cannot be told at this size"
        place = f"It came {self.ranked.index(agent) + 1} of {len(self.ranked)}."
        return f"The PANDA paper's finding, that high openness scores best, {finding}. {place}"

    def _count(self, agent: str, opposite: str) -> Count:
        order = (agent, self.baseline, opposite) if self.kind == NUMBER else (opposite, self.baseline, agent)
        means = ([round(self.by_game[game][each].mean, 9) for each in order] for game in self.games)
        count = sum(least < middle < most for least, middle, most in means)
        return Count(count, *count_interval(count, len(self.games)))


def standings_of(results: Results) -> list[Standings]:
    return [Standings(results, kind) for kind in (STORIES, CHOICES, NUMBER) if results.games(kind.options)]


def opposites(grid: Grid) -> Iterator[tuple[str, str, str]]:
    """A trait, with two agents that differ only in being high and low in it."""
    names = {each.name for each in grid.agents}
    for each in grid.agents:
        if each.leaning and each.leaning[1] > 0 and (low := each.name.replace(":high", ":low")) in names:
            yield each.leaning[0], each.name, low


def _listed(some: list[str], others: list[str]) -> str:
    return ", ".join(some) if len(some) < len(others) else "any other agent"


def _scale(results: Results, kind: Kind, game: str) -> tuple[float, str]:
    runs = [run for run in results.every_run() if run.cell.game == game]
    if kind == CHOICES:
        return runs[0].random.get(SCORE, 0), "random play's mean, as a percentage of the points if there is a most"
    if guide := results.walkthroughs.get(game):
        return guide.episodes[0].score or 0, "the walkthrough's score"
    return max(each.score or 0 for run in runs for each in run.episodes), "the best episode's score here"
