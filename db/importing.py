"""Importing rounds of the number game that were collected elsewhere."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from orjson import dumps
from sqlalchemy import Connection, select

from common.errors import ParlourError, quoted, showable
from common.progress import Progress, silent
from db import schema
from db.episodes import text_of
from db.log import Log
from db.names import checked_name, counted
from db.recording import insert_rows, reserve_ids, write
from db.records import Episode, Move, Player
from db.sheets import read_rows
from games.number.game import NumberGame, opening, reply
from games.number.rules import BIGGER, EQUAL, LARGEST_ASKED, YES, Candidates, Question

REQUIRED = "participant", "round", "question", "number", "answer"
OPTIONAL = "seconds", "step", "condition", "kind"
MOST_FAULTS = 1000

_SIGNS = {"bigger": BIGGER, ">": BIGGER, "equal": EQUAL, "=": EQUAL}
_ANSWERS = {"yes": True, "y": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}
_NOT_KNOWN = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")


class Asked(NamedTuple):
    step: int | None
    line: int
    question: Question
    yes: bool
    seconds: float | None
    condition: str | None


RoundKey = tuple[str, str]
Rounds = dict[RoundKey, list[Asked]]
Faults = list[tuple[int, str]]


@dataclass(frozen=True)
class Imported:
    study: str
    participants: int
    rounds: int
    moves: int
    rounds_there_already: int

    def __str__(self) -> str:
        what = f"{counted(self.rounds, 'round')} ({counted(self.moves, 'move')})"
        added = f"Imported {what} by {counted(self.participants, 'participant')} into the study '{self.study}'."
        skipped = f"Skipped {counted(self.rounds_there_already, 'round')} that the study '{self.study}' already has."
        return " ".join([added] * bool(self.rounds) + [skipped] * bool(self.rounds_there_already))


def import_file(log: Log, path: Path, study: str, encoding: str | None = None, progress: Progress = silent) -> Imported:
    """Add the file's rounds that the study lacks. If anything in the file is at fault, add nothing."""
    study = checked_name(study, "study's name")
    progress("Reading the file", 0)
    rounds, faults = _read(path, encoding)
    progress("Checking the answers", 0)
    faults += [fault for asked in rounds.values() if (fault := _contradiction(asked))]
    _refuse(path, faults)
    if not rounds:
        raise ParlourError(f"{path.name} has a header but no rows.")
    with log.writing() as connection:
        known = _known_rounds(connection, study)
        _refuse(
            path,
            [_clash(key, rounds[key], study) for key in rounds if key in known and known[key] != _gist(rounds[key])],
        )
        new = [key for key in rounds if key not in known]
        if new:
            [import_id] = reserve_ids(connection, schema.imports, 1)
            fingerprint = sha256(dumps(sorted((key, _gist(asked)) for key, asked in rounds.items()))).hexdigest()
            insert_rows(connection, schema.imports, [(import_id, fingerprint, showable(path.name))])
        for start in range(0, len(new), 2000):
            progress("Writing to the log", start / len(new))
            write(connection, [_episode(key, rounds[key], study, import_id) for key in new[start : start + 2000]])
    return Imported(
        study, len({name for name, _ in new}), len(new), sum(len(rounds[key]) for key in new), len(rounds) - len(new)
    )


def _read(path: Path, encoding: str | None) -> tuple[Rounds, Faults]:
    rounds: Rounds = {}
    faults: Faults = []
    for line, cells in read_rows(path, REQUIRED, OPTIONAL, encoding):
        if isinstance(cells, str):
            faults.append((line, cells))
        else:
            key = cells[0], _round_label(cells[1])
            try:
                if key not in rounds:
                    checked_name(key[0], "participant")
                    checked_name(key[1], "round")
                asked = _asked(line, *cells[2:])
                rounds.setdefault(key, []).append(asked)
            except ParlourError as error:
                faults.append((line, str(error)))
        if len(faults) > MOST_FAULTS:
            break
    for asked_in_round in rounds.values():
        if all(asked.step is not None for asked in asked_in_round):
            asked_in_round.sort()
    return rounds, faults


def _asked(
    line: int, question: str, number: str, answer: str, seconds: str, step: str, condition: str, kind: str
) -> Asked:
    if (sign := _SIGNS.get(question.casefold())) is None:
        raise ParlourError(f"The question is {quoted(question)}, not bigger or equal.")
    if (yes := _ANSWERS.get(answer.casefold())) is None:
        raise ParlourError(f"The answer is {quoted(answer)}, not yes or no.")
    if kind.casefold() in ("agent", "simulated"):
        raise ParlourError(f"The kind is {quoted(kind)}, and only people's rounds can be imported.")
    return Asked(
        _whole(step, "step") if step else None,
        line,
        Question(sign, _whole(number, "number")),
        yes,
        _seconds(seconds),
        checked_name(condition, "condition") if condition else None,
    )


@lru_cache(maxsize=4096)
def _whole(cell: str, column: str) -> int:
    if re.fullmatch(r"[1-9]\d{0,2}\.000", cell):
        raise ParlourError(f"The {column} {quoted(cell)} could be {cell[:-4]} or {cell[:-4]}000. Write it plainly.")
    grouped = re.fullmatch(r"([+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3}){1,2})(?:\.0+)?", cell)
    plain = grouped or re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0+)?", cell)
    if not plain:
        raise ParlourError(f"The {column} {quoted(cell)} is not a whole number up to {LARGEST_ASKED:,}.")
    return int(re.sub(r"[,'’\s]", "", plain[1]))


@lru_cache(maxsize=4096)
def _round_label(cell: str) -> str:
    """1, 01 and 1.0 are one round, since a spreadsheet turns any of them into another."""
    whole = re.fullmatch(r"(\d{1,9})(?:[.,]0{1,2})?", cell)
    return str(int(whole[1])) if whole else cell


def _seconds(cell: str) -> float | None:
    if cell.casefold() in _NOT_KNOWN:
        return None
    try:
        # Nobody thinks for a thousand seconds and groups the digits, so a comma is a decimal comma.
        seconds = float(cell.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ParlourError(f"The time {quoted(cell)} is not a number of seconds, 0 or more.")
    return seconds


def _contradiction(asked_in_round: list[Asked]) -> tuple[int, str] | None:
    left, previous = Candidates(), None
    for asked in asked_in_round:
        if previous and previous.yes and previous.question.sign == EQUAL:
            return asked.line, f"The round was already won on line {previous.line}."
        if previous and asked.step is not None and asked.step == previous.step:
            return asked.line, f"Step {asked.step} of this round is on line {previous.line} too."
        if previous and asked.condition and previous.condition and asked.condition != previous.condition:
            return asked.line, f"The condition differs from this round's on line {previous.line}."
        after = left.after(asked.question, asked.yes)
        if after is None:
            known = f"it is {left.low}" if left.size == 1 else f"it is from {left.low} to {left.high}"
            if asked.question.number in left.holes:
                known = f"it is not {asked.question.number}"
            source = "the earlier answers say" if previous else "the rules say"
            return (
                asked.line,
                f"'{asked.question}' cannot be answered {'yes' if asked.yes else 'no'}: {source} {known}.",
            )
        left, previous = after, asked
    return None


def _refuse(path: Path, faults: Faults) -> None:
    if faults:
        count = f"over {MOST_FAULTS} faults" if len(faults) > MOST_FAULTS else counted(len(faults), "fault")
        lines = [f"  line {line}: {fault}" for line, fault in sorted(faults)[:MOST_FAULTS]]
        raise ParlourError(f"Nothing was imported: {path.name} has {count}.", *lines)


def _gist(asked_in_round: Iterable[Asked]) -> list[tuple[str, bool]]:
    return [(str(asked.question), asked.yes) for asked in asked_in_round]


def _clash(key: RoundKey, asked: list[Asked], study: str) -> tuple[int, str]:
    there = f"The study {quoted(study)} already has round {key[1]} of {quoted(key[0])}, with other moves."
    return asked[0].line, f"{there} If these are other data, import them with another --study."


def _known_rounds(connection: Connection, study: str) -> dict[RoundKey, list[tuple[str, bool]]]:
    players, episodes, steps = schema.players.c, schema.episodes.c, schema.steps.c
    query = (
        select(players.name, episodes.round, steps.action, text_of(steps.answer_id))
        .select_from(schema.players.join(schema.episodes).join(schema.steps))
        .where(players.kind == "person", players.study == study, episodes.import_id.is_not(None))
        .order_by(players.name, episodes.id, steps.step)
    )
    known: dict[RoundKey, list[tuple[str, bool]]] = {}
    for name, label, action, answer in connection.execute(query):
        known.setdefault((name, label), []).append((action, answer == YES))
    return known


def _episode(key: RoundKey, asked_in_round: list[Asked], study: str, import_id: int) -> Episode:
    episode = Episode(
        player=Player("person", key[0], study),
        game=NumberGame.info.name,
        fingerprint=NumberGame.info.fingerprint,
        seed=None,
        turn=opening(),
        condition=next((asked.condition for asked in asked_in_round if asked.condition), None),
        import_id=import_id,
        round=key[1],
    )
    left = Candidates()
    for asked in asked_in_round:
        left = left.after(asked.question, asked.yes) or left
        episode.add(Move(episode.turn, str(asked.question), reply(asked.question, asked.yes, left), asked.seconds))
    return episode
