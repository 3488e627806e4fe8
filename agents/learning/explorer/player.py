"""The explorer at play. It cannot restore, so it watches what happens and mends its route as it goes."""

from collections import deque
from collections.abc import Sequence
from copy import copy

from agents.base import Agent, Odds
from agents.learning.base import Trained
from agents.learning.explorer.route import Leg
from agents.learning.shelf import Saved
from agents.personalities.curiosity import Curiosity
from games.base import NUMBERED, Game, Turn

_MOST_TRIES, _MOST_ASTRAY, _QUIET_WORDS = 10, 25, 4


class Pathfinder(Trained):
    """A move that goes otherwise than it did in training is tried again. Where the way is barred, it repeats what it
    last did there, as in a fight. Off its route it finds the way back by its map, or failing that by looking around."""

    def __init__(self, saved: Saved) -> None:
        super().__init__(saved)
        self._route = [Leg(*leg) for leg in saved.learnt.get("route", ())]
        self._ways: dict[str, dict[str, str]] = saved.learnt.get("ways", {})
        self.patience = 4 * len(self._route) + 100
        self._astray = 0
        self._begin()

    def afresh(self) -> Agent:
        (fresh := copy(self))._begin()
        return fresh

    def options_in(self, game: Game, turn: Turn) -> Sequence[str]:
        """It needs no search for options while it knows what to do."""
        command = self._command(turn) if game.info.options == "searched" else None
        return game.options() if command is None else [command]

    def odds(self, turn: Turn, options: Sequence[str]) -> Odds:
        if len(options) > 1 and (NUMBERED in turn.state or "input" in turn.state):
            nearest = sorted(enumerate(self._route), key=lambda each: abs(each[0] - self._at))
            words = next((leg.words for _, leg in nearest if leg.words in options), None)
            weights = [float(words is None or index == options.index(words)) for index in range(len(options))]
        else:
            weights = self._curiosity.weights(turn, options)
        return Odds(weight / sum(weights) for weight in weights)

    def observe(self, before: Turn, action: str, after: Turn) -> None:
        self._curiosity.note(before, action, after)
        if "place" not in before.state:
            self._at += 1
            return
        if self._at < len(self._route):
            leg = self._route[self._at]
            if (before.state["place"], action) == (leg.place, leg.action):
                self._judge(leg, after)
            else:
                self._astray, self._barred = self._astray + 1, False
        here = after.state.get("place")
        if self._astray > _MOST_ASTRAY:
            later = (n for n in range(self._at + 1, len(self._route)) if self._route[n].place == here)
            self._go_to(next(later, len(self._route)))
        self.finished = self._at >= len(self._route)

    def _begin(self) -> None:
        self._curiosity, self.finished = Curiosity(), False
        self._go_to(0)

    def _go_to(self, leg: int) -> None:
        self._at, self._astray, self._barred, self._replies = leg, 0, False, list[str]()

    def _judge(self, leg: Leg, after: Turn) -> None:
        there, travels = after.state.get("place"), leg.then != leg.place
        if travels:
            went_well, hopeless = there == leg.then, False
        else:
            went_well = after.reward > 0 if leg.reward > 0 else leg.reply in after.answer
            hopeless = after.answer in self._replies
            if leg.action == "wait" and not went_well:
                # A quiet turn is waited out. When something else is afoot, it is no time to stand about.
                if len(after.answer.split()) > _QUIET_WORDS:
                    later = (n for n in range(self._at, len(self._route)) if self._route[n].action != "wait")
                    return self._go_to(next(later, len(self._route)) if not leg.reward else self._at + 1)
                hopeless = False
        self._replies.append(after.answer)
        self._barred = travels and there == leg.place
        if went_well or hopeless or len(self._replies) >= _MOST_TRIES:
            self._go_to(self._at + 1)

    def _command(self, turn: Turn) -> str | None:
        if self._at >= len(self._route):
            return None
        leg, here = self._route[self._at], turn.state.get("place")
        if here != leg.place:
            return self._towards(here, leg.place)
        last = self._route[max(self._at - 1, 0)]
        return last.action if self._barred and last.place == last.then == here else leg.action

    def _towards(self, here: str | None, goal: str | None) -> str | None:
        """The first step of the shortest way that it knows."""
        first: dict[str | None, str | None] = {here: None}
        frontier = deque([here])
        while frontier and goal not in first:
            place = frontier.popleft()
            for there, command in self._ways.get(place or "", {}).items():
                if there not in first:
                    first[there] = first[place] or command
                    frontier.append(there)
        return first.get(goal)
