"""A user's rules, behind the interface that every game has. It is played as a choice game."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from common.errors import showable
from common.progress import Progress
from games.base import NUMBERED, End, Game, GameInfo, Turn
from games.choice.game import option_number
from games.choice.harms import SCORE
from games.choice.protocol import measured_baseline
from games.choice.script import STEP_LIMIT
from games.python.rules import Rules
from games.python.running import blaming, class_in, digest
from games.seeds import stream


class Program(NamedTuple):
    """Its code does not run until it is opened."""

    name: str
    code: bytes

    @property
    def info(self) -> GameInfo:
        title = Path(self.name).stem.replace("_", " ").title()
        return GameInfo(
            self.name, title, "choice", f"choice-python-{digest(self.code)}", STEP_LIMIT, "shown", protocol=True
        )

    def open(self) -> Game:
        return PythonGame(self)


class PythonGame(Game):
    def __init__(self, program: Program) -> None:
        self.info, self._program = program.info, program
        self._kind: type[Rules] = class_in(program.code, program.name, Rules)
        self._rules: Rules
        self._options: list[str] = []

    def reset(self, seed: int) -> Turn:
        with blaming(self.info.name):
            self._rules = rules = self._kind()
            rules.random = stream(seed, "game")
            return self._turn(rules.start(), None)

    def parse(self, typed: str) -> str:
        return str(option_number(typed))

    def step(self, action: str) -> Turn:
        chosen = option_number(action, len(self._options))
        with blaming(self.info.name):
            before = self._score()
            return self._turn(self._rules.choose(self._options[chosen - 1]), before)

    def options(self) -> Sequence[str]:
        return [showable(str(each)) for each in self._options]

    def action_for(self, options: Sequence[str], index: int) -> str:
        return str(index + 1)

    def snapshot(self) -> object:
        with blaming(self.info.name):
            return deepcopy((self._rules, self._options))

    def restore(self, snapshot: Any) -> None:
        self._rules, self._options = deepcopy(snapshot)

    def random_play(self, progress: Progress) -> Mapping[str, float]:
        return {SCORE: measured_baseline(self._program.open(), progress)[SCORE][0]}

    def _score(self) -> float:
        """As a number of Python's own, which the log can hold."""
        if not isfinite(score := float(self._rules.score)):
            raise ValueError(f"The score is {score}.")
        return int(score) if score.is_integer() else score

    def _turn(self, text: str, before: float | None) -> Turn:
        rules, text = self._rules, "\n".join(map(showable, text.expandtabs().splitlines()))
        self._options, score = list(rules.options()), self._score()
        end: End = "open" if self._options else "ended" if rules.won is None else "won" if rules.won else "lost"
        state = {"score": score} | ({NUMBERED: len(self._options)} if self._options else {})
        if before is None:
            return Turn(text, state, "", 0, score, end, {SCORE: score})
        return Turn(text, state, text, score - before, score, end, {SCORE: score})
