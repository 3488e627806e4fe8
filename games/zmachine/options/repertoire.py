"""The commands that have been options before, and what had to be at hand for each.

A learner asks for options in very many states, nearly all of them made of things that it has met. Trying again only
what worked with those things takes a small part of the time of a search.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from games.zmachine.options.things import Thing


class Known(NamedTuple):
    needs: frozenset[int]
    subtle: bool
    """Whether it changed no object nearby, so that trying it cannot tell whether it still does anything."""


class Repertoire:
    def __init__(self) -> None:
        self._commands: dict[Hashable, dict[str, Known]] = defaultdict(dict)
        """By the place, or else by the first object and whether it was held."""
        self._met: set[Hashable] = set()
        self.scenery: dict[Hashable, set[int]] = defaultdict(set)
        """What is within reach of a place without being in it."""

    def is_new(self, *encounter: Hashable) -> bool:
        """True the first time."""
        new = encounter not in self._met
        self._met.add(encounter)
        return new

    def add(self, command: str, place: Hashable, things: Sequence[Thing], held: Collection[int], subtle: bool) -> None:
        portable = things and all(thing.present and thing.number for thing in things)
        key = (things[0].number, things[0].number in held) if portable else place
        needs = frozenset(thing.number for thing in things if thing.present and thing.number)
        if subtle or (known := self._commands[key].get(command)) is None or not known.subtle:
            self._commands[key][command] = Known(needs, subtle)

    def at_hand(self, place: Hashable, present: Sequence[int], held: Collection[int]) -> Iterator[tuple[str, bool]]:
        """Each command, and whether it is subtle."""
        here = set(present)
        for key in (*((number, number in held) for number in present), place):
            for command, (needs, subtle) in self._commands.get(key, {}).items():
                if needs <= here:
                    yield command, subtle
