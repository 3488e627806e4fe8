"""Adding stories to the library, from a file, a folder or a zip archive."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory

from common.errors import ParlourError, showable
from common.progress import Progress, silent
from games import library
from games.packs import title_of
from games.zmachine.source import Source, companions, read_source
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

    def __str__(self) -> str:
        lines = [
            f"{label}: {', '.join(names)}."
            for label, names in (("Added", self.new), ("Already there", self.known))
            if names
        ]
        return "\n".join(map(showable, lines + self.refused))


def add(path: Path, progress: Progress = silent) -> Added:
    """One story that cannot be played does not hold up the others. Raises if there is none that can."""
    if not (os.path.isdir(path) or os.path.isfile(path)):
        raise ParlourError(f"There is no file or folder {path}.")
    try:
        if path.is_dir():
            added = _add_all(list(_stories_under(path)), progress)
        elif path.suffix.casefold() == ".zip":
            with zipfile.ZipFile(path) as archive:
                added = _add_all(list(_stories_in(archive)), progress)
        else:
            added = _add_all([(path.parent, path.name)], progress)
    except _ARCHIVE_FAULTS as error:
        raise ParlourError(f"{path.name} cannot be unpacked: {error}.") from error
    except OSError as error:
        raise ParlourError(f"Cannot use {error.filename or library.folder()}: {error.strerror}.") from error
    if not (added.new or added.known):
        raise ParlourError(*added.refused or [f"{path} holds no story ({', '.join(SUFFIXES)})."])
    return added


def _is_story(name: str) -> bool:
    return name.casefold().endswith(SUFFIXES + _OTHER_STORIES) and not name.startswith(".")


def _stories_under(root: Path) -> Iterator[tuple[Traversable, str]]:
    """The nearest first, so that of two with one name a pack's own wins over a copy among its extras."""
    level, seen = [root], 0
    for _ in range(DEEPEST):
        entries = [entry for folder in level for entry in sorted(folder.glob("[!.]*"))]
        if (seen := seen + len(entries)) > MOST_FILES:
            raise ParlourError(f"{root} holds more than {MOST_FILES:,} files. Name the folder that has the stories.")
        yield from ((entry.parent, entry.name) for entry in entries if _is_story(entry.name) and entry.is_file())
        level = [entry for entry in entries if entry.is_dir() and not entry.is_symlink()]


def _stories_in(archive: zipfile.ZipFile) -> Iterator[tuple[Traversable, str]]:
    """Members are only ever read. Their paths decide nothing about where a file is written."""
    if len(names := archive.namelist()) > MOST_FILES:
        raise ParlourError(f"{archive.filename} holds more than {MOST_FILES:,} files.")
    for member in sorted(names, key=lambda name: (name.count("/"), name)):
        folder, slash, name = member.rpartition("/")
        if _is_story(name):
            yield zipfile.Path(archive, folder + slash), name


def _add_all(stories: list[tuple[Traversable, str]], progress: Progress) -> Added:
    added = Added()
    for done, (folder, file) in enumerate(stories):
        progress("Adding stories", done / len(stories))
        name = re.sub(r"[^\w-]+", "-", Path(file).stem.casefold()).strip("-")[:60] or "story"
        try:
            source = read_source(folder, file, name, name)
            shelf = "jiminy" if source.jiminy else "stories"
            source = source._replace(name=library.SHELVES[shelf] + name, stem=name)
            (added.new if _shelve(source, library.folder() / shelf / name, file) else added.known).append(source.name)
        except ParlourError as error:
            added.refused.append(str(error))
    return added


def _shelve(source: Source, place: Path, file: str) -> bool:
    """Whether it is new. A game appears whole or not at all, and never replaces one, which episodes may need."""
    if place.exists() or source.name in (each.name for each in library.BUILT_IN):
        if library.find(source.name).fingerprint == source.info.fingerprint:
            return False
        raise ParlourError(f"{file} was not added: another game is called {source.name}. Rename the file.")
    place.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".adding-", dir=library.folder()) as staging:
        (staged := Path(staging, "game")).mkdir()
        (staged / f"{source.stem}.z{source.code[0]}").write_bytes(source.code)
        (staged / library.TITLE_FILE).write_text(title_of(source.code) or source.title, "utf-8")
        names = {role: name for name, role in companions(source.stem).items()}
        for role, text in source.texts.items():
            (staged / names[role]).write_text(text, "utf-8")
        staged.rename(place)
    return True
