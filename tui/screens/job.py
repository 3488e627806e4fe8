"""Slow work in a process of its own, with progress. The screen stays quick, Esc cancels, and no heavy library stays."""

import asyncio
import multiprocessing
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import Any, cast

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import ProgressBar, Static

from tui import tasks
from tui.screens.dialogs import Dialog, Tell


class Work:
    """`task(log, news, *arguments)`, in a process."""

    def __init__(self, log: str, task: Callable[..., Any], *arguments: Any) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._news, self._theirs = spawn.Pipe(duplex=False)
        self._process = spawn.Process(target=tasks.serve, args=(self._theirs, log, task, arguments), daemon=True)

    def start(self) -> None:
        # multiprocessing passes on the descriptor of sys.stderr, and Textual's stand-in for it has none.
        with redirect_stderr(sys.__stderr__):
            self._process.start()
        self._theirs.close()

    def cancel(self) -> None:
        self._process.terminate()

    async def news(self) -> tuple[str, Any]:
        """The last is of the kind "done" or "error"."""
        try:
            return cast(tuple[str, Any], await asyncio.to_thread(self._news.recv))
        except EOFError:
            return "error", ("The work stopped without a result. The machine may be out of memory.",)


class Job(Dialog):
    """Hands a task's result to `then`, or tells the user what went wrong."""

    KEYS = "Esc cancels"

    def __init__(
        self, title: str, log: str, task: Callable[..., Any], *arguments: Any, then: Callable[[Any], object]
    ) -> None:
        super().__init__(title)
        self._then, self._work = then, Work(log, task, *arguments)

    def body(self) -> ComposeResult:
        yield Static("Starting")
        yield ProgressBar(total=1, show_eta=False)

    def on_mount(self) -> None:
        self._work.start()
        self.run_worker(self._follow())

    def on_unmount(self) -> None:
        self._work.cancel()

    async def _follow(self) -> None:
        kind, news = "progress", ("Starting", 0)
        while kind == "progress":
            self.query_one(Static).update(Content(news[0]))
            self.query_one(ProgressBar).update(progress=news[1])
            kind, news = await self._work.news()
        self.dismiss()
        if kind == "done":
            self._then(news[0])
        else:
            self.app.push_screen(Tell(self._caption, news[0]))
