"""Moves in any game, as the numbers that every method reads."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from analysis.arrays import Flags, Floats, Ints, shares, tally
from analysis.decision_map import decision_map
from analysis.groups.choices import Choices
from common.progress import Progress, silent
from db.cohorts import Cohort, Selection, choose
from db.log import Log
from db.records import Player
from games.base import GameInfo
from games.number.game import NumberGame


class Description(NamedTuple):
    title: str
    sentence: str


@dataclass(frozen=True)
class Decisions(ABC):
    """From `round` on, a field has an entry for each move, ordered by person, round and attempt."""

    people: Sequence[Player]
    round_person: Ints
    """For each round, an index into `people`."""
    round_won: Flags
    round: Ints
    attempt: Ints
    """The move's place in its round, from 0."""
    ratio: Floats
    """The decision as the one number from 0 to 1 that a Decision Map is drawn over, or NaN if it decided nothing."""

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
            *(getattr(self, each.name)[moves] for each in fields(self)[4:]),
        )

    def style_of(self, people: Flags, weights: Floats | None = None) -> Any:
        """Of some of the people. `weights` has an entry for every move."""
        return self.of(people).style(None if weights is None else weights[people[self.person]])

    @property
    def needed(self) -> Flags:
        """The moves that a style must keep although they decide nothing."""
        return np.zeros(len(self.ratio), bool)

    def decision_map(self) -> Floats:
        return decision_map(self.ratio, self.person)

    def ratio_pmf(self, weights: Floats) -> Floats:
        """On the same axis as the map, in steps of 0.01."""
        kept = ~np.isnan(self.ratio)
        return shares(tally((101,), (np.rint(self.ratio[kept] * 100).astype(np.int64),), weights[kept]))

    def mean_questions(self) -> float | None:
        """The length of a round, in a game where that tells how well it was played."""
        return None

    @abstractmethod
    def choices(self) -> Choices: ...

    @abstractmethod
    def style(self, weights: Floats | None = None, lean_on: Any = None) -> Any:
        """The PMF from which an agent draws moves like these."""

    @abstractmethod
    def surprise(self, style: Any) -> tuple[float, int]:
        """The bits that the style needs to predict these moves, and how many moves that is."""

    @abstractmethod
    def describe(self) -> Description: ...


def arranged[Rows: (Floats, Ints)](rounds: Sequence[tuple[Player, bool]], rows: Rows) -> tuple[tuple[Any, ...], Rows]:
    """The fields of Decisions up to `attempt`, and the rest of each row. A row is a move, and begins with the index of
    its round. The order follows from the data alone, so that no result depends on the log's order."""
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
    common = (
        people,
        np.array([keys[index][0] for index in order], np.int64),
        np.array([keys[index][1] for index in order], bool),
        np.repeat(np.arange(len(rounds)), lengths),
        attempt,
    )
    return common, rows[np.repeat(starts[order], lengths) + attempt, 1:]


def from_log(
    log: Log, selection: Selection, progress: Progress = silent, game: GameInfo = NumberGame.info
) -> tuple[Decisions, Cohort]:
    """Someone who never made a decision belongs to no group, and is left out."""
    with log.reading() as connection:
        cohort = choose(connection, game, selection)
    decisions: Decisions
    if game.options == "implied":
        from analysis.number import decisions as number

        decisions, idle = number.read(log, cohort, progress), "whose questions never removed a number"
    else:
        from analysis.text.reading import read

        decisions, idle = read(log, [(game, cohort)], progress), "whose options never differed in any trait"
    decided = np.bincount(decisions.person, ~np.isnan(decisions.ratio), len(decisions.people)) > 0
    if count := int((~decided[decisions.round_person]).sum()):
        cohort.left_out[f"by players {idle}"] = count
    return decisions.of(decided), cohort
