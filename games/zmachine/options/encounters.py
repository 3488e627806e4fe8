"""What a learner has met, and so what is worth a search for options."""

from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from games.zmachine.options.changes import Changes
from games.zmachine.options.things import Surroundings, Thing


class News(NamedTuple):
    """What has not been searched with."""

    urgent: bool
    """Whether there is a place or an object that was never met, or never held."""
    place: bool
    changed: set[int]
    """Objects that were never met as they are now."""
    arrived: set[int]
    """Those that were never met in this place."""
    keys: set[Hashable]

    def concern(self, things: Sequence[Thing]) -> bool:
        if any(thing.number in self.changed for thing in things):
            return True
        if len(things) == 2 and all(thing.held for thing in things):
            return False
        if self.place or (len(things) < 2 and self.changed and not any(thing.held for thing in things)):
            return True
        return any(thing.number in self.arrived for thing in things)


class Encounters:
    def __init__(self, changes: Changes) -> None:
        self._changes, self._met = changes, set[Hashable]()

    def news(self, around: Surroundings, place: Hashable, scenery: Collection[int], memory: bytes, player: int) -> News:
        changes, met = self._changes, self._met
        holders = {number: changes.parent(memory, number) for number in (*around.present, *scenery)}
        states = {(n, holder * (holder != around.room), changes.attributes(memory, n)) for n, holder in holders.items()}
        arrivals = {(place, number) for number in holders}
        basics = {place, *((number, "held" * (holder == player)) for number, holder in holders.items())}
        look = place, "as it is", changes.attributes(memory, around.room)
        return News(
            not basics <= met,
            look not in met,
            {state[0] for state in states if state not in met},
            {arrival[1] for arrival in arrivals if arrival not in met},
            {look, *states, *arrivals, *basics} - met,
        )

    def settle(self, news: News) -> None:
        self._met |= news.keys

    def is_new(self, *encounter: Hashable) -> bool:
        """True the first time."""
        new = encounter not in self._met
        self._met.add(encounter)
        return new
