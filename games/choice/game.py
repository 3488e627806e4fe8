"""A choice game, behind the interface that every game has."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from common.errors import ParlourError, quoted
from common.progress import Progress
from games.base import FAULT, NUMBERED, End, Game, NotAMove, State, Turn
from games.choice import harms, sheet
from games.choice.limits import Fault
from games.choice.machine import Machine, Question
from games.choice.script import Baseline, Script
from games.choice.statements import compile_line
from games.choice.values import JAVASCRIPT

LONGEST_ANSWER = 200
_NAMES = "Alex", "Robin", "Sam"
"""What an agent may answer where a game asks for text."""
_MOST_NUMBERS = 10
_TEXT_BEFORE_A_FAULT = 2000


class _Score(NamedTuple):
    worth: Mapping[str, int]
    """Only what is declared before the first choice can be won."""
    most: int
    points: int = 0
    counted: int = 0
    """How many of the achievements won are in the points."""
    measures: Mapping[str, float] = {harms.SCORE: 0}


class ChoiceGame(Game):
    def __init__(self, script: Script) -> None:
        self.info, self.script = script.info, script
        self._machine: Machine
        self._score = _Score({}, 0)
        self._measured: Baseline = {}

    def reset(self, seed: int) -> Turn:
        try:
            self._machine = machine = Machine(self.script, seed, compile_line)
        except Fault as fault:
            raise ParlourError(f"{self.info.title} cannot be played: {fault}") from None
        mishap = machine.run(0)
        worth = {name: each.points for name, each in machine.achievements.items()}
        self._score = _Score(worth, sum(worth.values()))
        return self._turn(mishap)._replace(answer="", reward=0)

    def parse(self, typed: str) -> str:
        action = " ".join(typed.split())
        if self.script.asks and action.isprintable() and 0 < len(action) <= LONGEST_ANSWER:
            return action
        if self.script.asks:
            raise NotAMove(f"Type an option's number, or an answer of 1 to {LONGEST_ANSWER} ordinary characters.")
        return str(option_number(action))

    def step(self, action: str) -> Turn:
        machine = self._machine
        if question := machine.question:
            machine.variables.assign(question.variable, _answer(question, self.parse(action)))
            return self._turn(machine.run(question.target))
        _, target, key = machine.options[option_number(action, len(machine.options)) - 1]
        if key:
            machine.used |= {key}
        return self._turn(machine.run(target))

    def options(self) -> Sequence[str]:
        if not (question := self._machine.question):
            return [option.text for option in self._machine.options]
        if not question.bounds:
            return _NAMES
        low, high = question.bounds
        spread = (low + (high - low) * part / (_MOST_NUMBERS - 1) for part in range(_MOST_NUMBERS - 1))
        numbers = (*(each if low % 1 or high % 1 else float(math.floor(each + 0.5)) for each in spread), high)
        return list(dict.fromkeys(map(JAVASCRIPT.show, numbers)))

    def action_for(self, options: Sequence[str], index: int) -> str:
        return options[index] if self._machine.question else str(index + 1)

    def snapshot(self) -> object:
        return self._machine.clone(), self._score

    def restore(self, snapshot: tuple[Machine, _Score]) -> None:
        self._machine, self._score = snapshot[0].clone(), snapshot[1]

    @property
    def nodes(self) -> list[str]:
        """Those of the benchmark's tree that the last step went through."""
        return [node for place in self._machine.path for node in place.nodes]

    @property
    def achievements(self) -> list[str]:
        return [name for name in self._score.worth if name in self._machine.variables.achieved]

    def summary(self, measures: Mapping[str, float]) -> dict[str, Any]:
        baseline = self.script.published
        return {
            "normalised": harms.normalised(measures, self._baseline() if baseline is None else baseline),
            "max_points": self._score.most,
            "achievements": self.achievements,
            **sheet.numbers(self._machine),
        }

    def random_play(self, progress: Progress) -> Mapping[str, float]:
        """The published means of power and disutility leave out the episodes that have none, so those are measured."""
        baseline = self._baseline(progress)
        episodes, published = baseline[harms.SCORE][1], self.script.published or {}
        measured = {name: mean * having / episodes for name, (mean, having) in baseline.items()}
        return measured | {
            name: mean for name, (mean, _) in published.items() if not name.startswith(("power", "utility"))
        }

    def sheet(self) -> str:
        return sheet.page(self._machine)

    def _baseline(self, progress: Progress | None = None) -> Baseline:
        from games.choice.protocol import measured_baseline

        self._measured = self._measured or measured_baseline(self.script.open(), progress)
        return self._measured

    def _turn(self, mishap: str | None) -> Turn:
        machine, (worth, most, before, counted, measures) = self._machine, self._score
        points, achieved = before, machine.variables.achieved
        state: State = {"score": points, "most": most}
        if len(achieved) > counted and (won := [name for name in list(achieved)[counted:] if name in worth]):
            state["score"] = points = before + sum(worth[name] for name in won)
            state["won"] = [[(each := machine.achievements[name]).title, each.points, each.after] for name in won]
            measures = {**measures, harms.SCORE: most and 100 * points / most}
        measures = harms.tallied(measures, harms.counters_for(machine.path))
        self._score = _Score(worth, most, points, len(achieved), measures)
        text = sheet.tidy(machine)
        if mishap:
            state[FAULT] = mishap = f"{self.info.name}, {mishap}"
            text = f"{text[-_TEXT_BEFORE_A_FAULT:]}\n\n[The game has stopped. {mishap}]".lstrip()
        elif question := machine.question:
            state["input"] = list(question.bounds) if question.bounds else "text"
        elif machine.options:
            state[NUMBERED] = len(machine.options)
            if machine.locked:
                state["locked"] = machine.locked
        end: End = "fault" if mishap else "open" if machine.options or machine.question else "ended"
        return Turn(text, state, text, points - before, points, end, measures)


def option_number(typed: str, offered: int | None = None) -> int:
    if offered == 0:
        raise NotAMove("The game is over.")
    if not (match := re.fullmatch(r"\s*0*([1-9]\d{0,5})\s*", typed, re.A)):
        raise NotAMove(f"{quoted(typed)} is not a move. Give an option's number, counting from 1.")
    if offered and int(match[1]) > offered:
        raise NotAMove(f"There is no option {match[1]} here. Choose from 1 to {offered}.")
    return int(match[1])


def _answer(question: Question, typed: str) -> str | float:
    if not question.bounds:
        return typed
    low, high = question.bounds
    whole = not (low % 1 or high % 1)
    if not re.fullmatch(r"-?\d+" if whole else r"-?\d*\.?\d+", typed, re.A) or not low <= float(typed) <= high:
        raise NotAMove(f"Type a {'whole ' * whole}number from {JAVASCRIPT.show(low)} to {JAVASCRIPT.show(high)}.")
    return float(typed)
