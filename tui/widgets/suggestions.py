"""The list of what a person can do here."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option


class Suggestions(OptionList, can_focus=False):
    """Typing stays with the input. A click on an option plays it."""

    def __init__(self, chosen: Callable[[str], None]) -> None:
        super().__init__(classes="box")
        self._chosen = chosen
        self.display = False
        self.border_title = "You could"

    def searching(self) -> None:
        self.set_options([Option(Content.styled("Looking…", "$foreground-muted"), disabled=True)])
        self._actions: Sequence[str] = ()

    def offer(self, actions: Sequence[str]) -> None:
        self._actions = actions
        self.set_options(Content(action or "(Enter)") for action in actions)

    def step(self, change: int) -> str | None:
        """Move the highlight, and return the option under it."""
        if not self._actions:
            return None
        at = (change - 1) // 2 if self.highlighted is None else self.highlighted + change
        self.highlighted = at % len(self._actions)
        return self._actions[self.highlighted]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._chosen(self._actions[event.option_index])
