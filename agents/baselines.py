"""The agents that need no data."""

from collections.abc import Sequence
from functools import lru_cache

from agents.base import Agent, Odds
from common.errors import ParlourError
from games import library
from games.base import GameInfo, Turn, Walkthrough


class RandomAgent(Agent):
    name = "random"
    blurb = "Takes any option, each as likely as the next."
    even = True

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        return _even(len(options))


class Halver(Agent):
    name = "halver"
    blurb = "Binary search: always cuts in the middle."
    game = "number"

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        return _halving(len(options) // 2)


class Follower(Agent):
    name = "walkthrough"
    blurb = "Follows a story's walkthrough, if it has one."
    scope = "stories"

    def plays(self, game: GameInfo) -> bool:
        return _walkthrough_of(game) is not None

    def ready_for(self, game: GameInfo) -> Agent:
        follower = Follower()
        follower.script = _walkthrough_of(game)
        if follower.script is None:
            raise ParlourError(f"{game.title} has no walkthrough.")
        return follower

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        return _even(1)


def _walkthrough_of(game: GameInfo) -> Walkthrough | None:
    with library.load(game.name) as loaded:
        return loaded.walkthrough()


@lru_cache(maxsize=256)
def _even(count: int) -> Odds:
    return Odds([1 / count] * count)


@lru_cache(maxsize=256)
def _halving(size: int) -> Odds:
    """With two numbers left, guessing the lower one tells as much as a cut, and may win at once."""
    chosen = size // 2 - 1 if size > 2 else size
    return Odds(float(index == chosen) for index in range(2 * size))
