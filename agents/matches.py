"""Episodes that are played side by side: agents being watched, or a person with agents racing them."""

from collections.abc import Sequence
from secrets import token_hex
from threading import Lock
from typing import Self

from agents import library as agent_library
from agents.base import Agent, seed_for
from agents.lanes import Lane
from common.errors import ParlourError
from db.episodes import load_match, unfinished
from db.log import Log
from db.recording import save
from db.records import Episode, Player
from db.session import Session, stop
from games import library
from games.base import Game, GameInfo, Request, Turn
from games.seeds import derived, or_fresh

MOST_LANES = 4
MOST_MOVES = 10_000
"""Where an agent is cut off in front of a person, who can leave whenever they like."""


def _ready(agents: Sequence[Agent], game: GameInfo) -> list[Agent]:
    if len(agents) > MOST_LANES:
        raise ParlourError(f"There is room for {MOST_LANES} agents, and {len(agents)} were named.")
    return [agent.ready_for(game) for agent in agents]


class Showing:
    """Agents that all play the game of one seed, each with its own sampler."""

    def __init__(self, log: Log, game: GameInfo, agents: Sequence[Agent], seed: int | None = None) -> None:
        agents, match = _ready(agents, game), token_hex(8)
        self.log, self.game, self.seed = log, game, seed_for(agents, seed)
        self.lanes = [
            Lane.begin(agent, library.load(game.name), self.seed, MOST_MOVES, match=match, lane=index)
            for index, agent in enumerate(agents)
        ]
        self._lock = Lock()

    @property
    def over(self) -> bool:
        return all(lane.done for lane in self.lanes) and not _unsaved(self.lanes)

    def step(self) -> None:
        """One move in each lane, committed. After a failed write, the same moves are written again instead."""
        with self._lock:
            if not _unsaved(self.lanes):
                for lane in self.lanes:
                    if not lane.done:
                        lane.advance()
            save(self.log, _unsaved(self.lanes))

    def leave(self) -> None:
        with self._lock:
            for lane in self.lanes:
                lane.session.game.close()
            stop(self.log, [lane.session for lane in self.lanes], "quit")


class Race:
    """A person's game. Any agents beside it play games of their own, so they give nothing away."""

    def __init__(self, log: Log, person: Session, lanes: list[Lane]) -> None:
        self.log, self.person, self.lanes = log, person, lanes
        own = sum(not move.aside for move in (*person.episode.earlier, *person.episode.moves))
        self._made = max([own, *(len(lane.episode.moves) for lane in lanes)])
        """The person's moves, those that they undid included."""
        self._scout: Game | None = None
        self._lanes_lock, self._person_lock, self._scout_lock = Lock(), Lock(), Lock()

    @classmethod
    def begin(
        cls, log: Log, game: GameInfo, player: Player, agents: Sequence[Agent] = (), seed: int | None = None
    ) -> Self:
        agents, seed = _ready(agents, game), or_fresh(seed)
        if not agents:
            return cls(log, Session.begin(library.load(game.name), player, seed), [])
        match = token_hex(8)
        person = Session.begin(library.load(game.name), player, seed, company="alongside", match=match, lane=0)
        seeds = [agent.script.seed if agent.script else derived(seed, f"lane {n}") for n, agent in enumerate(agents, 1)]
        lanes = [
            Lane.begin(agent, library.load(game.name), own, MOST_MOVES, company="alongside", match=match, lane=n)
            for n, (agent, own) in enumerate(zip(agents, seeds, strict=True), 1)
        ]
        return cls(log, person, lanes)

    @classmethod
    def resume(cls, log: Log, episode_id: int) -> Self:
        person, *others = [Session.resume(log, library.load(each.game), each) for each in load_match(log, episode_id)]
        agents = [agent_library.load(log, each.episode.agent or "", each.game.info) for each in others]
        return cls(log, person, [Lane(agent, each, MOST_MOVES) for agent, each in zip(agents, others, strict=True)])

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
            race.close()
        return cls.begin(log, game, player, agents, seed)

    @property
    def agents(self) -> list[Agent]:
        return [lane.agent for lane in self.lanes]

    def play(self, typed: str, seconds: float) -> Turn:
        with self._person_lock:
            turn = self.person.commit_move(self.log, typed, seconds, self._unlogged_lanes())
            self._made += any(not move.aside for move in self.person.episode.moves[-1:])
            return turn

    def go_back(self, request: Request) -> None:
        with self._person_lock:
            self.person.go_back(self.log, request)

    def sheet(self) -> str:
        with self._person_lock:
            return self.person.game.sheet()

    def options(self) -> Sequence[str] | None:
        """The person's options, noted in the log as seen. They are found in a second copy of the game, so that no move
        waits for them; if one is made meanwhile, the answer is None."""
        with self._scout_lock:
            with self._person_lock:
                turn, snapshot = self.person.episode.turn, self.person.game.snapshot()
            self._scout = self._scout or library.load(self.person.game.info.name)
            self._scout.restore(snapshot)
            options = self._scout.options()
        with self._person_lock:
            if self.person.episode.turn is not turn or self.person.over:
                return None
            self.person.note_options_seen(self.log, options, self._unlogged_lanes())
        return options

    def catch_up(self) -> None:
        """Agents make one move for each of the person's. In a brief game they play on once the person is done."""
        with self._lanes_lock:
            to_the_end = self.person.over and self.person.game.info.brief
            for lane in self.lanes:
                while not lane.done and (to_the_end or len(lane.episode.moves) < self._made):
                    lane.advance()
            if moved := _unsaved(self.lanes):
                save(self.log, moved)

    def give_up(self) -> None:
        with self._lanes_lock, self._person_lock:
            stop(self.log, [self.person, *(lane.session for lane in self.lanes)], "quit")

    def close(self) -> None:
        """Release the games. One that is used again comes back by itself."""
        for game in (self.person.game, self._scout, *(lane.session.game for lane in self.lanes)):
            if game:
                game.close()

    def _unlogged_lanes(self) -> list[Episode]:
        """The lanes enter the log with the person's episode, so that a race always resumes as a race."""
        return [lane.episode for lane in self.lanes if lane.episode.id is None]


def _unsaved(lanes: Sequence[Lane]) -> list[Episode]:
    return [lane.episode for lane in lanes if lane.episode.saved < len(lane.episode.moves)]
