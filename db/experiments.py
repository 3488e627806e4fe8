"""Experiments in the log: their grids, and each cell with its episodes."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

from orjson import dumps, loads
from sqlalchemy import Connection, delete, insert, null, select, update

from common.errors import ParlourError, quoted
from db.episodes import text_of
from db.log import Log
from db.recording import write_parcel
from db.records import Player, now, words_of
from db.schema import cells, episodes, experiments, players, steps, studies
from games.base import End, State


class Cell(NamedTuple):
    key: str
    game: str
    agent: str
    seed: int


class Contestant(NamedTuple):
    name: str
    method: str
    """What every result of its must say."""
    learner: str | None
    leaning: tuple[str, int] | None
    """Its trait and pole, if it has just one."""


class Grid(NamedTuple):
    """An experiment as its file last described it. Cells of earlier descriptions stay in the log, uncounted."""

    name: str
    games: dict[str, str]
    """Name -> shown, searched or implied, as its options are."""
    agents: list[Contestant]
    baseline: str
    cells: list[Cell]
    walkthroughs: list[Cell]
    steps: int | None
    lexicon: str | None
    labelled: bool = False


class Outcome(NamedTuple):
    failure: str | None
    episodes: range
    facts: dict[str, Any]


class Played(NamedTuple):
    id: int
    end: End
    steps: int
    score: float | None
    state: State
    measures: dict[str, float]


class Deed(NamedTuple):
    episode_id: int
    place: str | None
    words: str
    traits: dict[str, int] | None
    """None if it was not labelled."""


def register(log: Log, grid: Grid, file: str) -> None:
    body = _written(grid)
    with log.writing() as connection:
        people = select(players.c.id).where(players.c.study == grid.name, players.c.kind != "agent").limit(1)
        if connection.scalar(people) or connection.scalar(select(studies.c.name).where(studies.c.name == grid.name)):
            raise ParlourError(f"{quoted(grid.name)} is the name of a study. Give the experiment another name.")
        known = update(experiments).where(experiments.c.name == grid.name).values(file=file, grid=body)
        if not connection.execute(known).rowcount:
            connection.execute(insert(experiments).values(name=grid.name, file=file, grid=body))


def names(log: Log) -> list[str]:
    with log.reading() as connection:
        return list(connection.scalars(select(experiments.c.name).order_by(experiments.c.name)))


def grid_of(log: Log, name: str) -> Grid:
    with log.reading() as connection:
        return _read(connection.execute(select(experiments.c.grid).where(experiments.c.name == name)).scalar_one())


def _written(grid: Grid) -> str:
    return dumps(grid._asdict(), default=list).decode()


def _read(body: str) -> Grid:
    data = loads(body)
    agents = [Contestant._make((*rest, leaning and tuple(leaning))) for *rest, leaning in data["agents"]]
    return Grid(
        **data | {"agents": agents} | {key: list(map(Cell._make, data[key])) for key in ("cells", "walkthroughs")}
    )


def outcomes(log: Log, name: str) -> dict[str, Outcome]:
    """By key. A cell that has not ended has none."""
    with log.reading() as connection:
        rows = connection.execute(select(cells).where(cells.c.experiment == name)).all()
    return {
        row.key: Outcome(row.failure, range(first := row.first_episode or 0, first + row.episodes), loads(row.facts))
        for row in rows
    }


def record(log: Log, name: str, cell: Cell, result: tuple[bytes, dict[str, Any]] | str) -> None:
    """A sealed parcel with its facts, or why there is none. A cell enters whole, and once, whoever else has run it."""
    with log.writing() as connection:
        this = (cells.c.experiment == name) & (cells.c.key == cell.key)
        connection.execute(delete(cells).where(this, cells.c.failure.is_not(None)))
        if connection.scalar(select(cells.c.key).where(this)):
            return
        row = {"experiment": name, **cell._asdict(), "finished": now()}
        if isinstance(result, str):
            row |= {"failure": result, "episodes": 0, "facts": "{}"}
        else:
            ids = write_parcel(connection, result[0], Player("agent", cell.agent, name))
            row |= {"first_episode": ids.start, "episodes": len(ids), "facts": dumps(result[1]).decode()}
        connection.execute(insert(cells).values(row))


def forget(connection: Connection, agent: str) -> None:
    """Once an agent's episodes are erased, take its cells and its name out of every experiment. A namesake whose
    episodes remain keeps both."""
    remains = select(episodes.c.id).where(episodes.c.id == cells.c.first_episode).exists()
    connection.execute(delete(cells).where(cells.c.agent == agent, ~remains))
    kept = select(cells.c.experiment).where(cells.c.agent == agent)
    others = select(experiments.c.name, experiments.c.grid).where(experiments.c.name.not_in(kept))
    for name, body in connection.execute(others).all():
        grid = _read(body)
        if len(agents := [each for each in grid.agents if each.name != agent]) < len(grid.agents):
            baseline = grid.baseline if grid.baseline != agent else next((each.name for each in agents), "")
            grid = grid._replace(agents=agents, baseline=baseline, cells=[c for c in grid.cells if c.agent != agent])
            values = {"file": "# Erased, since it named somebody who has withdrawn.\n", "grid": _written(grid)}
            connection.execute(update(experiments).where(experiments.c.name == name).values(values))


def played(connection: Connection, ids: range) -> list[Played]:
    columns = (episodes.c[name] for name in ("id", "end", "steps", "score", "final_state", "measures"))
    query = select(*columns).where(episodes.c.id.between(ids.start, ids.stop - 1)).order_by(episodes.c.id)
    return [Played._make((*row[:4], *map(loads, row[4:]))) for row in connection.execute(query)]


def deeds(connection: Connection, ids: Sequence[int], numbered: bool) -> Iterator[Deed]:
    """The moves of some episodes. `numbered` says that an action may be an option's number."""
    offered = text_of(steps.c.options_id) if numbered else null()
    query = select(steps.c.episode_id, steps.c.state, steps.c.action, steps.c.notes, offered)
    for some in batched(ids, 1000, strict=False):
        for episode_id, state, action, notes, options in connection.execute(
            query.where(steps.c.episode_id.in_(some))
        ).all():
            state, notes = loads(state), loads(notes or "{}")
            if "aside" not in notes:
                words = words_of(action, options and loads(options), state)
                yield Deed(episode_id, state.get("place"), words, notes.get("traits"))
