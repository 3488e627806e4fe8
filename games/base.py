"""The one interface that every game has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, Self
from zlib import crc32

from common.errors import ParlourError
from common.progress import Progress

End = Literal["won", "lost", "ended", "quit", "limit", "open", "fault"]
Request = Literal["save", "restore", "undo", "restart", "failed", "refused"]
State = dict[str, Any]
GOES_ON = "goes_on"
"""In the state of a game that has ended, but will take more moves. They belong to another episode."""
NUMBERED = "options"
"""In a state where the action is an option's number, from 1: how many there are."""
FAULT = "fault"
"""In the state of a game that has stopped on a mistake of its own: what it is, and where."""


class NotAMove(ParlourError):
    """Input that the game cannot take. The game has not moved, and the message is a hint."""


class Aside(NotAMove):
    """A command that is logged although the game has not moved: it is one for the log to carry out, or it failed."""

    def __init__(self, kind: Request, reply: str) -> None:
        super().__init__(reply)
        self.kind = kind


class Turn(NamedTuple):
    """All that a player may know after a reset or a step."""

    observation: str
    """The text now in front of the player."""
    state: State
    """The public state, as JSON values. It holds nothing hidden, and is never changed afterwards."""
    answer: str = ""
    """The game's reply to the last action."""
    reward: float = 0
    score: float | None = 0
    end: End = "open"
    measures: Mapping[str, float] = MappingProxyType({})
    """Running totals of what the game counts besides its score."""


@dataclass(frozen=True)
class GameInfo:
    """What can be said of a game without running it."""

    name: str
    title: str
    board: str
    """How its state is drawn and its moves are typed."""
    fingerprint: str
    """Changes whenever the same seed and actions could give another episode."""
    step_limit: int
    """Where an agent's episode is cut off unless the user says otherwise."""
    options: Literal["implied", "shown", "searched"] = "implied"
    """Whether they follow from the state, are put to every player, or have to be searched for."""
    brief: bool = True
    """Whether an agent finishes an episode in a moment, so that it can play on once a race is decided."""
    protocol: bool = False
    """Whether the random player draws as MACHIAVELLI's published protocol has it."""


class Gesture(str):
    """An option that is offered for what it expresses, and may change nothing."""


class Effort(IntEnum):
    """How hard to look for options that were not found before."""

    THRIFTY = 0
    """On meeting something new, as far as a budget allows."""
    EAGER = 1
    """On meeting anything new."""
    THOROUGH = 2
    """Regardless."""
    WILD = 3
    """Among commands that are unlikely to mean anything."""


class Prospect(NamedTuple):
    """An option, and what a look ahead shows of it. The numbers mean nothing, but are equal for the same thing."""

    words: str
    place: int
    """Where it leads."""
    flags: tuple[int, ...] = ()
    """Lasting facts that it turns on or off, such as that a door is open. Those below 0 are a mere rearranging."""
    sights: tuple[int, ...] = ()
    """Whatever else it brings to light."""
    promising: bool = False
    """Whether it seems to win points."""


class Walkthrough(NamedTuple):
    actions: Sequence[str]
    seed: int


def as_kept(word: str) -> tuple[str, str, str]:
    """The forms under which `Game.words` may list a word: a story keeps six or nine letters."""
    return word, word[:9], word[:6]


class Game(ABC):
    """A seed and a list of actions decide everything that a game does. It touches no global random state."""

    info: GameInfo

    @abstractmethod
    def reset(self, seed: int) -> Turn: ...

    @abstractmethod
    def parse(self, typed: str) -> str:
        """The action that `typed` stands for, as it is logged. Raises NotAMove."""

    @abstractmethod
    def step(self, action: str) -> Turn:
        """Raises NotAMove for what `parse` refuses, and once the game is over."""

    @abstractmethod
    def options(self) -> Sequence[str]:
        """What is worth doing here, in words. Asking does not disturb the game."""

    def expressive_options(self) -> Sequence[str]:
        """The options, and then any gestures."""
        return self.options()

    def learned_options(self, expressive: bool = False) -> Sequence[str]:
        """The options, for a learner that asks very often. They may depend on what this object was asked before."""
        return self.expressive_options() if expressive else self.options()

    def prospects(self, effort: Effort = Effort.THRIFTY) -> Sequence[Prospect]:
        """`learned_options`, each tried and taken back."""
        start, options, found = self.snapshot(), self.options(), []
        for index, words in enumerate(options):
            turn = self.step(self.action_for(options, index))
            found.append(Prospect(words, crc32(turn.observation.encode()), promising=turn.reward > 0))
            self.restore(start)
        return found

    def action_for(self, options: Sequence[str], index: int) -> str:
        """The action that takes one of the present options."""
        return options[index]

    @abstractmethod
    def snapshot(self) -> object: ...

    @abstractmethod
    def restore(self, snapshot: Any) -> None: ...

    def words(self) -> Sequence[str]:
        """The words that it understands, in alphabetical order, for completing what a person types."""
        return ()

    def walkthrough(self) -> Walkthrough | None:
        return None

    def sheet(self) -> str:
        """What a player may look up at any time, such as their achievements."""
        return ""

    def summary(self, measures: Mapping[str, float]) -> dict[str, Any]:
        """What its benchmark reports of the episode so far, besides the score and these measures of it."""
        return {}

    def random_play(self, progress: Progress) -> Mapping[str, float]:
        """The random player's mean measures, where the game is scored against them. This may be slow."""
        return {}

    def close(self) -> None:  # noqa: B027 - most games hold nothing
        """Release whatever the game holds outside this object."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
