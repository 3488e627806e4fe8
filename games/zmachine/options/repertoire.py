"""The commands that have been options before, and what had to be at hand for each.

A learner asks for options in very many states, nearly all of them made of things that it has met. Trying again only
what worked with those things takes a small part of the time of a search.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from games.zmachine.options.things import Thing

_SCRATCH_AFTER = 8
"""A variable or property that this many commands have changed is a clock or the parser's own."""
_RETRY_EVERY = 6
ANYWHERE = None


class Known(NamedTuple):
    needs: frozenset[int]
    cells: frozenset[int]
    """The variables and properties that it changed."""
    plain: bool
    """Whether it changed an object nearby too. If not, trying it cannot tell whether it still does anything."""


class Repertoire:
    def __init__(self) -> None:
        self._commands: dict[Hashable, dict[str, Known]] = defaultdict(dict)
        """By the place, or else by the first object and whether it was held."""
        self._changers: dict[int, set[str]] = defaultdict(set)
        self._scratch: set[int] = set()
        self._asked = 0
        self.scenery: dict[Hashable, set[int]] = defaultdict(set)
        """What is within reach of a place without being in it."""

    def works_anywhere(self, command: str) -> bool:
        return command in self._commands[ANYWHERE]

    def tally(self, cells: Mapping[str, Collection[int]]) -> None:
        for command, changed in cells.items():
            for cell in (cell for cell in changed if cell not in self._scratch):
                self._changers[cell].add(command)
                if len(self._changers[cell]) >= _SCRATCH_AFTER:
                    self._scratch.add(cell)

    def matters(self, cells: Collection[int]) -> bool:
        return not self._scratch.issuperset(cells)

    def add(self, command: str, place: Hashable, things: Sequence[Thing], held: Collection[int], known: Known) -> None:
        portable = things and known.plain and all(thing.present and thing.number for thing in things)
        commands = self._commands[(things[0].number, things[0].number in held) if portable else place]
        if known.plain or command not in commands:
            commands[command] = known

    def at_hand(self, place: Hashable, present: Sequence[int], held: Collection[int]) -> Iterator[tuple[str, Known]]:
        """A command that seems to do nothing is given only now and then."""
        here, self._asked = set(present), self._asked + 1
        for key in (*((number, number in held) for number in present), place, ANYWHERE):
            for turn, (command, known) in enumerate(self._commands.get(key, {}).items(), self._asked):
                if known.needs <= here and (known.plain or turn % _RETRY_EVERY == 0 or self.matters(known.cells)):
                    yield command, known
