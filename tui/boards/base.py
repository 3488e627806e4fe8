"""The widgets that a board supplies."""

from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

from textual import events, on
from textual.containers import Horizontal
from textual.content import Content, Span
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget
from textual.widgets import Input

from agents.base import Choice
from analysis.traits.names import profile
from common.errors import showable
from db.records import Episode
from db.session import Session
from tui.widgets.traits import tags


class LaneView(Widget):
    """One episode, as it stood after some number of moves. A line is styled once, however often it is redrawn."""

    ALLOW_SELECT = False
    ODDS_HELP = ""

    def __init__(self, episode: Episode, subtitle: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.episode = episode
        self.shown = episode.saved
        self.choice: Choice | None = None
        self.border_title, self.border_subtitle = Content(episode.player.label), Content(subtitle)
        self._subtitle = subtitle
        self.frank = True
        """Whether it shows an agent's odds and traits."""
        self._profile, self._profiled = profile(()), 0
        self._drawn: list[Content] = []
        self._drawn_for: Size | None = None
        self._strip_of = lru_cache(maxsize=256)(self._strip)

    def lines(self, width: int, height: int) -> list[Content]:
        raise NotImplementedError

    def disguise(self, name: str) -> None:
        """Show the moves, and nothing of who makes them or why."""
        self.border_title, self.border_subtitle, self.frank = Content(name), "", False

    def show(self, moves: int | None = None, choice: Choice | None = None) -> None:
        """By default, the moves that are in the log: nothing is shown that could still be lost."""
        self.shown = self.episode.saved if moves is None else min(moves, self.episode.saved)
        if self.frank:
            self.choice = choice
            self._show_profile()
        self.redraw()

    def _show_profile(self) -> None:
        before = self._profile
        if self.shown < self._profiled:
            self._profile, self._profiled = profile(()), 0
        new = (move.traits for move in self.episode.moves[self._profiled : self.shown])
        self._profile, self._profiled = profile([self._profile, *new]), self.shown
        if self._profile != before:
            parts = [Content(self._subtitle), tags(self._profile, counts=True)]
            self.border_subtitle = Content(" · ").join(filter(None, parts))

    def scroll_by(self, pages: float) -> bool:
        """Down is positive. Returns whether the view moved."""
        return False

    def redraw(self) -> None:
        before, self._drawn_for = self._drawn, None
        for y, (old, new) in enumerate(zip_longest(before, self._current(), fillvalue=Content())):
            if not old.is_same(new):
                self.refresh(Region(0, y, self.size.width, 1))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strip_of.cache_clear()

    def render_line(self, y: int) -> Strip:
        lines = self._current()
        line = lines[y] if y < len(lines) else Content()
        return self._strip_of(line.plain, tuple(line.spans), self.size.width)

    def _current(self) -> list[Content]:
        if self._drawn_for != (size := self.size):
            self._drawn, self._drawn_for = self.lines(*size) if size.area else [], size
        return self._drawn

    def _strip(self, plain: str, spans: tuple[Span, ...], width: int) -> Strip:
        strips = Visual.to_strips(self, Content(plain or " ", list(spans)), width, 1, self.visual_style, pad=True)
        return strips[0] if strips else Strip.blank(width)


class MoveInput(Input):
    """Subclasses take Enter in `on_key`. Bindings run only after later characters have arrived, which would join two
    quickly typed moves into one."""

    virtual_size = Reactive(Size(0, 0))
    """The field's size is fixed, so a keystroke need not lay the whole screen out again, as it does by default."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length=max_length, select_on_focus=False)
        self.cursor_blink = False

    @on(events.Key)
    async def _edit_at_once(self, event: events.Key) -> None:
        """For the same reason, or a correction would be made after the characters that were typed behind it."""
        for binding in self._bindings.key_to_bindings.get(event.key, ()):
            if binding.action.startswith(("delete", "cursor", "home", "end")):
                event.stop()
                event.prevent_default()
                await self.run_action(binding.action)


class Prompt(Horizontal):
    """Where a person enters moves. Each goes straight to `entered`, since a message would arrive a frame late."""

    HELP = ""
    EXTRAS = ""
    """Help with what a study does not offer."""
    INVITATION = ""
    onward = ""
    """What Enter does once the game is over, where the prompt says so."""
    suggests = True
    """Whether it may point to moves."""

    def __init__(
        self, entered: Callable[[str], None], browse: Callable[[int], str | None], read_on: Callable[[], bool]
    ) -> None:
        """`browse` gives the next or the previous option, while a list of them is in view. `read_on` turns the page,
        if there is more to read."""
        super().__init__()
        self.entered, self.browse, self.read_on = entered, browse, read_on

    def prepare(self, session: Session) -> None:
        """Before the first move."""

    def follow(self, session: Session) -> str:
        """Adapt to the turn that the game is at, and say what the person is to do."""
        return self.INVITATION

    def give_back(self, typed: str) -> None:
        """Return what could not be played, for the person to mend or send again."""
        field = self.query_one(Input)
        if not field.value:
            field.value = showable(typed)
            field.select_all()
