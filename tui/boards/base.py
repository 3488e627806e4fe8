"""The two widgets that a board supplies."""

from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

from textual.containers import Horizontal
from textual.content import Content, Span
from textual.geometry import Region
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from agents.base import Choice
from db.records import Episode


class LaneView(Widget):
    """One episode, as it stood after some number of moves. A line is styled once, however often it is redrawn."""

    ALLOW_SELECT = False

    def __init__(self, episode: Episode, subtitle: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.episode = episode
        self.shown = episode.saved
        self.choice: Choice | None = None
        self.border_title, self.border_subtitle = Content(episode.player.label), Content(subtitle)
        self._lines_of = lru_cache(maxsize=1)(self.lines)
        self._strip_of = lru_cache(maxsize=256)(self._strip)

    def lines(self, width: int, height: int) -> list[Content]:
        raise NotImplementedError

    def show(self, moves: int | None = None, choice: Choice | None = None) -> None:
        """By default, the moves that are in the log: nothing is shown that could still be lost."""
        width, height = self.size
        before = self._lines_of(width, height)
        self.shown = self.episode.saved if moves is None else min(moves, self.episode.saved)
        self.choice = choice
        self._lines_of.cache_clear()
        for y, (old, new) in enumerate(zip_longest(before, self._lines_of(width, height), fillvalue=Content())):
            if not old.is_same(new):
                self.refresh(Region(0, y, width, 1))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strip_of.cache_clear()

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        lines = self._lines_of(width, height)
        line = lines[y] if y < len(lines) else Content()
        return self._strip_of(line.plain, tuple(line.spans), width)

    def _strip(self, plain: str, spans: tuple[Span, ...], width: int) -> Strip:
        strips = Visual.to_strips(self, Content(plain or " ", list(spans)), width, 1, self.visual_style, pad=True)
        return strips[0] if strips else Strip.blank(width)


class Prompt(Horizontal):
    """Where a person enters moves. Each goes straight to `entered`, since a message would arrive a frame late."""

    HELP = ""
    INVITATION = ""

    def __init__(self, entered: Callable[[str], None]) -> None:
        super().__init__()
        self.entered = entered

    def give_back(self, typed: str) -> None:
        """Return what could not be played, for the person to mend or send again."""
