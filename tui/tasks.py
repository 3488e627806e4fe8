"""The slow work that screens hand to a Job. This runs in the job's process, so it imports no screen."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from analysis.saved import Settings
from common.errors import ParlourError
from common.progress import Progress
from db.cohorts import Selection
from db.log import Log
from games.base import GameInfo
from games.seeds import or_fresh

if TYPE_CHECKING:
    from agents.learning.shelf import Saved
    from agents.learning.training import Order

COHORT = 54


class News:
    """A task's progress, and whatever else it has to tell its screen."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def __call__(self, doing: str, share: float) -> None:
        self.send("progress", doing, share)

    def send(self, kind: str, *details: Any) -> None:
        with suppress(BrokenPipeError):
            self._pipe.send((kind, details))


def serve(pipe: Connection, address: str, task: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    # Leaving by an exception lets a cancelled task roll back and clear up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    news = News(pipe)
    try:
        result = task(Log(address), news, *arguments)
    except ParlourError as error:
        news.send("error", str(error))
    except Exception as error:
        news.send("error", str(ParlourError(f"Parlour has a fault: {error!r}")))
    else:
        news.send("done", result)


def train(log: Log, news: News, order: Order) -> str:
    """It stops at a checkpoint when it is cancelled, or when the app is gone."""
    from agents.learning import display, training

    stop, app = Event(), os.getppid()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())

    def watch(saved: Saved, share: float) -> None:
        news.send("standing", display.standing(saved, share), saved.curve, saved.steps, share)

    return display.summary(training.train(log, order, watch, lambda: stop.is_set() or os.getppid() != app, news))


def analyze(log: Log, progress: Progress, settings: Settings, report: Path | None = None) -> str:
    """Returns the analysis's name."""
    from analysis import pipeline

    return pipeline.analyze(log, settings, progress, report).name


def simulate(log: Log, progress: Progress, game: GameInfo) -> str:
    """Simulate a cohort in a study of its own, and analyse it."""
    from agents.simulated import cohorts
    from db.players import head_counts

    taken = {study for _, study in head_counts(log)}
    names = ["simulated", *(f"simulated-{number}" for number in range(2, len(taken) + 3))]
    study = next(name for name in names if name not in taken)
    cohorts.simulate(log, game, COHORT, study, or_fresh(None), progress=progress)
    return analyze(log, progress, Settings(Selection(study), game=game.name))


def import_rounds(log: Log, progress: Progress, path: Path, study: str) -> str:
    from db.importing import import_file

    return str(import_file(log, path, study, progress=progress))


def export(log: Log, progress: Progress, folder: Path) -> str:
    from db import exporting

    return exporting.export(log, folder, progress=progress)


def add_games(log: Log, progress: Progress, path: Path) -> str:
    from games.installing import add

    return str(add(path, progress))


def get_games(log: Log, progress: Progress, pack: str) -> str:
    from games.downloading import get

    return str(get(pack, progress=progress))
