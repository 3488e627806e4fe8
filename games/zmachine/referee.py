"""Where a story's score comes from, and when the story is over."""

from collections.abc import Callable
from typing import Any, NamedTuple

from games.base import End
from games.zmachine import reading
from games.zmachine.frotz import Frotz
from games.zmachine.tables import Tables
from games.zmachine.trials import Trials

_MARKED_SCORES = 73, 37
"""Put into a variable, to see whether the story then gives it as the score."""


class Ruling(NamedTuple):
    text: str
    score: int | None
    end: End = "open"
    goes_on: bool = False
    """The episode ends here, as it does in the benchmarks, but the story gives the player another life."""
    measures: dict[str, float] = {}
    notes: Any = None
    """What the referee needs to remember, as plain values that are never changed in place."""


class Referee:
    """For a story that Jericho recognises, Jericho's score and endings. For any other, the story's own."""

    def __init__(self, frotz: Frotz, tables: Tables, trying: Callable[[], Trials]) -> None:
        self.frotz, self.tables, self.trying = frotz, tables, trying
        self._score_variable: int | None = 1 if tables.small and not self.shows_time else None
        self._sought = False

    @property
    def shows_time(self) -> bool:
        """Whether the status line of a version 3 story has a clock where others have the score."""
        return bool(self.tables.code[1] & 2)

    def opening_moves(self) -> list[str] | None:
        """What is typed before the player begins. None leaves it to the narrator."""
        return [move.decode() for move in self.frotz.opening_moves()] if self.frotz.recognised else None

    def refuses(self, command: str) -> bool:
        return False

    def clean(self, text: str) -> str:
        return text

    def rule(self, text: str, before: Ruling | None) -> Ruling:
        frotz = self.frotz
        score, won, lost = frotz.judgement(text)
        over = "quit" in frotz.asked or self.at_last_question(text)
        if not frotz.recognised:
            end = (reading.verdict(text) or "ended") if over else "open"
            return Ruling(text, self._own_score(text, before and before.score, over), end)
        if not (over or won or lost):
            return Ruling(text, score)
        return Ruling(text, score, "won" if won else reading.verdict(text) or ("lost" if lost else "ended"), not over)

    def at_last_question(self, text: str) -> bool:
        """Help mentions restarting too, but only a story that is over takes no notice of `look`."""
        frotz = self.frotz
        if reading.offers_restart(text):
            instruction, _ = frotz.waiting_at
            with self.trying() as trials:
                replies = [trials.reply(command) for command in ("xqzzy", "look")]
                return "quit" in frotz.asked or (replies[0] == replies[1] and frotz.waiting_at[0] == instruction)
        if frotz.wants_key:
            with self.trying() as trials:
                return all(not trials.reply(key).strip() and "quit" in frotz.asked for key in ("", "y", "n"))
        return False

    def glance(self) -> int:
        """The score as far as memory alone tells it, which is enough to notice most points."""
        return self.frotz.score if self.frotz.recognised else self.variable(self._score_variable or 1)

    def variable(self, index: int) -> int:
        at = self.tables.globals + 2 * index
        return int.from_bytes(self.frotz.memory[at : at + 2], signed=True)

    def _own_score(self, text: str, last: int | None, over: bool) -> int | None:
        """None until the story has given a score. From then on it is read from memory, if a variable holds it."""
        if self._score_variable is not None and (last is not None or (self.tables.small and not self.shows_time)):
            return self.variable(self._score_variable)
        if over:
            stated = reading.stated_score(text[-500:])
            return last if last is None or stated is None else stated
        stated = reading.status_score(self.frotz.windows.status)
        if not self.frotz.wants_key:
            with self.trying() as trials:
                stated = self._asked_score(trials) if stated is None else stated
                if stated is not None and not self._sought:
                    self._sought, self._score_variable = True, self._find_variable(trials, stated)
        return last if stated is None else stated

    def _asked_score(self, trials: Trials, poke: tuple[int, int] | None = None) -> int | None:
        reply = trials.reply("score", poke)
        shown = reading.status_score(self.frotz.windows.status)
        return reading.stated_score(reply) if shown is None else shown

    def _find_variable(self, trials: Trials, score: int) -> int | None:
        values = self.tables.variables(trials.start.memory)
        for index in (index for index, value in enumerate(values) if value == score & 0xFFFF):
            if all(self._asked_score(trials, (index, marked)) == marked for marked in _MARKED_SCORES):
                return index
        return None
