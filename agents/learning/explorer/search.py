"""Search by novelty: return to a state that showed something new, and look one move ahead from it.

Novelty is counted afresh at each score, since what has been seen before may lead further with the points in hand. A
state is new if it shows a place, sight or flag for the first time, or else carries a flag to a place for the first
time, which is how a key gets to its door.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from heapq import heappop, heappush, nsmallest
from itertools import count
from random import Random
from typing import NamedTuple

from analysis.traits.scenes import Scenes
from games.base import Effort, Game, NotAMove, Prospect, Turn

_MOST_QUEUED, _MOST_LEVELS, _MOST_REMEMBERED = 3000, 40, 100_000
_THOROUGH, _WILD, _STUCK = 0.02, 0.1, 500
"""The shares of states that get those efforts, once so many steps have passed without points."""
_WALK, _MOST_DISCOVERIES = 12, 8


class Node(NamedTuple):
    parent: Node | None
    action: str
    words: str
    score: float
    depth: int
    place: int
    flags: frozenset[int]
    character: float
    """How well the moves that led here fit the personality."""
    won: bool = False

    @property
    def merit(self) -> tuple[float, ...]:
        """Where there are no points, getting things done is all that can be told."""
        return self.score, self.won, self.character, len(self.flags) * (self.score <= 0), -self.depth

    def line(self) -> list[Node]:
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


class Stand(NamedTuple):
    """A state that can be returned to."""

    node: Node
    snapshot: object
    name: str | None
    """The place, as a player is told it."""


class Lead(NamedTuple):
    start: Stand
    action: str
    prospect: Prospect
    fit: float
    eager: bool = False


class Novelty(Enum):
    EVER, AT_SCORE, IN_PLACE, REARRANGED = range(4)


class Worth(dict[int, float]):
    """How much a flag counts towards progress. Each start draws anew, so that each gathers different things."""

    def __init__(self, random: Random) -> None:
        self._salt = random.getrandbits(60)

    def __missing__(self, flag: int) -> float:
        self[flag] = worth = 0.0 if flag < 0 else (1 + hash((flag, self._salt)) % 7) / 4
        return worth


type Queue = list[tuple[float, int, int, Lead]]


@dataclass
class Level:
    """All that the search knows at one score."""

    seen: set[int] = field(default_factory=set)
    carried: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Place -> the flags that have been brought there."""
    records: dict[int, float] = field(default_factory=dict)
    """Place -> the most progress with which it has been reached."""
    queues: tuple[Queue, Queue, Queue] = field(default_factory=lambda: ([], [], []))
    """Leads that are new at this score, and those that are new in their place: by progress, and in no order."""
    effort: int = 0


class Search:
    def __init__(self, game: Game, seed: int, random: Random, fits: Callable[[str, list[str]], list[float]] | None):
        self._game, self._seed, self._random, self._fits = game, seed, random, fits
        self._order, self._scenes = count(), Scenes()
        self._ever: set[int] = set()
        self._discovered: Counter[tuple[int, str]] = Counter()
        self.ways: dict[str, dict[str, str]] = defaultdict(dict)
        """Place -> place -> a command that led from the one to the other."""
        self.restart()

    def restart(self) -> None:
        """Forget every state, but not what has been seen."""
        if len(self._ever) > _MOST_REMEMBERED:
            self._ever.clear()
            self._discovered.clear()
        self._levels: dict[float, Level] = defaultdict(Level)
        self._worth = Worth(self._random)
        self._discoveries: Queue = []
        self._promising: list[Lead] = []
        self._promised: dict[tuple[float, int, str], float] = {}
        self._stands: list[Stand] = []
        self._walk: list[Lead] = []
        self._walking = self.walked = self.effort = self.improved_at = 0
        turn = self._game.reset(self._seed)
        self.best = Node(None, "", "", turn.score or 0, 0, 0, frozenset(), 0)
        self._root = Stand(self.best, self._game.snapshot(), turn.state.get("place"))
        self._first = self._offer(self._root, turn, True) if turn.end == "open" else []

    def follow(self, actions: Sequence[str]) -> None:
        """Make every state along a known way one to search from."""
        leads, stand = self._first, self._root
        for action in actions:
            unlisted = Lead(stand, action, Prospect(action, stand.node.place), 0)
            if not (found := self._visit(next((each for each in leads if each.action == action), unlisted), True)):
                return
            stand, leads = found

    def step(self) -> None:
        self.effort += 1
        if lead := self._next():
            found = self._visit(lead, self._walking > 0)
            self._walk = found[1] if found and self._walking else []

    def _next(self) -> Lead | None:
        random = self._random
        if self._promising:
            self._walking = 0
            return self._promising.pop()
        if self._walk and self._walking > 1:
            self._walking -= 1
            return random.choice(self._walk)
        self._walking = 0
        if self._discoveries and random.random() < 0.5:
            return heappop(self._discoveries)[-1]
        scores = sorted((score for score, level in self._levels.items() if any(level.queues)), reverse=True)
        if scores and random.random() < 0.995:
            levels = [self._levels[score] for score in scores]
            [level] = random.choices(
                levels, [0.5**rank / (100 + each.effort) ** 1.5 for rank, each in enumerate(levels)]
            )
            level.effort += 1
            [queue] = random.choices(level.queues, [w * bool(q) for w, q in zip((4, 5, 1), level.queues, strict=True)])
            return heappop(queue)[-1]
        # Some things come only by waiting, by chance or by trying again, and none of those is new.
        self._walking, self.walked = _WALK, self.walked + _WALK
        stand = max(random.choices(self._stands or [self._root], k=3), key=lambda each: each.node.score)
        self._game.restore(stand.snapshot)
        leads = self._leads(stand, Effort.THRIFTY)
        return random.choice(leads) if leads else None

    def _visit(self, lead: Lead, regardless: bool) -> tuple[Stand, list[Lead]] | None:
        game, (before, snapshot, name), prospect = self._game, lead.start, lead.prospect
        game.restore(snapshot)
        try:
            turn = game.step(lead.action)
        except NotAMove:
            return None
        node = Node(
            before,
            lead.action,
            prospect.words,
            turn.score or 0,
            before.depth + 1,
            prospect.place,
            before.flags.symmetric_difference(prospect.flags) if prospect.flags else before.flags,
            before.character + lead.fit,
            turn.end == "won",
        )
        worth_it = turn.end in ("open", "won", "ended") or node.score > before.score
        if worth_it and (node.merit > self.best.merit or not self.best.parent):
            if node.score > self.best.score:
                self.improved_at, self.walked = self.effort, 0
            self.best = node
        if turn.end != "open" or node.depth >= 10 * game.info.step_limit:
            return None
        if name and (there := turn.state.get("place")) and there != name:
            self.ways[name].setdefault(there, lead.action)
        self._scenes.follow(Turn("", {"place": name}), turn)
        stale = node.score != before.score and self._novelty(node.score, prospect, node.flags) is None
        if stale and not regardless:
            return None
        stand = Stand(node, game.snapshot(), turn.state.get("place"))
        if not self._walking and turn.state.get("input") != "key":
            slot = len(self._stands) if len(self._stands) < _MOST_QUEUED else self._random.randrange(_MOST_QUEUED)
            self._stands[slot : slot + 1] = [stand]
        return stand, self._offer(stand, turn, lead.eager)

    def _leads(self, stand: Stand, effort: Effort) -> list[Lead]:
        prospects = self._game.prospects(effort)
        words = [each.words for each in prospects]
        return [Lead(stand, self._game.action_for(words, n), each, 0) for n, each in enumerate(prospects)]

    def _offer(self, stand: Stand, turn: Turn, eager: bool) -> list[Lead]:
        stuck, draw = min((self.effort - self.improved_at) / _STUCK, 1), self._random.random()
        effort = Effort.EAGER if eager else Effort.THRIFTY
        effort = Effort.THOROUGH if draw < _THOROUGH * stuck else Effort.WILD if draw > 1 - _WILD * stuck else effort
        node, leads = stand.node, self._leads(stand, effort)
        if self._fits:
            fits = self._fits(self._scenes.of(turn), [lead.prospect.words for lead in leads])
            leads = [lead._replace(fit=fit) for lead, fit in zip(leads, fits, strict=True)]
        self._random.shuffle(leads)
        for lead in sorted(leads, key=lambda lead: -lead.fit):
            words, place, flips, _, promising = lead.prospect
            flags = node.flags.symmetric_difference(flips) if flips else node.flags
            if promising and self._beats(node.score, place, words, self._progress(flags)):
                self._promising.append(lead._replace(eager=True))
            elif (novelty := self._novelty(node.score, lead.prospect, flags)) is not None:
                progress = self._progress(flags) + 2 * (node.character + lead.fit)
                self._queue(lead, novelty, progress)
        return leads

    def _novelty(self, score: float, prospect: Prospect, flags: frozenset[int]) -> Novelty | None:
        """A state is new only once."""
        words, place, _, sights, _ = prospect
        level, shown = self._levels[score], flags.union(sights, (place,))
        unseen, brought = shown - level.seen, flags - level.carried[place]
        level.seen |= unseen
        level.carried[place] |= brought
        record = (progress := self._progress(flags)) > level.records.get(place, 0)
        if record:
            level.records[place] = progress
        if any(each > 0 and each not in self._ever for each in unseen):
            self._ever |= unseen
            # A command that has something new to show every time is showing noise.
            self._discovered[place, words] += 1
            return Novelty.EVER if self._discovered[place, words] <= _MOST_DISCOVERIES else Novelty.REARRANGED
        if any(each > 0 or each not in flags for each in unseen):
            return Novelty.AT_SCORE
        if record or any(each > 0 for each in brought):
            return Novelty.IN_PLACE
        return Novelty.REARRANGED if brought else None

    def _beats(self, score: float, place: int, words: str, progress: float) -> bool:
        """Points are taken at once by the first state that can, and by any that comes better equipped."""
        if better := progress > self._promised.get((score, place, words), -1):
            self._promised[score, place, words] = progress
        return better

    def _progress(self, flags: frozenset[int]) -> float:
        return sum(map(self._worth.__getitem__, flags))

    def _queue(self, lead: Lead, novelty: Novelty, progress: float) -> None:
        node = lead.start.node
        queues = self._levels[node.score].queues
        if novelty is Novelty.EVER:
            queue, rank, lead = self._discoveries, -node.score * 1000 - progress, lead._replace(eager=True)
        elif novelty is Novelty.REARRANGED or (novelty is Novelty.IN_PLACE and self._random.random() < 0.03):
            queue, rank = queues[2], self._random.random()
        else:
            queue, rank = queues[novelty is Novelty.IN_PLACE], -progress
        heappush(queue, (rank, node.depth, next(self._order), lead))
        if len(queue) > _MOST_QUEUED:
            queue[:] = nsmallest(_MOST_QUEUED // 2, queue)
        if len(self._levels) > _MOST_LEVELS:
            del self._levels[min(self._levels)]
