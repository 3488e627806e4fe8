"""A numbered list, chosen from by digit, arrow or click, and a field for an answer that is typed."""

from collections.abc import Callable, Sequence

from textual import events
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tui.boards.base import MoveInput
from tui.widgets.emphasis import emphasised


class Options(OptionList):
    """None is highlighted at first, so that the screen favours no option and a stray Enter chooses none."""

    def __init__(self, entered: Callable[[str], None], read_on: Callable[[], bool], onward: str) -> None:
        """`entered` is given an option's number. With no option on offer, `onward` is, and it is given nothing."""
        super().__init__()
        self._entered, self._read_on, self._onward = entered, read_on, onward
        self._open: Sequence[str] = ()
        self._locked: Sequence[str] = ()
        self._digits = ""

    def offer(self, options: Sequence[str], locked: Sequence[str]) -> None:
        self._open, self._locked, self._digits = options, locked, ""
        self._fill()
        self.scroll_home(animate=False, immediate=True)

    def on_resize(self) -> None:
        highlighted = self.highlighted
        self._fill()
        self.highlighted = highlighted

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "space"):
            if self.highlighted is not None:
                self._choose(self.highlighted)
            elif not self._read_on() and not self._open:
                self._entered("")
        elif event.key in tuple("0123456789"):
            self._digit(event.key)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(event.option_index)

    def _digit(self, digit: str) -> None:
        """Among ten or more, a digit that could begin a longer number only points."""
        typed = self._digits + digit if int(self._digits + digit) <= len(self._open) else digit
        if 0 < int(typed) * 10 <= len(self._open):
            self._digits, self.highlighted = typed, int(typed) - 1
        elif self._open:
            self._choose(int(typed) - 1)

    def _choose(self, index: int) -> None:
        self._digits, self.highlighted = "", None
        self._entered(str(index + 1) if self._open else "")

    def _fill(self) -> None:
        rows = [(str(number), text) for number, text in enumerate(self._open, 1)] or [("⏎", self._onward)]
        margin, options = len(rows[-1][0]) + 2, []
        for label, text in (*rows, *(("–", text) for text in self._locked)):
            first, *more = emphasised(" ".join(text.split())).wrap(max((self.size.width or 76) - margin - 1, 10)) or [
                Content()
            ]
            lines = [
                Content.styled(label.ljust(margin), "bold $text-accent") + first,
                *(each.pad_left(margin) for each in more),
            ]
            options.append(Option(Content("\n").join(line.rstrip() for line in lines), disabled=label == "–"))
        self.set_options(options).highlighted = None


class Answer(MoveInput):
    def __init__(self, entered: Callable[[str], None], longest: int) -> None:
        super().__init__(longest)
        self._entered = entered

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            typed, self.value = self.value, ""
            self._entered(typed)
