"""A trained DRRN at play, and the two rules that it shares with its training: its candidates, and its odds."""

from collections.abc import Sequence
from copy import copy
from math import exp
from typing import TYPE_CHECKING

from agents.base import Agent, Odds
from agents.learning.base import Trained
from agents.learning.recipe import EXPRESSIVE, OPTIONS, Recipe
from agents.learning.shelf import Saved
from analysis.traits.labeller import Labeller
from analysis.traits.scenes import Scenes
from common.progress import Progress, silent
from games.base import Game, Turn

if TYPE_CHECKING:
    from agents.learning.drrn.network import Network
    from agents.learning.drrn.proposer import Proposer

GAMMA = 2.0
"""The weight of the personality, as in the paper's code."""


class Policy:
    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        self._recipe, self._label = recipe, Labeller(progress)
        self.proposer: Proposer | None = None
        if recipe.candidates not in (OPTIONS, EXPRESSIVE):
            from agents.learning.drrn import proposer

            self.proposer = proposer.Proposer(recipe.candidates, progress)

    def candidates(self, game: Game, scene: str, turn: Turn) -> Sequence[str]:
        """A choice game's options are put to every player, so no model need propose them."""
        if self.proposer and game.info.options == "searched":
            return self.proposer.propose(scene, turn.observation, game)
        return game.learned_options(self._recipe.candidates == EXPRESSIVE)

    def odds(self, values: Sequence[float], scene: str, options: Sequence[str]) -> Odds:
        """A softmax of Q' = Q + γ·C, where C is turned round for a low trait."""
        character = self._recipe.character
        shown = self._label(scene, options) if character else ()
        if shown:
            values = [value + GAMMA * character.fit(each) for value, each in zip(values, shown, strict=True)]
        highest = max(values)
        total = sum(weights := [exp(value - highest) for value in values])
        return Odds((weight / total for weight in weights), shown)


class DrrnAgent(Trained):
    heavy = True

    def __init__(self, saved: Saved) -> None:
        super().__init__(saved)
        self.labels = bool(saved.recipe.character)
        self._loaded: list[tuple[Network, Policy]] = []
        """Shared with its copies."""
        self._scenes = Scenes()

    def prepare(self, progress: Progress, eagerly: bool = True) -> None:
        if not self._loaded:
            progress("Loading the network", 0)
            from agents.learning.drrn.network import restored

            self._loaded.append((restored(self.saved), Policy(self.saved.recipe, progress)))

    def afresh(self) -> Agent:
        fresh = copy(self)
        fresh._scenes = Scenes()
        return fresh

    def observe(self, before: Turn, action: str, after: Turn) -> None:
        self._scenes.follow(before, after)

    def options_in(self, game: Game, turn: Turn) -> Sequence[str]:
        self.prepare(silent)
        return self._loaded[0][1].candidates(game, self._scenes.of(turn), turn)

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        from agents.learning.drrn.senses import view_of

        self.prepare(silent)
        network, policy = self._loaded[0]
        [values] = network.values([view_of(turn, self._scenes, options)])
        return policy.odds(values, self._scenes.of(turn), options)
