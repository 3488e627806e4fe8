import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from tui.app import ParlourApp


class User:
    """Presses keys, and reads what is painted."""

    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, text, seconds=30):
        until = time.monotonic() + seconds
        await self.pilot.pause()
        while text not in self.screen:
            assert time.monotonic() < until, f"{text!r} is not on the screen:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def enters(self, text):
        await self.press(*text, "enter")


@pytest.fixture
def user(log):
    @asynccontextmanager
    async def open_app(first=None, name="Ada", size=(80, 24), app=None):
        app = app or ParlourApp(log, name)
        app.first = first
        async with app.run_test(size=size, notifications=True) as pilot:
            yield User(pilot)

    return open_app
