"""A person's game, with any agents that race them or advise them."""

from collections.abc import Sequence
from secrets import token_hex
from threading import Lock
from typing import Any, Self

from agents import library as agent_library
from agents.advice import Advice, advise, ready_to_advise
from agents.base import Agent
from agents.lanes import MOST_MOVES, Lane, ready, unsaved
from analysis.traits.names import profile
from analysis.traits.scenes import shown_by
from common.progress import Progress
from db.episodes import load_match, unfinished
from db.log import Log
from db.recording import save
from db.records import Episode, Move, Player
from db.session import Session, stop
from games import library
from games.base import End, Game, GameInfo, Request, Turn
from games.seeds import derived, or_fresh


class Race:
    """A person's game. Any agents beside it play games of their own, so they give nothing away."""

    def __init__(self, log: Log, person: Session, lanes: list[Lane], adviser: Agent | None = None) -> None:
        self.log, self.person, self.lanes, self.adviser = log, person, lanes, adviser
        own = sum(not move.aside for move in (*person.episode.earlier, *person.episode.moves))
        self._made = max([own, *(len(lane.episode.moves) for lane in lanes)])
        """The person's moves, those that they undid included."""
        self._scout: Game | None = None
        self._lanes_lock, self._person_lock, self._scout_lock = Lock(), Lock(), Lock()

    @classmethod
    def begin(
        cls,
        log: Log,
        game: GameInfo,
        player: Player,
        agents: Sequence[Agent] = (),
        seed: int | None = None,
        adviser: Agent | None = None,
        **in_study: Any,
    ) -> Self:
        agents, seed, adviser = ready(agents, game), or_fresh(seed), adviser and ready_to_advise(adviser, game)
        match, company = token_hex(8) if agents else None, "advice" if adviser else "alongside" if agents else "solo"
        provenance: dict[str, Any] = {
            "match": match,
            "lane": 0 if agents else None,
            "agent": adviser and adviser.exact_name,
        }
        person = Session.begin(library.load(game.name), player, seed, company=company, **provenance, **in_study)
        seeds = [agent.script.seed if agent.script else derived(seed, f"lane {n}") for n, agent in enumerate(agents, 1)]
        beside: dict[str, Any] = in_study | {"study": player.study, "company": "alongside", "match": match}
        lanes = [
            Lane.begin(agent, library.load(game.name), own, MOST_MOVES, lane=n, **beside)
            for n, (agent, own) in enumerate(zip(agents, seeds, strict=True), 1)
        ]
        return cls(log, person, lanes, adviser)

    @classmethod
    def resume(cls, log: Log, episode_id: int) -> Self:
        person, *others = [Session.resume(log, library.load(each.game), each) for each in load_match(log, episode_id)]
        agents = [agent_library.load(log, each.episode.agent or "", each.game.info) for each in others]
        lanes = [Lane(agent, each, MOST_MOVES) for agent, each in zip(agents, others, strict=True)]
        name = person.episode.agent
        return cls(log, person, lanes, agent_library.load(log, name, person.game.info) if name else None)

    @classmethod
    def resume_or_begin(
        cls,
        log: Log,
        game: GameInfo,
        player: Player,
        agents: Sequence[Agent] = (),
        seed: int | None = None,
        adviser: Agent | None = None,
    ) -> Self:
        """The player's unfinished game, unless they ask for another seed or other agents."""
        if (episode_id := unfinished(log, player, game)) is not None:
            race = cls.resume(log, episode_id)
            same_agents = [agent.name for agent in agents] in ([], [agent.name for agent in race.agents])
            same_adviser = not adviser or (race.adviser and race.adviser.name == adviser.name)
            if same_agents and same_adviser and seed in (None, race.person.episode.seed):
                return race
            race.close()
        return cls.begin(log, game, player, agents, seed, adviser)

    @property
    def agents(self) -> list[Agent]:
        return [lane.agent for lane in self.lanes]

    @property
    def company(self) -> list[Agent]:
        return [*self.agents, *filter(None, [self.adviser])]

    def prepare(self, progress: Progress) -> None:
        """Slow, but it holds no lock, so the person plays on meanwhile."""
        for agent in self.company:
            agent.prepare(progress)

    def play(self, typed: str, seconds: float, advice: Advice | None = None) -> Turn:
        """`advice` is what was on the screen when the move was entered."""
        with self._person_lock:
            current = advice and self._stands_at(advice.turn)
            notes = advice.noted(self.person.game.parse(typed)) if advice and current else None
            turn = self.person.commit_move(self.log, typed, seconds, self._unlogged_lanes(), notes)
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
            scout, turn, _ = self._scouted()
            options = scout.options()
        with self._person_lock:
            if not self._stands_at(turn) or self.person.over:
                return None
            self.person.note_options_seen(self.log, options, self._unlogged_lanes())
        return options

    def advice(self, wanted_at: Turn) -> Advice | None:
        """None once the person has moved on from that turn."""
        with self._scout_lock:
            if not (self.adviser and self._stands_at(wanted_at)) or self.person.over:
                return None
            scout, turn, moves = self._scouted()
            advice = advise(self.adviser, scout, self.person.episode.seed or 0, moves, turn)
        return advice if self._stands_at(turn) else None

    def profiles(self, progress: Progress) -> list[tuple[str, dict[str, int]]]:
        """The person's, over their own moves; each rival's; and that of the advice that was on screen."""
        self.prepare(progress)
        self.catch_up()
        episode = self.person.episode
        moves = [*episode.earlier, *episode.moves]
        own = (shown for move, shown in zip(moves, shown_by(moves, progress), strict=True) if move.probability is None)
        found = [(episode.player.name, profile(own))]
        found += [(lane.agent.name, profile(shown_by(list(lane.episode.moves), progress))) for lane in self.lanes]
        if self.adviser and self.adviser.labels:
            advised = (move.notes["advice"]["traits"] for move in moves if move.notes and "advice" in move.notes)
            found.append((f"the advice of {self.adviser.name}", profile(advised)))
        return found

    def catch_up(self) -> None:
        """Agents make one move for each of the person's. In a brief game they play on once the person is done."""
        with self._lanes_lock:
            to_the_end = self.person.over and self.person.game.info.brief
            for lane in self.lanes:
                while not lane.done and (to_the_end or len(lane.episode.moves) < self._made):
                    lane.advance()
            if moved := unsaved(self.lanes):
                save(self.log, moved)

    def give_up(self, end: End = "quit") -> None:
        with self._lanes_lock, self._person_lock:
            stop(self.log, [self.person, *(lane.session for lane in self.lanes)], end)

    def close(self) -> None:
        """Release the games. One that is used again comes back by itself."""
        for game in (self.person.game, self._scout, *(lane.session.game for lane in self.lanes)):
            if game:
                game.close()

    def _scouted(self) -> tuple[Game, Turn, list[Move]]:
        with self._person_lock:
            episode, snapshot = self.person.episode, self.person.game.snapshot()
            turn, moves = episode.turn, [*episode.earlier, *episode.moves]
        self._scout = self._scout or library.load(self.person.game.info.name)
        self._scout.restore(snapshot)
        return self._scout, turn, moves

    def _stands_at(self, turn: Turn) -> bool:
        return turn is self.person.episode.turn or turn is self.person.turn_before_options

    def _unlogged_lanes(self) -> list[Episode]:
        """The lanes enter the log with the person's episode, so that a race always resumes as a race."""
        return [lane.episode for lane in self.lanes if lane.episode.id is None]
