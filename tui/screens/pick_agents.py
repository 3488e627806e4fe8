"""Choosing the agents to watch or race."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import SelectionList, Static

from agents.base import Agent
from tui.screens.dialogs import Dialog


class PickAgents(Dialog):
    BINDINGS = [Binding("enter", "start", "Start", priority=True)]

    def __init__(self, title: str, agents: Sequence[Agent], then: Callable[[list[Agent]], object], most: int) -> None:
        super().__init__(title)
        self._agents, self._then, self._most = agents, then, most
        self.KEYS = f"Space ticks up to {most} · " * (most > 1) + "Enter starts · Esc closes"
        labels = [Content.assemble((agent.name, "bold"), f"  {agent.title or agent.blurb}") for agent in agents]
        self._list = SelectionList[int](*((label, index) for index, label in enumerate(labels)))
        self._about = Static()

    def body(self) -> ComposeResult:
        yield self._list
        yield self._about

    def on_selection_list_selection_highlighted(self, event: SelectionList.SelectionHighlighted[int]) -> None:
        self._about.update(Content.styled(f"\n{self._agents[event.selection_index].blurb}", "$foreground-muted"))

    def on_selection_list_selection_toggled(self, event: SelectionList.SelectionToggled[int]) -> None:
        if len(self._list.selected) > self._most:
            self._list.deselect(event.selection)
            self._about.update(Content.styled(f"\nThere is room for {self._most}. Untick one first.", "$text-warning"))

    def action_start(self) -> None:
        """With nothing ticked, Enter takes the agent under the cursor."""
        chosen = sorted(self._list.selected) or [self._list.highlighted or 0]
        self.dismiss()
        self._then([self._agents[index] for index in chosen[: self._most]])
