"""A game in play, together with the record of it."""

from collections.abc import Sequence
from typing import Any

from common.errors import ParlourError
from db.episodes import moves_before
from db.log import Log
from db.recording import save
from db.records import Episode, Move, Player
from games.base import End, Game, Turn


class Session:
    def __init__(self, game: Game, episode: Episode) -> None:
        self.game = game
        self.episode = episode

    @classmethod
    def begin(cls, game: Game, player: Player, seed: int, **provenance: Any) -> "Session":
        """A new episode. It enters the log when it is first saved, so looking at a game leaves no trace."""
        info = game.info
        turn = game.reset(seed)
        episode = Episode(
            player=player, game=info.name, fingerprint=info.fingerprint, seed=seed, turn=turn, **provenance
        )
        return cls(game, episode)

    @classmethod
    def resume(cls, log: Log, game: Game, episode: Episode) -> "Session":
        """Bring the game to where the episode stands, by replay, checking every reply against the log."""
        if episode.seed is None:
            raise ParlourError(f"Episode {episode.id} was imported, so its game cannot be continued.")
        changed = ParlourError(f"The game '{episode.game}' has changed since episode {episode.id} was played.")
        if episode.fingerprint != game.info.fingerprint:
            raise changed
        turn = game.reset(episode.seed)
        for move in moves_before(log, episode) + episode.moves:
            turn = game.step(move.action)
            if (turn.answer, turn.state) != (move.after.answer, move.after.state):
                raise changed
        episode.turn = turn
        return cls(game, episode)

    @property
    def over(self) -> bool:
        return self.episode.end != "open"

    def move(
        self,
        action: str,
        seconds: float | None = None,
        probability: float | None = None,
        options: Sequence[str] | None = None,
    ) -> Turn:
        """Make a move and note it, to be saved later with others."""
        episode = self.episode
        after = self.game.step(action)
        episode.add(Move(episode.turn, action, after, seconds, probability, options))
        return after

    def commit_move(self, log: Log, typed: str, seconds: float, together_with: Sequence[Episode] = ()) -> Turn:
        """A person's move: it is in the log when this returns, and if this raises it was never made."""
        action = self.game.parse(typed)
        episode = self.episode
        snapshot, turn, count = self.game.snapshot(), episode.turn, len(episode.moves)
        self.move(action, seconds, options=self.game.options() if self.game.info.logs_options else None)
        try:
            save(log, [episode, *together_with])
        except BaseException:
            self.game.restore(snapshot)
            del episode.moves[count:]
            episode.turn, episode.end = turn, "open"
            raise
        return episode.turn


def stop(log: Log, sessions: Sequence[Session], end: End) -> None:
    """End those of the sessions that have begun and are still open."""
    episodes = [session.episode for session in sessions if session.episode.moves and not session.over]
    for episode in episodes:
        episode.end = end
    try:
        save(log, episodes)
    except BaseException:
        for episode in episodes:
            episode.end = "open"
        raise
