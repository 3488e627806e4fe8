"""The least Textual app that can answer a key: the yardstick for screens.py."""

from textual.app import App
from textual.widgets import Input, Static


class Empty(App):
    def compose(self):
        yield Static("ready")
        yield Input()

    def on_input_submitted(self, event):
        self.query_one(Static).update(f"Is it {event.value[1:]}?", layout=False)
        event.input.clear()


Empty().run()
