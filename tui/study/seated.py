"""One web participant's process. It is forked from one that has imported this, so it starts at once and shares most of
its memory."""

import gc
import multiprocessing
import os
import socket
import sys
import threading
from typing import Any, cast

import textual.drivers.web_driver
from textual import events

from db.log import Log
from db.studies import versions
from db.studies.enrolments import Arrival
from tui.study.app import StudyApp

SMALLEST, LARGEST = (20, 8), (300, 100)
gc.freeze()


def fitted(width: Any, height: Any) -> tuple[int, int]:
    return min(max(int(width), SMALLEST[0]), LARGEST[0]), min(max(int(height), SMALLEST[1]), LARGEST[1])


class _WebApp(StudyApp):
    async def on_event(self, event: events.Event) -> None:
        """A size can come among the keys too, as an escape sequence that the server does not read."""
        if not isinstance(event, events.Resize) or fitted(*event.size) == event.size:
            await super().on_event(event)

    def on_ready(self) -> None:
        cast(textual.drivers.web_driver.WebDriver, self._driver).write_meta({"type": "ready"})


def sit(wire: socket.socket, address: str, study: str, version: int, arrival: Arrival, size: tuple[int, int]) -> None:
    os.setsid()
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    # The wire gets a descriptor of its own: a stray print to standard output would otherwise freeze the display.
    wire.setblocking(True)
    streams: Any = sys
    streams.__stdin__ = streams.__stdout__ = wire
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.environ["COLUMNS"], os.environ["ROWS"] = map(str, size)
    code = 1
    try:
        log = Log(address, crowded=True)
        _WebApp(log, versions.numbered(log, study, version), arrival).run()
        code = 0
    finally:
        os._exit(code)


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
