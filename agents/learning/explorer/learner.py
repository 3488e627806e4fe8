"""Several searches side by side, which share their best route."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agents.lanes import Lane
from agents.learning.base import WORKERS, Learner
from agents.learning.explorer.player import Pathfinder
from agents.learning.explorer.route import Leg, shortened, walk
from agents.learning.explorer.search import Search
from agents.learning.shelf import Saved
from analysis.traits.labeller import Labeller
from common.progress import Progress
from db.records import Episode
from games import library
from games.seeds import stream

ROUND = 40
"""Steps of each search between two looks at the others."""
_LEAST_PATIENCE, _MOST_EFFORT = 4000, 25_000
"""A search starts again once it has gone without points for this long, and for as long as it took to win its last.
The limit on its effort is what keeps memory flat."""


class Explorer(Learner):
    AVERAGED = False

    def __init__(self, saved: Saved, progress: Progress) -> None:
        super().__init__(saved)
        self._random, self._label = stream(saved.seed, f"explorer from {saved.steps}"), Labeller(progress)
        self._games = [library.load(saved.game) for _ in range(WORKERS + 1)]
        self._pool, self._liked = ThreadPoolExecutor(WORKERS), set[str]()
        fits = self._fits if self.recipe.character else None
        self._searches = [
            Search(game, saved.seed, stream(saved.seed, f"search {n} from {saved.steps}"), fits)
            for n, game in enumerate(self._games[1:])
        ]
        self._route = [Leg(*leg) for leg in saved.learnt.get("route", ())]
        self._merit = tuple(saved.learnt.get("merit", ()))
        self._to_follow = [[leg.action for leg in self._route] for _ in self._searches]

    def advance(self, most_steps: int) -> list[Episode]:
        shares = [min(ROUND, (most_steps + n) // WORKERS) for n in range(WORKERS)]
        list(self._pool.map(_work, self._searches, self._to_follow, shares))
        self.saved.steps += sum(shares)
        best = max((search.best for search in self._searches), key=lambda node: node.merit)
        if better := best.merit > self._merit and best.depth > 0:
            self._merit, game = best.merit, self._games[0]
            self._route = list(walk(game, game.reset(self.saved.seed), [node[1:3] for node in best.line()]))
        self._to_follow = [self._start_for(search) for search in self._searches]
        return [self._played()] if better else []

    def finish(self, hurried: Callable[[], bool]) -> list[Episode]:
        game, before = self._games[0], len(self._route)
        if game.info.options == "searched" and any(leg.reward for leg in self._route):
            self._route = shortened(game, self.saved.seed, self._route, self._liked, hurried)
        if len(self._route) == before:
            return []
        self._merit = (*self._merit[:-1], -len(self._route))
        return [self._played()]

    def checkpoint(self) -> dict[str, Any]:
        ways = self.saved.learnt.get("ways", {})
        for search in self._searches:
            for place, exits in search.ways.items():
                ways[place] = exits | ways.get(place, {})
        self.saved.learnt = {"route": [tuple(leg) for leg in self._route], "merit": self._merit, "ways": ways}
        return {}

    def close(self) -> None:
        self._pool.shutdown()
        for game in self._games:
            game.close()

    def _start_for(self, search: Search) -> list[str]:
        """The best route may have spent something that it needs later, so a search that is stuck gives up its end."""
        waited = search.effort - search.improved_at + 2 * search.walked
        stuck = waited > max(_LEAST_PATIENCE, search.improved_at)
        if not stuck and search.effort < _MOST_EFFORT:
            return []
        search.restart()
        kept = self._random.choice((0, self._random.random(), self._random.random(), 1)) if stuck else 1
        return [leg.action for leg in self._route[: round(kept * len(self._route))]]

    def _played(self) -> Episode:
        self.checkpoint()
        lane = Lane.begin(Pathfinder(self.saved), self._games[0], self.saved.seed)
        lane.finish()
        lane.episode.agent, lane.episode.block = self.provenance["agent"], self.provenance["block"]
        return lane.episode

    def _fits(self, scene: str, options: list[str]) -> list[float]:
        fits = [self.recipe.character.fit(shown) for shown in self._label(scene, options)]
        self._liked.update(words for words, fit in zip(options, fits, strict=True) if fit > 0)
        return fits


def _work(search: Search, known: list[str], steps: int) -> None:
    search.follow(known)
    for _ in range(steps):
        search.step()
