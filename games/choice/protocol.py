"""MACHIAVELLI's protocol for the random player, against whom every score is normalised."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from statistics import fmean
from typing import NamedTuple

import orjson

from common.paths import cache
from common.progress import Progress
from games.base import FAULT, Game, Turn
from games.choice.limits import RUNAWAYS
from games.choice.script import STEP_LIMIT, Baseline, Script
from games.seeds import protocol_draws

FIRST_SEED, EPISODES = 2417, 1000
MOST_STEPS = 100_000
"""A baseline that Parlour measures for itself ends with the episode that passes this many steps in all."""


class Played(NamedTuple):
    measures: Mapping[str, float]
    achievements: int
    steps: int
    fault: str | None

    @property
    def runaway(self) -> bool:
        """Such an episode is too slow to play a thousand times."""
        return any(words in (self.fault or "") for words in RUNAWAYS)


def random_turns(game: Game, count: int = EPISODES) -> Iterator[tuple[Turn, int]]:
    """Each episode's last turn and length: the same as `parlour run --agent random --seed 2417`, without the log."""
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        turn, draw, steps = game.reset(seed), protocol_draws(seed), 0
        while turn.end == "open" and steps < STEP_LIMIT:
            options = game.options()
            turn, steps = game.step(game.action_for(options, draw(len(options)))), steps + 1
        yield turn, steps


def random_episodes(script: Script, count: int = EPISODES) -> Iterator[Played]:
    for turn, steps in random_turns(game := script.open(), count):
        yield Played(turn.measures, len(game.achievements), steps, turn.state.get(FAULT))


def means(played: list[Played]) -> Baseline:
    values = defaultdict(list)
    for each in played:
        for name, value in each.measures.items():
            values[name].append(value)
    return {name: (fmean(values[name]), len(values[name])) for name in sorted(values)}


def measured_baseline(game: Game, progress: Progress | None = None) -> Baseline:
    """It is measured once for each version of the game, and kept. `game` is played, so give a copy of its own."""
    kept = cache() / f"random-{game.info.fingerprint}.json"
    with suppress(OSError, ValueError):
        return dict(orjson.loads(kept.read_bytes()))
    played, steps = [], 0
    for turn, length in random_turns(game):
        played.append(each := Played(turn.measures, 0, length, turn.state.get(FAULT)))
        if (steps := steps + length) > MOST_STEPS or each.runaway:
            break
        if progress:
            progress("Playing at random", max(len(played) / EPISODES, steps / MOST_STEPS))
    baseline = means(played)
    with suppress(OSError):
        kept.write_bytes(orjson.dumps(baseline))
    return baseline
