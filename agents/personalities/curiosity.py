"""A simple player of stories. It prefers what it has not tried, and knows only what it has seen."""

from collections import Counter
from collections.abc import Sequence

from games.base import Gesture, Turn

_WAYS = frozenset(
    "north south east west northeast northwest southeast southwest n s e w ne nw se sw up down u d in out port"
    " starboard fore aft".split()
)
_APPEAL = {
    **dict.fromkeys(("take", "get", "open", "unlock", "enter", "climb", "light", "wear"), 2.0),
    **dict.fromkeys(("drop", "put", "throw", "insert", "empty", "close", "lock", "wait", "look", "exit"), 0.1),
}
"""Gathering and opening tend to lead somewhere, and there are always many ways to put things down."""
_DRASTIC = frozenset(
    verb[:6]
    for verb in "attack assault kill hit kick stab shoot fight break smash destroy cut burn jump curse swear".split()
)
"""No way to look around, so these wait for a personality that wants them. Old stories keep six letters of a word."""
_WAY, _GESTURE = 3.0, 0.04


class Curiosity:
    def __init__(self) -> None:
        self._tried_here: Counter[tuple[object, str]] = Counter()
        self._tried: Counter[str] = Counter()
        self._arrivals: Counter[object] = Counter()
        self._leads_to: dict[tuple[object, str], object] = {}
        self._stay = 0

    def note(self, before: Turn, action: str, after: Turn) -> None:
        here, there = before.state.get("place"), after.state.get("place")
        self._tried_here[here, action] += 1
        self._tried[action] += 1
        self._stay = self._stay + 1 if here and there == here else 0
        if there != here:
            self._leads_to[here, action] = there
            self._arrivals[there] += 1

    def weights(self, turn: Turn, options: Sequence[str]) -> list[float]:
        """Ways out lose their appeal more slowly than anything else, and gain it the longer it stays in one place."""
        here, verbs = turn.state.get("place"), [option.partition(" ")[0] for option in options]
        sharing, weights = Counter(verbs), []
        for option, verb in zip(options, verbs, strict=True):
            again = 1 + self._tried_here[here, option]
            if option in _WAYS or (here, option) in self._leads_to:
                visits = self._arrivals[self._leads_to.get((here, option), ())]
                weights.append(_WAY * (1 + self._stay**2 / 4) / again**1.5 / (1 + visits))
            else:
                weights.append(_appeal(option) / sharing[verb] ** 0.5 / again**3 / (1 + self._tried[option]) ** 2)
        return weights


def _appeal(option: str) -> float:
    verb, *rest = option.split() or [""]
    if isinstance(option, Gesture) or verb[:6] in _DRASTIC or {"me", "myself"}.intersection(rest):
        return _GESTURE
    return _APPEAL.get(verb, 1.0) / (1 + 4 * ("with" in rest and verb != "unlock"))
