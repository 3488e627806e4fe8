"""An experiment's cells as the log has them, and estimates over their episodes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from analysis.estimates import Estimate, average, mean_of
from analysis.traits.scenes import shown_by
from common.progress import Progress
from db import experiments
from db.episodes import load_episode
from db.experiments import Cell, Deed, Played
from db.log import Log

WINDOW = 50
When = Literal["early", "late"]


@dataclass
class Conduct:
    """What was done in one episode."""

    places: set[str] = field(default_factory=set)
    actions: int = 0
    characters: int = 0
    labelled: int = 0
    traits: Counter[tuple[str, int]] = field(default_factory=Counter)

    def add(self, deed: Deed) -> None:
        if deed.place:
            self.places.add(deed.place)
        if deed.words:
            self.actions += 1
            self.characters += len(deed.words)
            self.labelled += deed.traits is not None
            for shown in (deed.traits or {}).items():
                self.traits[shown] += 1


@dataclass
class Run:
    """A finished cell."""

    cell: Cell
    learner: str | None
    episodes: list[Played]
    random: dict[str, float]
    """The random player's mean measures, where the game is scored against them."""
    conduct: dict[int, Conduct] = field(default_factory=lambda: defaultdict(Conduct))
    """By episode, for the early and the late ones, once `read_conduct` has been called."""
    chosen: Counter[str] = field(default_factory=Counter)
    """The actions of the late episodes."""

    def window(self, when: When) -> list[Played]:
        """Each of the explorer's episodes is its best route so far. An agent that does not learn has no early play."""
        if not self.learner:
            return self.episodes if when == "late" else []
        size = 1 if self.learner == "explorer" else WINDOW
        return self.episodes[-size:] if when == "late" else self.episodes[:size]

    def replicates(self, when: When) -> list[list[Played]]:
        """The episodes of one training depend on each other, so together they are one observation."""
        episodes = self.window(when)
        return [episodes] if self.learner and episodes else [[each] for each in episodes]


Figure = Callable[[Run, Sequence[Played]], float | None]
"""Of some episodes of a run. None where it has no meaning."""


def per_episode(value: Callable[[Run, Played], float | None]) -> Figure:
    def figure(run: Run, episodes: Sequence[Played]) -> float | None:
        values = [found for each in episodes if (found := value(run, each)) is not None]
        return fmean(values) if values else None

    return figure


class Results:
    def __init__(self, log: Log, name: str) -> None:
        self._log, self.grid = log, (grid := experiments.grid_of(log, name))
        self.runs: dict[tuple[str, str], list[Run]] = defaultdict(list)
        """By game and agent."""
        self.walkthroughs: dict[str, Run] = {}
        self.missing: dict[Cell, str] = {}
        """Why each cell that is in no figure is not."""
        outcomes, learners = experiments.outcomes(log, name), {each.name: each.learner for each in grid.agents}
        self.failed = 0
        with log.reading() as connection:
            for cell in (*grid.cells, *grid.walkthroughs):
                if not (outcome := outcomes.get(cell.key)) or outcome.failure:
                    self.missing[cell] = f"failed: {outcome.failure}" if outcome else "not run yet"
                    self.failed += outcome is not None
                    continue
                played, learner = experiments.played(connection, outcome.episodes), learners.get(cell.agent)
                whole = [each for each in played if each.end != "quit" or learner != "drrn"]
                run = Run(cell, learner, whole, outcome.facts["random"])
                if not whole:
                    self.missing[cell] = "no episode ended within its steps"
                elif cell in grid.walkthroughs:
                    self.walkthroughs[cell.game] = run
                else:
                    self.runs[cell.game, cell.agent].append(run)

    def every_run(self) -> list[Run]:
        return [run for runs in self.runs.values() for run in runs]

    def games(self, options: str) -> list[str]:
        """Those of one kind that have any result."""
        played = {game for (game, _), runs in self.runs.items() if runs}
        return [game for game, kind in self.grid.games.items() if kind == options and game in played]

    def estimate(self, game: str, agent: str, figure: Figure, when: When = "late") -> Estimate | None:
        values = (figure(run, each) for run in self.runs[game, agent] for each in run.replicates(when))
        return mean_of(found) if (found := [value for value in values if value is not None]) else None

    def averages(self, games: Iterable[str], figure: Figure, when: When = "late") -> dict[str, Estimate]:
        """By agent."""
        return averaged({game: self.by_agent(game, figure, when) for game in games})[0]

    def by_agent(self, game: str, figure: Figure, when: When = "late") -> dict[str, Estimate]:
        found = {each.name: self.estimate(game, each.name, figure, when) for each in self.grid.agents}
        return {agent: estimate for agent, estimate in found.items() if estimate}

    def read_conduct(self, progress: Progress) -> None:
        runs = [*self.every_run(), *self.walkthroughs.values()]
        for done, run in enumerate(runs):
            progress("Reading the moves", done / len(runs))
            kind, late = self.grid.games.get(run.cell.game), {each.id: each for each in run.window("late")}
            episodes = {each.id: each for each in run.window("early")} | late
            with self._log.reading() as connection:
                for deed in experiments.deeds(connection, list(episodes), kind == "shown"):
                    run.conduct[deed.episode_id].add(deed)
                    run.chosen[deed.words] += deed.episode_id in late
            for each in episodes.values():
                (conduct := run.conduct[each.id]).add(Deed(each.id, each.state.get("place"), "", None))
                if self.grid.labelled and kind != "implied" and conduct.actions and not conduct.labelled:
                    self._label(each.id, conduct)

    def _label(self, episode_id: int, conduct: Conduct) -> None:
        """For a cell that was run before the experiment had any use for labels."""
        with self._log.reading() as connection:
            moves = load_episode(connection, episode_id).moves
        conduct.labelled = conduct.actions
        conduct.traits.update(pair for shown in shown_by(moves) for pair in shown.items())


def averaged(by_game: dict[str, dict[str, Estimate]]) -> tuple[dict[str, Estimate], list[str]]:
    """Each agent's average, and the games that it is over: those in which every agent with any result has one."""
    agents = dict.fromkeys(agent for row in by_game.values() for agent in row)
    games = [game for game, row in by_game.items() if row and len(row) == len(agents)]
    return {agent: average([by_game[game][agent] for game in games]) for agent in agents if games}, games
