"""What a player could have chosen. For a person in a story, it is found by playing their episode again."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import blake2b
from importlib.metadata import version
from queue import SimpleQueue

from orjson import dumps, loads

from common.errors import ParlourError
from common.paths import cache
from db.branches import Stretch, start_of, way_to
from db.cache import Cache
from db.log import Log
from db.records import Episode, Move
from db.session import Session
from games import library
from games.base import NUMBERED, Game, GameInfo

Offers = list[Sequence[str] | None]
"""For each move, in words. None where there was nothing to choose among."""


class Offering:
    def __init__(self, log: Log, game: GameInfo, pool: ThreadPoolExecutor, games: SimpleQueue[Game]) -> None:
        self._log, self._game, self._pool, self._games = log, game, pool, games
        self._cache, self._release = Cache(cache() / "options.db"), version("parlour")

    def to(self, episodes: Sequence[Episode]) -> Iterator[Offers]:
        """Sets each episode's `earlier` too."""
        return self._pool.map(self._offers, episodes)

    def _offers(self, episode: Episode) -> Offers:
        way = way_to(self._log, start) if (start := start_of(episode)) else []
        episode.earlier = tuple(move for _, moves in way for move in moves)
        if self._game.options == "shown":
            return [
                move.options if NUMBERED in move.before.state and not move.aside else None for move in episode.moves
            ]
        if episode.player.kind != "person" and all(len(move.options or ()) > 1 for move in episode.moves):
            return [None if move.aside else move.options for move in episode.moves]
        seed = (way[0].episode if way else episode).seed
        history = blake2b(dumps([self._release, episode.fingerprint, seed]), digest_size=16)
        keys: list[bytes | None] = []
        for move in (*episode.earlier, *episode.moves):
            keys.append(None if move.aside else history.digest())
            history.update(b"" if move.aside else dumps(move.action))
        keys = keys[len(episode.earlier) :]
        found = self._cache.get(wanted := list(filter(None, keys)))
        if len(found) < len(wanted):
            self._cache.put(new := dict(self._searched(episode, way, keys, found)))
            found |= new
        return [_with(move, loads(found[key])) if key else None for move, key in zip(episode.moves, keys, strict=True)]

    def _searched(
        self, episode: Episode, way: Sequence[Stretch], keys: Sequence[bytes | None], known: dict[bytes, bytes]
    ) -> Iterator[tuple[bytes, bytes]]:
        game = self._games.get()
        try:
            Session.begin(game, episode.player, episode.seed or 0, way)
            for move, key in zip(episode.moves, keys, strict=True):
                if key and key not in known:
                    yield key, dumps(list(map(str, game.expressive_options())))
                if key and game.step(move.action).answer != move.after.answer:
                    raise ParlourError(f"{game.info.title} has changed since episode {episode.id} was played.")
        finally:
            self._games.put(game)


def _with(move: Move, options: list[str]) -> Sequence[str] | None:
    """What was typed was an option too, whether or not the search finds it."""
    return list(dict.fromkeys([*options, move.action])) if move.action else None


@contextmanager
def offering(log: Log, game: GameInfo) -> Iterator[Offering]:
    cores = min(os.process_cpu_count() or 1, 8) * (game.options == "searched")
    copies, idle = [library.load(game.name) for _ in range(cores)], SimpleQueue[Game]()
    for each in copies:
        idle.put(each)
    pool = ThreadPoolExecutor(cores or 1)
    try:
        yield Offering(log, game, pool, idle)
    finally:
        pool.shutdown(cancel_futures=True)
        for each in copies:
            each.close()
