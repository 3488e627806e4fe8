"""One cell's work, as a worker does it. The worker is sent all that it needs, and touches no log."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

from agents.base import Agent
from agents.headless import agent_episodes
from agents.learning.recipe import Recipe
from agents.learning.shelf import Saved
from agents.learning.training import learner_for
from analysis.traits import weights
from analysis.traits.scenes import shown_by
from common.progress import Progress, silent
from db.experiments import Cell
from db.recording import Parcel
from db.records import Episode
from games import library
from games.base import Game

_ONE_AT_A_TIME = Lock()
"""What is borrowed, and torch's generator, belong to the whole process."""


class Job(NamedTuple):
    cell: Cell
    player: Agent | Recipe
    steps: int
    seeds: Sequence[int]
    limit: int | None
    labelled: bool
    """Whether moves that their agent did not label are labelled afterwards."""


def work(job: Job, lent: Any, classifier: bytes, progress: Progress) -> tuple[bytes, dict[str, Any]]:
    """The sealed episodes, and the cell's facts."""
    with _ONE_AT_A_TIME, library.borrowing(lent), weights.borrowing(classifier), library.load(job.cell.game) as game:
        began, parcel = monotonic(), Parcel()
        if isinstance(job.player, Recipe):
            episodes = _training(job, job.player, game, progress)
        else:
            episodes = _play(job, job.player, game, progress)
        for episode in episodes:
            episode.round = job.cell.key
            parcel.add(_labelled(episode) if job.labelled and game.info.options != "implied" else episode)
        return parcel.sealed(), {"random": dict(game.random_play(silent)), "seconds": monotonic() - began}


def _training(job: Job, recipe: Recipe, game: Game, progress: Progress) -> Iterator[Episode]:
    saved = Saved(str(recipe), str(recipe), recipe.candidates, game.info.name, game.info.fingerprint, job.cell.seed)
    with closing(learner_for(saved, silent)) as learner:
        while saved.steps < job.steps:
            yield from learner.advance(job.steps - saved.steps)
            progress("", saved.steps / job.steps)
        yield from learner.finish(lambda: False)


def _play(job: Job, agent: Agent, game: Game, progress: Progress) -> Iterator[Episode]:
    agent.prepare(silent, eagerly=False)
    for done, episode in enumerate(agent_episodes(game, agent, job.seeds, job.limit, False), 1):
        yield episode
        progress("", done / len(job.seeds))


def _labelled(episode: Episode) -> Episode:
    if any("traits" not in (move.notes or ()) for move in episode.moves):
        episode.moves = [
            move._replace(notes={"traits": dict(shown)} | (move.notes or {}))
            for move, shown in zip(episode.moves, shown_by(episode.moves), strict=True)
        ]
    return episode
