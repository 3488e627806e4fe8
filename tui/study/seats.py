"""A seat, from the server's side: one participant's process, behind textual-serve's relay."""

import asyncio
import json
import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress
from enum import IntEnum
from multiprocessing.process import BaseProcess
from time import monotonic
from types import SimpleNamespace
from typing import Any

from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from db.studies.enrolments import Arrival
from db.studies.versions import Version
from tui.study.seated import fitted, sit

_PATIENCE = 2
"""Seconds that a process has to leave before it is killed."""
_BYTES_A_SECOND, _BURST = 1000, 10_000
_PASSED_ON = (
    *("PATH", "HOME", "LANG", "LC_", "TZ", "TMPDIR", "XDG_", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME"),
    *("PARLOUR_HOME", "HF_HOME", "HF_HUB_CACHE", "PG"),
)
_forks = multiprocessing.get_context("forkserver")


class Why(IntEnum):
    """A socket's closing codes, which the page's script knows too."""

    FAULT = 4000
    ELSEWHERE = 4001
    IDLE = 4002
    WITHDRAWN = 4003
    FULL = 4004
    FLOOD = 4005
    RESTART = 1012


def prepare_forks() -> None:
    """Seats inherit this process's environment, so all that they have no need of is dropped from it."""
    template = AppService._build_environment(SimpleNamespace(debug=False))  # type: ignore[arg-type]
    needed = {name: value for name, value in template.items() if name.startswith(_PASSED_ON) or name not in os.environ}
    os.environ.clear()
    os.environ.update(needed | {name: template[name] for name in ("TEXTUAL_DRIVER", "TEXTUAL_COLOR_SYSTEM")})
    # Launching has tried each of the study's games and agents, so this process has loaded just what they need.
    used = [name for name in sys.modules if name.startswith(("games.", "agents.", "db.backends."))]
    _forks.set_forkserver_preload([*used, "tui.study.seated"])
    (first := _forks.Process()).start()
    first.join()


class Seat(AppService):
    def __init__(self, websocket: web.WebSocketResponse, address: str, version: Version, arrival: Arrival) -> None:
        super().__init__(
            "",
            write_bytes=websocket.send_bytes,
            write_str=websocket.send_str,
            close=_nothing,
            download_manager=DownloadManager(),
        )
        self._websocket, self._arguments = websocket, (address, version.study, version.number, arrival)
        self._child: BaseProcess | None = None
        self._allowance, self._spent_at = float(_BURST), 0.0
        self.active = monotonic()
        self.ready, self.vacated = asyncio.Event(), asyncio.Event()
        self.why: Why | None = None
        self.died = False
        """Whether its process ended without a word, as when it is killed."""
        self._left = False
        self._early: list[dict[str, Any]] = []
        """What the page said of its size and focus before the process was there."""

    async def dismiss(self, why: Why) -> None:
        self.why = self.why or why
        await self._websocket.close(code=self.why)

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            self.ready.set()
        if not self._websocket.closed:
            self.died = not self._left
            self._dismissal = asyncio.create_task(self.dismiss(Why.FAULT))

    async def stop(self) -> None:
        """Ask, wait, and then kill: textual-serve would wait for ever."""
        if self._task:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE):
                    await self.send_meta({"type": "quit"})
                    await asyncio.wait([self._task])
            self._task.cancel()
        if self._child and self._child.pid and not self._process.stdout.at_eof():  # type: ignore[union-attr]
            for kill in os.killpg, os.kill:
                with suppress(ProcessLookupError):
                    kill(self._child.pid, signal.SIGKILL)
        if self._stdin:
            self._stdin.close()

    async def send_bytes(self, data: bytes) -> bool:
        if data.startswith(b"\x1b[<35;"):
            return True  # The mouse has only moved, which is neither activity nor worth a repaint.
        self.active = self._spend(len(data))
        return self._stdin is not None and await super().send_bytes(data)

    async def send_meta(self, data: dict[str, Any]) -> bool:
        if data["type"] != "quit":
            self._spend(20)
        if not self.ready.is_set() and data["type"] != "quit":
            self._early.append(data)
            return True
        return await super().send_meta(data)

    async def set_terminal_size(self, width: int, height: int) -> None:
        await super().set_terminal_size(*fitted(width, height))

    async def on_data(self, payload: bytes) -> None:
        with suppress(ConnectionError):
            await super().on_data(payload)

    async def on_meta(self, data: bytes) -> None:
        if (kind := json.loads(data)["type"]) == "ready":
            self.ready.set()
            for message in self._early:
                await super().send_meta(message)
        elif kind == "exit":
            self._left = True
        elif kind == "open_url":
            await super().on_meta(data)

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Any:
        ours, theirs = socket.socketpair()
        reader, self._stdin = await asyncio.open_connection(sock=ours)
        (no_errors := asyncio.StreamReader()).feed_eof()
        self._process = streams = SimpleNamespace(stdout=reader, stderr=no_errors)  # type: ignore[assignment]
        with theirs:
            self._child = _forks.Process(target=sit, args=(theirs, *self._arguments, (width, height)))
            await asyncio.to_thread(self._child.start)
        return streams

    def _spend(self, cost: int) -> float:
        now = monotonic()
        self._allowance = min(self._allowance + (now - self._spent_at) * _BYTES_A_SECOND, _BURST) - cost
        self._spent_at = now
        if self._allowance < 0:
            raise OverflowError("More input than anybody could type.")
        return now


async def _nothing() -> None:
    pass
