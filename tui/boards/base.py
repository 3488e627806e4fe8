"""The two widgets that a board supplies."""

from dataclasses import dataclass, field
from time import monotonic

from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from agents.base import Choice
from db.records import Episode


class LaneView(Widget):
    """One episode, as it stood after some number of moves."""

    def __init__(self, episode: Episode, subtitle: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.episode = episode
        self.shown = episode.saved
        self.choice: Choice | None = None
        self.border_title, self.border_subtitle = Content(episode.player.label), Content(subtitle)

    def show(self, moves: int | None = None, choice: Choice | None = None) -> None:
        """By default, the moves that are in the log: nothing is shown that could still be lost."""
        self.shown = self.episode.saved if moves is None else min(moves, self.episode.saved)
        self.choice = choice
        self.refresh()


class Prompt(Horizontal):
    """Where a person enters moves."""

    HELP = ""
    INVITATION = ""

    @dataclass
    class Entered(Message):
        typed: str
        at: float = field(default_factory=monotonic)

    def give_back(self, typed: str) -> None:
        """Return what could not be played, for the person to mend or send again."""
