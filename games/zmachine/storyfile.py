"""Telling a story from any other file, before the emulator sees it."""

from struct import unpack_from

from common.errors import ParlourError

SUFFIXES = (".z3", ".z4", ".z5", ".z8", ".zblorb", ".zlb")
LARGEST_FILE = 256 * 2**20
"""A Blorb file may hold pictures and sound. The code in it is at most half a megabyte."""
_LARGEST_CODE = 2**20
_HEADER = 64
_LENGTH_UNIT = {3: 2, 4: 4, 5: 4, 8: 8}
_GLULX = "it is a Glulx game. Parlour plays Z-machine stories (.z3, .z4, .z5, .z8, .zblorb)"


def story_in(data: bytes, name: str) -> bytes:
    """The Z-code of a bare story or a Blorb file."""
    try:
        code = _unwrapped(data) if data[:4] == b"FORM" else data
        _check(code)
    except ValueError as reason:
        raise ParlourError(f"{name} cannot be played: {reason}.") from None
    return code


def _unwrapped(blorb: bytes) -> bytes:
    if blorb[8:12] != b"IFRS":
        raise ValueError("it is a saved game" if blorb[8:12] == b"IFZS" else "it is not a Z-machine story")
    at = 12
    for _ in range(100_000):
        if at + 8 > len(blorb):
            break
        kind, size = unpack_from(">4sI", blorb, at)
        if kind == b"GLUL":
            raise ValueError(_GLULX)
        if kind == b"ZCOD":
            return blorb[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    raise ValueError("it is truncated" if at > len(blorb) else "this Blorb file holds no story")


def _check(code: bytes) -> None:
    if not code:
        raise ValueError("it is empty")
    if code.startswith(b"Glul"):
        raise ValueError(_GLULX)
    if not 1 <= (version := code[0]) <= 8:
        raise ValueError("it is not a Z-machine story" if b"\0" in code[:1024] else "it is text, not a compiled story")
    if len(code) < _HEADER:
        raise ValueError(f"it is truncated, to {len(code)} bytes")
    if version not in _LENGTH_UNIT:
        raise ValueError(f"it is for version {version} of the Z-machine, and Parlour plays versions 3, 4, 5 and 8")
    start, dictionary, objects, variables, static = unpack_from(">5H", code, 6)
    length = int.from_bytes(code[26:28]) * _LENGTH_UNIT[version] or len(code)
    tables_fit = min(objects, variables) >= _HEADER and max(objects, variables) < static <= length
    if not (tables_fit and min(start, dictionary) >= _HEADER and max(start, dictionary) < length):
        raise ValueError("its header is damaged, or it is not a Z-machine story")
    if len(code) < length:
        raise ValueError(f"it is truncated, to {len(code):,} of its {length:,} bytes")
    if len(code) > _LARGEST_CODE:
        raise ValueError("it is larger than any Z-machine story")
