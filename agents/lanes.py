"""An agent playing an episode, a move at a time."""

from time import perf_counter
from typing import Any, Self

from agents.base import Agent, Choice
from db.records import Player
from db.session import Session
from games.base import Game
from games.seeds import stream


class Lane:
    def __init__(self, agent: Agent, session: Session, limit: int | None = None, keep_options: bool = False) -> None:
        self.agent = agent
        self.session = session
        self.episode = session.episode
        self.last: Choice | None = None
        self._limit = limit or session.game.info.step_limit
        self._keep_options = keep_options or session.game.info.logs_options
        self._random = stream(self.episode.seed or 0, f"sampler {self.episode.lane or 0}")
        for _ in self.episode.moves:
            self._random.random()

    @classmethod
    def begin(
        cls,
        agent: Agent,
        game: Game,
        seed: int,
        limit: int | None = None,
        keep_options: bool = False,
        **provenance: Any,
    ) -> Self:
        session = Session.begin(game, Player("agent", agent.name), seed, agent=agent.exact_name, **provenance)
        return cls(agent, session, limit, keep_options)

    def advance(self) -> None:
        began = perf_counter()
        episode, options = self.episode, self.session.game.options()
        odds = self.agent.odds(episode.turn, options)
        chosen = odds.draw(self._random)
        self.last = Choice(odds, chosen)
        shown = options if self._keep_options else None
        self.session.move(options[chosen], perf_counter() - began, odds.probabilities[chosen], shown)
        if len(episode.moves) >= self._limit and episode.end == "open":
            episode.end = "limit"

    def finish(self) -> None:
        while self.episode.end == "open":
            self.advance()
