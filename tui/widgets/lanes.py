"""Lanes side by side, in as many columns as fit."""

from textual import events
from textual.widget import Widget

NARROWEST = 36


class Lanes(Widget):
    def on_resize(self, event: events.Resize) -> None:
        count, fit = len(self.children), max(1, event.size.width // NARROWEST)
        rows = -(-count // fit)
        self.styles.grid_size_rows, self.styles.grid_size_columns = rows, -(-count // rows)
