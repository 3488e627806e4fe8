"""The number game's input."""

import re
from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from db.session import Session
from games.number.rules import BIGGER, EQUAL
from tui.boards.base import MoveInput, Prompt


class QuestionSwitch(Widget):
    """Shows which question Enter would ask. A click switches it."""

    ALLOW_SELECT = False
    sign = reactive(BIGGER)

    def render(self) -> Content:
        labels = {BIGGER: " > bigger than ", EQUAL: " = equal to "}
        styles = {True: "bold reverse $text-accent", False: "$foreground-muted"}
        return Content.assemble("Is it ", *((label, styles[sign == self.sign]) for sign, label in labels.items()))

    def on_click(self) -> None:
        self.screen.query_one(QuestionInput).action_switch()


class QuestionInput(MoveInput):
    BINDINGS = [Binding("tab", "switch", "Switch question", tooltip="Which question a bare number asks.")]

    def __init__(self, switch: QuestionSwitch, entered: Callable[[str], None]) -> None:
        super().__init__(max_length=60)
        self._switch, self._entered, self._bare = switch, entered, BIGGER
        self.over = False

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "tab"):
            event.stop()
            event.prevent_default()
            self._send() if event.key == "enter" else self.action_switch()

    def on_input_changed(self) -> None:
        self._switch.sign = self._typed_sign() or self._bare

    def action_switch(self) -> None:
        self._bare = EQUAL if (self._typed_sign() or self._bare) == BIGGER else BIGGER
        self.value = self.value.lstrip(f" {BIGGER}{EQUAL}")
        self.on_input_changed()

    def _typed_sign(self) -> str | None:
        sign = self.value.lstrip()[:1]
        return sign if sign in (BIGGER, EQUAL) else None

    def _send(self) -> None:
        if (typed := self.value.strip()) or self.over:
            self._entered(self._bare + typed if re.fullmatch(r"-?[\d,]+", typed) else typed)
            self.clear()


class QuestionPrompt(Prompt):
    HELP = """
        A whole number from 1 to 1000 is hidden. Type >500 to ask "is it bigger than 500?", or =500 to ask "is it 500?".
        You win on a yes to the second kind, so the last question is always an = one.

        A bare number asks the highlighted question; Tab or a click switches it. The bar shows what is still possible.
    """
    INVITATION = "Type >500 or =500 and press Enter. A bare number asks the lit question."

    def compose(self) -> ComposeResult:
        yield (switch := QuestionSwitch())
        self._field = QuestionInput(switch, self.entered)
        yield self._field

    def follow(self, session: Session) -> str:
        self._field.over = session.over
        return self.INVITATION
