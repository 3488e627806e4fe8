"""One state, against which trials are read as places, flags and sights."""

from games.zmachine.options.changes import Changes
from games.zmachine.options.things import Surroundings
from games.zmachine.trials import Trials

HELD = 1 << 62


class View:
    def __init__(
        self, changes: Changes, trials: Trials, player: int, around: Surroundings, scenery: set[int], first: bool
    ) -> None:
        self._changes, self._frotz, self._player, self._room = changes, trials.frotz, player, around.room
        self._first_variable = trials.tables.globals if first or not player else None
        self._start = start = trials.start.memory
        self._world, self._near = changes.world(start), {around.room, *around.present, *scenery}
        self._anyway: set[tuple[int, int, int]] = set()
        self.held = {number for number in around.present if changes.parent(start, number) == player}
        self._frotz.restore(trials.start)
        self.here = self._place()

    def outcome(self, waiting: bool) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
        """Of the trial just made: the place, flags and sights. What happens while waiting is no command's doing."""
        changes, memory, player = self._changes, self._frotz.memory, self._player
        there, flags, sights = self._place(), [], []
        for number, attributes, moved in changes.between(self._world, changes.world(memory)):
            parent = changes.parent(memory, number)
            change = number, attributes, parent * moved
            if waiting:
                self._anyway.add(change)
            elif change in self._anyway:
                continue
            if moved and (number in self.held or parent == player):
                flags.append(HELD | number)
            if there != self.here:
                sights += [number << 48 | attributes] * (number == changes.parent(memory, player))
            elif number in self._near or (moved and parent in self._near):
                flags += [number << 48 | 1 << bit for bit in range(attributes.bit_length()) if attributes >> bit & 1]
                for holder in (changes.parent(self._start, number), parent) if moved else ():
                    if holder == self._room:
                        sights.append(-number * (1 + 2**16 * (holder == parent)))
                    elif holder != player:
                        flags.append(-(number << 16 | holder) - 2**32)
        return there, tuple(flags), tuple(sights)

    def _place(self) -> int:
        memory, at = self._frotz.memory, self._first_variable
        holder = self._changes.parent(memory, self._player)
        where = (
            holder,
            self._changes.parent(memory, holder),
            at and int.from_bytes(memory[at : at + 2]),
            self._frotz.waiting_at[0],
        )
        return hash(tuple(each or 0 for each in where)) & 0xFFFFFFFF
