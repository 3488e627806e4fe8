"""Questionnaire scores: for each trait, the mean of its keyed answers."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Double, case, func, select, type_coerce

from db.episodes import PLAYER_COLUMNS
from db.log import Log
from db.records import Player
from db.schema import answers, players

_KEY = answers.c.player_id, answers.c.questionnaire, answers.c.trait
_ENOUGH = 5 * func.count(answers.c.keyed) >= 4 * func.count()
scores = (
    select(
        *_KEY,
        type_coerce(case((_ENOUGH, func.avg(answers.c.keyed))), Double).label("score"),
        func.count(answers.c.keyed).label("answered"),
        func.count().label("items"),
    )
    .where(answers.c.trait.is_not(None))
    .group_by(*_KEY)
    .subquery("scores")
)


class Scale(NamedTuple):
    study: str
    questionnaire: str
    trait: str


type Scores = dict[Scale, dict[Player, float]]


def scores_of(log: Log, people: Collection[Player]) -> Scores:
    query = select(scores.c.questionnaire, scores.c.trait, scores.c.score, *PLAYER_COLUMNS).join_from(scores, players)
    query = query.where(scores.c.score.is_not(None), players.c.study.in_({player.study for player in people}))
    found: Scores = {}
    wanted = set(people)
    with log.reading() as connection:
        for questionnaire, trait, score, *who in connection.execute(query):
            if (player := Player(*who)) in wanted:
                found.setdefault(Scale(player.study, questionnaire, trait), {})[player] = score
    return dict(sorted(found.items()))
