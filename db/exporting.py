"""Exporting a snapshot of the log as tidy tables."""

import csv
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from orjson import OPT_APPEND_NEWLINE, dumps, loads
from sqlalchemy import ColumnElement, Connection, func, select

from common.errors import ParlourError, showable
from common.progress import Progress, silent
from db import schema
from db.cohorts import check_study
from db.export_layout import KEY, NUMBER_COLUMNS, SHEETS, STUDY_SHEETS, Sheet, codebook, inert
from db.log import Log
from db.names import counted
from games.number.game import NumberGame
from games.number.rules import QUESTION_WORDS, read_question


def export(
    log: Log, folder: Path, study: str | None = None, progress: Progress = silent, anonymous: bool = False
) -> str:
    """Write the tables into a new folder, which appears only once it is whole. Returns what to tell the user."""
    target = folder.resolve()
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir()) or target == Path.cwd()):
            raise ParlourError(f"{folder} is in use already. Name a new folder: an export overwrites nothing.")
        with log.reading() as connection:
            check_study(connection, study)
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".unfinished-export-", dir=target.parent) as scratch:
                draft = Path(scratch, "unfinished")
                draft.mkdir()
                sheets = [*SHEETS]
                if _write_study_files(connection, draft, study):
                    sheets += STUDY_SHEETS if anonymous else [*STUDY_SHEETS, KEY]
                counts = {
                    sheet.name: _write(draft, sheet, _batches(connection, sheet, study, progress)) for sheet in sheets
                }
                programs = select(func.count()).where(schema.players.c.kind == "agent", *_of(study))
                agents = connection.scalar(programs) or 0
                (draft / "codebook.md").write_text(codebook(study, sheets, counts), encoding="utf-8")
                for file in draft.iterdir():
                    with file.open("rb+") as written:
                        os.fsync(written.fileno())
                draft.replace(target)
    except OSError as error:
        raise ParlourError(f"Nothing was exported to {folder}: {error.strerror}.") from error
    nouns = {table[:-1]: count for table, count in counts.items() if table != KEY.name}
    nouns = {"participant": nouns.pop("participant") - agents} | ({"agent": agents} if agents else {}) | nouns
    what = ", ".join(counted(count, noun) for noun, count in nouns.items())
    key = " key.csv links participants to their outside ids: keep it apart." * (KEY.name in counts)
    return f"Exported {what} and a codebook to {showable(str(folder))}.{key}"


def _write_study_files(connection: Connection, folder: Path, study: str | None) -> bool:
    """Returns whether there were any."""
    stored = schema.versions.c
    query = select(stored.study, stored.version, stored.file)
    rows = connection.execute(query if study is None else query.where(stored.study == study)).all()
    for name, version, text in rows:
        (folder / f"study-{name}-{version}.toml").write_text(text, encoding="utf-8", newline="")
    return bool(rows)


def _of(study: str | None) -> list[ColumnElement[bool]]:
    return [] if study is None else [schema.players.c.study == study]


def _batches(connection: Connection, sheet: Sheet, study: str | None, progress: Progress) -> Iterator[Sequence[Any]]:
    chosen = _of(study)
    if chosen and sheet.order[0] is schema.steps.c.episode_id:
        # Left to itself, the planner reads every step in the log to keep them in order.
        chosen.append(
            sheet.order[0].in_(select(schema.episodes.c.id).join(schema.players).where(*chosen).correlate(None))
        )
    total = connection.scalar(select(func.count()).select_from(sheet.source).where(*chosen)) or 1
    query = select(*(column.value for column in sheet.columns)).select_from(sheet.source)
    done = 0
    query = query.where(*chosen).order_by(*sheet.order).execution_options(yield_per=5000)
    for rows in connection.execute(query).partitions():
        progress(f"Writing {sheet.name}", done / total)
        done += len(rows)
        yield _with_questions(sheet, rows) if sheet.derived else rows


def _with_questions(sheet: Sheet, rows: Iterable[Sequence[Any]]) -> list[tuple[Any, ...]]:
    game, action, state = (sheet.header.index(name) for name in ("game", "action", "state"))
    blank = (None,) * len(NUMBER_COLUMNS)

    def plain(row: Sequence[Any]) -> tuple[Any, ...]:
        question, bounds = read_question(row[action]), loads(row[state])
        return QUESTION_WORDS[question.sign], question.number, bounds["low"], bounds["high"]

    return [(*row, *(plain(row) if row[game] == NumberGame.info.name else blank)) for row in rows]


def _write(folder: Path, sheet: Sheet, batches: Iterable[Sequence[Any]]) -> int:
    header, count = sheet.header, 0
    with (
        (folder / f"{sheet.name}.csv").open("w", encoding="utf-8", newline="") as table,
        open(os.devnull if sheet is KEY else folder / f"{sheet.name}.jsonl", "wb") as exact,
    ):
        if sheet is KEY:
            os.fchmod(table.fileno(), 0o600)
        writer = csv.writer(table)
        writer.writerow(header)
        for rows in batches:
            count += len(rows)
            exact.writelines(dumps(dict(zip(header, row, strict=True)), option=OPT_APPEND_NEWLINE) for row in rows)
            writer.writerows(map(inert, rows))
    return count
