"""A story's header, text, dictionary and objects: the Z-Machine Standard 1.1, sections 3 and 11 to 13."""

from collections.abc import Iterator
from functools import cached_property
from struct import unpack_from
from typing import NamedTuple

Memory = bytes | memoryview

_ALPHABETS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ \n0123456789.,!?_#'\"/\\-:()"
_ACCENTS = "äöüÄÖÜß»«ëïÿËÏáéíóúýÁÉÍÓÚÝàèìòùÀÈÌÒÙâêîôûÂÊÎÔÛåÅøØãñõÃÑÕæÆçÇþðÞÐ£œŒ¡¿"
_LONGEST_TEXT = 255
_MOST_OBJECTS = 2000


class Entry(NamedTuple):
    """A word of the dictionary, cut short as the story keeps it."""

    word: str
    address: int
    data: bytes


class Tables:
    """Reading never fails: past the end of a damaged story there are only zeros."""

    def __init__(self, code: bytes) -> None:
        self.size = len(code)
        self.code = code.ljust(2**16, b"\0") + bytes(2**12)
        self.version = code[0]
        self.first_object: int
        self.high, self.start, self._dictionary, objects, self.globals, self.static = unpack_from(">6H", code, 4)
        self.packing = {3: 2, 8: 8}.get(self.version, 4)
        self.small = self.version == 3
        self.first_object = objects + (62 if self.small else 126)
        self.object_size, self.attribute_bytes = (9, 4) if self.small else (14, 6)
        alphabets = self.word(0x34) if self.version >= 5 else 0
        self._alphabets = "".join(map(_character, self.code[alphabets : alphabets + 78])) if alphabets else _ALPHABETS

    def word(self, address: int) -> int:
        return int.from_bytes(self.code[address : address + 2])

    def variables(self, memory: Memory) -> tuple[int, ...]:
        """The 240 global variables."""
        return unpack_from(">240H", memory, self.globals)

    def text(self, address: int, words: int, abbreviated: bool = True) -> str:
        codes: list[int] = []
        for at in range(address, address + 2 * words, 2):
            packed = self.word(at)
            codes += packed >> 10 & 31, packed >> 5 & 31, packed & 31
            if packed & 0x8000:
                break
        pieces, shift, stream = [], 0, iter(codes)
        for code in stream:
            if code in (4, 5):
                shift = code - 3
                continue
            if code == 0:
                pieces.append(" ")
            elif code < 4:
                pointer = self.word(0x18) + 64 * (code - 1) + 2 * next(stream, 0)
                pieces.append(self.text(2 * self.word(pointer), _LONGEST_TEXT, False) if abbreviated else "")
            elif (shift, code) == (2, 6):
                pieces.append(_character(next(stream, 0) << 5 | next(stream, 0)))
            else:
                pieces.append(self._alphabets[26 * shift + code - 6])
            shift = 0
        return "".join(pieces)

    @cached_property
    def dictionary(self) -> dict[str, Entry]:
        at = self._dictionary + 1 + self.code[self._dictionary]
        size, count = unpack_from(">Bh", self.code, at)
        words = 2 if self.small else 3
        addresses = range(at + 3, min(at + 3 + size * abs(count), 2**16), size) if size >= 2 * words else ()
        entries = (
            Entry(self.text(a, words, False), a, self.code[a + 2 * words : a + size] + bytes(3)) for a in addresses
        )
        return {entry.word: entry for entry in entries}

    def look_up(self, word: str) -> Entry | None:
        room = 6 if self.small else 9
        if word.isalpha() and word.isascii():
            return self.dictionary.get(word[:room])
        kept = ""
        for character in word:
            room -= 1 if character in self._alphabets[:26] else 2 if character in self._alphabets else 4
            if room < 0:
                break
            kept += character
        return self.dictionary.get(kept)

    @cached_property
    def objects(self) -> range:
        """No count is stored: the entries end where the first table of properties begins."""
        count, end = 0, self.static
        while count < (255 if self.small else _MOST_OBJECTS) and self.address_of(count + 2) <= end:
            count += 1
            if (properties := self._properties_of(count)) >= self.address_of(count + 1):
                end = min(end, properties)
        return range(1, count + 1)

    def address_of(self, number: int) -> int:
        return self.first_object + (number - 1) * self.object_size

    def name(self, number: int) -> str:
        at = self._properties_of(number)
        return self.text(at + 1, self.code[at]) if number in self.objects else ""

    def parents(self, memory: Memory) -> list[int]:
        """Each object's parent, by its number."""
        layout = "4xB4x" if self.small else "6xH6x"
        return [0, *unpack_from(">" + layout * len(self.objects), memory, self.first_object)]

    def properties(self, number: int) -> Iterator[tuple[int, range]]:
        """Each property's number, and where its data lies."""
        at = self._properties_of(number)
        at += 1 + 2 * self.code[at]
        for _ in range(64):
            if at >= self.static or not (head := self.code[at]):
                return
            at += 1
            if self.small:
                size = (head >> 5) + 1
            elif head & 0x80:
                size, at = self.code[at] & 63 or 64, at + 1
            else:
                size = (head >> 6) + 1
            yield head & (31 if self.small else 63), range(at, at + size)
            at += size

    def _properties_of(self, number: int) -> int:
        return self.word(self.address_of(number + 1) - 2)


def _character(zscii: int) -> str:
    return chr(zscii) if 32 <= zscii < 127 else _ACCENTS[zscii - 155] if 155 <= zscii < 155 + len(_ACCENTS) else ""
