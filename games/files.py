"""Reading a user's file, and turning it into text."""

from importlib.resources.abc import Traversable
from math import inf

from charset_normalizer import from_bytes

from common.errors import ParlourError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes, file: str, encoding: str | None = None) -> str:
    """From UTF-8, UTF-16 or Windows-1252, or else from the encoding named. Valid UTF-8 is read as that, however much
    likelier the library finds another reading."""
    readings = from_bytes(data, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=inf)
    if not readings:
        raise ParlourError(f"{file} cannot be read as {encoding or 'text'}. Save it as UTF-8.")
    return str(min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset))


def bytes_of(path: Traversable, most: int, advice: str = "") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise ParlourError(f"Cannot read {path}: {error.strerror or error}.") from error
    if len(data) > most:
        raise ParlourError(f"{path.name} is larger than {most >> 20} MB. {advice}".rstrip())
    return data
