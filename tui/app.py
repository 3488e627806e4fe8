"""The application: who is playing, which log they write to, and the keys that work everywhere."""

import sys
from collections.abc import Callable
from getpass import getuser
from typing import Any

from textual.app import App
from textual.binding import Binding
from textual.screen import Screen

from db.log import Log
from db.names import checked_name
from db.records import Player
from tui.screens.home import HomeScreen
from tui.screens.page import Page


class ParlourApp(App[None]):
    TITLE = "Parlour"
    CSS_PATH = "parlour.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+q,ctrl+c", "quit", "Quit", show=False, priority=True, tooltip="Nothing is lost.")]

    def __init__(self, log: Log, name: str | None = None) -> None:
        super().__init__()
        self.store = log
        self.player = Player("person", checked_name(_login_name() if name is None else name))
        self.first: Callable[[], Page] | None = None
        """The screen to open with, instead of the home screen."""

    def get_default_screen(self) -> Screen[Any]:
        return HomeScreen()

    def on_mount(self) -> None:
        if self.first:
            self.push_screen(self.first())

    def on_unmount(self) -> None:
        """A thread that is waiting for the trait classifier would hold up leaving."""
        if classifier := sys.modules.get("analysis.traits.classifier"):
            classifier.close_all()


def _login_name() -> str:
    try:
        return getuser()
    except KeyError, OSError:
        return "player"
