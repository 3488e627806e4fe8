"""Labelling actions: from the cache where they are in it, and otherwise by the worker, which is started if need be."""

import fcntl
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from multiprocessing.connection import Connection
from pathlib import Path
from struct import Struct
from threading import Lock, Thread
from typing import Any

import orjson

from analysis.traits import weights
from analysis.traits.names import TRAITS, Labels
from common.errors import ParlourError
from common.paths import cache
from common.progress import Progress, silent
from db.cache import Cache

_PACKED = Struct(f"{len(TRAITS)}b{len(TRAITS)}B")
_ROWS_A_REQUEST = 512
_LONGEST_TEXT = 2000
"""Characters. The encoder reads less than this of either text."""


class Classifier:
    """Any thread may ask."""

    def __init__(self, folder: Path, path: Path, version: str) -> None:
        self.version, self._path, self._folder = version, path, folder
        self._cache = Cache(folder / "labels.db")
        self._socket: socket.socket | None = None
        self._lock = Lock()
        self._closed = False

    def label(self, rows: Sequence[tuple[str, str]], progress: Progress = silent) -> list[Labels]:
        """Each row is a scene, which may be empty, and an action."""
        texts = {row: (_plain(row[0])[-_LONGEST_TEXT:], _plain(row[1])[:_LONGEST_TEXT]) for row in rows}
        keys = {
            row: blake2b("\n".join((self.version, *text)).encode(), digest_size=16).digest()
            for row, text in texts.items()
        }
        found = self._cache.get(list(keys.values()))
        missing = sorted({text: keys[row] for row, text in texts.items() if keys[row] not in found}.items())
        for start in range(0, len(missing), _ROWS_A_REQUEST):
            if start:
                progress("Labelling", start / len(missing))
            some = missing[start : start + _ROWS_A_REQUEST]
            answers = self._ask([text for text, _ in some], progress)
            new = {key: _PACKED.pack(*answer[0], *answer[1]) for (_, key), answer in zip(some, answers, strict=True)}
            self._cache.put(new)
            found |= new
        return [_unpacked(found[keys[row]]) for row in rows]

    def prepare(self, progress: Progress = silent) -> None:
        """Have the model loaded, so that the first uncached label does not wait for it."""
        self._ask([], progress)

    def close(self) -> None:
        """Whoever is waiting for an answer gets an error."""
        self._closed = True
        if held := self._socket:
            with suppress(OSError):
                held.shutdown(socket.SHUT_RDWR)

    def _ask(self, rows: list[tuple[str, str]], progress: Progress) -> list[Any]:
        """Twice if need be: the worker may have been killed, or have been ending as this process reached it."""
        with self._lock:
            for _ in range(0 if self._closed else 2):
                try:
                    self._socket = self._socket or self._connect()
                    with Connection(os.dup(self._socket.fileno())) as connection:
                        connection.send_bytes(orjson.dumps(rows))
                        while (reply := orjson.loads(connection.recv_bytes()))[0] == "progress":
                            progress(*reply[1:])
                except BaseException as error:
                    if self._socket:
                        self._socket.close()
                    self._socket = None
                    if not isinstance(error, EOFError | OSError):
                        raise
                    if self._closed:
                        break
                else:
                    if reply[0] == "error":
                        raise ParlourError(*reply[1:])
                    return list(reply[1:])
        raise ParlourError("The trait classifier's process stopped. The machine may be out of memory.")

    def _connect(self) -> socket.socket:
        """The socket is in a private temporary folder, since the length of its path is limited."""
        client = socket.socket(socket.AF_UNIX)
        with (self._folder / f"classifier-{self.version}").open("a+") as note:
            fcntl.flock(note, fcntl.LOCK_EX)
            note.seek(0)
            with suppress(OSError):
                if (address := note.read()) and os.stat(address).st_uid == os.getuid():
                    client.connect(address)
                    return client
            folder = tempfile.mkdtemp(prefix="parlour-")
            with socket.create_server(address := f"{folder}/socket", family=socket.AF_UNIX, backlog=512) as listener:
                command = [sys.executable, "-P", "-m", "analysis.traits.worker", str(listener.fileno())]
                process = subprocess.Popen(
                    [*command, str(self._path), folder],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "TOKENIZERS_PARALLELISM": "false"},
                    pass_fds=[listener.fileno()],
                    start_new_session=True,
                )
                Thread(target=process.wait, daemon=True).start()
                client.connect(address)
            note.truncate(0)
            note.write(address)
        return client


_open: dict[tuple[Path, str], Classifier] = {}


def classifier() -> Classifier:
    """This process's own."""
    path, folder = weights.in_use(), cache()
    if (key := (folder, weights.version(path))) not in _open:
        _open.setdefault(key, Classifier(folder, path, key[1]))
    return _open[key]


def close_all() -> None:
    while _open:
        _open.popitem()[1].close()


@lru_cache(maxsize=64)
def _plain(text: str) -> str:
    for mark in ("[b]", "[/b]", "[i]", "[/i]", "[n/]"):
        text = text.replace(mark, " ")
    return " ".join(text.encode(errors="replace").decode().split())


@lru_cache(maxsize=4096)
def _unpacked(data: bytes) -> Labels:
    numbers = _PACKED.unpack(data)
    return Labels(numbers[: len(TRAITS)], tuple(each / 100 for each in numbers[len(TRAITS) :]))
