"""A study as it runs: its cells, who is where, and any faults."""

import asyncio
from datetime import UTC, datetime

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from common.errors import ParlourError
from db.names import counted
from db.studies.status import STATES, Status, launched, status
from tui.screens.page import Page

MOST_PEOPLE = 150
_NONE = """No study has been launched yet. From a shell:

  parlour study new first.toml
  parlour study serve first.toml"""


class MonitorScreen(Page):
    about = f"""
        The study as it stands, every two seconds. Someone who has not finished is active until they have been silent
        for the study's dropout_minutes. Then they count as dropped, and their place in a condition is free again.

        The {MOST_PEOPLE} people seen last are listed; `parlour study status --json` gives them all.
    """
    BINDINGS = [Binding("n", "next", "Next study", tooltip="Go through the studies in the log.")]

    def __init__(self, study: str | None = None) -> None:
        super().__init__("Studies")
        self._study = study
        self._cells, self._people, self._faults = Static(id="cells"), Static(classes="text"), Static(id="faults")

    def body(self) -> ComposeResult:
        yield self._cells
        yield VerticalScroll(self._people, classes="box")
        yield self._faults

    async def on_mount(self) -> None:
        """The first look draws only as many people as there is room for."""
        self.set_interval(2, self._look)
        await self._look(self.app.size.height)

    async def action_next(self) -> None:
        with self.telling_errors():
            if self._study in (names := launched(self.app.store)):
                self._study = names[(names.index(self._study) + 1) % len(names)]
        await self._look()

    async def _look(self, most: int = MOST_PEOPLE) -> None:
        try:
            self._study = self._study or next(iter(await asyncio.to_thread(launched, self.app.store)), None)
            if not self._study:
                return self._people.update(Content(_NONE))
            found = await asyncio.to_thread(status, self.app.store, self._study, most)
        except ParlourError as error:
            return self._faults.update(Content.styled(str(error), "$text-error"))
        self.heading.detail = f"{found.study}, version {found.version}"
        for widget, part in zip((self._cells, self._people, self._faults), drawn(found, 3), strict=True):
            widget.update(part)


def drawn(found: Status, most_faults: int | None = None) -> tuple[RenderableType, RenderableType, RenderableType]:
    cells = _table("Condition", *(state.title() for state in STATES))
    for condition, cell in [*found.cells.items(), ("all", found.totals)][: len(found.cells) + (len(found.cells) > 1)]:
        cells.add_row(Text(condition), *(f"{count:,}" for count in cell.values()))
    people = _table("Participant", "Condition", "State", "At", "Moves", "Seen")
    for each in found.people:
        condition = each.condition + f" v{each.version}" * (found.version > 1)
        at = "debrief" if each.state == "finished" else each.stage or ""
        people.add_row(*map(Text, (each.participant, condition, each.state, at, str(each.moves), _ago(each.seen))))
    faults = Text(counted(found.fault_count, "fault") if found.fault_count else "No faults", no_wrap=bool(most_faults))
    for fault in found.faults[:most_faults]:
        faults.append(f"\n{_ago(fault.happened)}  {fault.participant or 'before consent'}  {fault.what}", "red")
    return cells, people if found.people else Text("Nobody has consented yet."), faults


def _table(*names: str) -> Table:
    table = Table(box=None, pad_edge=False)
    for name in names:
        table.add_column(name, justify="right" if name.lower() in (*STATES, "moves", "seen") else "left", no_wrap=True)
    return table


def _ago(when: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(when)).total_seconds()
    unit, size = next((each for each in (("d", 86400), ("h", 3600), ("min", 60)) if seconds >= each[1]), ("", 0))
    return f"{seconds // size:.0f} {unit} ago" if size else "now"
