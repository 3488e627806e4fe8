"""Results that can be worked out again, in a file of their own. If it cannot be used, they are worked out again."""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path
from threading import Lock

_KEYS_A_QUERY = 900


class Cache:
    def __init__(self, path: Path) -> None:
        self._lock, self._connection = Lock(), sqlite3.connect(":memory:", check_same_thread=False)
        with suppress(sqlite3.Error):
            connection = sqlite3.connect(path, timeout=2, check_same_thread=False)
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            self._connection = connection
        with suppress(sqlite3.Error):
            self._connection.execute("CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID")

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._lock, suppress(sqlite3.Error):
            for some in batched(keys, _KEYS_A_QUERY, strict=False):
                query = f"SELECT key, value FROM kept WHERE key IN ({', '.join('?' * len(some))})"
                found.update(self._connection.execute(query, some))
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        with self._lock, suppress(sqlite3.Error), self._connection:
            self._connection.executemany("INSERT OR IGNORE INTO kept VALUES (?, ?)", values.items())
