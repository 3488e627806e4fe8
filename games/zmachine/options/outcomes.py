"""What commands did to the world, as far as a story's memory tells."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from games.zmachine.tables import Memory, Tables
from games.zmachine.trials import Trials

_SCRATCH_AFTER = 3
"""A variable or property that this many verbs change, whatever their object, is a clock or the parser's own."""
_IDLE = "wait", "look", "examine {}"


class _Result(NamedTuple):
    rank: tuple[int, ...]
    command: str
    verb: str
    noun: str
    tree: int
    """Stands for where every object is, and its attributes."""
    properties: int
    variables: bytes
    site: tuple[int, int]


@cache
def _property_area(tables: Tables) -> slice:
    """Inform keeps the properties that a story adds after the common ones, and before the global variables."""
    start = tables.address_of(len(tables.objects) + 1)
    common = max((data.stop for n in tables.objects for _, data in tables.properties(n)), default=start)
    return slice(start, max(common, tables.globals))


def _spokesman(alike: list[_Result]) -> str:
    """What many verbs bring about is only a turn passing, and should not be offered as a way to go."""
    idle = (result for result in alike if result.verb in _IDLE)
    return (next(idle, alike[0]) if len({result.verb for result in alike}) > _SCRATCH_AFTER else alike[0]).command


class Outcomes:
    def __init__(self, tables: Tables, trials: Trials, listings: list[bytes]) -> None:
        """`listings` are an Inform story's memory after commands that change nothing, and may list objects."""
        self._trials, self._tables = trials, tables
        self._property_area = _property_area(tables)
        self._object_area = slice(tables.first_object, self._property_area.start)
        self._variable_area = slice(tables.globals, tables.globals + 480)
        self._tried: dict[str, bool] = {}
        self.cells: dict[str, dict[int, int]] = {}
        """What each command did to variables and properties, once `distinct` has been asked."""
        self._results: list[_Result] = []
        self._trees: dict[bytes | int, int] = {}
        self._properties: list[bytes] = []
        self.mask = self._without_list_marks(listings)
        self._worlds = {self._world(trials.start.memory)}

    def try_(self, command: str, rank: tuple[int, ...], verb: str, noun: str = "") -> bool:
        """Whether it did what no command before it did. Of commands that do the same, the lowest rank wins."""
        if command not in self._tried:
            self._tried[command] = False
            if self._trials.make(command) is not None:
                frotz = self._trials.frotz
                world, variables = self._world(frotz.memory), bytes(frotz.memory[self._variable_area])
                self._tried[command] = world not in self._worlds
                self._worlds.add(world)
                self._results.append(_Result(rank, command, verb, noun, *world, variables, frotz.waiting_at))
        return self._tried[command]

    def distinct(self, variables: set[int]) -> list[str]:
        """One command for each outcome, and "wait". Besides its objects, the world is these global variables."""
        results = sorted(self._results)
        changes = self._changes(results, sorted(variables))
        self.cells = {result.command: cells for result, cells in zip(results, changes, strict=True)}
        verbs, nouns = defaultdict(set), defaultdict(set)
        for result, cells in zip(results, changes, strict=True):
            for cell in cells:
                verbs[cell].add(result.verb)
                nouns[cell].add(result.noun)
        scratch = {cell for cell in verbs if len(verbs[cell]) >= _SCRATCH_AFTER and len(nouns[cell]) > 1}
        sites = Counter(result.site for result in results)
        usual_site = max(sites, key=sites.__getitem__, default=(0, 0))
        alike: dict[object, list[_Result]] = defaultdict(list)
        for result, cells in zip(results, changes, strict=True):
            asks = result.site != usual_site and self._trials.insists(result.command, usual_site)
            # A variable that is set to whatever was named makes one outcome, but a place in a maze makes one each way.
            changed = frozenset((c, (c >= 0 or not result.noun) and cells[c]) for c in cells.keys() - scratch)
            outcome = result.tree, changed, asks and result.site
            if any(outcome) or result.command == "wait":
                alike[outcome].append(result)
        return [_spokesman(each) for each in alike.values()]

    def _world(self, memory: Memory) -> tuple[int, int]:
        """Numbers from 0, which is the state before. Properties are long and seldom change, so they are compared
        rather than hashed."""
        objects, properties = memory[self._object_area], bytes(memory[self._property_area])
        tree = self._trees.setdefault(
            int.from_bytes(objects) & self.mask if self.mask else bytes(objects), len(self._trees)
        )
        try:
            return tree, self._properties.index(properties)
        except ValueError:
            self._properties.append(properties)
            return tree, len(self._properties) - 1

    def _changes(self, results: list[_Result], variables: list[int]) -> list[dict[int, int]]:
        """For each result, the variables (as negative numbers) and the bytes of properties that it changed."""
        first, pick = self._properties[0], itemgetter(*variables, 0, 0)
        before = pick(memoryview(self._trials.start.memory[self._variable_area]).cast("H"))

        @cache
        def changed(properties: int, values: tuple[int, ...]) -> dict[int, int]:
            cells = {~v: new for v, old, new in zip(variables, before, values, strict=False) if old != new}
            return cells | properties_changed(properties)

        @cache
        def properties_changed(number: int) -> dict[int, int]:
            difference = (int.from_bytes(first) ^ int.from_bytes(self._properties[number])).to_bytes(len(first))
            return {match.start(): match[0][0] for match in re.finditer(rb"[^\0]", difference)}

        return [changed(result.properties, pick(memoryview(result.variables).cast("H"))) for result in results]

    def _without_list_marks(self, listings: list[bytes]) -> int | None:
        """Inform marks the objects that it lists with an attribute, which is no change to the world."""
        tables, area, flipped = self._tables, self._object_area, 0
        for one, other in pairwise(listings):
            flipped |= int.from_bytes(one[area]) ^ int.from_bytes(other[area])
        changed = flipped.to_bytes(area.stop - area.start)
        marks = {
            (at, byte) for at in range(tables.attribute_bytes) for byte in changed[at :: tables.object_size] if byte
        }
        if len(marks) != 1:
            return None
        [(at, byte)] = marks
        entry = bytes(255 ^ byte if index == at else 255 for index in range(tables.object_size))
        return int.from_bytes(entry * len(tables.objects))
