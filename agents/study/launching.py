"""From a study file to a version in the log. Every game and agent is tried before anyone is let in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agents import library as agent_library
from agents.advice import ready_to_advise
from agents.base import Agent, CannotPlay
from agents.lanes import ready
from common.errors import ParlourError
from common.progress import Progress, silent
from db.log import Log
from db.settings.reading import mistake
from db.studies import versions
from db.studies.plan import Design
from db.studies.reading import read_plan
from db.studies.versions import Version
from db.studies.withdrawal import finish_erasing
from games import library
from games.base import GameInfo


def launch(log: Log, path: Path, pilot: bool = False, progress: Progress = silent) -> tuple[Version, bool]:
    """The file's version, and whether it is new. The classifier, if it is needed, stays loaded while this lives."""
    plan, text = read_plan(path)

    @contextmanager
    def at(*key: str | int) -> Iterator[None]:
        try:
            yield
        except ParlourError as error:
            raise mistake(path, key, error) from None

    games: dict[str, GameInfo] = {}
    for index, block in enumerate(plan.blocks):
        with at("blocks", index, "game"):
            beside = path.parent / Path(block.game).expanduser()
            name = str(beside) if not library.has(block.game.casefold()) and beside.exists() else block.game
            with library.load(name) as game:
                game.reset(0)
                games[block.game] = game.info

    exact: dict[str, str] = {}

    def pinned(name: str, game: GameInfo) -> Agent:
        if name.casefold().startswith("twin:"):
            raise ParlourError("A twin is one person's data, which a study cannot show to others. Use their group.")
        try:
            agent = agent_library.load(log, name, game)
        except CannotPlay as error:
            raise ParlourError(f"{error} To keep agents out of that game, give its block solo = true.") from None
        if agent.heavy:
            raise ParlourError(f"Every seat would have to load torch for {agent.name}. Use a lighter agent.")
        agent.prepare(progress)
        exact[name] = agent.exact_name
        return agent

    for index, condition in enumerate(plan.conditions):
        for info in (games[block.game] for block in plan.blocks_in(condition) if not block.solo):
            with at("conditions", index, "alongside"):
                ready([pinned(name, info) for name in condition.alongside], info)
            with at("conditions", index, "advice"):
                if condition.advice:
                    ready_to_advise(pinned(condition.advice, info), info)

    finish_erasing(log)
    design = Design(plan=plan, games={name: (g.name, g.fingerprint) for name, g in games.items()}, agents=exact)
    return versions.launch(log, design, text, pilot)
