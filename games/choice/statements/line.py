"""A line that is being compiled."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from games.choice.expressions import Parser
from games.choice.limits import Fault
from games.choice.rules import Rules
from games.choice.scenes import Scene, Statement
from games.choice.variables import Variables


class Line(NamedTuple):
    scene: Scene
    at: int
    rest: str
    """What follows the command."""

    @property
    def rules(self) -> Rules:
        return self.scene.rules

    @property
    def next(self) -> int:
        return self.scene.after(self.at)

    @property
    def past_block(self) -> int:
        end = self.scene.end_of(self.at)
        return self.scene.after(end - 1) if self.rules.loose_blocks else end

    @property
    def block(self) -> list[str]:
        return [text for text in self.scene.texts[self.at + 1 : self.scene.end_of(self.at)] if text]

    def parser(self) -> Parser:
        return Parser(self.rest, self.rules)


Command = Callable[[Line], Statement]


def when_needed[Result](
    scene: Scene, at: int, compiler: Callable[[], Callable[[Variables], Result]]
) -> Callable[[Variables], Result]:
    """Part of one line that another line runs. A mistake in it stops the game only once it matters."""
    compiled = cache(compiler)
    scene.unchecked.append((at, compiled))

    def run(variables: Variables) -> Result:
        try:
            return compiled()(variables)
        except Fault as fault:
            fault.at = at
            raise

    return run
