"""A game in play, together with the record of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from common.errors import ParlourError
from db.branches import Point, Stretch, before_last_move, last_save, start_of, way_to
from db.log import Log
from db.recording import save
from db.records import Episode, Move, Player, aside_note, now
from games.base import GOES_ON, Aside, End, Game, NotAMove, Request, Turn

SAW_OPTIONS = "saw_options"
"""Added to the state in which a person was shown options that a player does not normally see."""

_MOST_FAILURES = 3
_REPLIES = {
    "save": "[Saved. Type restore to come back here.]",
    "restore": "[Restored.]",
    "undo": "[Undone.]",
    "refused": "[In this study you cannot save or go back.]",
}
_NOWHERE = {"restore": "[You have not saved this game.]", "undo": "[There is nothing to undo.]"}


class Session:
    """Undo, restore and restart end its episode and give it a new one."""

    def __init__(self, game: Game, episode: Episode) -> None:
        self.game = game
        self.episode = episode
        self._inherited: Mapping[str, float] = {}
        """The measures that other players ran up on the way to the starting point."""
        self._seen: Sequence[str] | None = None
        self.turn_before_options: Turn | None = None
        """The present turn as it was, if it has since been marked as one in which the options were seen."""
        self._saved_at: Point | None = None
        self.one_way = False
        """Whether save, restore, undo and restart are refused."""
        self.limit: int | None = None
        """The number of moves, inherited ones included, at which the episode is cut off."""

    @classmethod
    def begin(cls, game: Game, player: Player, seed: int, way: Sequence[Stretch] = (), **provenance: Any) -> Session:
        """A new episode, at the beginning or where the way ends. It enters the log when it is first saved, so looking
        at a game leaves no trace."""
        info = game.info
        episode = Episode(
            player=player, game=info.name, fingerprint=info.fingerprint, seed=seed, turn=Turn("", {}), **provenance
        )
        session = cls(game, episode)
        session._start_from(way)
        return session

    @classmethod
    def resume(cls, log: Log, game: Game, episode: Episode) -> Session:
        if episode.seed is None:
            raise ParlourError(f"Episode {episode.id} was imported, so its game cannot be continued.")
        session, way = cls(game, episode), way_to(log, start_of(episode))
        episode.earlier = tuple(move for _, moves in way for move in moves)
        session._replay([*way, Stretch(episode, episode.moves)])
        return session

    @property
    def over(self) -> bool:
        return self.episode.end != "open"

    def end_if_stuck(self) -> None:
        """A story can break its own world so that every command hangs. A person can undo, but an agent must stop."""
        last = self.episode.moves[-_MOST_FAILURES:]
        if len(last) == _MOST_FAILURES and all(move.notes and move.aside == "failed" for move in last):
            self.episode.end = "fault"

    @property
    def moves_left(self) -> int | None:
        """A command that was refused costs none."""
        made = sum(move.aside != "refused" for move in (*self.episode.earlier, *self.episode.moves))
        return self.limit and max(self.limit - made, 0)

    def move(
        self,
        action: str,
        seconds: float | None = None,
        probability: float | None = None,
        options: Sequence[str] | None = None,
        notes: dict[str, Any] | None = None,
    ) -> Move:
        """Make a move and note it, to be saved later with others. Pass an aside on to `follow`."""
        before = self.episode.turn
        try:
            after = self._own(self.game.step(action))
        except Aside as aside:
            kind = "refused" if self.one_way and aside.kind != "failed" else aside.kind
            after = _unmoved(before, _REPLIES.get(kind, str(aside)))
            notes = (notes or {}) | aside_note(kind)
        episode = self.episode
        episode.add(move := Move(before, action, after, seconds, probability, options, notes))
        if (
            self.limit
            and len(episode.earlier) + len(episode.moves) >= self.limit
            and not (self.over or self.moves_left)
        ):
            episode.end = "limit"
        return move

    def commit_move(
        self,
        log: Log,
        typed: str,
        seconds: float,
        together_with: Sequence[Episode] = (),
        notes: dict[str, Any] | None = None,
    ) -> Turn:
        """A person's move: it is in the log when this returns, and if this raises it was never made."""
        action = self.game.parse(typed)
        if self.over and GOES_ON in self.episode.turn.state:
            self.go_on(log)
        episode = self.episode
        snapshot, turn, count = self.game.snapshot(), episode.turn, len(episode.moves)
        options = self.game.options() if self.game.info.options == "shown" else self._seen
        move = self.move(action, seconds, options=options, notes=notes)
        try:
            if move.aside:
                self.follow(log, together_with)
            else:
                save(log, [episode, *together_with])
        except BaseException:
            self.game.restore(snapshot)
            del episode.moves[count:]
            episode.turn, episode.end = turn, "open"
            raise
        self._seen = self.turn_before_options = None
        return self.episode.turn

    def follow(self, log: Log, together_with: Sequence[Episode] = ()) -> None:
        """Carry out the aside that was the last move, and save it."""
        episode, move = self.episode, self.episode.moves[-1]
        if episode.saved < len(episode.moves) - 1:
            save(log, [earlier := replace(episode, moves=episode.moves[:-1], turn=move.before)])
            episode.id, episode.saved = earlier.id, earlier.saved
        if not self.over and (request := way_back(move.aside or "")):
            if (way := self._way_for(log, request)) is not None:
                episode.end = "quit"
                return self._branch(log, way, together_with)
            episode.moves.pop()
            episode.add(move._replace(after=_unmoved(move.before, _NOWHERE[request])))
        save(log, [episode, *together_with])
        if move.aside == "save" and episode.id:
            self._saved_at = Point(episode.id, episode.saved)

    def go_back(self, log: Log, request: Request) -> None:
        """Undo, restore or restart, once the episode is over."""
        if (way := self._way_for(log, request)) is None:
            raise NotAMove(_NOWHERE[request].strip("[]"))
        self._branch(log, way, ())

    def go_on(self, log: Log) -> None:
        """From an end that the game does not hold the player to."""
        self._branch(log, way_to(log, Point(self.episode.id or 0, self.episode.saved)), ())

    def note_options_seen(self, log: Log, options: Sequence[str], together_with: Sequence[Episode] = ()) -> None:
        """Before they are shown, so that closing the app does not hide that they were."""
        episode, turn = self.episode, self.episode.turn
        episode.turn = turn._replace(state=turn.state | {SAW_OPTIONS: True})
        try:
            save(log, [episode, *together_with])
        except BaseException:
            episode.turn = turn
            raise
        self._seen, self.turn_before_options = options, self.turn_before_options or turn

    def _way_for(self, log: Log, request: Request) -> list[Stretch] | None:
        episode = self.episode
        if request == "restart":
            return []
        if request == "undo":
            way = [*way_to(log, start_of(episode)), Stretch(episode, episode.moves)]
            point = before_last_move(way, episode.player)
        else:
            # A script restores only what it saved itself, so that it does the same whatever else the log holds.
            mine = episode.player.kind == "person"
            point = last_save(log, episode) if mine else self._saved_at
        return point and way_to(log, point)

    def _branch(self, log: Log, way: list[Stretch], together_with: Sequence[Episode]) -> None:
        left, inherited = self.episode, self._inherited
        seed = way[-1].episode.seed if way and way[-1].episode.player == left.player else left.seed
        self.episode = replace(left, seed=seed, moves=[], id=None, saved=0, closed=False, started=now())
        try:
            self._start_from(way)
            save(log, [left, self.episode, *together_with])
        except BaseException:
            self.episode, self._inherited = left, inherited
            raise

    def _start_from(self, way: Sequence[Stretch]) -> None:
        episode = self.episode
        episode.parent_id, episode.parent_step = (way[-1].episode.id, len(way[-1].moves)) if way else (None, None)
        episode.earlier = tuple(move for _, moves in way for move in moves)
        turn = self._replay(way)
        episode.turn = turn._replace(end="open") if GOES_ON in turn.state else turn
        episode.end = episode.turn.end

    def _replay(self, way: Sequence[Stretch]) -> Turn:
        """Bring the game along a way, checking every reply against the log. The seed is that of the first episode."""
        turn = self.game.reset((way[0].episode if way else self.episode).seed or 0)
        self._inherited = {}
        for episode, moves in way:
            changed = ParlourError(f"The game '{episode.game}' has changed since episode {episode.id} was played.")
            if episode.fingerprint != self.game.info.fingerprint:
                raise changed
            for move in (move for move in moves if not move.aside):
                try:
                    turn = self.game.step(move.action)
                except NotAMove:
                    raise changed from None
                if turn.answer != move.after.answer or not turn.state.items() <= move.after.state.items():
                    raise changed
            if episode.player != self.episode.player:
                self._inherited = turn.measures
        return self._own(turn)

    def _own(self, turn: Turn) -> Turn:
        if not self._inherited:
            return turn
        return turn._replace(measures={name: n - self._inherited.get(name, 0) for name, n in turn.measures.items()})


def way_back(typed: str) -> Request | None:
    """What a command asks for, if it is one that still works once a story is over."""
    requests: dict[str, Request] = {"undo": "undo", "restore": "restore", "restart": "restart"}
    return requests.get(typed.strip(" .").casefold())


def _unmoved(turn: Turn, reply: str) -> Turn:
    state = {key: value for key, value in turn.state.items() if key != SAW_OPTIONS}
    return turn._replace(observation=reply, state=state, answer=reply, reward=0)


def stop(log: Log, sessions: Sequence[Session], end: End) -> None:
    """End those of the sessions that have begun and are still open."""
    episodes = [each.episode for each in sessions if (each.episode.moves or each.episode.id) and not each.over]
    for episode in episodes:
        episode.end = end
    try:
        save(log, episodes)
    except BaseException:
        for episode in episodes:
            episode.end = "open"
        raise
