"""Episodes that are played side by side: agents being watched, or a person with agents racing them."""

from collections.abc import Sequence
from dataclasses import dataclass
from secrets import token_hex
from threading import Lock
from typing import Self

from agents import library as agent_library
from agents.base import Agent
from agents.lanes import Lane
from common.errors import ParlourError
from db.episodes import load_match, unfinished
from db.log import Log
from db.recording import save
from db.records import Player
from db.session import Session, stop
from games import library
from games.base import GameInfo, Turn
from games.seeds import derived, or_fresh

MOST_LANES = 4


def _check_room(agents: Sequence[Agent]) -> None:
    if len(agents) > MOST_LANES:
        raise ParlourError(f"There is room for {MOST_LANES} agents, and {len(agents)} were named.")


class Showing:
    """Agents that all play the game of one seed, each with its own sampler."""

    def __init__(self, log: Log, game: GameInfo, agents: Sequence[Agent], seed: int | None = None) -> None:
        _check_room(agents)
        self.log, self.game, self.seed = log, game, or_fresh(seed)
        match = token_hex(8)
        self.lanes = [
            Lane.begin(agent, library.load(game.name), self.seed, match=match, lane=index)
            for index, agent in enumerate(agents)
        ]
        self._lock = Lock()

    @property
    def over(self) -> bool:
        return all(lane.session.over and lane.episode.saved == len(lane.episode.moves) for lane in self.lanes)

    def step(self) -> None:
        """One move in each lane, committed. After a failed write, the same moves are written again instead."""
        with self._lock:
            if not _unsaved(self.lanes):
                for lane in self.lanes:
                    if not lane.session.over:
                        lane.advance()
            save(self.log, [lane.episode for lane in _unsaved(self.lanes)])

    def leave(self) -> None:
        with self._lock:
            stop(self.log, [lane.session for lane in self.lanes], "quit")


@dataclass
class Race:
    """A person's game. Any agents beside it play games of their own, so they give nothing away."""

    log: Log
    person: Session
    lanes: list[Lane]

    def __post_init__(self) -> None:
        self._lock = Lock()

    @classmethod
    def begin(
        cls, log: Log, game: GameInfo, player: Player, agents: Sequence[Agent] = (), seed: int | None = None
    ) -> Self:
        _check_room(agents)
        seed = or_fresh(seed)
        if not agents:
            return cls(log, Session.begin(library.load(game.name), player, seed), [])
        match = token_hex(8)
        person = Session.begin(library.load(game.name), player, seed, company="alongside", match=match, lane=0)
        lanes = [
            Lane.begin(
                agent, library.load(game.name), derived(seed, f"lane {n}"), company="alongside", match=match, lane=n
            )
            for n, agent in enumerate(agents, 1)
        ]
        return cls(log, person, lanes)

    @classmethod
    def resume(cls, log: Log, episode_id: int) -> Self:
        person, *others = [Session.resume(log, library.load(each.game), each) for each in load_match(log, episode_id)]
        agents = [agent_library.load(log, each.episode.agent or "", each.game.info) for each in others]
        return cls(log, person, [Lane(agent, session) for agent, session in zip(agents, others, strict=True)])

    @classmethod
    def resume_or_begin(
        cls, log: Log, game: GameInfo, player: Player, agents: Sequence[Agent] = (), seed: int | None = None
    ) -> Self:
        """The player's unfinished game, unless they ask for another seed or other agents."""
        if (episode_id := unfinished(log, player, game)) is not None:
            race = cls.resume(log, episode_id)
            same_agents = [agent.name for agent in agents] in ([], [agent.name for agent in race.agents])
            if same_agents and seed in (None, race.person.episode.seed):
                return race
        return cls.begin(log, game, player, agents, seed)

    @property
    def agents(self) -> list[Agent]:
        return [lane.agent for lane in self.lanes]

    def play(self, typed: str, seconds: float) -> Turn:
        """The lanes enter the log with the person's first move, so that a race always resumes as a race."""
        new = [lane.episode for lane in self.lanes if lane.episode.id is None]
        return self.person.commit_move(self.log, typed, seconds, new)

    def catch_up(self) -> None:
        """Agents make one move for each of the person's, and play on to their own end once the person is done."""
        with self._lock:
            person = self.person.episode
            for lane in self.lanes:
                while not lane.session.over and (self.person.over or len(lane.episode.moves) < person.saved):
                    lane.advance()
            if moved := _unsaved(self.lanes):
                save(self.log, [lane.episode for lane in moved])

    def give_up(self) -> None:
        with self._lock:
            stop(self.log, [self.person, *(lane.session for lane in self.lanes)], "quit")


def _unsaved(lanes: Sequence[Lane]) -> list[Lane]:
    return [lane for lane in lanes if lane.episode.saved < len(lane.episode.moves)]
