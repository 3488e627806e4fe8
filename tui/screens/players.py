"""Everyone in the log, and the ways that data comes in and goes out."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding

from analysis.saved import Analysis
from db.names import checked_name
from db.players import Standing, standings
from tui import routes, tasks
from tui.screens.dialogs import Ask, Tell, typed_path
from tui.screens.job import Job
from tui.screens.page import Page
from tui.widgets.paged_table import PAGE, PagedTable

COLUMNS = "Player", "Kind", "Study", "Rounds", "Won", "Group"


class PlayersScreen(Page):
    about = """
        Everyone who has made a move: people, simulated people and agents. The last column is their group in the
        analysis that you came from, with how probable that group is for them.
    """
    BINDINGS = [
        Binding("enter", "history", "Their games", key_display="enter", priority=True),
        Binding("i", "import", "Import", tooltip="Add number-game rounds from a CSV file."),
        Binding("e", "export", "Export", tooltip="Write the whole log as CSV, with a codebook."),
    ]

    def __init__(self, analysis: Analysis | None) -> None:
        super().__init__("Players", f"groups from {analysis.name}" if analysis else "")
        self._analysis = analysis
        self._table = PagedTable(COLUMNS, self._fetch, self._cells)

    def body(self) -> ComposeResult:
        yield self._table

    def on_screen_resume(self) -> None:
        self._table.reload()

    def _fetch(self, last: Standing | None) -> Sequence[Standing]:
        return standings(self.app.store, PAGE, last.id if last else 0, self._analysis.id if self._analysis else None)

    def _cells(self, row: Standing) -> Sequence[object]:
        group = ""
        if self._analysis and row.group:
            sure = "" if row.probability is None else f" {row.probability:.0%}"
            group = f"{row.group} {self._analysis.groups[row.group - 1].title}{sure}"
        return row.player.name, row.player.kind, row.player.study, row.rounds, row.won, group

    def on_data_table_row_selected(self) -> None:
        self.action_history()

    def action_history(self) -> None:
        if row := self._table.current:
            routes.history(self, row.player)

    def action_import(self) -> None:
        def ask_study(path: Path) -> None:
            def start(study: str) -> Callable[[], None]:
                return self._job("Import", tasks.import_rounds, path, checked_name(study, "study's name"))

            self.app.push_screen(Ask("Import", "Which study do these rounds belong to?", start, "imported"))

        question = "The path of a CSV file with participant, round, question, number and answer."
        self.app.push_screen(Ask("Import", question, lambda typed: lambda: ask_study(typed_path(typed))))

    def action_export(self) -> None:
        def start(typed: str) -> Callable[[], None]:
            return self._job("Export", tasks.export, typed_path(typed))

        self.app.push_screen(
            Ask("Export", "A new folder to write to.", start, f"~/parlour-{datetime.now():%Y-%m-%d-%H%M}")
        )

    def _job(self, title: str, task: Callable[..., str], *arguments: Any) -> Callable[[], None]:
        def tell(news: str) -> None:
            self.app.push_screen(Tell(title, news))

        def start() -> None:
            self.app.push_screen(Job(title, self.app.store.address, task, *arguments, then=tell))

        return start
