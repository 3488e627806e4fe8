"""The emulator's process, seen from outside: starting it, asking it things, and bringing it back by replay."""

import marshal
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import weakref
from multiprocessing.connection import Connection
from threading import RLock
from typing import Any

from games.base import Aside

SILENT_SECONDS = 30
"""After this long with no answer, the process is killed. It stops a runaway move by itself much sooner."""
_SLATE_BYTES = 1024
_MOST_FATAL_TRIALS = 25
_START = (
    "import sys; sys.path += sys.argv[4:]; from games.zmachine.worker import serve; serve(*map(int, sys.argv[1:4]))"
)


class Crashed(Exception):
    """The request cannot be carried out: it halts the story, or brings the process down."""


class _Died(Exception):
    pass


class _Silent(_Died):
    """No one trial is to blame, since a runaway one is stopped."""


class Emulator:
    """Any thread may ask. The process is started by the first request."""

    def __init__(self, code: bytes, jiminy: dict[str, Any] | None) -> None:
        self._code, self._jiminy = code, jiminy
        self._history: list[tuple[Any, ...]] = []
        """The requests that lead to the present state: a reset or a restore, and the steps since."""
        self._fatal: set[str] = set()
        self._process: _Process | None = None
        self._lock = RLock()

    def ask(self, *request: Any) -> Any:
        """If the process dies, the request is tried again in a new one: it may have been killed from outside."""
        with self._lock:
            deaths = 0
            for _ in range(_MOST_FATAL_TRIALS):
                try:
                    return self._ask(request)
                except _Died as death:
                    trial = self._process.last_trial if self._process and not isinstance(death, _Silent) else ""
                    self.close()
                    deaths += 1
                if deaths >= 2:
                    if not trial:
                        break
                    self._fatal.add(trial)
            raise Crashed

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.end()

    def _ask(self, request: tuple[Any, ...]) -> Any:
        begins = request[0] in ("reset", "restore")
        if (process := self._process) is None:
            self._process = process = _Process()
            process.send((self._code, self._jiminy, self._fatal))
            for earlier in () if begins else self._history:
                process.ask(earlier)
        kind, result = process.ask(request)
        if kind == "aside":
            raise Aside(*result)
        if kind == "fault":
            self.close()
            raise RuntimeError(f"Parlour has a fault in the emulator's process:\n{result}")
        if kind == "halted":
            self.close()  # It may have written anywhere in its memory.
            raise Crashed
        if begins:
            self._history = [request]
        elif request[0] == "step":
            self._history.append(request)
        return result


class _Process:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        self._connection, self._slate = Connection(ours.detach()), tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._slate.write(b"\n" * _SLATE_BYTES)
        scratch = tempfile.mkdtemp(prefix="parlour-")
        handles = theirs.fileno(), self._slate.fileno()
        paths = [os.path.abspath(path) for path in sys.path]
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-ISB", "-c", _START, *map(str, (*handles, os.getpid())), *paths],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=scratch,
                env={name: value for name, value in os.environ.items() if name.endswith("LIBRARY_PATH")},
                pass_fds=handles,
                start_new_session=True,
            )
        self._poll = select.poll()
        self._poll.register(self._connection, select.POLLIN)
        self.end = weakref.finalize(self, _end, process, scratch)

    @property
    def last_trial(self) -> str:
        return os.pread(self._slate.fileno(), _SLATE_BYTES, 0).decode(errors="replace").partition("\n")[0]

    def send(self, message: tuple[Any, ...]) -> None:
        try:
            self._connection.send_bytes(marshal.dumps(message))
        except OSError as error:
            raise _Died from error

    def ask(self, request: tuple[Any, ...]) -> Any:
        self.send(request)
        try:
            if self._poll.poll(SILENT_SECONDS * 1000):
                return marshal.loads(self._connection.recv_bytes(2**24))
        except (OSError, EOFError, ValueError) as error:
            raise _Died from error
        raise _Silent


def _end(process: subprocess.Popen[bytes], scratch: str) -> None:
    process.kill()
    process.wait()
    shutil.rmtree(scratch, ignore_errors=True)
