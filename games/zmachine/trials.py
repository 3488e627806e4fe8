"""Moves that are tried and taken back: the game and its random numbers are left as they were."""

from collections.abc import Callable
from typing import Self

from games.zmachine.frotz import Frotz, Halted
from games.zmachine.tables import Tables

Permit = Callable[[str], bool]
"""Told of each trial before it is made. It refuses one that has brought the emulator down before."""
_MOST_RUNAWAYS = 10
"""In a broken world nearly every command may loop, and each takes a while to stop. After so many, no more are tried."""


class Trials:
    def __init__(self, frotz: Frotz, tables: Tables, permit: Permit) -> None:
        self.frotz, self.tables, self._permitted = frotz, tables, permit
        self._last_runaway = frotz.runaways + _MOST_RUNAWAYS
        self.start, self._shown = frotz.snapshot(), frotz.windows.state

    def __enter__(self) -> Self:
        self.frotz.trying = True
        self.frotz.quiet(True)
        return self

    def __exit__(self, *exception: object) -> None:
        self.frotz.trying = False
        self.frotz.restore(self.start)
        self.frotz.windows.reset(*self._shown)

    def reply(self, command: str, poke: tuple[int, int] | None = None) -> str:
        """What the story prints. `poke` is a global variable, and a value that it has for this trial."""
        frotz = self.frotz
        frotz.restore(self.start)
        frotz.windows.reset(*self._shown)
        if poke:
            at = self.tables.globals + 2 * poke[0]
            frotz.memory[at : at + 2] = poke[1].to_bytes(2)
        try:
            return frotz.enter(command.encode("latin-1", "replace")) if self._permit(f"{command} {poke}") else ""
        except Halted:
            return ""
        finally:
            frotz.quiet(True)

    def make(self, command: str, printing: bool = False) -> bytes | None:
        """Leaves the result in the machine. None if the command breaks the story, or is one for the interpreter."""
        if not self._permit(command):
            return None
        try:
            text = self.frotz.probe(self.start, command.encode("latin-1", "replace"), printing)
        except Halted:
            return None
        return None if self.frotz.asked and self.frotz.asked != {"quit"} else text

    def insists(self, command: str, usual_site: tuple[int, int]) -> bool:
        """Whether the command leads to a question that must be answered, or to the end. The parser's own questions,
        such as "Which door?", give way to the next command."""
        frotz = self.frotz
        if self.make(command) is None or not self._permit(f"{command}, look"):
            return False
        if frotz.asked or frotz.wants_key:
            return True
        try:
            frotz.probe(frotz.snapshot(), b"look")
        except Halted:
            return False
        return frotz.waiting_at != usual_site

    def _permit(self, trial: str) -> bool:
        return self.frotz.runaways < self._last_runaway and self._permitted(trial)
