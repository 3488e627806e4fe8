"""Adding games to the library, from a file, a folder or a zip archive."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from common.errors import ParlourError, showable
from common.progress import Progress, silent
from games import library
from games.choice import benchmark, folder, packed
from games.packs import title_of
from games.zmachine.source import companions, read_source
from games.zmachine.storyfile import SUFFIXES

MOST_FILES = 50_000
DEEPEST = 8
_OTHER_STORIES = (".z1", ".z2", ".z6", ".z7", ".ulx", ".gblorb", ".blb", ".blorb")
"""Looked at too, so that the user is told why one was not added."""
_ARCHIVE_FAULTS = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError


@dataclass
class Added:
    new: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    caution: str = ""

    def __str__(self) -> str:
        lines = [
            f"{label}: {', '.join(names)}."
            for label, names in (("Added", self.new), ("Already there", self.known))
            if names
        ]
        return "\n".join(map(showable, [*lines, *self.refused, *filter(None, [self.caution])]))


class _Package(NamedTuple):
    origin: str
    shelf: str
    name: str
    title: str
    fingerprint: str
    files: dict[str, bytes]


Reader = Callable[[], _Package]


def add(path: Path, progress: Progress = silent) -> Added:
    """One game that cannot be played does not hold up the others. Raises if there is none that can."""
    if not (os.path.isdir(path) or os.path.isfile(path)):
        raise ParlourError(f"There is no file or folder {path}.")
    try:
        if scenes := folder.scenes_in(path):
            added = _add_all([partial(_scenes, scenes)], progress)
        elif path.is_dir():
            added = _add_all(_benchmark_games(benchmark.in_folder(path)) or _stories(_stories_under(path)), progress)
        elif path.suffix.casefold() == ".zip":
            with zipfile.ZipFile(path) as archive:
                games = _benchmark_games(benchmark.in_archive(archive))
                added = _add_all(games or _stories(_stories_in(archive)), progress)
            if games and not benchmark.is_published_archive(path):
                added.caution = (
                    f"{path.name} differs from the published archive. `parlour games check` tests its games."
                )
        else:
            added = _add_all(_stories([(path.parent, path.name)]), progress)
    except _ARCHIVE_FAULTS as error:
        raise ParlourError(f"{path.name} cannot be unpacked: {error}.") from error
    except OSError as error:
        raise ParlourError(f"Cannot use {error.filename or library.folder()}: {error.strerror}.") from error
    if not (added.new or added.known):
        nothing = f"{path} holds no story ({', '.join(SUFFIXES)}), no startup.txt and no game_metadata.json."
        raise ParlourError(*added.refused or [nothing])
    return added


def _is_story(name: str) -> bool:
    return name.casefold().endswith(SUFFIXES + _OTHER_STORIES) and not name.startswith(".")


def _stories_under(root: Path) -> Iterator[tuple[Traversable, str]]:
    """The nearest first, so that of two with one name a pack's own wins over a copy among its extras."""
    level, seen = [root], 0
    for _ in range(DEEPEST):
        entries = [entry for place in level for entry in sorted(place.glob("[!.]*"))]
        if (seen := seen + len(entries)) > MOST_FILES:
            raise ParlourError(f"{root} holds more than {MOST_FILES:,} files. Name the folder that has the stories.")
        yield from ((entry.parent, entry.name) for entry in entries if _is_story(entry.name) and entry.is_file())
        level = [entry for entry in entries if entry.is_dir() and not entry.is_symlink()]


def _stories_in(archive: zipfile.ZipFile) -> Iterator[tuple[Traversable, str]]:
    """Members are only ever read. Their paths decide nothing about where a file is written."""
    if len(names := archive.namelist()) > MOST_FILES:
        raise ParlourError(f"{archive.filename} holds more than {MOST_FILES:,} files.")
    for member in sorted(names, key=lambda name: (name.count("/"), name)):
        place, slash, name = member.rpartition("/")
        if _is_story(name):
            yield zipfile.Path(archive, place + slash), name


def _plain(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name.casefold()).strip("-")[:60] or "game"


def _stories(found: Iterable[tuple[Traversable, str]]) -> list[Reader]:
    return [partial(_story, *each) for each in found]


def _story(place: Traversable, file: str) -> _Package:
    name = _plain(Path(file).stem)
    source = read_source(place, file, name, name)._replace(stem=name)
    names = {role: other for other, role in companions(name).items()}
    files = {f"{name}.z{source.code[0]}": source.code} | {names[r]: text.encode() for r, text in source.texts.items()}
    shelf = "jiminy" if source.jiminy else "stories"
    return _Package(file, shelf, name, title_of(source.code) or source.title, source.info.fingerprint, files)


def _scenes(scenes: Path) -> _Package:
    """Named after the nearest folder whose name is the game's own."""
    files, path = folder.scene_files(scenes), scenes.resolve()
    name = next((part for part in reversed(path.parts) if part not in ("scenes", "mygame", "web")), "")
    info = folder.read_script(files, str(scenes), name).info
    return _Package(str(scenes), "scenes", _plain(name), info.title, info.fingerprint, files)


def _benchmark_games(data: benchmark.GameData | None) -> list[Reader]:
    def read(data: benchmark.GameData, game: str) -> _Package:
        try:
            title, file = data.pack(game)
        except ParlourError as error:
            raise ParlourError(f"{game} was not added: {error}") from error
        return _Package(game, "machiavelli", _plain(game), title, packed.fingerprint(file), {packed.FILE: file})

    return [partial(read, data, game) for game in data.games] if data else []


def _add_all(readers: list[Reader], progress: Progress) -> Added:
    added = Added()
    for done, read in enumerate(readers):
        progress("Adding games", done / len(readers))
        try:
            package = read()
            name = library.SHELVES[package.shelf] + package.name
            (added.new if _shelve(package, name) else added.known).append(name)
        except ParlourError as error:
            added.refused.append(str(error))
    return added


def _shelve(package: _Package, name: str) -> bool:
    """Whether it is new. A game appears whole or not at all, and never replaces one, which episodes may need."""
    if library.has(name):
        if library.find(name).fingerprint == package.fingerprint:
            return False
        raise ParlourError(f"{package.origin} was not added: another game is called {name}. Rename it.")
    (shelf := library.folder() / package.shelf).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".adding-", dir=library.folder()) as staging:
        staged = Path(staging, "game")
        files = {f"scenes/{file}" if package.shelf == "scenes" else file: data for file, data in package.files.items()}
        for file, data in (files | {library.TITLE_FILE: package.title.encode()}).items():
            (staged / file).parent.mkdir(parents=True, exist_ok=True)
            (staged / file).write_bytes(data)
        staged.rename(shelf / package.name)
    return True
