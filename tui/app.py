"""The application: who is playing, which log they write to, and the keys that work everywhere."""

import sys
from collections.abc import Callable
from contextlib import suppress
from getpass import getuser
from typing import Any

from textual.binding import Binding
from textual.screen import Screen
from textual.theme import Theme

from common.paths import home
from db.log import Log
from db.names import checked_name
from db.records import Player
from tui.colourless import ColourlessApp
from tui.screens.home import HomeScreen
from tui.screens.page import Page

LIGHT = Theme(
    "parlour-light",
    primary="#004578",
    secondary="#005a9e",
    accent="#8a3b00",
    warning="#7a4a00",
    error="#a3163a",
    success="#0b5c2a",
    foreground="#000000",
    background="#fafafa",
    surface="#f0f0f0",
    panel="#dddddd",
    dark=False,
)
"""Textual's own light theme has accents too pale to read."""


class ParlourApp(ColourlessApp):
    TITLE = "Parlour"
    CSS_PATH = "parlour.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("ctrl+q,ctrl+c", "quit", "Quit", show=False, priority=True, tooltip="Nothing is lost."),
        Binding("f6", "switch_theme", "Theme", show=False, priority=True, tooltip="Light or dark. It is remembered."),
    ]

    def __init__(self, log: Log, name: str | None = None) -> None:
        super().__init__()
        self.store = log
        self.player = Player("person", checked_name(_login_name() if name is None else name))
        self.first: Callable[[], Page] | None = None
        """The screen to open with, instead of the home screen."""
        self.register_theme(LIGHT)
        self._light = home() / "light-theme"
        if self._light.exists():
            self.theme = LIGHT.name

    def get_default_screen(self) -> Screen[Any]:
        return HomeScreen()

    def on_mount(self) -> None:
        if self.first:
            self.push_screen(self.first())

    def action_switch_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else "textual-dark"
        with suppress(OSError):
            self._light.unlink(missing_ok=True) if self.current_theme.dark else self._light.touch()

    def on_unmount(self) -> None:
        """A thread that is waiting for the trait classifier would hold up leaving."""
        if classifier := sys.modules.get("analysis.traits.classifier"):
            classifier.close_all()


def _login_name() -> str:
    try:
        return getuser()
    except KeyError, OSError:
        return "player"
