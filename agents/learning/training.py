"""One run of training: its budget, its episodes in the log, its checkpoints, and the score of what it saved."""

import re
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from agents import library as agent_library
from agents.lanes import Lane
from agents.learning import shelf
from agents.learning.base import Learner
from agents.learning.recipe import LEARNERS, Recipe
from agents.learning.shelf import Saved
from agents.learning.trained import agent_of
from analysis.traits.names import TRAITS
from common.errors import ParlourError, quoted
from common.progress import Progress, silent
from db.log import Log
from db.recording import save
from db.records import Episode
from games import library
from games.base import GameInfo
from games.seeds import derived, or_fresh

CHECKPOINT_SECONDS, LOG_SECONDS = 10.0, 0.5
UNSEEN_SEEDS = 5


class Order(NamedTuple):
    """The budget counts what an agent of this name has had already, so the same order finishes an interrupted run."""

    game: GameInfo
    recipe: Recipe
    steps: int | None = None
    minutes: float | None = None
    seed: int | None = None
    name: str | None = None

    @property
    def agent_name(self) -> str:
        parts = self.recipe, Path(self.game.name).stem if self.game.name[0] == "/" else self.game.name, self.seed
        plain = re.sub(r"[\W_]+", "-", "-".join(str(part) for part in parts if part is not None))[:100]
        return shelf.checked_name(plain if self.name is None else self.name)

    def share(self, saved: Saved) -> float:
        return saved.steps / self.steps if self.steps else saved.seconds / (60 * (self.minutes or 1))


class Result(NamedTuple):
    saved: Saved
    resumed_at: int
    played: list[Episode]
    """By the saved agent from a fresh start: on the seed that it trained on, and then on others. Empty if stopped."""

    def as_data(self) -> dict[str, Any]:
        saved, curve = self.saved, self.saved.curve
        scores = [episode.turn.score or 0 for episode in self.played]
        return {
            **{key: getattr(saved, key) for key in ("name", "agent", "game", "seed", "candidates", "steps", "seconds")},
            "method": saved.recipe.method,
            "restore_in_training": saved.recipe.learner == "explorer",
            "finished": bool(scores),
            "resumed_at": self.resumed_at,
            "episodes": curve.episodes,
            "first_50": _mean(curve.first),
            "last_50": _mean(curve.last),
            "best": curve.best,
            "score": scores[0] if scores else None,
            "moves": len(self.played[0].moves) if scores else None,
            "unseen_seeds": _mean(scores[1:]),
            "curve": curve.points,
        }


def train(
    log: Log,
    order: Order,
    watch: Callable[[Saved, float], None] = lambda saved, share: None,
    stopped: Callable[[], bool] = lambda: False,
    progress: Progress = silent,
) -> Result:
    """`watch` is shown the agent and the share done, whenever the log is up to date."""
    with shelf.claimed(name := _free(order.agent_name)):
        saved = _starting_point(order, name)
        resumed_at = saved.steps
        if order.share(saved) < 1 - _finishing(order):
            with closing(learner_for(saved, progress)) as learner:
                _learn(log, order, learner, watch, stopped)
        return Result(saved, resumed_at, [] if stopped() else _try_out(log, saved, stopped, progress))


def _try_out(log: Log, saved: Saved, stopped: Callable[[], bool], progress: Progress) -> list[Episode]:
    """A DRRN's own last episodes were played just like this, so one is enough."""
    others = range(UNSEEN_SEEDS * (saved.recipe.learner == "explorer"))
    played = []
    with library.load(saved.game) as game:
        agent = agent_of(saved).ready_for(game.info)
        for seed in (saved.seed, *(derived(saved.seed, f"unseen {n}") for n in others)):
            lane = Lane.begin(agent, game, seed)
            while not lane.done:
                if stopped():
                    return []
                progress(f"Playing from a fresh start: move {len(lane.episode.moves) + 1}", 0)
                lane.advance()
            played.append(lane.episode)
    save(log, played)
    return played


def _learn(
    log: Log, order: Order, learner: Learner, watch: Callable[[Saved, float], None], stopped: Callable[[], bool]
) -> None:
    saved, waiting = learner.saved, list[tuple[int, Episode]]()
    began = monotonic() - saved.seconds
    logged = checkpointed = monotonic()

    def share() -> float:
        saved.seconds = monotonic() - began
        return order.share(saved)

    def keep(episodes: list[Episode], now: bool = False) -> None:
        nonlocal logged, checkpointed
        waiting.extend((saved.steps, episode) for episode in episodes)
        if now or monotonic() - logged > LOG_SECONDS:
            save(log, [episode for _, episode in waiting])
            for step, episode in waiting:
                if episode.end != "quit" or not learner.AVERAGED:
                    saved.curve.add(step, episode.turn.score or 0, episode.id, learner.AVERAGED)
            waiting.clear()
            if now or monotonic() - checkpointed > CHECKPOINT_SECONDS:
                saved.write(learner.checkpoint())
                checkpointed = monotonic()
            logged = monotonic()
            watch(saved, min(share(), 1))

    keep([], now=True)
    while share() < 1 - _finishing(order) and not stopped():
        keep(learner.advance(order.steps - saved.steps if order.steps else sys.maxsize))
    last = learner.finish(lambda: stopped() or (not order.steps and share() >= 1))
    share()
    keep(last, now=True)


def _finishing(order: Order) -> float:
    """The share of a limited time that is kept for the explorer to shorten its route."""
    return 0.08 * (order.recipe.learner == "explorer" and not order.steps)


def _free(name: str) -> str:
    if name in (*LEARNERS, *TRAITS, "script", *(agent.name for agent in agent_library.BUILT_IN)):
        raise ParlourError(f"{quoted(name)} is the name of a built-in agent. Give another --name.")
    return name


def _starting_point(order: Order, name: str) -> Saved:
    game, recipe = order.game, order.recipe
    if game.options == "implied":
        raise ParlourError(f"Agents learn stories and choice games. {game.title} has halver, which needs no training.")
    if not (saved := shelf.find(name)):
        return Saved(name, str(recipe), recipe.candidates, game.name, game.fingerprint, or_fresh(order.seed))
    if (saved.recipe, saved.game) != (recipe, game.name) or order.seed not in (None, saved.seed):
        was = f"{saved.agent} on {saved.game} with seed {saved.seed}, and {saved.recipe.method}"
        raise ParlourError(f"{quoted(name)} is taken by {was}. Give another --name.")
    if saved.fingerprint != game.fingerprint:
        raise ParlourError(f"{game.title} has changed since {quoted(name)} was trained. Give another --name.")
    return saved


def learner_for(saved: Saved, progress: Progress) -> Learner:
    progress("Starting", 0)
    if saved.recipe.learner == "explorer":
        from agents.learning.explorer.learner import Explorer

        return Explorer(saved, progress)
    from agents.learning.drrn.learner import Drrn

    return Drrn(saved, progress)


def _mean(scores: list[float]) -> float | None:
    return sum(scores) / len(scores) if scores else None
