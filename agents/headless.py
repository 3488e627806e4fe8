"""Playing without a screen."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from agents.base import Agent
from agents.lanes import Lane
from common.errors import ParlourError
from db.records import Episode, Player
from db.session import Session
from db.sheets import read_text
from games.base import Game, NotAMove

SCRIPT = Player("agent", "script")


def agent_episodes(
    game: Game, agent: Agent, seeds: Iterable[int], limit: int | None, options: bool
) -> Iterator[Episode]:
    for seed in seeds:
        lane = Lane.begin(agent, game, seed, limit, options)
        lane.finish()
        yield lane.episode


def scripted_episodes(
    game: Game, actions: list[str], seeds: Iterable[int], limit: int | None, options: bool
) -> Iterator[Episode]:
    for seed in seeds:
        session = Session.begin(game, SCRIPT, seed)
        for action in actions[:limit]:
            session.move(action, options=game.options() if options or game.info.logs_options else None)
            if session.over:
                break
        if not session.over and len(session.episode.moves) == limit:
            session.episode.end = "limit"
        yield session.episode


def read_moves(game: Game, path: Path) -> list[str]:
    """One action a line. A blank line is passed over unless the game takes it as a move."""
    actions = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            actions.append(game.parse(line))
        except NotAMove as hint:
            if line.strip():
                raise ParlourError(f"{path.name}, line {number}: {hint}") from None
    if not actions:
        raise ParlourError(f"{path.name} holds no moves.")
    return actions


def as_data(episode: Episode) -> dict[str, Any]:
    """An episode as `run --json` prints it."""
    return {
        "episode": episode.id,
        "game": episode.game,
        "player": episode.player.name,
        "seed": episode.seed,
        "score": episode.turn.score,
        "end": episode.end,
        "steps": [
            {
                "observation": move.before.observation,
                "state": move.before.state,
                "options": None if move.options is None else list(move.options),
                "action": move.action,
                "answer": move.after.answer,
                "reward": move.after.reward,
                "probability": move.probability,
            }
            for move in episode.moves
        ],
        "final": episode.turn.observation,
        "measures": dict(episode.turn.measures),
    }
