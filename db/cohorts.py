"""Choosing whose play an analysis counts, and saying who is left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import batched
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from common.errors import ParlourError, quoted
from db import schema
from db.episodes import PLAYER_COLUMNS, is_player, text_of
from db.records import Player
from db.schema import enrolments, episodes, imports, players, steps
from games.base import GameInfo

PILOT = ".pilot"
"""Ends the name under which a study is tried out."""
INCLUDES = {
    "alongside": "played alongside agents",
    "advice": "played with advice on screen",
    "simulated": "played by simulated people",
    "agents": "played by agents",
}


@dataclass(frozen=True)
class Selection:
    """By default, real people who played solo."""

    study: str | None = None
    condition: str | None = None
    include: tuple[str, ...] = ()
    version: int | None = None

    def __post_init__(self) -> None:
        for word in self.include:
            if word not in INCLUDES:
                raise ParlourError(f"--include does not know {quoted(word)}. Choose from: {', '.join(INCLUDES)}.")


class Round(NamedTuple):
    episode_id: int
    player_id: int
    won: bool


@dataclass
class Cohort:
    players: dict[int, Player] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """Reason -> number of episodes."""
    versions: dict[int, int | None] = field(default_factory=dict)
    """Player id -> the version of their study."""


def check_study(connection: Connection, study: str | None) -> None:
    if study is None:
        return
    studies = connection.scalars(select(players.c.study).distinct().where(players.c.study != "")).all()
    studies = list({*studies, *connection.scalars(select(schema.studies.c.name))})
    if study not in studies:
        known = f"The log has: {', '.join(sorted(studies)[:20])}." if studies else "The log has no studies."
        raise ParlourError(f"There is no study {quoted(study)}. {known}")


def choose(
    connection: Connection, game: GameInfo, selection: Selection, player: Player | None = None, up_to: int | None = None
) -> Cohort:
    """`player` and `up_to` narrow it to one player, and to episodes up to that number."""
    check_study(connection, selection.study)
    facts = "id", "player_id", "end", "steps", "company", "condition", "fingerprint", "practice", "seed"
    origin = enrolments.c.version, imports.c.fingerprint.label("file")
    query = (
        select(*(episodes.c[name] for name in facts), *origin, *PLAYER_COLUMNS)
        .select_from(episodes.join(players).outerjoin(imports).outerjoin(enrolments))
        .where(episodes.c.game == game.name)
        .order_by(episodes.c.id)
    )
    if selection.study is not None:
        query = query.where(players.c.study == selection.study)
    if player is not None:
        query = query.where(is_player(player))
    if up_to is not None:
        query = query.where(episodes.c.id <= up_to)
    rows = connection.execute(query).all()

    include = set(selection.include)
    if selection.study is not None and all(row.kind != "person" for row in rows):
        include.add("simulated")
    if selection.condition is not None and selection.condition not in (known := {row.condition for row in rows}):
        there = ", ".join(sorted(known - {None})) or "none"
        raise ParlourError(f"Nobody played in the condition {quoted(selection.condition)}. Conditions here: {there}.")

    cohort = Cohort()
    study_of_file: dict[str, str] = {}
    for episode_id, player_id, end, moves, company, condition, fingerprint, practice, seed, version, file, *who in rows:
        kind, _, study, _ = who
        needs = [{"agent": "agents"}.get(kind, kind), company]
        if selection.condition not in (None, condition):
            reason = "in another condition"
        elif selection.version not in (None, version):
            reason = "in another version of the study"
        elif study.endswith(PILOT) and selection.study is None and player is None:
            reason = "in a pilot (name it with --study)"
        elif practice:
            reason = "played for practice"
        elif lacking := [word for word in needs if word in INCLUDES and word not in include]:
            reason = f"{INCLUDES[lacking[0]]} (--include {lacking[0]})"
        elif fingerprint != game.fingerprint:
            reason = "played on another version of the game"
        elif not moves:
            reason = "with no move"
        elif seed is None and game.options == "searched":
            reason = "taken over from a game that has been erased"
        elif file and study_of_file.setdefault(file, study) != study:
            reason = "from a file that another study holds too"
        else:
            if player_id not in cohort.players:
                cohort.players[player_id] = Player(*who)
                cohort.versions[player_id] = version
            cohort.rounds.append(Round(episode_id, player_id, end == "won"))
            continue
        cohort.left_out[reason] += 1
    return cohort


def moves_of(connection: Connection, rounds: Sequence[Round]) -> Iterator[Sequence[Any]]:
    """Batches of (episode id, state, action, answer), with each episode's moves together and in order."""
    query = select(steps.c.episode_id, steps.c.state, steps.c.action, text_of(steps.c.answer_id))
    for some in batched(rounds, 2000, strict=False):
        wanted = steps.c.episode_id.in_([each.episode_id for each in some])
        yield connection.execute(query.where(wanted).order_by(steps.c.episode_id, steps.c.step)).all()
