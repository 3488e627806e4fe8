"""An agent playing an episode, a move at a time."""

from collections.abc import Sequence
from math import inf
from time import perf_counter
from typing import Any, Self

from agents.base import Agent, Choice, Sampler
from common.errors import ParlourError
from db.records import Episode, Player
from db.session import Session
from games.base import Game, GameInfo, Walkthrough

MOST_LANES = 4
MOST_MOVES = 10_000
"""Where an agent is cut off in front of a person, who can leave whenever they like."""


class Lane:
    def __init__(self, agent: Agent, session: Session, limit: int | None = None, keep_options: bool = False) -> None:
        self.agent = agent.afresh()
        self.session = session
        self.episode = session.episode
        self.last: Choice | None = None
        self._limit = limit or (inf if agent.script else max(agent.patience or 0, session.game.info.step_limit))
        self._search, self._keep_options = keep_options, keep_options or session.game.info.options != "implied"
        self._sampler = Sampler(agent, session.game.info, self.episode.seed or 0, self.episode.lane or 0)
        for move in self.episode.moves:
            self._sampler.pass_over(len(move.options or ()))
        for move in (*self.episode.earlier, *self.episode.moves):
            self.agent.observe(move.before, move.action, move.after)

    @classmethod
    def begin(
        cls,
        agent: Agent,
        game: Game,
        seed: int,
        limit: int | None = None,
        keep_options: bool = False,
        study: str = "",
        **provenance: Any,
    ) -> Self:
        session = Session.begin(game, Player("agent", agent.name, study), seed, agent=agent.exact_name, **provenance)
        return cls(agent, session, limit, keep_options)

    @property
    def done(self) -> bool:
        """Over, or at the end of its script, which leaves the episode open."""
        return self.episode.end != "open" or (self.agent.script is not None and not self._scripted(self.agent.script))

    def advance(self) -> None:
        began, episode, game, script = perf_counter(), self.episode, self.session.game, self.agent.script
        turn = episode.turn._replace(measures={}) if episode.turn.measures else episode.turn
        options = [game.parse(each) for each in self._scripted(script)] if script else self.agent.options_in(game, turn)
        odds = self.agent.odds(turn, options)
        chosen = self._sampler.draw(odds)
        self.last = Choice(options, odds, chosen)
        shown = game.options() if script and self._search else options if self._keep_options else None
        notes = {"traits": dict(odds.shown[chosen])} if odds.shown else None
        action, seconds = game.action_for(options, chosen), perf_counter() - began
        move = self.session.move(action, seconds, odds.probabilities[chosen], shown, notes)
        self.agent.observe(turn, action, move.after)
        if not script:
            self.session.end_if_stuck()
        if self.agent.finished and episode.end == "open":
            episode.end = "quit"
        elif len(episode.moves) >= self._limit and episode.end == "open":
            episode.end = "limit"

    def finish(self) -> None:
        while not self.done:
            self.advance()

    def _scripted(self, script: Walkthrough) -> Sequence[str]:
        made = len(self.episode.earlier) + len(self.episode.moves)
        return script.actions[made : made + 1]


def ready(agents: Sequence[Agent], game: GameInfo) -> list[Agent]:
    if len(agents) > MOST_LANES:
        raise ParlourError(f"There is room for {MOST_LANES} agents, and {len(agents)} were named.")
    return [agent.ready_for(game) for agent in agents]


def unsaved(lanes: Sequence[Lane]) -> list[Episode]:
    return [lane.episode for lane in lanes if lane.episode.saved < len(lane.episode.moves)]
