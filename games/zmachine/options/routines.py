"""Reading a story's routines without running them: the Z-Machine Standard 1.1, sections 4, 5 and 14."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from games.zmachine.tables import Tables

# Instructions go by the Standard's numbers: 2OP 1 to 28, 1OP from 128, 0OP from 176, VAR from 224, and EXT from 256.
_STORES = {
    8,
    9,
    *range(15, 26),
    129,
    130,
    131,
    132,
    136,
    142,
    224,
    231,
    236,
    246,
    247,
    248,
    *range(256, 261),
    265,
    266,
    268,
}
_BRANCHES = {*range(1, 8), 10, 128, 129, 130, 189, 191, 247, 255}
_CALLS = {25, 26, 136, 224, 236, 249, 250}
_LEAVES = {28, 139, 140, 176, 177, 179, 183, 184, 186}
_CHANGES_AN_OBJECT = {11, 12, 14, 137, 227}
_SETS_A_VARIABLE = {4, 5, 13, 133, 134, 233}
_EQUAL, _TEST_ATTRIBUTE, _JUMP, _PRINT, _PRINT_AND_RETURN = 1, 10, 140, 178, 179
_FIRST_GLOBAL = 16
_LONGEST = 2**15
_KINDS = [tuple(kinds[: kinds.index(3)]) for kinds in ([b >> 6, b >> 4 & 3, b >> 2 & 3, b & 3, 3] for b in range(256))]


class Routine(NamedTuple):
    calls: frozenset[int] = frozenset()
    """Packed addresses."""
    compared: frozenset[tuple[int, int]] = frozenset()
    """Each variable and constant that it tests for equality, which is how a story asks what the action or its object
    is. Global variables count from 0, and local ones are negative."""
    attributes: frozenset[int] = frozenset()
    """Those that it tests."""
    writes: frozenset[int] = frozenset()
    """Global variables, from 0."""
    changes_objects: bool = False


NOTHING = Routine()


class Routines(dict[int, Routine]):
    """By packed address, each read when first wanted. What is no routine gives NOTHING."""

    def __init__(self, tables: Tables) -> None:
        self._tables, late = tables, tables.version >= 5
        self._ends: dict[int, int] = {}
        self._stores = _STORES | ({185, 228} if late else {143}) | (set() if tables.small else {181, 182})
        self._branches = _BRANCHES | ({181, 182} if tables.small else set())
        self._calls = _CALLS | ({143} if late else set())

    def __missing__(self, packed: int) -> Routine:
        self[packed] = routine = self._read(packed) if self.could_be(packed) else NOTHING
        return routine

    def could_be(self, packed: int) -> bool:
        at, tables = packed * self._tables.packing, self._tables
        return tables.static <= at < tables.size and tables.code[at] < 16

    def reached(self, starts: Iterable[int], avoiding: Container[int] = ()) -> set[int]:
        """The routines that these call by name, however deeply, and themselves."""
        found = set(starts)
        waiting = list(found)
        while waiting:
            new = [callee for callee in self[waiting.pop()].calls if callee not in found and callee not in avoiding]
            found.update(new)
            waiting += new
        return found

    def up_to(self, last: int) -> Iterator[Routine]:
        """Every routine from the one that the story starts in, for code that is only ever called through tables."""
        packing = self._tables.packing
        packed = self._tables.start // packing
        while packed <= last:
            yield self[packed]
            packed = -(-self._ends.get(packed, packed * packing + 1) // packing)

    def _read(self, packed: int) -> Routine:
        at = packed * self._tables.packing
        code, limit = self._tables.code, min(at + _LONGEST, self._tables.size)
        at += 1 + (2 * code[at] if self._tables.version < 5 else 0)
        calls, attributes, writes, changes, furthest = set(), set(), set(), False, at
        compared: set[tuple[int, int]] = set()
        while at < limit:
            op, at = code[at], at + 1
            kinds: tuple[int, ...]
            if op < 128:
                op, kinds = op & 31, (1 + (op >> 6), 1 + (op >> 5 & 1))
            elif op < 176:
                op, kinds = 128 + (op & 15), (op >> 4 & 3,)
            elif op == 190:
                op, kinds, at = 256 + code[at], _KINDS[code[at + 1]], at + 2
            elif op < 192:
                kinds = ()
            elif op in (236, 250):
                kinds, at = _KINDS[code[at]] + _KINDS[code[at + 1]], at + 2
            else:
                op, kinds, at = op if op >= 224 else op & 31, _KINDS[code[at]], at + 1
            if op == 0 or 28 < op < 32:
                break
            values = []
            for kind in kinds:
                values.append(code[at] if kind else code[at] << 8 | code[at + 1])
                at += 1 if kind else 2
            fixed = [value for kind, value in zip(kinds, values, strict=True) if kind < 2]
            if not kinds:
                if op in (_PRINT, _PRINT_AND_RETURN):
                    while at < limit and code[at] < 128:
                        at += 2
                    at += 2
            elif op == _JUMP:
                furthest = max(furthest, at + values[0] - 2 if values[0] < 0x8000 else 0)
            elif kinds[0] < 2 and op in self._calls:
                calls.add(fixed.pop(0))
            elif kinds[0] < 2 and op in _SETS_A_VARIABLE:
                writes.add(fixed.pop(0))
            elif op == _EQUAL and kinds[0] == 2:
                compared.update((values[0] - _FIRST_GLOBAL, constant) for constant in fixed)
            elif op == _TEST_ATTRIBUTE and kinds[-1] < 2:
                attributes.add(values[-1])
            changes |= op in _CHANGES_AN_OBJECT
            if op in self._stores:
                writes.add(code[at])
                at += 1
            if op in self._branches:
                offset, at = (code[at] & 63, at + 1) if code[at] & 64 else ((code[at] & 63) << 8 | code[at + 1], at + 2)
                furthest = max(furthest, at + offset - 2 if 1 < offset < 0x2000 else 0)
            if op in _LEAVES and at > furthest:
                self._ends[packed] = at
                variables = frozenset(
                    variable - _FIRST_GLOBAL for variable in writes if 0 <= variable - _FIRST_GLOBAL < 240
                )
                return Routine(frozenset(calls - {0}), frozenset(compared), frozenset(attributes), variables, changes)
        return NOTHING
