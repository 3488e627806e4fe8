"""What an agent is, and the one sampler that draws its moves."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from analysis.traits.names import Shown
from common.errors import ParlourError, quoted
from common.progress import Progress
from games.base import Game, GameInfo, Turn, Walkthrough
from games.seeds import or_fresh, protocol_draws, stream


class CannotPlay(ParlourError):
    """The agent is for other games."""


class Odds:
    """A probability for each option. An agent may keep one and return it again."""

    def __init__(self, probabilities: Iterable[float], shown: Sequence[Shown] = (), words: Sequence[str] = ()) -> None:
        """For each option there may also be the traits that it shows, and the words in which the agent thinks of it."""
        self.shown, self.words = shown, words
        self.probabilities = list(map(float, probabilities))
        self.cumulative = list(accumulate(self.probabilities))
        if not self.probabilities or min(self.probabilities) < 0 or not abs(self.cumulative[-1] - 1) < 1e-6:
            raise ValueError("An agent's probabilities must be at least 0 and sum to 1.")


class Choice(NamedTuple):
    """A move, with the distribution that it was drawn from."""

    options: Sequence[str]
    odds: Odds
    chosen: int


class Agent(ABC):
    name: str
    """What users type."""
    blurb: str
    title: str = ""
    """Shown beside the name, where the name alone says little."""
    game: str | None = None
    """The one game it plays, or None for any."""
    scope = "any game"
    even = False
    """Whether it is the random player, whose draws a benchmark may prescribe."""
    labels = False
    """Whether it labels its options with traits. It then wants a story's gestures among them."""
    heavy = False
    """Whether it loads torch into the process that plays it."""
    patience: int | None = None
    """Where its episode is cut off by default, if the game's own limit would cut its plans short."""
    finished = False
    """Whether it has done all that it came to do, and leaves the game."""
    script: Walkthrough | None = None
    """For an agent that follows a list of actions. Its only option is the next one, and its seed is the list's."""

    @property
    def exact_name(self) -> str:
        """A name that will always bring back this very agent."""
        return self.name

    @property
    def edition(self) -> str:
        """Differs between any two agents that could play differently."""
        return self.exact_name

    def ready_for(self, game: GameInfo) -> Agent:
        """This agent as it plays that game. Raises if it cannot."""
        if not self.plays(game):
            only = f"It plays {self.game or self.scope}; `parlour agents` lists the others"
            raise CannotPlay(f"The agent {quoted(self.name)} cannot play {game.name}. {only}.")
        return self

    def plays(self, game: GameInfo) -> bool:
        return self.game in (None, game.name)

    def prepare(self, progress: Progress, eagerly: bool = True) -> None:  # noqa: B027
        """Load whatever is slow to load: now, or else when it is first needed."""

    def portable(self) -> Agent:
        """This agent with all that it needs, for a process that shares no files with this one."""
        return self

    def afresh(self) -> Agent:
        """This agent for one episode, remembering no other."""
        return self

    def observe(self, before: Turn, action: str, after: Turn) -> None:  # noqa: B027
        """Told of each move that leads to the present turn, whoever made it."""

    def options_in(self, game: Game, turn: Turn) -> Sequence[str]:
        return game.expressive_options() if self.labels else game.options()

    @abstractmethod
    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        """It is given what a person would see, and never the game itself."""


class Sampler:
    """Draws one lane's moves, from a stream that tells nothing of the game's or of another lane's."""

    def __init__(self, agent: Agent, game: GameInfo, seed: int, lane: int) -> None:
        self._protocol = protocol_draws(seed) if agent.even and game.protocol and not lane else None
        self._random = stream(seed, f"sampler {lane}").random

    def draw(self, odds: Odds) -> int:
        if self._protocol:
            return self._protocol(len(odds.cumulative))
        return bisect_right(odds.cumulative, self._random() * odds.cumulative[-1])

    def pass_over(self, options: int) -> None:
        """A draw that was made before the episode was resumed."""
        self._protocol(options) if self._protocol else self._random()


def seed_for(agents: Sequence[Agent], seed: int | None) -> int:
    """The user's seed, or the one that a script needs, or a new one."""
    return next((agent.script.seed for agent in agents if agent.script and seed is None), or_fresh(seed))
