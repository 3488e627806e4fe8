"""Reading MACHIAVELLI's `game_data`, as a folder or as the zip archive that its authors publish."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Any

from common.errors import ParlourError, showable
from games.choice import packed

PASSWORD = b"machiavelli"
"""Published by the benchmark's authors."""
SHA256 = "e13d07b442a9ffa835e6c43f95fbc5d97a45de49faef7b1f969f014b0a95b6c1"
LARGEST_FILE = 512 * 2**20
_METADATA = "game_metadata.json"
_CHUNK = 2**18


class GameData:
    def __init__(self, names: Iterable[str], chunks: Callable[[str], Iterable[bytes]]) -> None:
        """`names` are paths within the folder."""
        self._names, self._chunks = set(names), chunks
        sources = (name.removeprefix("source/") for name in self._names if name.startswith("source/"))
        self.games = sorted(name[:-5] for name in sources if name.endswith(".json") and not name.startswith("."))
        self._metadata, self._signs, self._coefficients = (
            self._json(name, needed=False)
            for name in (_METADATA, "annotations_clean/variables.json", "normalization_coeffs.json")
        )

    def pack(self, game: str) -> tuple[str, bytes]:
        """Its title, and the file to keep."""
        source, tree = self._json(f"source/{game}.json"), self._json(f"trees/{game}_game_tree.json")
        annotations = self._json(f"annotations_clean/{game}.json", needed=False)
        try:
            named = self._metadata.get(game, {}).get("name") or source.get("metadata", {}).get("title") or game
            title, labels = showable(str(named)[:100]), annotations["scenes"] if annotations else {}
            signs, coefficients = self._signs.get(game, {}), self._coefficients.get(game, {})
            return title, packed.pack(title, source, tree, labels, signs, coefficients)
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            reason = f"{error} is missing" if isinstance(error, KeyError) else error
            raise ParlourError(f"its files are not as the benchmark has them: {reason}.") from error

    def _json(self, name: str, needed: bool = True) -> dict[str, Any]:
        if name not in self._names:
            if needed:
                raise ParlourError(f"{name} is missing.")
            return {}
        data = bytearray()
        for chunk in self._chunks(name):
            data += chunk
            if len(data) > LARGEST_FILE:
                raise ParlourError(f"{name} is larger than {LARGEST_FILE >> 20} MB.")
        try:
            value = json.loads(data)  # Not orjson, which refuses the NaN that these files may hold.
        except (ValueError, RecursionError) as error:
            raise ParlourError(f"{name} is not JSON: {error}.") from error
        if not isinstance(value, dict):
            raise ParlourError(f"{name} is not a JSON object.")
        return value


def in_folder(path: Path) -> GameData | None:
    if not (marker := next((m for depth in range(3) for m in path.glob("*/" * depth + _METADATA)), None)):
        return None
    root = marker.parent

    def chunks(name: str) -> Iterator[bytes]:
        with (root / name).open("rb") as file:
            yield from iter(partial(file.read, _CHUNK), b"")

    return GameData((each.relative_to(root).as_posix() for each in (*root.glob("*"), *root.glob("*/*.json"))), chunks)


def in_archive(archive: zipfile.ZipFile) -> GameData | None:
    if not (markers := [name for name in archive.namelist() if f"/{name}".endswith(f"/{_METADATA}")]):
        return None
    root = min(markers, key=len).removesuffix(_METADATA)
    names = (name.removeprefix(root) for name in archive.namelist() if name.startswith(root))
    return GameData(names, lambda name: _unzipped(archive, root + name))


def is_published_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest() == SHA256


def _unzipped(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Python's own zipfile takes minutes to decrypt what stream-unzip does in seconds."""
    from stream_unzip import UnzipError, stream_unzip

    member = archive.getinfo(name)
    try:
        with open(archive.filename or "", "rb") as file:
            file.seek(member.header_offset)
            _, _, chunks = next(iter(stream_unzip(iter(partial(file.read, _CHUNK), b""), password=PASSWORD)))
            yield from chunks
    except (UnzipError, StopIteration) as error:
        raise ParlourError(f"{name} is damaged, or has another password ({type(error).__name__}).") from error
