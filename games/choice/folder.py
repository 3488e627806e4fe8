"""A folder of ChoiceScript scene files."""

import os
import re
from functools import cache, partial
from hashlib import sha256
from pathlib import Path

from common.errors import ParlourError, quoted, showable
from games.choice.harms import Place, labels_named
from games.choice.limits import Fault
from games.choice.rules import OFFICIAL
from games.choice.scenes import Scene
from games.choice.script import Script, choice_info
from games.files import decoded

MOST_SCENES, MOST_BYTES = 2000, 32 * 2**20
_USUAL_PLACES = "", "scenes", "mygame/scenes", "web/mygame/scenes"
_HARMS = re.compile(r"\*comment\s+harms?\s*:(.*)", re.I)
_UNLABELLED = Place(())


def scenes_in(path: Path) -> Path | None:
    """The folder that holds startup.txt, given that file, the folder, or one of the usual folders above it."""
    if path.name.casefold() == "startup.txt" and path.is_file():
        return path.parent
    folders = (path / below for below in _USUAL_PLACES)
    return next((folder for folder in folders if any(folder.glob("[sS][tT][aA][rR][tT][uU][pP].[tT][xX][tT]"))), None)


def scene_files(folder: Path) -> dict[str, bytes]:
    """By file name. Links are not followed, so a game cannot bring in a file from outside its folder."""
    files: dict[str, bytes] = {}
    size = 0
    try:
        for path in sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]):
            if path.suffix.casefold() == ".txt" and path.is_file() and not _linked(path, folder):
                if (size := size + path.stat().st_size) > MOST_BYTES or len(files) >= MOST_SCENES:
                    raise ParlourError(f"{folder} holds more than {MOST_SCENES:,} scenes or {MOST_BYTES >> 20} MB.")
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    except OSError as error:
        raise ParlourError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return files


def read_script(files: dict[str, bytes], name: str, untitled: str) -> Script:
    by_scene = {file[:-4].lower(): file for file in files}
    if "startup" not in by_scene:
        raise ParlourError(f"{name} has no startup.txt of its own.")
    digest = sha256(b"".join(b"%d %b %b" % (len(data), os.fsencode(file), data) for file, data in files.items()))
    read = cache(lambda scene: _scene(scene, by_scene[scene], files[by_scene[scene]]))
    try:
        startup = read("startup")
    except Fault as fault:
        raise ParlourError(f"{untitled} cannot be played. {fault}") from None
    headers = {startup.command(at)[0]: at for at in reversed(range(len(startup.texts)))}
    title = showable(startup.command(headers["title"])[1][:100]) if "title" in headers else ""
    listed = startup.children(headers["scene_list"]) if "scene_list" in headers else []
    order = dict.fromkeys(["startup", *(re.sub(r"^\$\w*\s+", "", startup.texts[at]).lower() for at in listed)])
    asks = any(b"*input_" in data.replace(b"\0", b"").lower() for data in files.values())
    info = choice_info(name, title or untitled, digest.hexdigest())
    return Script(info, OFFICIAL, by_scene, read, list(order), asks, origin=(read_script, (files, name, untitled)))


def _linked(path: Path, folder: Path) -> bool:
    return path.is_symlink() or (path.parent != folder and path.parent.is_symlink())


def _scene(name: str, file: str, data: bytes) -> Scene:
    """What is wrong with a whole file or its labels is found here. Other mistakes wait until they are reached."""
    where = partial(_where, file)
    try:
        source = re.split(r"\r\n?|\n", decoded(data, file))
    except ParlourError as error:
        raise Fault(str(error)) from None
    lines = [(line.strip(), len(line) - len(line.lstrip())) for line in source]
    labels: dict[str, int] = {}
    places, indentation = [_UNLABELLED] * (len(lines) + 1), ""
    for at, (text, indent) in enumerate(lines):
        try:
            if text and indent and source[at][:indent].strip(indentation := indentation or source[at][0]):
                raise Fault("Tabs and spaces are mixed in this scene's indents. Use one or the other.")
            if text[:6].lower() == "*label" and labels.setdefault(label := text[6:].strip().lower(), at) != at:
                raise Fault(f"The label {quoted(label)} is already on line {labels[label] + 1}.")
            if harms := _HARMS.match(text):
                places[at] = Place((), labels_named(re.findall(r"\w+", harms[1].lower())))
        except Fault as fault:
            raise Fault(f"{where(at)}: {fault}") from None
    return Scene(name, OFFICIAL, lines, labels, places, where)


def _where(file: str, at: int) -> str:
    return f"{file}, line {at + 1}"
