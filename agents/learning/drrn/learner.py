"""Deep Q-learning in several environments at once."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from torch import nn

from agents.base import Odds, Sampler
from agents.learning.base import WORKERS, Learner
from agents.learning.drrn.agent import DrrnAgent, Policy
from agents.learning.drrn.network import restored
from agents.learning.drrn.replay import Replay, Transition
from agents.learning.drrn.senses import view_of
from agents.learning.shelf import Saved
from analysis.traits.scenes import Scenes
from common.errors import ParlourError
from common.progress import Progress
from db.records import Episode, Player
from db.session import Session
from games import library
from games.base import Game
from games.seeds import derived, stream

ENVIRONMENTS, BATCH = 8, 64
"""One update follows a step of every environment, as in the paper."""
DISCOUNT, LEARNING_RATE, CLIP = 0.9, 1e-3, 5.0
_RESUMING_WITH = 1000
"""Transitions to gather before a network that has learnt is changed again."""


class Environment:
    """An episode under way. Several share one game, each with its own snapshot, so that they share its repertoire."""

    def __init__(self, game: Game, learner: Drrn, number: int) -> None:
        self._game, self._learner = game, learner
        self.options: Sequence[str] = ()
        saved = learner.saved
        self._sampler = Sampler(DrrnAgent(saved), game.info, derived(saved.seed, f"from {saved.steps}"), number)
        self.begin()

    def begin(self) -> None:
        learner, player = self._learner, Player("agent", self._learner.saved.name)
        self.session = Session.begin(self._game, player, learner.saved.seed, **learner.provenance)
        if self.session.over:
            raise ParlourError(f"{self._game.info.title} is over before the first move.")
        self.session.limit = self._game.info.step_limit
        self.scenes, self.transitions = Scenes(), list[Transition]()
        self._look()

    def step(self, values: Sequence[float]) -> None:
        odds = self._learner.policy.odds(values, self.scenes.of(self.session.episode.turn), self.options)
        self.take(self._sampler.draw(odds), odds)

    def take(self, chosen: int, odds: Odds | None = None) -> None:
        self._game.restore(self._snapshot)
        before, action = self.view, self._game.action_for(self.options, chosen)
        notes = {"traits": dict(odds.shown[chosen])} if odds and odds.shown else None
        move = self.session.move(action, None, odds.probabilities[chosen] if odds else None, self.options, notes)
        self.scenes.follow(move.before, move.after)
        self.session.end_if_stuck()
        if goes_on := move.after.end == "open" and self.session.episode.end != "fault":
            self._look()
        self.transitions.append(Transition(before, chosen, move.after.reward, self.view if goes_on else None))

    def retrace(self, words: Sequence[str]) -> None:
        for each in words:
            if self.session.over:
                return
            if each not in self.options:
                self.options = [*self.options, each]
                self.view = view_of(self.session.episode.turn, self.scenes, self.options)
            self.take(self.options.index(each))

    def _look(self) -> None:
        turn = self.session.episode.turn
        self.options = self._learner.policy.candidates(self._game, self.scenes.of(turn), turn)
        self.view, self._snapshot = view_of(turn, self.scenes, self.options), self._game.snapshot()


class Drrn(Learner):
    def __init__(self, saved: Saved, progress: Progress) -> None:
        super().__init__(saved)
        self.policy = Policy(self.recipe, progress)
        self._device = _device()
        self._network = restored(saved).to(self._device)
        self._optimiser = torch.optim.Adam(self._network.parameters(), LEARNING_RATE, fused=True)
        self._replay = Replay(stream(saved.seed, f"replay from {saved.steps}"))
        self._enough = _RESUMING_WITH if saved.steps else BATCH
        self._games = [library.load(saved.game) for _ in range(WORKERS)]
        self._pool = ThreadPoolExecutor(WORKERS)
        self._environments = [Environment(self._games[n % WORKERS], self, n) for n in range(ENVIRONMENTS)]
        for words in saved.learnt.get("best", ()):
            (first := self._environments[0]).retrace(words)
            self._replay.rank(first.transitions, words)
            first.begin()

    def advance(self, most_steps: int) -> list[Episode]:
        """The network learns from earlier steps while the emulators make these."""
        moving = self._environments[:most_steps]
        work = list(zip(moving, self._network.values([each.view for each in moving]), strict=True))
        stepping = [self._pool.submit(_step_each, work[n::WORKERS]) for n in range(WORKERS)]
        if len(self._replay) >= self._enough:
            self._update()
        for future in stepping:
            future.result()
        self.saved.steps += len(moving)
        ended = []
        for each in moving:
            self._replay.add(each.transitions[-1])
            if each.session.over:
                ended.append(episode := each.session.episode)
                self._replay.rank(each.transitions, [move.words for move in episode.moves])
                each.begin()
        return ended

    def finish(self, hurried: Callable[[], bool]) -> list[Episode]:
        unfinished = [each.session.episode for each in self._environments if each.transitions]
        for episode in unfinished:
            episode.end = "quit"
        return unfinished

    def checkpoint(self) -> dict[str, Any]:
        self.saved.learnt = {"best": [each.actions for each in self._replay.best[:5]], "device": self._device}
        return {key: value.cpu().numpy() for key, value in self._network.state_dict().items()}

    def close(self) -> None:
        self._pool.shutdown()
        for game in self._games:
            game.close()

    def _update(self) -> None:
        batch, network = self._replay.sample(BATCH), self._network
        with torch.no_grad():
            later, owners = network([each.after or each.before for each in batch])
            best = later.new_zeros(BATCH).scatter_reduce(0, owners, later, "amax", include_self=False)
            rewards, goes_on = later.new_tensor([(each.reward, each.after is not None) for each in batch]).T
        values, _ = network([each.before for each in batch], [each.chosen for each in batch])
        self._optimiser.zero_grad()
        nn.functional.smooth_l1_loss(values, rewards + DISCOUNT * goes_on * best).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), CLIP)
        self._optimiser.step()


def _step_each(work: Sequence[tuple[Environment, Sequence[float]]]) -> None:
    for environment, values in work:
        environment.step(values)


def _device() -> str:
    if not torch.cuda.is_available():
        return "cpu"
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True)
    return "cuda"
