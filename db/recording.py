"""The one door into the log: every move by a person, an agent, a script or an import is written here."""

from collections.abc import Container, Iterable, Iterator, Sequence
from compression import zstd
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b
from importlib import import_module
from operator import attrgetter
from time import monotonic
from typing import Any, cast

from orjson import dumps, loads
from sqlalchemy import Connection, Table, bindparam, null, select, update

from common.errors import ParlourError
from db import schema
from db.log import Log, LogError
from db.records import Episode, Player

BATCH_MOVES = 20_000
BATCH_SECONDS = 1.0
_WORTH_A_COPY = 100


class MovedOn(LogError):
    """Another process has written to this episode since it was read."""


def save(log: Log, episodes: Sequence[Episode]) -> None:
    """Commit what is new in these episodes, all or nothing."""
    with saving(log, episodes):
        pass


@contextmanager
def saving(log: Log, episodes: Sequence[Episode]) -> Iterator[Connection]:
    """`save`, in one transaction with whatever the block writes first."""
    episodes = [episode for episode in episodes if not episode.closed]
    with log.writing() as connection:
        yield connection
        ids = write(connection, episodes)
    for episode, episode_id in zip(episodes, ids, strict=True):
        episode.id, episode.saved, episode.closed = episode_id, len(episode.moves), episode.end != "open"


def save_in_batches(log: Log, episodes: Iterable[Episode]) -> Iterator[Episode]:
    """Save finished episodes many at a time, and yield each once it is committed. If playing ends on a user's
    mistake, the episodes before it are saved first."""
    batch: list[Episode] = []
    moves, began = 0, monotonic()
    mistake = None
    try:
        for episode in episodes:
            batch.append(episode)
            moves += len(episode.moves)
            if moves >= BATCH_MOVES or monotonic() - began > BATCH_SECONDS:
                save(log, batch)
                yield from batch
                batch, moves, began = [], 0, monotonic()
    except LogError:
        raise
    except ParlourError as error:
        mistake = error
    save(log, batch)
    yield from batch
    if mistake:
        raise mistake


def write(connection: Connection, episodes: Sequence[Episode]) -> list[int]:
    """`save`, inside a larger transaction. Returns the episodes' ids, and leaves the episodes as they are."""
    new = [episode for episode in episodes if episode.id is None]
    fresh_ids = iter(reserve_ids(connection, schema.episodes, len(new)))
    enrolled = {episode.player for episode in new if episode.block and episode.player.kind != "agent"}
    owners = player_ids(connection, dict.fromkeys(episode.player for episode in new), enrolled)
    text_ids = _TextIds()
    ids: list[int] = []
    headers: list[tuple[Any, ...]] = []
    steps: list[tuple[Any, ...]] = []
    for episode in episodes:
        outcome = _outcome(episode, text_ids)
        if (episode_id := episode.id) is None:
            episode_id = next(fresh_ids)
            headers.append((episode_id, owners[episode.player], *_header(episode), *outcome))
        else:
            _advance(connection, episode, outcome)
        ids.append(episode_id)
        steps += _steps(episode, episode_id, text_ids)
    _insert(connection, text_ids, headers, steps)
    return ids


class Parcel:
    """Finished episodes as rows, for a process that cannot reach the log. Each starts at its game's beginning."""

    def __init__(self) -> None:
        self._text_ids = _TextIds()
        self._headers: list[tuple[Any, ...]] = []
        self._steps: list[tuple[Any, ...]] = []

    def add(self, episode: Episode) -> None:
        self._steps += _steps(episode, len(self._headers), self._text_ids)
        self._headers.append((*_header(episode), *_outcome(episode, self._text_ids)))

    def sealed(self) -> bytes:
        return zstd.compress(dumps((self._text_ids, self._headers, self._steps)))


def write_parcel(connection: Connection, sealed: bytes, player: Player) -> range:
    """Returns the episodes' ids."""
    text_ids, headers, steps = loads(zstd.decompress(sealed))
    ids, owner = reserve_ids(connection, schema.episodes, len(headers)), player_ids(connection, [player])[player]
    headers = [(episode_id, owner, *header) for episode_id, header in zip(ids, headers, strict=True)]
    _insert(connection, text_ids, headers, [(ids[place], *step) for place, *step in steps])
    return ids


def _outcome(episode: Episode, text_ids: _TextIds) -> tuple[Any, ...]:
    turn = episode.turn
    state, measures = dumps(turn.state).decode(), dumps(dict(turn.measures)).decode()
    return episode.end, len(episode.moves), turn.score, text_ids[turn.observation], state, measures


def _steps(episode: Episode, episode_id: int, text_ids: _TextIds) -> list[tuple[Any, ...]]:
    """Those that are not in the log yet."""
    return [
        (
            episode_id,
            number,
            text_ids[before.observation],
            dumps(before.state).decode(),
            None if options is None else text_ids[dumps(list(options)).decode()],
            action,
            text_ids[after.answer],
            after.reward,
            seconds,
            probability,
            notes and dumps(notes).decode(),
        )
        for number, (before, action, after, seconds, probability, options, notes) in enumerate(
            episode.moves[episode.saved :], episode.saved + 1
        )
    ]


def _insert(
    connection: Connection, text_ids: dict[str, int], headers: list[tuple[Any, ...]], steps: list[tuple[Any, ...]]
) -> None:
    insert_rows(connection, schema.texts, sorted((text_id, body) for body, text_id in text_ids.items()))
    insert_rows(connection, schema.episodes, headers)
    insert_rows(connection, schema.steps, steps)


def reserve_ids(connection: Connection, table: Table, count: int) -> range:
    if not count:
        return range(0)
    counter = schema.counters.c
    taken = update(schema.counters).where(counter.name == table.name).values(last=counter.last + count)
    last = connection.execute(taken.returning(counter.last)).scalar_one()
    return range(last - count + 1, last + 1)


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert tuples in the table's column order. They go straight to the driver, which halves the cost."""
    if len(rows) >= _WORTH_A_COPY and connection.dialect.name == "postgresql" and table is not schema.texts:
        columns = ", ".join(f'"{column.name}"' for column in table.columns)
        with connection.connection.cursor() as cursor, cursor.copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:  # type: ignore[attr-defined]
            for row in rows:
                copy.write_row(row)
    elif rows:
        connection.exec_driver_sql(_insert_sql(table, connection.dialect.name), rows)


@cache
def _insert_sql(table: Table, database: str) -> str:
    dialect = import_module(f"sqlalchemy.dialects.{database}")
    statement = dialect.insert(table)
    if table is schema.texts:
        # A text that is there already is skipped. Another text with the same hash would be set to NULL, which the
        # column refuses: so a collision fails the write, and can never put the wrong words in the log.
        statement = statement.on_conflict_do_update(
            index_elements=[table.c.id],
            set_={"body": null()},
            where=table.c.body != statement.excluded.body,
        )
    return str(statement.compile(dialect=dialect.dialect(paramstyle="qmark" if database == "sqlite" else "format")))


class _TextIds(dict[str, int]):
    def __missing__(self, text: str) -> int:
        self[text] = text_id = int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
        return text_id


_COLUMNS = [column.name for column in schema.episodes.columns]
_header = attrgetter(*_COLUMNS[_COLUMNS.index("game") : _COLUMNS.index("end")])
_OUTCOME = _COLUMNS[_COLUMNS.index("end") :]
_ADVANCE = update(schema.episodes).where(
    schema.episodes.c.id == bindparam("episode"),
    schema.episodes.c.steps == bindparam("saved"),
    schema.episodes.c.end == "open",
)
_FIND_PLAYER = select(schema.players.c.id).where(
    *(schema.players.c[key] == bindparam(key) for key in ("kind", "study", "name"))
)


def _advance(connection: Connection, episode: Episode, outcome: tuple[Any, ...]) -> None:
    values = {"episode": episode.id, "saved": episode.saved, **dict(zip(_OUTCOME, outcome, strict=True))}
    if not connection.execute(_ADVANCE, values).rowcount:
        raise MovedOn("This game has moved on in another window.")


def player_ids(
    connection: Connection, players: Iterable[Player], enrolled: Container[Player] = ()
) -> dict[Player, int]:
    """Adds those who are new. Someone who was enrolled and is not there has withdrawn, and must not come back."""
    ids = {player: connection.scalar(_FIND_PLAYER, player._asdict()) for player in players}
    new = [player for player, player_id in ids.items() if player_id is None]
    if any(player in enrolled for player in new):
        raise MovedOn("This participant has withdrawn.")
    ids.update(zip(new, reserve_ids(connection, schema.players, len(new)), strict=True))
    insert_rows(connection, schema.players, [(ids[p], p.kind, p.study, p.name, p.planted_style) for p in new])
    return cast(dict[Player, int], ids)
