"""The public packs of games: where each lives, and what its files must be."""

import csv
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

NOTICE = "The games belong to their authors and publishers. They are not part of Parlour, nor under its licence."


class Pack(NamedTuple):
    about: str
    address: str
    """Its folder as of one commit, so that the files do not change."""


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
}


class PackFile(NamedTuple):
    pack: str
    file: str
    sha256: str
    title: str


@cache
def pack_files() -> list[PackFile]:
    rows = csv.reader((files("games") / "packs.csv").read_text("utf-8").splitlines()[1:])
    return [PackFile(*row) for row in rows]


def title_of(story: bytes) -> str | None:
    digest = sha256(story).hexdigest()
    return next((each.title for each in pack_files() if each.sha256 == digest), None)
