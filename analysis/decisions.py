"""Moves in the number game, as the numbers that every method reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import nan
from typing import Self

import numpy as np
from orjson import dumps, loads

from analysis.arrays import Flags, Floats, Ints
from common.progress import Progress, silent
from db.cohorts import Cohort, Selection, choose, moves_of
from db.log import Log
from db.records import Episode, Player
from games.number.game import NumberGame
from games.number.rules import BIGGER, YES, Candidates, read_question

CUT, GUESS, WASTED = range(3)
"""A "bigger than" question, an "equal" question, and either kind when its answer could not change anything."""


@dataclass(frozen=True)
class Decisions:
    """One entry for each move, ordered by person, round and attempt."""

    people: Sequence[Player]
    round_person: Ints
    """For each round, an index into `people`."""
    round_won: Flags
    round: Ints
    attempt: Ints
    """The move's place in its round, from 0."""
    size: Ints
    """How many numbers were still possible."""
    kind: Ints
    position: Floats
    """For a cut, the share of the candidates at or below it. For a guess, 0 at the lowest and 1 at the highest."""
    ratio: Floats
    """Size after ÷ size before (Eq. 2), or NaN where the move removed nothing."""

    @property
    def person(self) -> Ints:
        return self.round_person[self.round]

    def of(self, chosen: Flags | Ints) -> Self:
        """The decisions of some of the people, given as a mask or as indices. Their order is kept."""
        people = np.zeros(len(self.people), bool)
        people[chosen] = True
        rounds = people[self.round_person]
        moves = rounds[self.round]
        return type(self)(
            [self.people[index] for index in np.flatnonzero(people).tolist()],
            (np.cumsum(people) - 1)[self.round_person[rounds]],
            self.round_won[rounds],
            (np.cumsum(rounds) - 1)[self.round[moves]],
            self.attempt[moves],
            self.size[moves],
            self.kind[moves],
            self.position[moves],
            self.ratio[moves],
        )

    def mean_questions(self) -> float | None:
        """Over the rounds that were won: an abandoned round does not say how long it would have taken."""
        won = int(self.round_won.sum())
        return int(self.round_won[self.round].sum()) / won if won else None


def from_log(
    log: Log, selection: Selection, progress: Progress = silent, player: Player | None = None, up_to: int | None = None
) -> tuple[Decisions, Cohort]:
    with log.reading() as connection:
        cohort = choose(connection, NumberGame.info, selection, player, up_to)
        ids = np.array([each.episode_id for each in cohort.rounds], np.int64)
        batches = [np.empty((0, 5))]
        for rows in moves_of(connection, cohort.rounds):
            batch = np.array([(episode, *_measure(state, action, answer)) for episode, state, action, answer in rows])
            batch[:, 0] = np.searchsorted(ids, batch[:, 0])
            batches.append(batch)
            progress("Reading the log", float(batch[-1, 0]) / len(ids))
    rounds = [(cohort.players[each.player_id], each.won) for each in cohort.rounds]
    return _assemble(rounds, np.concatenate(batches)), cohort


def from_episodes(episodes: Iterable[Episode]) -> Decisions:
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


def _assemble(rounds: Sequence[tuple[Player, bool]], rows: Floats) -> Decisions:
    """Put everything in an order that follows from the data alone, so that no result depends on the log's order."""
    people = sorted({player for player, _ in rounds}, key=lambda player: (player.name, player.study, player.kind))
    place = {player: index for index, player in enumerate(people)}
    starts = np.searchsorted(rows[:, 0], np.arange(len(rounds) + 1))
    keys = [
        (place[player], won, rows[start:end, 1:].tobytes())
        for (player, won), start, end in zip(rounds, starts.tolist(), starts[1:].tolist(), strict=False)
    ]
    order = np.array(sorted(range(len(rounds)), key=keys.__getitem__), np.int64)
    lengths = np.diff(starts)[order]
    attempt = np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    _, size, kind, position, ratio = rows[np.repeat(starts[order], lengths) + attempt].T
    return Decisions(
        people,
        np.array([keys[index][0] for index in order], np.int64),
        np.array([keys[index][1] for index in order], bool),
        np.repeat(np.arange(len(rounds)), lengths),
        attempt,
        size.astype(np.int64),
        kind.astype(np.int64),
        position.copy(),
        ratio.copy(),
    )
