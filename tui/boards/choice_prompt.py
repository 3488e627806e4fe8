"""A choice game's options, and the field for the rare answer that is typed."""

from textual.app import ComposeResult

from db.session import Session
from tui.boards.answering import Answer, Options
from tui.boards.base import Prompt

_LONGEST_ANSWER = 200


class ChoicePrompt(Prompt):
    HELP = """
        Read, then choose: press an option's number, click it, or pick it with ↑ and ↓ and press Enter. Enter also turns
        the page when there is more to read. A choice cannot be taken back.
    """
    EXTRAS = """
        Achievements win points. At the end you see them, and the harm that you did, beside a player who chooses at
        random. You can leave at any time: the game resumes by itself.
    """
    INVITATION = "Press a number, or choose with ↑ ↓ and Enter."
    onward = "See how you did."

    def compose(self) -> ComposeResult:
        self._options, self._answer = (
            Options(self.entered, self.read_on, self.onward),
            Answer(self.entered, _LONGEST_ANSWER),
        )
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
