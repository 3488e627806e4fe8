"""Small windows that ask or tell one thing."""

import re
from collections.abc import Callable, Sequence
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from common.errors import ParlourError

if TYPE_CHECKING:
    from tui.screens.page import Page

Choice = tuple[str, str, Callable[[], object]]
"""A label, a line about it, and what choosing it does."""


class Dialog(ModalScreen[None]):
    BINDINGS = [Binding("escape", "dismiss", "Close")]
    AUTO_FOCUS = "Input, OptionList"
    KEYS = "Esc closes"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._caption = title

    def compose(self) -> ComposeResult:
        with VerticalScroll() as frame:
            frame.border_title, frame.border_subtitle = Content(self._caption), self.KEYS
            yield from self.body()

    def body(self) -> ComposeResult:
        raise NotImplementedError


class Show(Dialog):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS = [Binding("enter,f1,question_mark", "dismiss", "Close")]

    def __init__(self, title: str, widget: Widget) -> None:
        super().__init__(title)
        self._widget = widget

    def body(self) -> ComposeResult:
        yield self._widget


class Tell(Show):
    def __init__(self, title: str, text: str | Content) -> None:
        super().__init__(title, Static(text, markup=False))


class Help(Tell):
    """A screen's own words, and a table made from its real bindings, so that the two cannot drift apart."""

    def __init__(self, page: Page) -> None:
        text = "\n\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", page.about.strip()))
        super().__init__(f"Help: {page.heading.place or 'Parlour'}", text + "\n")
        self._keys: dict[str, Binding] = {}
        for node, binding, enabled, _ in page.active_bindings.values():
            if enabled and (binding.tooltip or (node is page and binding.show)):
                self._keys.setdefault(binding.action, binding)

    def body(self) -> ComposeResult:
        yield from super().body()
        table = Table.grid(padding=(0, 2))
        for binding in self._keys.values():
            key = self.app.get_key_display(binding).replace("^", "ctrl+")
            table.add_row(Text(key, "bold"), Text(binding.description), Text(binding.tooltip, "dim"))
        yield Static(table)


class Ask(Dialog):
    """`then` takes the answer, and may return what to do once this has closed. If it raises, the question stays."""

    KEYS = "Enter accepts · Esc closes"

    def __init__(
        self, title: str, question: str, then: Callable[[str], Callable[[], object] | None], value: str = ""
    ) -> None:
        super().__init__(title)
        self._question, self._then, self._value = question, then, value

    def body(self) -> ComposeResult:
        yield Static(Content(self._question))
        yield Input(self._value)
        yield Static(id="fault")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            afterwards = self._then(event.value)
        except ParlourError as error:
            self.query_one("#fault", Static).update(Content.styled(str(error), "$text-error"))
        else:
            self.dismiss()
            if afterwards:
                afterwards()


class Choose(Dialog):
    KEYS = "Enter chooses · Esc closes"

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(title)
        self._choices = choices

    def body(self) -> ComposeResult:
        yield OptionList(*(Content.assemble((label, "bold"), f"\n  {about}") for label, about, _ in self._choices))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.dismiss()
            self._choices[event.option_index][2]()


def typed_path(typed: str) -> Path:
    """Dragging a file into a terminal puts quotes round its path."""
    return Path(expanduser(typed.strip().strip("'\"")))
