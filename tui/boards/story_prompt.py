"""A story's input: history, word completion, and single keys where the story waits for one."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from db.session import Session
from games.base import GOES_ON, as_kept
from tui.boards.base import MoveInput, Prompt

_NAMED_KEYS = ("space", "up", "down", "left", "right")
_RECENT_MOVES = 8
"""A dictionary keeps at least this many letters of a word."""


class CommandInput(MoveInput):
    BINDINGS = [
        Binding("tab", "complete", "Complete", tooltip="Take the word that is suggested."),
        Binding("up", "recall(-1)", "Earlier", show=False, tooltip="Bring back an earlier command."),
        Binding("down", "recall(1)", "Later", show=False),
    ]

    def __init__(self, prompt: CommandPrompt) -> None:
        super().__init__(max_length=400)
        self._prompt = prompt
        self.history: list[str] = []
        self._recalled = 0
        self.wants_key = False

    def on_key(self, event: events.Key) -> None:
        key = event.key
        if self.wants_key and not self.value and (key in _NAMED_KEYS or event.is_printable):
            self._prompt.entered(key if key in _NAMED_KEYS else event.character or "")
        elif key == "enter":
            self._send()
        elif key == "tab":
            self.action_complete()
        elif key in ("up", "down"):
            self.action_recall(-1 if key == "up" else 1)
        else:
            return
        event.stop()
        event.prevent_default()

    def _on_paste(self, event: events.Paste) -> None:
        """The default keeps only the first line."""
        event.text = " ".join(event.text.split())

    def on_input_changed(self) -> None:
        self._suggestion = self._prompt.completed(self.value) or ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "complete" or self._prompt.suggests

    def action_complete(self) -> None:
        self._fill(self._prompt.completed(self.value) or self.value)

    def action_recall(self, change: int) -> None:
        if (option := self._prompt.browse(change)) is not None:
            return self._fill(option)
        self._recalled = max(-len(self.history), min(self._recalled + change, 0))
        self._fill(self.history[self._recalled] if self._recalled else "")

    def _fill(self, text: str) -> None:
        self.value, self.cursor_position = text, len(text)

    def _send(self) -> None:
        typed = self.value
        if typed.strip() and self.history[-1:] != [typed]:
            self.history.append(typed)
        self._recalled = 0
        self.clear()
        self._prompt.entered(typed)


class CommandPrompt(Prompt):
    HELP = """
        Type what you want to do, in short commands: look, inventory, north (or n), take lamp, open door, talk to
        child, put coin in slot. The story knows only some words. Where it waits for a single key, as in a menu, each
        key that you press goes straight to it.
    """
    EXTRAS = """
        Tab completes a word that the story knows.

        Type undo to take a move back, even after a death. Type save to mark your place and restore to return to the
        last one marked; restart begins again. You need not save before you leave: the story resumes by itself.
    """
    INVITATION = "Type a command, such as look or north."

    def compose(self) -> ComposeResult:
        self._field = CommandInput(self)
        self._dictionary: Sequence[str] = ()
        self._in_view: list[str] = []
        yield Static(Content.styled(">", "bold $text-accent"))
        yield self._field

    def prepare(self, session: Session) -> None:
        episode = session.episode
        self._dictionary = session.game.words() if self.suggests else ()
        self._field.history[:0] = [move.action for move in (*episode.earlier, *episode.moves) if move.action]

    def follow(self, session: Session) -> str:
        episode = session.episode
        self._field.wants_key = episode.turn.state.get("input") == "key" and not session.over
        moves = [*episode.earlier[-_RECENT_MOVES:], *episode.moves[-_RECENT_MOVES:]][-_RECENT_MOVES:]
        texts = [episode.turn.observation, *(move.before.observation for move in reversed(moves))]
        self._in_view = re.findall(r"[a-z]{3,}", " ".join(texts).lower())
        if session.over and GOES_ON in episode.turn.state:
            return "That ends this episode, but the story goes on. Play on, or type undo."
        if session.over:
            return "The story is over. Type undo, restore or restart, or press Esc to leave."
        if self._field.wants_key:
            return "The story waits for a key."
        return self.INVITATION + " Ctrl+O lists what you can do." * self.suggests

    def completed(self, typed: str) -> str | None:
        """A word that was just read comes first, and is spelt in full where the dictionary has only its beginning."""
        start = typed.rpartition(" ")[2].lower()
        if len(start) < 2 or self._first_from(start) == start:
            return None
        read = (word for word in self._in_view if word.startswith(start) and self._knows(word))
        word = next(read, None) or self._first_from(start)
        return typed + word[len(start) :] if word.startswith(start) else None

    def _knows(self, word: str) -> bool:
        return any(self._first_from(form) == form for form in as_kept(word))

    def _first_from(self, start: str) -> str:
        index = bisect_left(self._dictionary, start)
        return self._dictionary[index] if index < len(self._dictionary) else ""
