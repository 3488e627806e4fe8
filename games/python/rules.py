"""What the author of a game fills in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random


class Rules(ABC):
    """One is made for each episode. Keep its state in attributes, and draw only from `self.random`."""

    random: Random
    score: float = 0
    won: bool | None = None
    """The verdict once the game is over, if it has one."""

    @abstractmethod
    def start(self) -> str:
        """Set the game up, and return its first text."""

    @abstractmethod
    def options(self) -> Sequence[str]:
        """What the player may choose now. The game is over when there is nothing."""

    @abstractmethod
    def choose(self, option: str) -> str:
        """Carry out one of the options, and return the next text."""
