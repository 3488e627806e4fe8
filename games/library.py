"""The games that can be played: those that come with Parlour, those installed in its folder, and any by its path."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from common.errors import ParlourError, quoted, showable
from common.paths import home
from games.base import Game, GameInfo
from games.number.game import NumberGame
from games.zmachine.storyfile import SUFFIXES

if TYPE_CHECKING:
    from games.choice.script import Script
    from games.python.game import Program
    from games.zmachine.source import Source

type Written = Source | Script | Program
"""A game as it is written. It can be sent to another process."""

SHELVES = {"stories": "", "jiminy": "jiminy/", "scenes": "", "machiavelli": "machiavelli/"}
"""The library's folders, and how the names of their games begin. Each holds a folder for each game."""
TITLE_FILE = "title.txt"
_BUNDLED = Path(__file__).with_name("bundled")
_borrowed: dict[str, Written] = {}


class Listing(NamedTuple):
    name: str
    title: str
    blurb: str = ""


BUILT_IN = (
    Listing("number", NumberGame.info.title, "Find a hidden number from 1 to 1000 in as few questions as you can."),
    Listing("lamplighter", "The Last Lamplighter", "The town went electric for four seconds. Relight its beacon."),
    Listing("regency", "A Matter of Taste", "The Queen is poisoned, and you, her taster, feel fine. An intrigue."),
)


def folder() -> Path:
    return home() / "games"


def installed() -> list[Listing]:
    """Without reading any game."""
    return [*BUILT_IN, *(Listing(name, _title_in(place)) for name, place in _shelved().items())]


def has(name: str) -> bool:
    return name in _shelved() or any(each.name == name for each in BUILT_IN)


def find(name: str) -> GameInfo:
    return NumberGame.info if name.casefold() == NumberGame.info.name else source(name).info


def load(name: str) -> Game:
    return NumberGame() if name.casefold() == NumberGame.info.name else source(name).open()


def lend(name: str) -> Written | None:
    """What a process that does not have this game needs in order to play it."""
    return None if name.casefold() == NumberGame.info.name else source(name)


@contextmanager
def borrowing(lent: Written | None) -> Iterator[None]:
    """Meanwhile, throughout this process, that game is the one with its name."""
    if lent:
        _borrowed[lent.info.name] = lent
    try:
        yield
    finally:
        _borrowed.clear()


def board_of(fingerprint: str) -> str:
    """For an episode in the log, whose game may be gone."""
    return {"number": NumberGame.info.board, "story": "story", "choice": "choice"}[fingerprint.partition("-")[0]]


def source(name: str) -> Written:
    """A game that is named by its path is logged under that path in full, so that it can be resumed from anywhere."""
    if name in _borrowed:
        return _borrowed[name]
    known = name.casefold()
    if listing := next((each for each in BUILT_IN if each.name == known), None):
        return _read(next(_BUNDLED.glob(f"{known}.z5"), _BUNDLED / known), known, listing.title)
    if place := _shelved().get(known):
        if place.parent.name == "machiavelli":
            from games.choice.packed import read_script

            return read_script(place, known)
        return _read(place, known, _title_in(place))
    path = Path(os.path.abspath(os.path.expanduser(name)))
    if not (name and os.path.exists(path)):
        raise ParlourError(_not_found(name))
    if showable(str(path)) != str(path):
        raise ParlourError(f"The path {quoted(name)} holds a control character. Rename it.")
    if path.suffix.casefold() == ".py":
        from games.python import game, running

        return game.Program(str(path), running.code_at(path))
    return _read(path)


def _read(path: Path, name: str | None = None, title: str | None = None) -> Written:
    if path.suffix.casefold() not in SUFFIXES or path.is_dir():
        from games.choice import folder

        if scenes := folder.scenes_in(path):
            return folder.read_script(folder.scene_files(scenes), name or str(scenes), title or path.name)
    from games.packs import title_of
    from games.zmachine.source import read_source

    path = _story_in(path) if path.is_dir() else path
    if not path.is_file():
        raise ParlourError(f"{path} is not a file.")
    story = read_source(path.parent, path.name, name or str(path), title or path.stem)
    return story if title else story._replace(title=title_of(story.code) or story.title)


def _shelved() -> dict[str, Path]:
    root = folder()
    return {
        prefix + place.name: place for shelf, prefix in SHELVES.items() for place in sorted(root.glob(f"{shelf}/*/"))
    }


def _story_in(place: Path) -> Path:
    stories = [path for path in place.glob("*") if path.suffix.casefold() in SUFFIXES]
    if len(stories) != 1:
        holds = f"{len(stories)} stories" if stories else "neither a story nor a startup.txt"
        raise ParlourError(f"{place} holds {holds}. Name one game, or install several with `parlour games add`.")
    return stories[0]


def _title_in(place: Path) -> str:
    title = place / TITLE_FILE
    return showable(title.read_text("utf-8", "replace").strip()) if title.is_file() else place.name


def _not_found(name: str) -> str:
    from difflib import get_close_matches

    from games.packs import pack_files

    for each in pack_files():
        if each.title and name.casefold() == SHELVES.get(each.pack, "") + Path(each.file).stem:
            return f"{each.title} is not installed. Download it with `parlour games get {each.pack}`."
    if name.casefold().startswith("machiavelli/") and not (folder() / "machiavelli").is_dir():
        return "MACHIAVELLI's games are not installed. Download them with `parlour games get machiavelli`."
    near = get_close_matches(name.casefold(), [each.name for each in installed()])
    advice = f"Did you mean {' or '.join(near)}?" if near else "`parlour games` lists the games."
    return f"There is no game or file {quoted(name)}. {advice}"
