"""Playing without a screen."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from agents.base import Agent
from agents.baselines import Follower
from agents.lanes import Lane
from common.errors import ParlourError
from db.branches import Stretch
from db.log import Log
from db.recording import save
from db.records import Episode, Player
from db.session import Session, way_back
from db.sheets import read_text
from games.base import Game, NotAMove

SCRIPT = Player("agent", "script")


def agent_episodes(
    game: Game, agent: Agent, seeds: Iterable[int], limit: int | None, options: bool, way: Sequence[Stretch] = ()
) -> Iterator[Episode]:
    for seed in seeds:
        lane = Lane.begin(agent, game, seed, limit, options, way=way)
        lane.finish()
        yield lane.episode


def scripted_episodes(
    log: Log,
    game: Game,
    actions: list[str],
    seeds: Iterable[int],
    limit: int | None,
    options: bool,
    way: Sequence[Stretch],
) -> Iterator[Episode]:
    """Undo, restore and restart each begin another episode, and may follow the end of one."""
    for seed in seeds:
        session = Session.begin(game, SCRIPT, seed, way)
        for number, action in enumerate(actions[:limit], 1):
            episode = session.episode
            if not session.over:
                shown = game.options() if options or game.info.options == "shown" else None
                try:
                    move = session.move(action, options=shown)
                except NotAMove as hint:
                    yield episode
                    raise ParlourError(f"Move {number}: {hint} The moves before it are logged.") from None
                if move.aside:
                    session.follow(log)
            elif request := way_back(action):
                save(log, [episode])
                with suppress(NotAMove):
                    session.go_back(log, request)
            else:
                break
            if session.episode is not episode:
                yield episode
        if not session.over and limit and len(actions) >= limit:
            session.episode.end = "limit"
        yield session.episode


def summarised(game: Game, episodes: Iterable[Episode]) -> Iterator[Episode]:
    for episode in episodes:
        episode.summary = game.summary(episode.turn.measures)
        yield episode


def part_way(log: Log, game: Game, percent: float) -> list[Stretch]:
    """Log that share of the walkthrough as an episode of the walkthrough agent's, for others to start from."""
    follower = Follower().ready_for(game.info)
    assert follower.script
    if not (count := int(len(follower.script.actions) * percent / 100)):
        return []
    [episode] = agent_episodes(game, follower, [follower.script.seed], count, False)
    if episode.end != "limit":
        raise ParlourError(f"{game.info.title} is over before {percent:g}% of its walkthrough. Start earlier.")
    save(log, [episode])
    return [Stretch(episode, episode.moves)]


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
        "start": episode.parent_id
        and {"episode": episode.parent_id, "step": episode.parent_step, "score": episode.turn_after(0).score},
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
        "measures": dict(sorted(episode.turn.measures.items())),
        **(episode.summary or {}),
    }
