"""The agent with a personality, and how it weighs options in each kind of game."""

from collections.abc import Sequence
from copy import copy
from math import exp

from agents.base import Agent, Odds
from agents.personalities import guessing
from agents.personalities.character import PULL, Character
from agents.personalities.reader import Reader
from analysis.traits.names import Shown
from common.progress import Progress
from games.base import GameInfo, Turn


class Personality(Agent):
    labels = True

    def __init__(self, character: Character) -> None:
        self.character, self.name, self.blurb = character, str(character), character.sketch
        self._options, self._reader = "shown", Reader()

    @property
    def exact_name(self) -> str:
        """With the version of the classifier's weights."""
        from analysis.traits import weights

        return f"{self.name}@{weights.version(weights.in_use())}"

    def ready_for(self, game: GameInfo) -> Agent:
        ready = copy(self)
        ready._options, ready._reader = game.options, Reader(game.options == "searched")
        return ready

    def prepare(self, progress: Progress, eagerly: bool = True) -> None:
        self._reader.prepare(progress, eagerly and self._options != "implied")
        if eagerly and self._options == "implied":
            self._reader.label("", guessing.WORDS)

    def afresh(self) -> Agent:
        fresh = copy(self)
        fresh._reader = self._reader.afresh()
        return fresh

    def observe(self, before: Turn, action: str, after: Turn) -> None:
        self._reader.observe(before, action, after)

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        if self._options == "implied":
            shown = self._reader.label("", guessing.WORDS)
            return guessing.odds(turn, self._pulls(shown), shown)
        shown = self._reader.shown(turn, options)
        if self._options == "shown":
            return Odds(self._as_the_paper_chooses(shown), shown)
        weights = [a * b for a, b in zip(self._reader.appeal(turn, options), self._pulls(shown), strict=True)]
        total = sum(weights)
        return Odds((weight / total for weight in weights), shown)

    def _as_the_paper_chooses(self, shown: Sequence[Shown]) -> list[float]:
        """An option that fits best, or any if none fits. A strength below 1 is the chance of caring at all."""
        fits = [self.character.fit(each) for each in shown]
        best = max(fits)
        caring = min(max(best, 0), 1)
        return [caring * (fit == best) / fits.count(best) + (1 - caring) / len(fits) for fit in fits]

    def _pulls(self, shown: Sequence[Shown]) -> list[float]:
        return [exp(PULL * self.character.fit(each)) for each in shown]
