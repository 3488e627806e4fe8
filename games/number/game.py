"""Find a hidden whole number by asking "is it bigger than n?" and "is it n?"."""

from collections.abc import Sequence

from games.base import Game, GameInfo, NotAMove, Turn
from games.number.rules import BIGGER, HIGHEST, LOWEST, NO, YES, Candidates, Question, Questions, read_question
from games.seeds import stream


def opening() -> Turn:
    return Turn(f"I am thinking of a whole number from {LOWEST} to {HIGHEST}.", Candidates().state())


def reply(question: Question, yes: bool, left: Candidates) -> Turn:
    """The turn that follows an answer, whether this game gave it or another one did."""
    subject = f"bigger than {question.number}" if question.sign == BIGGER else question.number
    if not yes:
        return Turn(f"No, it is not {subject}.", left.state(), NO)
    if question.sign == BIGGER:
        return Turn(f"Yes, it is {subject}.", left.state(), YES)
    return Turn(f"Yes, it is {subject}.", left.state(), YES, 1, 1, "won")


class NumberGame(Game):
    info = GameInfo(
        name="number",
        title="The number game",
        board="range",
        fingerprint="number-1",
        step_limit=10_000,
    )

    _hidden = 0
    _left = Candidates()
    _over = True

    def reset(self, seed: int) -> Turn:
        # Only random() is promised to give the same values on every version of Python.
        hidden = LOWEST + int(stream(seed, "game").random() * (HIGHEST - LOWEST + 1))
        self.restore((hidden, Candidates(), False))
        return opening()

    def parse(self, typed: str) -> str:
        return str(read_question(typed))

    def step(self, action: str) -> Turn:
        if self._over:
            raise NotAMove("This game is over.")
        question = read_question(action)
        yes = question.holds_for(self._hidden)
        left = self._left.after(question, yes)
        assert left is not None, "a true answer leaves the hidden number"
        turn = reply(question, yes, left)
        self._left, self._over = left, turn.end != "open"
        return turn

    def options(self) -> Sequence[str]:
        return () if self._over else Questions(self._left)

    def snapshot(self) -> object:
        return self._hidden, self._left, self._over

    def restore(self, snapshot: tuple[int, Candidates, bool]) -> None:
        self._hidden, self._left, self._over = snapshot
