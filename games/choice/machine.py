"""A ChoiceScript game in play: where it stands, and what it remembers."""

from collections.abc import Callable, Sequence
from copy import copy
from random import Random
from time import thread_time
from typing import NamedTuple

from common.errors import quoted
from games.choice import limits
from games.choice.harms import Place
from games.choice.limits import Fault
from games.choice.scenes import ELSEWHERE, STOP, Scene, Statement
from games.choice.script import Script
from games.choice.variables import OneNamespace, Variables

_LINES_A_CHECK = 100
_MISHAPS = {
    ZeroDivisionError: "A number is divided by zero.",
    OverflowError: "A number is too large.",
    ValueError: "A calculation has no result, or too long a one.",
    RecursionError: "This line is nested too deeply.",
}
MISTAKES = Fault, ZeroDivisionError, OverflowError, ValueError, RecursionError


class Option(NamedTuple):
    text: str
    target: int
    key: str | None = None
    """Given if choosing it uses it up."""


class Question(NamedTuple):
    """The player is to type a variable's value: text, or a number within bounds."""

    variable: str
    target: int
    bounds: tuple[float, float] | None = None


class Achievement(NamedTuple):
    title: str
    points: int
    visible: bool
    before: str
    after: str


class _Call(NamedTuple):
    scene: Scene
    target: int
    reuse: tuple[str, frozenset[str]] | None
    """For a call to another scene."""


class Machine:
    def __init__(self, script: Script, seed: int, compiler: Callable[[Scene, int], Statement]) -> None:
        self.script, self._compile, self.random = script, compiler, Random(seed)
        self.variables = OneNamespace() if script.rules.one_namespace else Variables()
        self.variables.update(dict.fromkeys(script.rules.blank_variables, ""))
        self.scene, self.at = script.scene("startup"), 0
        self.achievements: dict[str, Achievement] = {}
        self.arguments: Sequence[Callable[..., object]] = ()
        self.calls: list[_Call] = []
        self.reuse = "allow"
        self.used = frozenset[str]()
        self.tracked: set[str] = set()
        self.drawn_scenes = frozenset[str]()
        self.checkpoints: dict[str, Machine] = {}
        self.output: list[str] = []
        self.path: list[Place] = []
        """The places that the last run went through."""
        self.options: Sequence[Option] = ()
        self.locked: Sequence[str] = ()
        """Options that are shown but cannot be chosen."""
        self.question: Question | None = None

    def clone(self) -> Machine:
        twin = copy(self)
        twin.variables, twin.random = self.variables.clone(), copy(self.random)
        twin.achievements, twin.calls, twin.tracked = dict(self.achievements), list(self.calls), set(self.tracked)
        return twin

    def run(self, at: int) -> str | None:
        """To the next choice, or the end. Returns what went wrong, if anything did, and where."""
        self.output, self.options, self.locked, self.question = [], (), (), None
        self.path = path = []
        scene, place, due, budget = self.scene, None, _LINES_A_CHECK, _Budget(self.output)
        try:
            while True:
                if scene.places[at] is not place:
                    path.append(place := scene.places[at])
                if (due := due - scene.costs[at]) < 0:
                    budget.spend(_LINES_A_CHECK - due)
                    due = _LINES_A_CHECK
                if (statement := scene.statements[at]) is None:
                    statement = scene.statements[at] = self._compile(scene, at)
                if (target := statement(self)) >= 0:
                    at = target
                elif target == STOP:
                    budget.check_length()
                    return None
                else:
                    scene, at = self.scene, self.at
        except MISTAKES as error:
            self.options, self.question = (), None
            return explained(error, scene, at)

    def enter(self, name: str, label: str | None = None, back_to: int | None = None) -> int:
        """Go to another scene, to come back to a line of this one or for good."""
        scene, loose = self.script.scene(name), self.script.rules.one_namespace
        self.at = 0 if label is None else line_after(scene, label)
        if back_to is not None:
            self.call(back_to, (self.reuse, self.used))
        elif not loose:
            self.calls = []
        self.scene, self.reuse = scene, "allow"
        self.used = frozenset(key for key in self.used if loose and not key.startswith(name))
        self.variables.enter(name, back_to is not None)
        return ELSEWHERE

    def call(self, back_to: int, reuse: tuple[str, frozenset[str]] | None = None) -> None:
        if len(self.calls) >= limits.DEEPEST_GOSUB:
            raise Fault(limits.TOO_DEEP)
        self.calls.append(_Call(self.scene, back_to, reuse))

    def come_back(self) -> int:
        if not self.calls:
            raise Fault("There is no *gosub for this *return to go back to.")
        self.scene, self.at, reuse = self.calls.pop()
        if self.script.rules.one_namespace or reuse:
            self.variables.come_back(self.scene.name)
        if reuse and not self.script.rules.one_namespace:
            self.reuse, self.used = reuse
        return ELSEWHERE


def line_after(scene: Scene, label: str) -> int:
    if label not in scene.labels:
        raise Fault(f"The scene {quoted(scene.name)} has no label {quoted(label)}.")
    return scene.after(scene.labels[label]) if scene.rules.loose_blocks else scene.labels[label]


def explained(error: Exception, scene: Scene, at: int) -> str:
    if isinstance(error, Fault):
        return f"{scene.where(at if error.at is None else error.at)}: {error}"
    return f"{scene.where(at)}: {next(words for kind, words in _MISHAPS.items() if isinstance(error, kind))}"


class _Budget:
    """What one step may use."""

    __slots__ = "_characters", "_counted", "_deadline", "_lines", "_output"

    def __init__(self, output: list[str]) -> None:
        self._output = output
        self._lines = self._characters = self._counted = 0
        self._deadline = 0.0

    def spend(self, lines: int) -> None:
        self._lines += lines
        now = thread_time()
        self._deadline = self._deadline or now + limits.MOST_SECONDS
        if self._lines > limits.MOST_LINES or now > self._deadline:
            raise Fault(limits.ENDLESS)
        self.check_length()

    def check_length(self) -> None:
        self._characters += sum(map(len, self._output[self._counted :]))
        self._counted = len(self._output)
        if self._characters > limits.LONGEST_PAGE:
            raise Fault(limits.ENDLESS)
