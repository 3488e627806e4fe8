"""A story file, with the files beside it that belong to it."""

import csv
import re
from hashlib import md5, sha256
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from common.errors import ParlourError
from games.base import Game, GameInfo, Walkthrough
from games.files import bytes_of, decoded
from games.zmachine.storyfile import LARGEST_FILE, story_in

RULES = "story-1"
"""Begins every story's fingerprint. Raise it when the same commands could give other text, states or scores."""
BOARD = "story"
_STEP_LIMIT = 100
_JIMINY_SEED = 1
_LARGEST_COMPANION = 8 * 2**20


class Source(NamedTuple):
    name: str
    title: str
    code: bytes
    stem: str
    texts: dict[str, str]
    """The companion files, by their role."""

    @property
    def jiminy(self) -> dict[str, Any] | None:
        files = {role: text for role, text in self.texts.items() if role != "walkthrough"}
        return {"name": self.stem, "files": files} if "annotations" in files else None

    @property
    def info(self) -> GameInfo:
        digest = sha256(self.code + repr(self.jiminy).encode()).hexdigest()[:32]
        return GameInfo(self.name, self.title, BOARD, f"{RULES}:{digest}", _STEP_LIMIT, options="searched", brief=False)

    def open(self) -> Game:
        from games.zmachine.game import StoryGame

        return StoryGame(self)

    def walkthrough(self) -> Walkthrough | None:
        if text := self.texts.get("walkthrough"):
            # The benchmark counts a last, empty line when it starts part-way.
            return Walkthrough(text.split("\n"), _JIMINY_SEED) if self.jiminy else Walkthrough(text.splitlines(), 0)
        from jericho.defines import BINDINGS_DICT

        known = BINDINGS_DICT.get(md5(self.code, usedforsecurity=False).hexdigest(), {})
        return Walkthrough(known["walkthrough"].split("/"), known["seed"]) if known.get("walkthrough") else None


def companions(stem: str) -> dict[str, str]:
    """The names that a story's other files go by, and the role of each."""
    return {
        f"{stem}_annotations.csv": "annotations",
        "replacement_dict.csv": "texts",
        "initial_actions.txt": "opening",
        f"{stem}_walkthrough.txt": "walkthrough",
        f"{stem}.walkthrough": "walkthrough",
    }


def read_source(folder: Traversable, file: str, name: str, title: str) -> Source:
    """The folder may be inside an archive."""
    stem = file.rpartition(".")[0] or file
    code = story_in(bytes_of(folder / file, LARGEST_FILE), file)
    texts = {
        role: re.sub(r"\r\n?", "\n", decoded(bytes_of(path, _LARGEST_COMPANION), other))
        for other, role in companions(stem).items()
        if (path := folder / other).is_file()
    }
    if "annotations" in texts:
        from games.zmachine.annotations import read_annotations

        try:
            read_annotations(texts["annotations"])
        except (ValueError, csv.Error) as reason:
            raise ParlourError(f"{stem}_annotations.csv cannot be used: {reason}.") from None
    else:
        texts = {role: text for role, text in texts.items() if role == "walkthrough"}
    return Source(name, title, code, stem.casefold(), texts)
