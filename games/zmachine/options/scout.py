"""Options for a learner, each with where it leads. A search is made only on meeting something new."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple
from zlib import crc32

from games.base import Prospect
from games.zmachine.options.changes import Changes
from games.zmachine.options.finder import Finder
from games.zmachine.options.repertoire import Known, Repertoire
from games.zmachine.options.things import Surroundings, Thing
from games.zmachine.tables import Tables
from games.zmachine.trials import Trials

_HELD, _DID = 1 << 62, 1 << 61
_USES, _MOST_REMEMBERED = 20, 10_000
_NO_DIGITS = bytes(range(ord("0"), ord("9") + 1))


class Scout:
    """What it finds depends on what it was asked before, and on nothing else."""

    def __init__(self, tables: Tables, finder: Finder, score: Callable[[], int]) -> None:
        self._tables, self._finder, self._score = tables, finder, score
        self._changes, self._repertoire = Changes(tables), Repertoire()
        self._players: Counter[int] = Counter()
        self._portable: set[int] = set()
        self._remembered: OrderedDict[Hashable, list[tuple[list[str], list[str]]]] = OrderedDict()
        self._gestures: dict[Hashable, list[str]] = {}
        self._trust_first_variable = tables.small or finder.inform

    def options(self, trials: Trials, name: str, observation: str) -> tuple[list[str], list[str]]:
        """And the gestures. A learner keeps coming back to the same states, so most answers are remembered. They are
        renewed now and then, since the objects are not quite all of a state."""
        world = self._changes.world(trials.start.memory)
        key = hash(world.to_bytes(world.bit_length() // 8 + 1)), name, trials.frotz.waiting_at[0]
        if not (uses := self._remembered.pop(key, None)):
            prospects, gestures = self.prospects(trials, name, observation, False)
            uses = [([each.words for each in prospects], gestures)] * _USES
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.popitem(last=False)
        self._remembered[key] = uses
        return uses.pop()

    def prospects(self, trials: Trials, name: str, observation: str, thorough: bool) -> tuple[list[Prospect], list[str]]:
        """And the gestures. `name` is the place's."""
        around, repertoire, start = self._finder.around(trials, name), self._repertoire, trials.start.memory
        place, score = (around.room, trials.frotz.waiting_at[0]), self._score()
        found = None
        if any(news := self._news(around, place, start)) or thorough:
            found = self._finder.search(trials, around, observation, lambda things: thorough or news.concern(things))
            self._players[around.player or 0] += around.player is not None
            self._changes.ignore_all_but(found.mask)
            repertoire.tally(found.cells)
            self._gestures[place] = found.gestures
            repertoire.scenery[place].update(thing.number for thing in found.things if not thing.present)
            self._news(around, place, start)
        player = max(self._players, key=self._players.__getitem__)
        view = _View(self._changes, trials, player, around, repertoire.scenery[place], self._trust_first_variable)
        candidates = dict(repertoire.at_hand(place, around.present, view.held))
        new = {command: things for command, things in found.options.items() if command != "look"} if found else {}
        if not self._finder.inform and trials.make("inventory") is not None:
            view.outcome(waiting=True)  # Infocom's "wait" passes three turns, and this passes one.
        text = trials.make("wait", printing=True) or b""
        there, flags, sights = view.outcome(waiting=True)
        waiting = Prospect("wait", there, flags, (*sights, _gist(text)), self._score() > score)
        outcomes: dict[Hashable, Prospect] = {}
        for command in dict.fromkeys([*self._finder.directions, *new, *candidates]):
            known = candidates.get(command)
            printing = command in new or bool(known and repertoire.matters(known.cells))
            if command == "wait" or (reply := trials.make(command, printing)) is None:
                continue
            there, flags, sights = view.outcome(waiting=False)
            promising = self._score() > score
            plain = bool(flags or sights or there != view.here or promising)
            if found and command in new:
                needs = frozenset(thing.number for thing in new[command] if thing.present and thing.number)
                known = Known(needs, frozenset(found.cells[command]), plain)
                repertoire.add(command, place, new[command], view.held, known)
            if known and known.plain <= plain and there == view.here and repertoire.matters(known.cells):
                flags, sights = (*flags, _DID | crc32(command.encode())), (*sights, _gist(reply))
            elif not plain:
                continue
            rival = outcomes.get(key := (there, flags, sights, promising))
            if not rival or command.count(" ") < rival.words.count(" "):
                outcomes[key] = Prospect(command, *key)
        return [waiting, *outcomes.values()], self._gestures[place]

    def _news(self, around: Surroundings, place: Hashable, memory: bytes) -> _News:
        changes, is_new = self._changes, self._repertoire.is_new
        near = *around.present, *sorted(self._repertoire.scenery[place])
        holders = {number: changes.parent(memory, number) for number in near}
        changed = {n for n in near if is_new(n, holders[n] * (holders[n] != around.room), changes.attributes(memory, n))}
        fixed = any(holders[n] == around.room or n not in around.present for n in changed - self._portable)
        self._portable.update(number for number in near if holders[number] in self._players)
        arrived = {number for number in near if is_new(place, number, None)}
        return _News(is_new(place, changes.attributes(memory, around.room)) or fixed, changed, arrived)


def _gist(reply: bytes) -> int:
    """Its longest line, since a status line is printed with it."""
    lines = reply.translate(None, _NO_DIGITS).splitlines() or [b""]
    return crc32(max(lines, key=lambda line: len(line.split())))


class _News(NamedTuple):
    """What has not been searched with."""

    place: bool
    changed: set[int]
    """Objects that were never met as they are now."""
    arrived: set[int]
    """Those that were never met in this place."""

    def concern(self, things: Sequence[Thing]) -> bool:
        if any(thing.number in self.changed for thing in things):
            return True
        if len(things) == 2 and all(thing.held for thing in things):
            return False
        return self.place or any(thing.number in self.arrived for thing in things)


class _View:
    """One state, against which trials are read."""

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
                flags.append(_HELD | number)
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
        where = holder, self._changes.parent(memory, holder), at and int.from_bytes(memory[at : at + 2]), self._frotz.waiting_at[0]
        return hash(tuple(each or 0 for each in where)) & 0xFFFFFFFF
