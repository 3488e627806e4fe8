"""A way through a game as a player would remember it, and making it shorter."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from games.base import Game, NotAMove, Turn

_MOST_TRIAL_STEPS, _LONGEST_TRIP = 150_000, 80


class Leg(NamedTuple):
    action: str
    words: str
    place: str | None
    then: str | None
    """The place that it led to."""
    reward: float
    reply: str
    """The reply's longest sentence."""


def gist(text: str) -> str:
    return max(re.split(r"(?<=[.!?])\s+|\n", text), key=len)[:200]


def walk(game: Game, turn: Turn, moves: Sequence[Sequence[str]]) -> Iterator[Leg]:
    """From where the game stands. Each move begins with its action and its words."""
    for action, words, *_ in moves:
        try:
            before, turn = turn, game.step(action)
        except NotAMove:
            return
        yield Leg(action, words, before.state.get("place"), turn.state.get("place"), turn.reward, gist(turn.answer))
        if turn.end != "open":
            return


def shortened(game: Game, seed: int, route: list[Leg], keep: Collection[str], hurried: Callable[[], bool]) -> list[Leg]:
    """Without the round trips and single moves that the points do not depend on, the longest first."""
    opening, steps = game.reset(seed), 0
    starts = [game.snapshot()]
    numbers, failed = list(range(len(route))), set[tuple[int, int]]()
    while spans := [(a, b) for a, b in _round_trips(route, keep) if (numbers[a], numbers[b]) not in failed]:
        for start, end in spans:
            if hurried() or steps > _MOST_TRIAL_STEPS:
                return route
            game.restore(starts[min(start, len(starts) - 1)])
            for leg in route[len(starts) - 1 : start]:
                game.step(leg.action)
                starts.append(game.snapshot())
            rest, here = [], opening._replace(state={"place": route[start].place})
            for old, new in zip(route[end:], walk(game, here, route[end:]), strict=False):  # type: ignore[arg-type]
                if (old.then, old.reward) != (new.then, new.reward):
                    break
                rest.append(new)
            steps += len(rest) + 1
            if len(rest) == len(route) - end:
                route, numbers, starts = route[:start] + rest, numbers[:start] + numbers[end:], starts[: start + 1]
                break
            failed.add((numbers[start], numbers[end]))
    return route


def _round_trips(route: Sequence[Leg], keep: Collection[str]) -> list[tuple[int, int]]:
    """From each leg: to the next time that it is in that place, and to the last, with no points won in between."""
    spans: set[tuple[int, int]] = set()
    for start, first in enumerate(route):
        ends, points = [], 0.0
        for end in range(start + 1, min(start + _LONGEST_TRIP, len(route))):
            if route[end - 1].words in keep:
                break
            points += route[end - 1].reward
            ends += [end] * (route[end].place == first.place and not points)
        spans.update((start, end) for end in ends[:1] + ends[-1:])
    return sorted(spans, key=lambda span: (span[0] - span[1], -span[0]))
