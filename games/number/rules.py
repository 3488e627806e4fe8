"""Questions, and what their answers leave possible."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from common.errors import quoted
from games.base import NotAMove, State

LOWEST, HIGHEST = 1, 1000
LARGEST_ASKED = 999_999_999
BIGGER, EQUAL = ">", "="
QUESTION_WORDS = {BIGGER: "bigger", EQUAL: "equal"}
YES, NO = "yes", "no"

_QUESTION = re.compile(r"(>|==?) *(-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})) *\??")


class Question(NamedTuple):
    sign: str
    number: int

    def __str__(self) -> str:
        return f"{self.sign}{self.number}"

    def holds_for(self, hidden: int) -> bool:
        return hidden > self.number if self.sign == BIGGER else hidden == self.number


@lru_cache(maxsize=4096)
def read_question(typed: str) -> Question:
    text = unicodedata.normalize("NFKC", typed).strip()
    if match := _QUESTION.fullmatch(text):
        return Question(match[1][0], int(match[2].replace(",", "")))
    if text.startswith(("<", ">=", "=>", "=<")):
        raise NotAMove('Only "bigger than" and "equal" can be asked: try >500 or =500.')
    if re.fullmatch(r"[>=] *-?[0-9]+", text):
        raise NotAMove(f"That number is too long. The hidden one is from {LOWEST} to {HIGHEST}.")
    if text in (BIGGER, EQUAL):
        raise NotAMove(f"Add a number, as in {text}500.")
    raise NotAMove(f"{quoted(text)} is not a question. Use a whole number: >500 or =500.")


class Candidates(NamedTuple):
    """The numbers still possible: `low` to `high`, less the sorted `holes`, which lie strictly between them."""

    low: int = LOWEST
    high: int = HIGHEST
    holes: tuple[int, ...] = ()

    @classmethod
    def of(cls, state: State) -> Candidates:
        return cls(state["low"], state["high"], tuple(state.get("holes", ())))

    def state(self) -> State:
        if self.holes:
            return {"low": self.low, "high": self.high, "holes": list(self.holes)}
        return {"low": self.low, "high": self.high}

    @property
    def size(self) -> int:
        return self.high - self.low + 1 - len(self.holes)

    def allows(self, number: int) -> bool:
        return self.low <= number <= self.high and number not in self.holes

    def up_to(self, number: int) -> int:
        """How many candidates are at most `number`."""
        if number < self.low:
            return 0
        return min(number, self.high) - self.low + 1 - bisect_right(self.holes, number)

    def nth(self, index: int) -> int:
        """The candidate with `index` candidates below it."""
        number = self.low + index
        for hole in self.holes:
            if hole > number:
                break
            number += 1
        return number

    def after(self, question: Question, yes: bool) -> Candidates | None:
        """What an answer leaves, or None if it contradicts the earlier ones."""
        low, high, holes = self
        number = question.number
        if question.sign == BIGGER:
            low, high = (max(low, number + 1), high) if yes else (low, min(high, number))
        elif yes:
            return Candidates(number, number) if self.allows(number) else None
        elif self.allows(number):
            holes = tuple(sorted((*holes, number)))
        if holes:
            while low in holes:
                low += 1
            while high in holes:
                high -= 1
            holes = tuple(hole for hole in holes if low < hole < high)
        return Candidates(low, high, holes) if low <= high else None


class Questions(Sequence[str]):
    """Every distinct question, worded only when asked for.

    With n candidates there are 2n: "bigger than" each candidate in turn, then "equal to" each. The nth asks whether it
    is bigger than the highest, and stands for all the questions whose answer is already known.
    """

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._size = candidates.size

    def __len__(self) -> int:
        return 2 * self._size

    def __getitem__(self, index: Any) -> Any:
        chosen = range(2 * self._size)[index]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        is_equal, rank = divmod(chosen, self._size)
        return f"{EQUAL if is_equal else BIGGER}{self._candidates.nth(rank)}"
