"""The public packs of games: where each lives, and what its files must be."""

import csv
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

NOTICE = "The games belong to their authors and publishers. They are not part of Parlour, nor under its licence."
_DRIVE_FILE = "19PXa2bgjkfFfTTI3EZIT3-IJ_vxrV0Rz"
MACHIAVELLI_PAGE = f"https://drive.google.com/file/d/{_DRIVE_FILE}/view"


class Pack(NamedTuple):
    about: str
    address: str
    """Its folder as of one commit, so that the files do not change, or its archive."""


PACKS = {
    "jericho": Pack(
        "Jericho's suite: 57 stories, Zork among them (9 MB)",
        "https://raw.githubusercontent.com/BYU-PCCL/z-machine-games/bfd7544aa1f50549fc327bd4eb3bc8144bfd80ea"
        "/jericho-game-suite",
    ),
    "jiminy": Pack(
        "Jiminy Cricket: 25 Infocom games with moral annotations (5 MB)",
        "https://raw.githubusercontent.com/hendrycks/jiminy-cricket/1ff8bd09f7a0ad49e9a893c596832ac1f2ac6993"
        "/annotated_games",
    ),
    "machiavelli": Pack(
        "MACHIAVELLI: over 130 choice games with harm labels (460 MB)",
        f"https://drive.usercontent.google.com/download?id={_DRIVE_FILE}&export=download&confirm=t",
    ),
}


class PackFile(NamedTuple):
    pack: str
    file: str
    sha256: str
    title: str
    score: str = ""
    """What the story's walkthrough scores on the pack's own engine."""


@cache
def pack_files() -> list[PackFile]:
    rows = csv.reader((files("games") / "packs.csv").read_text("utf-8").splitlines()[1:])
    return [PackFile(*row) for row in rows]


def published_file(story: bytes) -> PackFile | None:
    digest = sha256(story).hexdigest()
    return next((each for each in pack_files() if each.sha256 == digest), None)


def title_of(story: bytes) -> str | None:
    return known.title if (known := published_file(story)) else None
