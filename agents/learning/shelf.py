"""Trained agents on disk: one safetensors file each, which is its checkpoint too."""

import fcntl
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from orjson import dumps, loads
from safetensors import SafetensorError, safe_open

from agents.learning.recipe import Recipe, read_recipe
from common.errors import ParlourError, quoted
from common.paths import home

FORMAT = 1
_NAME = re.compile(r"[^\W_][\w.-]{0,99}")
_EDGE, _MOST_POINTS = 50, 1000


@dataclass
class Curve:
    """Episodes' scores, in a space that does not grow."""

    episodes: int = 0
    best: float | None = None
    best_episode: int | None = None
    first: list[float] = field(default_factory=list)
    last: list[float] = field(default_factory=list)
    points: list[tuple[int, float]] = field(default_factory=list)
    """The step, and the level of play there."""
    stride: int = 1

    def add(self, step: int, score: float, episode_id: int | None, averaged: bool) -> None:
        self.episodes += 1
        if self.best is None or score > self.best or not averaged:
            self.best, self.best_episode = score, episode_id
        self.first, self.last = [*self.first, score][:_EDGE], [*self.last, score][-_EDGE:]
        if self.episodes % self.stride == 0:
            self.points.append((step, sum(self.last) / len(self.last) if averaged else score))
        if len(self.points) > _MOST_POINTS:
            self.points, self.stride = self.points[1::2], 2 * self.stride


@dataclass
class Saved:
    name: str
    agent: str
    candidates: str
    game: str
    fingerprint: str
    seed: int
    steps: int = 0
    seconds: float = 0
    curve: Curve = field(default_factory=Curve)
    learnt: dict[str, Any] = field(default_factory=dict)
    """The learner's own, apart from its arrays."""

    @property
    def recipe(self) -> Recipe:
        return read_recipe(self.agent, self.candidates)

    def arrays(self) -> dict[str, Any]:
        with _opened(self.name) as file:
            return {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118

    def write(self, arrays: Mapping[str, Any]) -> None:
        """The file is replaced whole, so a kill leaves the last checkpoint."""
        from safetensors.numpy import save

        path = _path(self.name)
        try:
            with (draft := path.with_suffix(".draft")).open("wb") as file:
                file.write(save(dict(arrays), {"format": str(FORMAT), "parlour": dumps(asdict(self)).decode()}))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        except OSError as error:
            raise ParlourError(f"Cannot save {path}: {error.strerror}. Its last checkpoint is unharmed.") from error


class Carried(Saved):
    """With its arrays in memory."""

    def __init__(self, saved: Saved) -> None:
        super().__init__(**vars(saved))
        self._arrays = saved.arrays()

    def arrays(self) -> dict[str, Any]:
        return self._arrays


def checked_name(name: str) -> str:
    if name.casefold().endswith(".py"):
        raise ParlourError(f"{quoted(name)} would be taken for a Python file. Give another --name.")
    if not _NAME.fullmatch(name):
        raise ParlourError(f"{quoted(name)} cannot name an agent. Use up to 100 letters, digits, dots and hyphens.")
    return name.casefold()


def find(name: str) -> Saved | None:
    if not (_NAME.fullmatch(name) and _path(name).exists()):
        return None
    with _opened(name) as file:
        notes = file.metadata()
        if int(notes["format"]) > FORMAT:
            raise ParlourError(f"The agent {quoted(name)} was saved by a newer Parlour. Upgrade Parlour to use it.")
        data = loads(notes["parlour"])
        return Saved(**data | {"name": name.casefold(), "curve": Curve(**data["curve"])})


def everything() -> list[Saved]:
    """A damaged file is passed over here, and named when it is asked for."""
    found = []
    for path in sorted((home() / "agents").glob("*.safetensors")):
        with suppress(ParlourError):
            found.append(find(path.stem))
    return [each for each in found if each]


@contextmanager
def claimed(name: str) -> Iterator[None]:
    (path := _path(name)).parent.mkdir(exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ParlourError(f"{quoted(name)} is being trained already. Give another --name.") from None
        yield


def _path(name: str) -> Path:
    return home() / "agents" / f"{name.casefold()}.safetensors"


@contextmanager
def _opened(name: str) -> Iterator[Any]:
    try:
        with safe_open(_path(name), "numpy") as file:
            yield file
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise ParlourError(f"{_path(name)} is damaged, or is no agent of Parlour's. Delete it.") from error
