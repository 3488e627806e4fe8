"""From an experiment's file to its cells, with every name checked before any work begins."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeGuard

from agents import library as agent_library
from agents.base import Agent
from agents.baselines import Follower
from agents.experiments.cell import Job
from agents.experiments.plan import Plan
from agents.learning.recipe import EXPRESSIVE, Recipe, names_a_learner, read_recipe
from agents.personalities.agent import Personality
from analysis.experiments.lexicon import read_lexicon
from analysis.traits import weights
from common.errors import ParlourError, quoted
from db.experiments import Cell, Contestant, Grid
from db.log import Log
from db.names import checked_name
from db.settings.reading import mistake, read_settings
from games import library
from games.base import GameInfo
from games.seeds import MAX_SEED

MOST_CELLS = 100_000


class Experiment(NamedTuple):
    grid: Grid
    file: str
    jobs: list[Job]


def read_experiment(log: Log, path: Path) -> Experiment:
    plan, text = read_settings(path, Plan)
    with _blaming(path, "games"):
        games = _games(plan.games, path.parent)
    with _blaming(path, "seeds"):
        _distinct([str(seed) for seed in plan.seeds])
        if len(games) * len(plan.agents) * len(plan.seeds) > MOST_CELLS:
            raise ParlourError(f"With these games and agents, that is more than {MOST_CELLS:,} cells.")
    with _blaming(path, "agents"):
        plan.agents = [_beside(path.parent, name) for name in plan.agents]
        entrants = [_entrants(log, plan, game) for game in games]
        agents = list(map(_contestant, entrants[0]))
        _distinct([each.name for each in agents])
    with _blaming(path, "baseline"):
        named = plan.baseline and _contestant(_entrant(log, plan, _beside(path.parent, plan.baseline), games[0])).name
        baseline = named or next((each.name for each in agents if not each.leaning), agents[0].name)
        if baseline not in (each.name for each in agents):
            raise ParlourError(f"{quoted(baseline)} is not among the agents.")
    with _blaming(path, "walkthroughs"):
        guided = {game.name: (game, Follower().ready_for(game)) for game in _games(plan.walkthroughs, path.parent)}
        guided |= {game.name: (game, Follower().ready_for(game)) for game in games if Follower().plays(game)}
    if not plan.steps and any(each.learner for each in agents):
        raise mistake(path, ["steps"], "Say how many steps a learner trains for, as in steps = 10000.")
    if plan.seed_offset + (max(plan.seeds) + 1) * plan.episodes > MAX_SEED and not all(a.learner for a in agents):
        raise mistake(path, ["seeds"], f"An episode's seed would be above {MAX_SEED}. Give lower seeds.")

    lexicon = plan.lexicon and str((path.parent / Path(plan.lexicon).expanduser()).absolute())
    if lexicon:
        with _blaming(path, "lexicon"):
            read_lexicon(lexicon)

    labelled = plan.traits
    if labelled is None:
        labelled = bool(plan.walkthroughs) or any(_has_personality(each) for each in entrants[0])
    jobs = [
        _job(plan, game, entrant, seed, labelled)
        for seed in plan.seeds
        for game, players in zip(games, entrants, strict=True)
        for entrant in players
    ]
    guides = [_guide(game, follower, labelled) for game, follower in guided.values()]
    grid = Grid(
        plan.name or checked_name(path.stem, "experiment's name"),
        {game.name: game.options for game in games},
        agents,
        baseline,
        [job.cell for job in jobs],
        [job.cell for job in guides],
        plan.steps,
        lexicon,
        labelled,
    )
    return Experiment(grid, text, [*guides, *jobs])


@contextmanager
def _blaming(path: Path, key: str) -> Iterator[None]:
    try:
        yield
    except ParlourError as error:
        raise mistake(path, [key], error) from None


def _distinct(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        raise ParlourError(f"{quoted(next(name for name in names if names.count(name) > 1))} is given twice.")


def _beside(folder: Path, agent: str) -> str:
    return str(folder / Path(agent).expanduser()) if agent.casefold().endswith(".py") else agent


def _games(names: Sequence[str], folder: Path) -> list[GameInfo]:
    """A path is taken from the file's own folder, and * stands for any part of an installed game's name."""
    found: list[GameInfo] = []
    for name in names:
        if "*" in name:
            if not (like := [each.name for each in library.installed() if fnmatchcase(each.name, name.casefold())]):
                raise ParlourError(f"No installed game matches {quoted(name)}. `parlour games` lists them.")
            found += map(library.find, like)
        else:
            beside = not library.has(name.casefold()) and (folder / name).exists()
            found.append(library.find(str(folder / name) if beside else name))
    _distinct([game.name for game in found])
    return found


def _entrants(log: Log, plan: Plan, game: GameInfo) -> list[Agent | Recipe]:
    """Learners that are compared must have the same candidates."""
    entrants = [_entrant(log, plan, name, game) for name in plan.agents]
    if plan.candidates or not any(_is_drrn(each) and each.character for each in entrants):
        return entrants
    return [each._replace(candidates=EXPRESSIVE) if _is_drrn(each) else each for each in entrants]


def _is_drrn(entrant: Agent | Recipe) -> TypeGuard[Recipe]:
    return isinstance(entrant, Recipe) and entrant.learner == "drrn"


def _entrant(log: Log, plan: Plan, name: str, game: GameInfo) -> Agent | Recipe:
    if not names_a_learner(name):
        return agent_library.load(log, name, game).portable()
    if game.options == "implied":
        raise ParlourError(f"{quoted(name)} learns stories and choice games, not {game.name}.")
    return read_recipe(name, plan.candidates if read_recipe(name).learner == "drrn" else None)


def _has_personality(entrant: Agent | Recipe) -> bool:
    return bool(entrant.character) if isinstance(entrant, Recipe) else entrant.labels


def _contestant(entrant: Agent | Recipe) -> Contestant:
    character = entrant.character if isinstance(entrant, Recipe | Personality) else ()
    leaning = character[0][:2] if len(character) == 1 else None
    if isinstance(entrant, Recipe):
        return Contestant(str(entrant), entrant.method, entrant.learner, leaning)
    return Contestant(entrant.name, entrant.blurb, None, leaning)


def _job(plan: Plan, game: GameInfo, entrant: Agent | Recipe, seed: int, labelled: bool) -> Job:
    if isinstance(entrant, Recipe):
        version = weights.version(weights.in_use()) if entrant.character else None
        cell = _cell(game, str(entrant), seed, entrant.candidates, version, plan.steps)
        return Job(cell, entrant, plan.steps or 0, range(seed, seed + 1), None, labelled)
    first = plan.seed_offset + seed * plan.episodes
    seeds = [entrant.script.seed] * plan.episodes if entrant.script else range(first, first + plan.episodes)
    limit = None if game.options == "implied" else plan.max_steps
    labels = weights.version(weights.in_use()) if entrant.labels else None
    cell = _cell(game, entrant.name, seed, entrant.edition, labels, seeds[0], plan.episodes, limit)
    return Job(cell, entrant, 0, seeds, limit, labelled)


def _guide(game: GameInfo, follower: Agent, labelled: bool) -> Job:
    assert follower.script
    seed = follower.script.seed
    cell = _cell(game, follower.name, seed, list(follower.script.actions), labelled)
    return Job(cell, follower, 0, range(seed, seed + 1), None, labelled)


def _cell(game: GameInfo, agent: str, seed: int, *deciding: object) -> Cell:
    key = sha256(repr((game.name, game.fingerprint, agent, seed, *deciding)).encode()).hexdigest()[:16]
    return Cell(key, game.name, agent, seed)
