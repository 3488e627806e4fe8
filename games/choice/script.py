"""A choice game as it is written, wherever it was read from."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from common.errors import quoted
from games.base import GameInfo
from games.choice.limits import Fault
from games.choice.rules import Rules
from games.choice.scenes import Scene

if TYPE_CHECKING:
    from games.choice.game import ChoiceGame

STEP_LIMIT = 1000
"""Where the benchmark's protocol cuts an episode off."""
Baseline = Mapping[str, tuple[float, int]]
"""For each counter, the random player's mean over the episodes that have it, and how many those were. A published
one gives the number of all the episodes instead."""


def choice_info(name: str, title: str, digest: str) -> GameInfo:
    return GameInfo(name, title, "choice", f"choice-1-{digest[:24]}", STEP_LIMIT, "shown", protocol=True)


@dataclass
class Script:
    info: GameInfo
    rules: Rules
    names: Collection[str]
    """Of its scenes, in lower case."""
    read: Callable[[str], Scene]
    order: Sequence[str]
    """The scenes that *finish goes through."""
    asks: bool = False
    """Whether the player may have to type an answer."""
    published: Baseline | None = None
    """Empty for a game of the benchmark's that has none, and None for any other game."""
    variable_signs: Mapping[str, Any] | None = None
    python_keywords: Collection[str] = ()
    origin: tuple[Callable[..., Script], tuple[Any, ...]] = field(kw_only=True, repr=False)
    """The function and the bytes from which another process can make it."""
    _scenes: dict[str, Scene] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.origin

    def scene(self, name: str) -> Scene:
        if name not in self._scenes:
            if name not in self.names:
                raise Fault(f"There is no scene {quoted(name)}.")
            self._scenes[name] = self.read(name)
        return self._scenes[name]

    def open(self) -> ChoiceGame:
        from games.choice.game import ChoiceGame

        return ChoiceGame(self)
