"""Options for a learner, each with where it leads. A search is made only on meeting something new."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator
from zlib import crc32

from games.base import Effort, Prospect
from games.zmachine.options.changes import Changes
from games.zmachine.options.encounters import Encounters
from games.zmachine.options.finder import Finder, Found
from games.zmachine.options.long_shots import LongShots, Shot
from games.zmachine.options.repertoire import ANYWHERE, Known, Repertoire
from games.zmachine.options.things import Surroundings, Thing
from games.zmachine.options.view import View
from games.zmachine.tables import Tables
from games.zmachine.trials import Trials

_DID = 1 << 61
_USES, _MOST_REMEMBERED = 20, 10_000
_NO_DIGITS = bytes(range(ord("0"), ord("9") + 1))


class Scout:
    """What it finds depends on what it was asked before, and on nothing else."""

    def __init__(self, tables: Tables, finder: Finder, score: Callable[[], int]) -> None:
        self._finder, self._score = finder, score
        self._changes, self._repertoire = Changes(tables), Repertoire()
        self._encounters, self._shots = Encounters(self._changes), LongShots(tables, finder.forms)
        self._players: Counter[int] = Counter({0: 0})
        """Each search has its own idea of which object is the player."""
        self._credit = 0
        """Trials that searches may spend when nothing is urgent: as many as were spent without searching."""
        self._remembered: OrderedDict[Hashable, list[tuple[list[str], list[str]]]] = OrderedDict()
        self._gestures: dict[Hashable, list[str]] = {}
        self._trust_first_variable = tables.small or finder.inform

    def options(self, trials: Trials, name: str, observation: str) -> tuple[list[str], list[str]]:
        """And the gestures. A learner keeps coming back to the same states, so most answers are remembered. They are
        renewed now and then, since the objects are not quite all of a state."""
        world = self._changes.world(trials.start.memory)
        key = hash(world.to_bytes(world.bit_length() // 8 + 1)), name, trials.frotz.waiting_at[0]
        if not (uses := self._remembered.pop(key, None)):
            prospects, gestures = self.prospects(trials, name, observation, "", Effort.THRIFTY)
            uses = [([each.words for each in prospects], gestures)] * _USES
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.popitem(last=False)
        self._remembered[key] = uses
        return uses.pop()

    def prospects(
        self, trials: Trials, name: str, observation: str, last: str, effort: int
    ) -> tuple[list[Prospect], list[str]]:
        """And the gestures. `name` is the place's, and `last` the command that led here."""
        around, repertoire = self._finder.around(trials, name), self._repertoire
        place, score = (around.room, trials.frotz.waiting_at[0]), self._score()
        self._shots.read(observation)
        found = self._search(trials, around, place, observation, last, effort)
        view = View(self._changes, trials, self._player, around, repertoire.scenery[place], self._trust_first_variable)
        candidates = dict(repertoire.at_hand(place, around.present, view.held))
        new = {command: things for command, things in found.options.items() if command != "look"} if found else {}
        if not self._finder.inform and trials.make("inventory") is not None:
            view.outcome(waiting=True)  # Infocom's "wait" passes three turns, and this passes one.
        text = trials.make("wait", printing=True) or b""
        there, flags, sights = view.outcome(waiting=True)
        waiting = Prospect("wait", there, flags, (*sights, _gist(text)), self._score() > score)
        outcomes: dict[Hashable, Prospect] = {}
        for command in dict.fromkeys([*self._finder.directions, *new, *candidates]):
            known, self._credit = candidates.get(command), self._credit + 1
            printing = command in new or bool(known and repertoire.matters(known.cells))
            if command == "wait" or (reply := trials.make(command, printing)) is None:
                continue
            there, flags, sights = view.outcome(waiting=False)
            promising = self._score() > score
            plain = bool(flags or sights or there != view.here or promising)
            if found and command in new:
                needs = frozenset(thing.number for thing in new[command] if thing.present and thing.number)
                known = Known(needs, frozenset(() if "all" in command.split() else found.cells[command]), plain)
                anywhere = command in found.shots and not new[command] and not plain
                repertoire.add(command, ANYWHERE if anywhere else place, new[command], view.held, known)
            if known and known.plain <= plain and there == view.here and repertoire.matters(known.cells):
                flags, sights = (*flags, _DID | crc32(command.encode())), (*sights, _gist(reply))
            elif not plain:
                continue
            rival = outcomes.get(key := (there, flags, sights, promising))
            if not rival or command.count(" ") < rival.words.count(" "):
                outcomes[key] = Prospect(command, *key)
        return [waiting, *outcomes.values()], self._gestures[place]

    @property
    def _player(self) -> int:
        return max(self._players, key=self._players.__getitem__)

    def _search(
        self, trials: Trials, around: Surroundings, place: Hashable, observation: str, last: str, effort: int
    ) -> Found | None:
        scenery, memory, began = self._repertoire.scenery[place], trials.start.memory, trials.frotz.moves_begun
        news = self._encounters.news(around, place, scenery, memory, self._player)
        follows = self._repertoire.works_anywhere(last) and self._encounters.is_new(last, place)
        due = news.urgent or (news.keys and (effort >= Effort.EAGER or self._credit > 0))
        if not (due or follows or effort >= Effort.THOROUGH):
            return None

        def shots(things: list[Thing], people: list[Thing]) -> Iterator[Shot]:
            self._shots.read(around.examined)
            yield from self._shots.following(last, things) if follows else ()
            yield from self._shots.next(things, people) if effort == Effort.WILD else ()

        everything = effort == Effort.THOROUGH
        found = self._finder.search(trials, around, observation, lambda named: everything or news.concern(named), shots)
        self._players[around.player or 0] += around.player is not None
        self._changes.ignore_all_but(found.mask)
        self._repertoire.tally(found.cells)
        self._gestures[place] = found.gestures
        scenery.update(thing.number for thing in found.things if not thing.present)
        self._encounters.settle(self._encounters.news(around, place, scenery, memory, self._player))
        if not news.urgent and effort == Effort.THRIFTY:
            self._credit -= trials.frotz.moves_begun - began
        return found


def _gist(reply: bytes) -> int:
    """Its longest line, since a status line is printed with it."""
    lines = reply.translate(None, _NO_DIGITS).splitlines() or [b""]
    return crc32(max(lines, key=lambda line: len(line.split())))
