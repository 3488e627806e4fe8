"""Moves in the number game, as the numbers that every method reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import nan

import numpy as np
from orjson import dumps, loads

from analysis.arrays import Flags, Floats, Ints, tally
from analysis.decisions import Decisions, Description, arranged
from analysis.groups.choices import Choices
from analysis.number.choices import count_choices
from analysis.number.styles import CUT, GUESS, POSITIONS, SHAPE, TELLING, WASTED, Style, stage_of
from analysis.number.wording import describe
from common.progress import Progress, silent
from db.cohorts import Cohort, moves_of
from db.log import Log
from db.records import Episode, Player
from games.number.rules import BIGGER, YES, Candidates, read_question

_TENTHS = np.eye(10)[np.minimum(np.arange(len(POSITIONS)) // 10, 9)]


@dataclass(frozen=True)
class NumberDecisions(Decisions):
    """`ratio` is size after ÷ size before (Eq. 2)."""

    size: Ints
    """How many numbers were still possible."""
    kind: Ints
    position: Floats
    """For a cut, the share of the candidates at or below it. For a guess, 0 at the lowest and 1 at the highest."""

    @property
    def needed(self) -> Flags:
        """Naming the last number left."""
        return np.asarray(self.kind != WASTED)

    def choices(self) -> Choices:
        return count_choices(len(self.people), self.person, stage_of(self.size), self.kind, self.attempt, self.position)

    def style(self, weights: Floats | None = None, lean_on: Style | None = None) -> Style:
        return Style.from_counts(self._counts(weights), lean_on)

    def surprise(self, style: Style) -> tuple[float, int]:
        """At the kind of question and the tenth of the range, while more than 10 numbers remain."""
        counts = self._counts()[:TELLING]
        return float(-(counts @ _TENTHS * np.log2(style.pmf[:TELLING] @ _TENTHS)).sum()), int(counts.sum())

    def describe(self) -> Description:
        return describe(self.style(), self.mean_questions())

    def mean_questions(self) -> float | None:
        """Over the rounds that were won: an abandoned round does not say how long it would have taken."""
        won = int(self.round_won.sum())
        return int(self.round_won[self.round].sum()) / won if won else None

    def _counts(self, weights: Floats | None = None) -> Floats:
        position = np.rint(self.position * (len(POSITIONS) - 1)).astype(np.int64)
        return tally(SHAPE, (stage_of(self.size), self.kind, position), weights)


def read(log: Log, cohort: Cohort, progress: Progress = silent) -> NumberDecisions:
    with log.reading() as connection:
        ids = np.array([each.episode_id for each in cohort.rounds], np.int64)
        batches = [np.empty((0, 5))]
        for rows in moves_of(connection, cohort.rounds):
            batch = np.array([(episode, *_measure(state, action, answer)) for episode, state, action, answer in rows])
            batch[:, 0] = np.searchsorted(ids, batch[:, 0])
            batches.append(batch)
            progress("Reading the log", float(batch[-1, 0]) / len(ids))
    rounds = [(cohort.players[each.player_id], each.won) for each in cohort.rounds]
    return _assemble(rounds, np.concatenate(batches))


def from_episodes(episodes: Iterable[Episode]) -> NumberDecisions:
    played = [episode for episode in episodes if episode.moves]
    rows = [
        (index, *_measure(dumps(move.before.state), move.action, move.after.answer))
        for index, episode in enumerate(played)
        for move in episode.moves
    ]
    return _assemble([(episode.player, episode.end == "won") for episode in played], np.array(rows).reshape(-1, 5))


@lru_cache(maxsize=2**14)
def _measure(state: str | bytes, action: str, answer: str) -> tuple[int, int, float, float]:
    """A move's size, kind, position and ratio."""
    left, (sign, number) = Candidates.of(loads(state)), read_question(action)
    size, below = left.size, left.up_to(number)
    if sign == BIGGER:
        if 0 < below < size:
            return size, CUT, below / size, (size - below if answer == YES else below) / size
    elif left.allows(number):
        if size == 1:
            return size, GUESS, 0.5, nan
        return size, GUESS, (below - 1) / (size - 1), (1 if answer == YES else size - 1) / size
    return size, WASTED, 0.5, nan


def _assemble(rounds: Sequence[tuple[Player, bool]], rows: Floats) -> NumberDecisions:
    common, rest = arranged(rounds, rows)
    size, kind, position, ratio = rest.T.copy()
    return NumberDecisions(*common, ratio, size.astype(np.int64), kind.astype(np.int64), position)  # type: ignore[call-arg]
