"""Agents being watched, side by side."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex
from threading import Lock

from agents.base import Agent, seed_for
from agents.lanes import MOST_MOVES, Lane, ready, unsaved
from agents.matches import Race
from common.errors import ParlourError
from common.progress import Progress
from db.branches import Point, way_to
from db.log import Log
from db.recording import save
from db.records import Player
from db.session import Session, stop
from games import library
from games.base import GameInfo


class Showing:
    """Agents that all play the game of one seed, each with its own sampler."""

    def __init__(self, log: Log, game: GameInfo, agents: Sequence[Agent], seed: int | None = None) -> None:
        agents, match = ready(agents, game), token_hex(8)
        self.log, self.game, self.seed = log, game, seed_for(agents, seed)
        self.lanes = [
            Lane.begin(agent, library.load(game.name), self.seed, MOST_MOVES, match=match, lane=index)
            for index, agent in enumerate(agents)
        ]
        self._lock = Lock()

    @property
    def over(self) -> bool:
        return all(lane.done for lane in self.lanes) and not unsaved(self.lanes)

    def prepare(self, progress: Progress) -> None:
        for lane in self.lanes:
            lane.agent.prepare(progress)

    def hand_over(self, index: int, step: int, player: Player) -> Race:
        """A person's own episode, from where that lane stood after so many moves. They have seen agents play this very
        game, so it does not count as solo."""
        episode = self.lanes[index].episode
        if episode.turn_after(step).end != "open":
            raise ParlourError(f"The game of {episode.player.name} is over.")
        way = way_to(self.log, Point(episode.id, step) if episode.id and step else None)
        return Race(
            self.log, Session.begin(library.load(self.game.name), player, self.seed, way, company="alongside"), []
        )

    def step(self) -> None:
        """One move in each lane, committed. After a failed write, the same moves are written again instead."""
        with self._lock:
            if not unsaved(self.lanes):
                moving = [lane for lane in self.lanes if not lane.done]
                with ThreadPoolExecutor(len(self.lanes)) as pool:
                    list((map if self.game.brief else pool.map)(Lane.advance, moving))
            save(self.log, unsaved(self.lanes))

    def leave(self) -> None:
        with self._lock:
            for lane in self.lanes:
                lane.session.game.close()
            stop(self.log, [lane.session for lane in self.lanes], "quit")
