"""What every full screen has: a heading, a footer, a way back, and help."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from common.errors import ParlourError

if TYPE_CHECKING:
    from tui.app import ParlourApp


class Heading(Widget):
    place = reactive("")
    detail = reactive("")

    def render(self) -> Content:
        left = Content.assemble(
            ("Parlour", "bold $text-accent"), (" › " if self.place else "", "dim"), (self.place, "bold")
        )
        room = max(self.size.width - left.cell_length - 2, 0)
        detail = Content(self.detail).truncate(room, ellipsis=True)
        return Content.assemble(left, " " * (room + 2 - cell_len(detail.plain)), detail)


class Page(Screen[None]):
    """Names and game text reach widgets as Content or Text, never as a plain string, which would be read as markup."""

    about = ""
    """What help says of this screen."""
    BINDINGS = [
        Binding("escape", "back", "Back"),
        Binding("f1,question_mark", "help", "Help", key_display="F1"),
    ]
    app: ParlourApp

    def __init__(self, place: str = "", detail: str = "") -> None:
        super().__init__()
        self.heading = Heading()
        self.heading.place, self.heading.detail = place, detail

    def compose(self) -> ComposeResult:
        yield self.heading
        yield from self.body()
        yield Footer(compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    @contextmanager
    def telling_errors(self) -> Iterator[None]:
        try:
            yield
        except ParlourError as error:
            self.app.notify(str(error), severity="error", markup=False, timeout=10)

    def action_back(self) -> None:
        self.app.pop_screen()

    def action_help(self) -> None:
        from tui.screens.dialogs import Help

        self.app.push_screen(Help(self))
