"""What a trial did to the objects, as numbers that a search can compare."""

from collections.abc import Iterator

from games.zmachine.tables import Memory, Tables


class Changes:
    def __init__(self, tables: Tables) -> None:
        self._tables, self._count = tables, len(tables.objects)
        self._area = slice(tables.first_object, tables.address_of(self._count + 1))
        self._parent_bytes = 1 if tables.small else 2
        kept = (b"\xff" * (tables.attribute_bytes + self._parent_bytes)).ljust(tables.object_size, b"\0")
        self._mask = int.from_bytes(kept * self._count)

    def ignore_all_but(self, mask: int | None) -> None:
        self._mask &= mask or -1

    def world(self, memory: Memory) -> int:
        """Every object's attributes and parent."""
        return int.from_bytes(memory[self._area]) & self._mask

    def between(self, one: int, other: int) -> Iterator[tuple[int, int, bool]]:
        """Each object that differs, with the attributes that do, and whether its parent does."""
        tables, difference = self._tables, one ^ other
        bits, tail = 8 * tables.object_size, 8 * (tables.object_size - tables.attribute_bytes)
        while difference:
            index = (difference.bit_length() - 1) // bits
            entry = difference >> index * bits
            difference ^= entry << index * bits
            yield self._count - index, entry >> tail, bool(entry & (1 << tail) - 1)

    def parent(self, memory: Memory, number: int) -> int:
        at = self._tables.address_of(number) + self._tables.attribute_bytes
        return int.from_bytes(memory[at : at + self._parent_bytes]) if 0 < number <= self._count else 0

    def attributes(self, memory: Memory, number: int) -> int:
        at, size = self._tables.address_of(number), self._tables.attribute_bytes
        return int.from_bytes(memory[at : at + size]) & self._attribute_mask

    @property
    def _attribute_mask(self) -> int:
        tables = self._tables
        return (self._mask & (1 << 8 * tables.object_size) - 1) >> 8 * (tables.object_size - tables.attribute_bytes)
