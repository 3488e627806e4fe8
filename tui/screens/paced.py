"""Lanes that move by themselves, with pause, single step and speed."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from common.errors import ParlourError
from tui.boards.base import LaneView
from tui.screens.page import Page
from tui.widgets.lanes import Lanes

SPEEDS = 0.25, 0.5, 1, 2, 4, 8, 30


class PacedScreen(Page):
    BINDINGS = [
        Binding("space", "pause", "Play/pause"),
        Binding("right,s", "step", "Step", tooltip="Pause, and make one move."),
        Binding("plus,equals_sign,up", "speed(1)", "Speed", key_display="+-", tooltip="Faster, or slower."),
        Binding("minus,down", "speed(-1)", show=False),
        Binding("pageup", "turn_page(-1)", "Read back", show=False, tooltip="Scroll a story's transcripts."),
        Binding("pagedown", "turn_page(1)", "Read on", show=False),
    ]

    def __init__(self, place: str, detail: str, views: Sequence[LaneView], paused: bool = False) -> None:
        super().__init__(place, detail)
        self.views, self.paused, self.speed = views, paused, SPEEDS.index(1)
        self._steps_asked = 0
        self._nudged = asyncio.Event()
        self._state = Static(id="state", classes="line")

    @property
    def finished(self) -> bool:
        raise NotImplementedError

    async def prepare(self) -> None:
        """Whatever is slow, before the first move."""

    async def advance(self) -> None:
        raise NotImplementedError

    def position(self) -> str:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Lanes(*self.views)
        yield self._state

    def on_mount(self) -> None:
        self.run_worker(self._run())

    async def _run(self) -> None:
        self.show_state()
        await self._pausing_on_error(self.prepare())
        while True:
            self.show_state()
            running = not (self.paused or self.finished)
            if not self._steps_asked:
                self._nudged.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._nudged.wait(), 1 / SPEEDS[self.speed] if running else None)
                    continue
            self._steps_asked = max(0, self._steps_asked - 1)
            if not self.finished and self.is_active:
                await self._pausing_on_error(self.advance())

    async def _pausing_on_error(self, work: Awaitable[None]) -> None:
        try:
            await work
        except ParlourError as error:
            self.paused, self._steps_asked = True, 0
            self.notify(str(error), severity="error", markup=False, timeout=20)

    def show_state(self) -> None:
        state = "Finished" if self.finished else "Paused" if self.paused else "Playing"
        speed = f" · {SPEEDS[self.speed]:g} a second · "
        self._state.update(Content.assemble((state, "bold $text-accent"), speed, self.position()), layout=False)

    def nudge(self) -> None:
        """The change shows at once, even in the middle of a slow move."""
        self._nudged.set()
        self.show_state()

    def action_pause(self) -> None:
        self.paused = not self.paused
        self.nudge()

    def action_step(self) -> None:
        self.paused = True
        self._steps_asked += 1
        self.nudge()

    def action_turn_page(self, pages: int) -> None:
        if [view for view in self.views if view.scroll_by(pages)]:
            self.paused = True
            self.nudge()

    def action_speed(self, change: int) -> None:
        self.speed = min(max(self.speed + change, 0), len(SPEEDS) - 1)
        self.nudge()
