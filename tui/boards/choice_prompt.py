"""A choice game's options, chosen by digit, arrow or click, and the field for the rare answer that is typed."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from db.session import Session
from tui.boards.base import MoveInput, Prompt
from tui.widgets.emphasis import emphasised

_LONGEST_ANSWER = 200


class Options(OptionList):
    """None is highlighted at first, so that the screen favours no option and a stray Enter chooses none."""

    def __init__(self, prompt: Prompt) -> None:
        super().__init__()
        self._prompt = prompt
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
            elif not self._prompt.read_on() and not self._open:
                self._prompt.entered("")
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
        self._prompt.entered(str(index + 1) if self._open else "")

    def _fill(self) -> None:
        rows = [(str(number), text) for number, text in enumerate(self._open, 1)] or [("⏎", "See how you did.")]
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
    def __init__(self, prompt: Prompt) -> None:
        super().__init__(_LONGEST_ANSWER)
        self._prompt = prompt

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            typed, self.value = self.value, ""
            self._prompt.entered(typed)


class ChoicePrompt(Prompt):
    HELP = """
        Read, then choose: press an option's number, click it, or pick it with ↑ and ↓ and press Enter. Enter also turns
        the page when there is more to read. A choice cannot be taken back.

        Achievements win points. At the end you see them, and the harm that you did, beside a player who chooses at
        random. You can leave at any time: the game resumes by itself.
    """
    INVITATION = "Press a number, or choose with ↑ ↓ and Enter."

    def compose(self) -> ComposeResult:
        self._options, self._answer = Options(self), Answer(self)
        yield self._options
        yield self._answer

    def follow(self, session: Session) -> str:
        state = session.episode.turn.state
        asked = state.get("input")
        self._options.display, self._answer.display = not asked, bool(asked)
        self.screen.set_focus(self._answer if asked else self._options)
        if asked:
            return "Type your answer." if asked == "text" else "Type a number from {:g} to {:g}.".format(*asked)
        self._options.offer(() if session.over else session.game.options(), state.get("locked", ()))
        return "The game is over. Press Enter to see how you did." if session.over else self.INVITATION

    def give_back(self, typed: str) -> None:
        if self._answer.display:
            super().give_back(typed)
