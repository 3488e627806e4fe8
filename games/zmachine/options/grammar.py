"""A story's grammar, as Infocom's compilers and Inform's lay it out."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from games.zmachine.options.routines import NOTHING, Routines
from games.zmachine.tables import Tables


class Slot(NamedTuple):
    """A place for an object in a command."""

    many: bool = False
    """Whether "all" can stand there."""
    special: bool = False
    """Whether the story has its own test of what fits, so that a plainer line for the action is the safer one."""
    sought: int = 0
    """The attribute by which Infocom's parser guesses the object, if it is left out."""


class Line(NamedTuple):
    verbs: tuple[str, ...]
    """Synonyms, as the dictionary has them."""
    parts: tuple[Slot | tuple[str, ...], ...]
    """Slots, and the synonyms for each preposition."""
    action: int
    swapped: bool = False


class Grammar(NamedTuple):
    lines: list[Line]
    handlers: dict[int, int]
    """The routine that carries out each action."""
    inform: bool = False


def read_grammar(tables: Tables, routines: Routines) -> Grammar:
    """Empty for a story with a parser of its own."""
    return _infocom(tables, routines) or _inform(tables, routines) or Grammar([], {})


def _by_number(numbered: Iterator[tuple[int, str]]) -> dict[int, tuple[str, ...]]:
    words: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for number, word in numbered:
        words[number] += (word,)
    return words


def _handlers(tables: Tables, routines: Routines, lines: list[Line], table: int) -> dict[int, int]:
    handlers = {line.action: tables.word(table + 2 * line.action) for line in lines}
    sound = all(map(routines.could_be, handlers.values())) and len(set(handlers.values())) > len(handlers) / 2
    return handlers if sound and sum(routines[each] is NOTHING for each in handlers.values()) < 3 else {}


def _inform(tables: Tables, routines: Routines) -> Grammar | None:
    entries, code = tables.dictionary.values(), tables.code
    count = (tables.word(tables.static) - tables.static) // 2
    verbs = _by_number((255 - e.data[1], e.word) for e in entries if e.data[0] & 1 and not e.data[0] & 2)
    if not (verbs and 0 < count <= 256 and max(verbs) < count):
        return None
    starts = [tables.word(tables.static + 2 * verb) for verb in range(count)]
    for read in (_FirstInformFormat(tables).line, _SecondInformFormat(tables).line):
        lines, at = [], starts[0]
        for verb, start in enumerate(starts):
            if at != start:
                break
            at += 1
            for _ in range(code[start]):
                line, at = read(verbs[verb], min(at, 2**16))
                lines.append(line)
        else:
            usable = [line for line in lines if line.verbs and all(part != () for part in line.parts)]
            return Grammar(usable, _handlers(tables, routines, usable, at), inform=True)
    return None


_MANY, _NUMBER = range(2, 6), 8


class _FirstInformFormat:
    def __init__(self, tables: Tables) -> None:
        self._code = tables.code
        self._prepositions = _by_number((e.data[2], e.word) for e in tables.dictionary.values() if e.data[0] & 8)

    def line(self, verbs: tuple[str, ...], at: int) -> tuple[Line, int]:
        slots, *tokens, action = self._code[at : at + 8]
        parts: list[Slot | tuple[str, ...]] = []
        for token in tokens:
            if token >= 180:
                parts.append(self._prepositions[token])
            elif slots:
                parts.append(() if token == _NUMBER else Slot(token in _MANY, token > 6))
                slots -= 1
        return Line(verbs, tuple(parts), action), at + 8


class _SecondInformFormat:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._words = {entry.address: entry.word for entry in tables.dictionary.values()}

    def line(self, verbs: tuple[str, ...], at: int) -> tuple[Line, int]:
        action, at = self._tables.word(at), at + 2
        parts: list[Slot | tuple[str, ...]] = []
        while (token := self._tables.code[at]) != 15 and len(parts) < 32:
            kind, data, at = token & 15, self._tables.word(at + 1), at + 3
            if kind == 2:
                earlier = tuple(map(str, parts.pop())) if token & 0x10 and parts else ()
                parts.append((*earlier, self._words.get(data, "")))
            elif kind == 1:
                parts.append(() if data == _NUMBER else Slot(data in _MANY, data > 6))
            else:
                parts.append(Slot(special=True))
        return Line(verbs, tuple(parts), action & 0x3FF, bool(action & 0x400)), at + 1


def _infocom(tables: Tables, routines: Routines) -> Grammar | None:
    """Where its tables lie depends on the compiler, but a global variable points to each."""
    entries = tables.dictionary.values()
    verbs = _by_number((255 - e.data[1 if e.data[0] & 3 == 1 else 2], e.word) for e in entries if e.data[0] & 0x40)
    prepositions = _by_number((e.data[2 if e.data[0] & 3 else 1], e.word) for e in entries if e.data[0] & 8)
    pointers = [
        pointer for pointer in dict.fromkeys((tables.static, *tables.variables(tables.code)[::-1])) if pointer > 64
    ]
    if len(prepositions) < 3:
        prepositions = _listed_prepositions(tables, pointers)
    for table in pointers if len(verbs) > 1 else ():
        for compact in (False, True):
            if lines := _infocom_lines(tables, table, verbs, prepositions, compact):
                found = (_handlers(tables, routines, lines, pointer) for pointer in pointers)
                return Grammar(lines, next(filter(None, found), {}))
    return None


def _listed_prepositions(tables: Tables, pointers: list[int]) -> dict[int, tuple[str, ...]]:
    """Infocom's last stories keep a preposition's number in a table instead of the dictionary."""
    words = {entry.address: entry.word for entry in tables.dictionary.values() if entry.data[0] & 8}
    for table in pointers:
        rows = range(table + 2, table + 2 + 3 * min(tables.word(table), 256), 3)
        if len(rows) > 3 and all(tables.word(row) in words for row in rows):
            return _by_number((tables.code[row + 2], words[tables.word(row)]) for row in rows)
    return defaultdict(tuple)


def _infocom_lines(
    tables: Tables,
    table: int,
    verbs: dict[int, tuple[str, ...]],
    prepositions: dict[int, tuple[str, ...]],
    compact: bool,
) -> list[Line]:
    lines, code, unknown = [], tables.code, 0
    for verb, words in verbs.items():
        start = tables.word(table + 2 * verb)
        if start < 64 or not 0 < code[start] < 64:
            return []
        at = start + 1
        for _ in range(code[start]):
            if compact:
                head, action, first_sought, first_scope, second, second_sought, second_scope = code[at : at + 7]
                slots, first, second = head >> 6, head & 63 and head | 0xC0, second & 63 and second | 0xC0
            else:
                slots, first, second, first_sought, second_sought, first_scope, second_scope, action = code[at : at + 8]
            if slots > 2:
                return []
            at += (2, 4, 7)[slots] if compact else 8
            parts: list[Slot | tuple[str, ...]] = []
            both = (first, first_scope, first_sought), (second, second_scope, second_sought)
            for preposition, scope, sought in both[:slots]:
                parts += [prepositions[preposition]] * bool(preposition) + [Slot(bool(scope & 4), sought=sought)]
            if any(part == () for part in parts):
                unknown += 1
            else:
                lines.append(Line(words, tuple(parts), action))
    return lines if unknown <= len(lines) / 20 else []
