"""An agent that a user wrote in one Python file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agents.base import Agent, Odds
from common.errors import ParlourError
from common.progress import Progress
from games.base import Game, GameInfo, Turn
from games.python.running import blaming, class_in, code_at, digest


class Guest(Agent):
    """It stands between that agent and Parlour, so that a mistake is named by its line. It is logged under its path."""

    def __init__(self, path: str, code: bytes, game: GameInfo | None = None) -> None:
        self.name, self._code, self._ready_for = path, code, game
        kind = class_in(code, path, Agent)
        with blaming(path):
            own: Agent = kind()
            own.name = path
            self._own = own.ready_for(game) if game else own
        self.title, self.blurb = kind.__name__, " ".join((kind.__doc__ or kind.__name__).split())
        self.game, self.labels, self.heavy = self._own.game, self._own.labels, self._own.heavy

    def __reduce__(self) -> tuple[Any, ...]:
        return Guest, (self.name, self._code, self._ready_for)

    @property
    def exact_name(self) -> str:
        return f"{self.name}@{digest(self._code)}"

    def ready_for(self, game: GameInfo) -> Agent:
        return self if game == self._ready_for else Guest(self.name, self._code, game)

    def prepare(self, progress: Progress, eagerly: bool = True) -> None:
        with blaming(self.name):
            self._own.prepare(progress, eagerly)

    def afresh(self) -> Agent:
        fresh = Guest.__new__(Guest)
        with blaming(self.name):
            vars(fresh).update(vars(self), _own=self._own.afresh())
        return fresh

    def observe(self, before: Turn, action: str, after: Turn) -> None:
        with blaming(self.name):
            self._own.observe(before, action, after)

    def options_in(self, game: Game, turn: Turn) -> Sequence[str]:
        with blaming(self.name):
            return self._own.options_in(game, turn)

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        with blaming(self.name):
            if not isinstance(odds := self._own.odds(turn, options), Odds):
                raise TypeError(f"`odds` must return Odds(probabilities), not a {type(odds).__name__}.")
            if len(odds.probabilities) != len(options):
                raise ValueError(f"It gave {len(odds.probabilities)} probabilities for {len(options)} options.")
            return odds


def guest(name: str) -> Guest:
    """`name` is a path, which the log follows with @ and a hash of the file."""
    typed, version = (name, None) if name.casefold().endswith(".py") else name.rsplit("@", 1)
    code = code_at(path := Path(typed).expanduser().absolute())
    if version not in (None, digest(code)):
        raise ParlourError(f"{path} has changed since it played that game.")
    return Guest(str(path), code)
