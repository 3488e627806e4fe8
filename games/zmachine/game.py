"""A story, behind the interface that every game has."""

import re
import unicodedata
from collections.abc import Sequence
from typing import cast

from common.errors import ParlourError, quoted
from games.base import GOES_ON, Aside, Effort, Game, Gesture, NotAMove, Prospect, Request, Turn, Walkthrough
from games.zmachine.emulator import Crashed, Emulator
from games.zmachine.source import Source

LONGEST_COMMAND = 190
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_FOR_THE_LOG = re.compile(r"(save|restore|undo)(?: game)?\.?", re.I)


class StoryGame(Game):
    def __init__(self, source: Source) -> None:
        self.info, self._source = source.info, source
        self._emulator = Emulator(source.code, source.jiminy)
        self._over = True

    def reset(self, seed: int) -> Turn:
        try:
            turn = Turn(*self._emulator.ask("reset", seed))
        except Crashed:
            raise ParlourError(f"{self.info.title} cannot be played: it crashes or hangs as it starts.") from None
        self._over = turn.end != "open"
        return turn

    def parse(self, typed: str) -> str:
        """A pasted line break is a space, so that one move is never two."""
        command = " ".join(unicodedata.normalize("NFC", typed).translate(_TYPOGRAPHY).split())
        if odd := next((each for each in command if not each.isprintable() or each > "ÿ"), None):
            raise NotAMove(f"A story cannot read the character {quoted(odd)}.")
        if len(command) + command.count("\\") > LONGEST_COMMAND:
            raise NotAMove(f"A command can have {LONGEST_COMMAND} characters at most.")
        return command

    def step(self, action: str) -> Turn:
        command = self.parse(action)
        if self._over:
            raise NotAMove("The story is over. Type undo, restore or restart.")
        if request := _FOR_THE_LOG.fullmatch(command):
            raise Aside(cast(Request, request[1].lower()), "")
        try:
            turn = Turn(*self._emulator.ask("step", command))
        except Crashed:
            reply = f"[The command {quoted(command)} crashed or hung the story. It is back as it was, so play on.]"
            raise Aside("failed", reply) from None
        self._over = turn.end != "open" and GOES_ON not in turn.state
        return turn

    def options(self) -> Sequence[str]:
        return self._search()[0]

    def expressive_options(self) -> Sequence[str]:
        return _with_gestures(*self._search())

    def learned_options(self, expressive: bool = False) -> Sequence[str]:
        options, gestures = self._search("learned_options")
        return _with_gestures(options, gestures * expressive)

    def prospects(self, effort: Effort = Effort.THRIFTY) -> Sequence[Prospect]:
        try:
            return [Prospect(*each) for each in self._emulator.ask("prospects", int(effort))]
        except Crashed:
            return []

    def snapshot(self) -> object:
        return self._emulator.ask("snapshot"), self._over

    def restore(self, snapshot: tuple[bytes, bool]) -> None:
        self._emulator.ask("restore", snapshot[0])
        self._over = snapshot[1]

    def words(self) -> Sequence[str]:
        return cast(list[str], self._emulator.ask("words"))

    def walkthrough(self) -> Walkthrough | None:
        return self._source.walkthrough()

    def close(self) -> None:
        self._emulator.close()

    def _search(self, request: str = "options") -> tuple[list[str], list[str]]:
        try:
            return cast(tuple[list[str], list[str]], self._emulator.ask(request))
        except Crashed:
            return ["wait"], []


def _with_gestures(options: list[str], gestures: list[str]) -> list[str]:
    return [*options, *(Gesture(each) for each in dict.fromkeys(gestures) if each not in options)]
