"""The screen for all but play: some text, and under it a list to choose from or a field to type in."""

import re
from collections.abc import Awaitable, Callable, Sequence
from math import inf
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from agents.study.course import LONGEST_ANSWER
from common.errors import ParlourError
from tui.boards.answering import Answer, Options
from tui.screens.page import Page

SLIP_SECONDS = 0.3
_last_entered: WeakKeyDictionary[App[Any], tuple[str, float]] = WeakKeyDictionary()
_FRAME = 6
"""Lines for the heading, the footer, the margins, and a hint that wraps."""
MENU = Binding("escape", "app.menu", "Menu", tooltip="Stop, or withdraw from the study.")


def paragraphs(text: str) -> Content:
    """Lines are joined, except at a blank line and before an item of a list."""
    return Content(re.sub(r"(?<=[^\n]) *\n(?!\n| *(?:[-*•]|[0-9]+[.)]) ) *", " ", text))


def is_slip(app: App[Any], typed: str) -> bool:
    """Whether this is the second half of a double click or a doubled key, and so meant for the screen before."""
    last, at = _last_entered.get(app, ("", -inf))
    slip = typed in (last, "") and monotonic() - at < SLIP_SECONDS
    if not slip:
        _last_entered[app] = typed, monotonic()
    return slip


class PageScreen(Page):
    about = """
        Press an option's number, click it, or pick it with ↑ and ↓ and press Enter. PgDn and PgUp scroll a long text.

        Everything is saved as you go. If you are interrupted, you can carry on where you were.
    """
    BINDINGS = [
        Binding("pagedown", "turn(1)", "Read on", priority=True, show=False),
        Binding("pageup", "turn(-1)", "Read back", priority=True, show=False),
        Binding(
            "f2,ctrl+b",
            "previous",
            "Previous question",
            priority=True,
            key_display="F2",
            tooltip="Change your last answer.",
        ),
        MENU,
    ]
    AUTO_FOCUS = "Input, OptionList"

    def __init__(
        self,
        text: Content,
        then: Callable[[str], Awaitable[object]] | None = None,
        choices: Sequence[str] | None = (),
        onward: str = "Continue",
        hint: str = "",
        previous: Callable[[], Awaitable[object]] | None = None,
    ) -> None:
        """`then` is given a choice's number, or what was typed where `choices` is None. If it raises, this stays."""
        super().__init__()
        self._then, self._choices, self._previous, self._advice = then, choices, previous, hint
        self._text = VerticalScroll(Static(text), can_focus=False)
        self._options = Options(self._enter, self._read_on, onward)
        self._hint = Static(Content.styled(hint, "$foreground-muted"), id="hint")
        self._busy = False

    def body(self) -> ComposeResult:
        with Vertical(id="paper"):
            yield self._text
            if self._then:
                yield Answer(self._enter, LONGEST_ANSWER) if self._choices is None else self._options
            yield self._hint

    def on_mount(self) -> None:
        if self._then and self._choices is not None:
            self._options.offer(self._choices, ())
        self.watch(self._text, "scroll_y", self._tell_of_more, init=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit_text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "previous" or self._previous is not None

    def action_turn(self, pages: int) -> None:
        self._text.scroll_relative(y=pages * max(self._text.size.height - 1, 1), animate=False, immediate=True)

    def action_previous(self) -> None:
        if self._previous:
            self._attempt(self._previous)

    @property
    def _more(self) -> bool:
        return self._text.scroll_y < self._text.max_scroll_y

    def _fit_text(self) -> None:
        """The text gives way, so that the answers are always in view."""
        below = sum(each.outer_size.height for each in self._text.siblings)
        self._text.styles.max_height = max(self.size.height - _FRAME - below, 3)
        self.call_after_refresh(self._tell_of_more)

    def _tell_of_more(self) -> None:
        more = Content.styled("▼ There is more to read: PgDn or Enter", "bold $text-warning")
        self._hint.update(more if self._more else Content.styled(self._advice, "$foreground-muted"))

    def _read_on(self) -> bool:
        if more := self._more:
            self.action_turn(1)
        return more

    def _enter(self, typed: str) -> None:
        if (then := self._then) and not is_slip(self.app, typed):
            self._attempt(lambda: then(typed), typed)

    def _attempt(self, step: Callable[[], Awaitable[object]], typed: str = "") -> None:
        """Keys that arrive meanwhile were not meant for the next screen, and are dropped."""

        async def attempt() -> None:
            try:
                await step()
            except ParlourError as error:
                self._hint.update(Content.styled(str(error), "$text-warning"))
                for field in self.query(Answer):
                    field.value, field.cursor_position = typed, len(typed)
            self._busy = False

        if not self._busy:
            self._busy = True
            self.app.run_worker(attempt())
