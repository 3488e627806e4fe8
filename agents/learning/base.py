"""What a learner is, and what every trained agent has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from orjson import dumps

from agents.base import Agent
from agents.learning.shelf import Carried, Saved
from db.records import Episode

WORKERS = 2
"""Emulators that work at once. The number is fixed, since a seed must give the same agent on any machine."""
TRAINING = "training"
"""The block of an episode that was played to learn from."""


class Learner(ABC):
    """It carries on from `saved`, and keeps `saved.steps` up to date."""

    AVERAGED = True
    """Whether its level of play is the mean of its last episodes, and not simply the last."""

    def __init__(self, saved: Saved) -> None:
        self.saved, self.recipe = saved, saved.recipe
        self.provenance: dict[str, Any] = {"agent": f"{self.recipe} ({self.recipe.method})", "block": TRAINING}

    @abstractmethod
    def advance(self, most_steps: int) -> list[Episode]:
        """Learn for a moment, and return the episodes that ended."""

    @abstractmethod
    def finish(self, hurried: Callable[[], bool]) -> list[Episode]: ...

    @abstractmethod
    def checkpoint(self) -> dict[str, Any]:
        """Bring `saved.learnt` up to date, and return its arrays."""

    @abstractmethod
    def close(self) -> None: ...


class Trained(Agent):
    def __init__(self, saved: Saved) -> None:
        self.saved, self.name, self.game = saved, saved.name, saved.game
        self.title = f"{saved.agent}, trained"
        self.blurb = f"{saved.agent}, trained for {saved.steps:,} steps: {saved.recipe.method}."

    @property
    def exact_name(self) -> str:
        return f"{self.name}@{self.saved.steps} ({self.saved.agent}; {self.saved.recipe.method})"

    @property
    def edition(self) -> str:
        """A name can be freed, and trained again."""
        arrays = (each.tobytes() for _, each in sorted(self.saved.arrays().items()))
        return sha256(b"".join((dumps([self.exact_name, self.saved.learnt]), *arrays))).hexdigest()

    def portable(self) -> Agent:
        return type(self)(Carried(self.saved))
