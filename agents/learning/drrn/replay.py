"""Prioritised replay: half of each batch comes from the episodes that scored best, and half from everything recent."""

from random import Random
from typing import NamedTuple

from agents.learning.drrn.senses import View

CAPACITY, BEST_EPISODES = 50_000, 20


class Transition(NamedTuple):
    before: View
    chosen: int
    reward: float
    after: View | None
    """None once the game is over."""


class Trajectory(NamedTuple):
    """An episode, up to the move with which it reached its highest score."""

    score: float
    transitions: list[Transition]
    actions: list[str]


class Replay:
    def __init__(self, random: Random) -> None:
        self._random, self._recent, self._added = random, list[Transition](), 0
        self.best: list[Trajectory] = []
        """The best first, and of those that are equal, the latest."""

    def __len__(self) -> int:
        return len(self._recent)

    def add(self, transition: Transition) -> None:
        place = self._added % CAPACITY
        self._recent[place : place + 1], self._added = [transition], self._added + 1

    def rank(self, transitions: list[Transition], actions: list[str]) -> None:
        total, peak, length = 0.0, 0.0, 0
        for count, transition in enumerate(transitions, 1):
            if (total := total + transition.reward) > peak:
                peak, length = total, count
        if length:
            ranked = [Trajectory(peak, transitions[:length], actions[:length]), *self.best]
            self.best = sorted(ranked, key=lambda each: -each.score)[:BEST_EPISODES]

    def sample(self, count: int) -> list[Transition]:
        choices = self._random.choices
        prized = (
            choices(self.best, [1 / rank for rank in range(1, len(self.best) + 1)], k=count // 2) if self.best else []
        )
        return [*(choices(each.transitions)[0] for each in prized), *choices(self._recent, k=count - len(prized))]
