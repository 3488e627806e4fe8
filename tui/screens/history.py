"""Every episode in the log, newest first."""

from collections.abc import Sequence
from datetime import datetime

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from db.episodes import Summary, history
from db.records import Player
from tui import routes
from tui.screens.page import Page
from tui.widgets.paged_table import PAGE, PagedTable

FILTERS = {None: "everyone", "person": "people", "simulated": "simulated people", "agent": "agents"}
COLUMNS = "Episode", "When", "Game", "Moves", "End", "Company", "Player"


class HistoryScreen(Page):
    about = """
        An episode is one game by one player. Choose any to step through it; a race replays with all its lanes.

        An episode that is "open" was left unfinished. If it is yours, you can carry it on.
    """
    BINDINGS = [
        Binding("enter", "replay", "Replay", key_display="enter", priority=True),
        Binding("c", "resume", "Carry on", tooltip="Resume an open game of your own."),
        Binding("f", "filter", "Filter", tooltip="Everyone, people, simulated people or agents."),
    ]

    def __init__(self, player: Player | None = None) -> None:
        super().__init__("History", player.label if player else FILTERS[None])
        self._player = player
        self._kind: str | None = None
        self._table = PagedTable(COLUMNS, self._fetch, _cells)
        self._nothing = Static("No games here yet.", classes="line muted")

    def body(self) -> ComposeResult:
        yield self._table
        yield self._nothing

    def on_screen_resume(self) -> None:
        self._table.reload()
        self._nothing.display = not self._table.items

    def _fetch(self, last: Summary | None) -> Sequence[Summary]:
        return history(self.app.store, PAGE, before=last.id if last else None, kind=self._kind, player=self._player)

    def on_data_table_row_highlighted(self) -> None:
        self.refresh_bindings()

    def on_data_table_row_selected(self) -> None:
        self.action_replay()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        episode = self._table.current
        if action == "resume":
            return episode is not None and episode.end == "open" and episode.player == self.app.player
        return action != "filter" or self._player is None

    def action_replay(self) -> None:
        if episode := self._table.current:
            routes.replay(self, episode.id)

    def action_resume(self) -> None:
        if episode := self._table.current:
            routes.resume(self, episode.id)

    def action_filter(self) -> None:
        kinds = list(FILTERS)
        self._kind = kinds[(kinds.index(self._kind) + 1) % len(kinds)]
        self.heading.detail = FILTERS[self._kind]
        self._table.move_cursor(row=0)
        self.on_screen_resume()


def _cells(episode: Summary) -> Sequence[object]:
    when = datetime.fromisoformat(episode.started).astimezone().strftime("%d %b %H:%M")
    return episode.id, when, episode.game, episode.steps, episode.end, episode.company, episode.player.label
