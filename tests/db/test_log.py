import json
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from common.errors import ParlourError
from db import recording, schema
from db.branches import Point, way_to
from db.episodes import load_match
from db.log import Log, LogError
from db.recording import MovedOn, save
from db.records import Player
from db.session import Session
from games.number.game import NumberGame

ADA = Player("person", "Ada")


def begin(log, *actions, **provenance):
    session = Session.begin(NumberGame(), ADA, 3, **provenance)
    for action in actions:
        session.commit_move(log, action, 1.5)
    return session


def resumed(log, episode_id):
    return Session.resume(log, NumberGame(), load_match(log, episode_id)[0])


def test_the_migrations_build_the_schema(log, sql):
    with log.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    assert sql("SELECT version_num FROM alembic_version") == [(schema.REVISION,)]


@pytest.mark.only_on("sqlite")
def test_the_file_is_private_and_in_wal_mode(log, sql, home):
    assert sql("PRAGMA journal_mode") == [("wal",)]
    assert home.stat().st_mode & 0o077 == 0


def test_an_episode_comes_back_as_it_was_played(log):
    played = begin(log, ">500", "=20", "=38").episode
    assert load_match(log, played.id) == [played]


def test_repeated_text_is_stored_once(log, sql):
    begin(log, ">500", ">500")
    begin(log, ">500")
    assert sorted(sql("SELECT body FROM texts")) == [
        ("I am thinking of a whole number from 1 to 1000.",),
        ("No, it is not bigger than 500.",),
        ("no",),
    ]


def test_two_texts_with_one_hash_fail_the_write_rather_than_swap(log, sql):
    begin(log, ">500")
    sql("UPDATE texts SET body = 'other' WHERE id = ?", recording._TextIds()["no"])
    with pytest.raises(LogError):
        begin(log, ">600")


def test_an_episode_can_start_from_a_step_of_another(log):
    parent = begin(log, ">500", ">20", ">30")
    child = begin(log, way=way_to(log, Point(parent.episode.id, 2)))
    save(log, [child.episode])
    child = resumed(log, child.episode.id)
    child.commit_move(log, ">100", 1)
    assert resumed(log, child.episode.id).episode.turn.state == {"low": 21, "high": 100}
    assert [len(load_match(log, each)[0].moves) for each in (1, 2)] == [3, 1]


@pytest.mark.parametrize("change", ["fingerprint = 'number-0'", "seed = 4"])
def test_a_changed_game_is_named_and_not_replayed(log, sql, change):
    begin(log, ">37", ">38")
    sql(f"UPDATE episodes SET {change}")
    with pytest.raises(ParlourError, match="has changed"):
        resumed(log, 1)


def test_a_second_window_cannot_double_a_step(log, sql):
    first = begin(log, ">500")
    second = resumed(log, 1)
    first.commit_move(log, ">250", 1)
    with pytest.raises(MovedOn):
        second.commit_move(log, ">100", 1)
    assert sql("SELECT action FROM steps") == [(">500",), (">250",)]


def test_a_move_that_meets_a_locked_log_was_never_made(log, sql, database):
    session = begin(log, ">500")
    with closing(Log(database)) as other, other.writing(), pytest.raises(LogError, match="locked"):
        session.commit_move(log, "=38", 1)
    assert not session.over
    assert session.commit_move(log, ">20", 1).state == {"low": 21, "high": 500}
    assert sql("SELECT step, action FROM steps") == [(1, ">500"), (2, ">20")]


@pytest.mark.only_on("sqlite")
def test_a_move_that_meets_a_full_disk_was_never_made(log, sql):
    session = begin(log, ">500")
    with log.reading() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
    with pytest.raises(LogError, match="disk is full"):
        for number in range(100, 500):
            session.commit_move(log, f"={number}", 1)
    assert sql("SELECT count(*) FROM steps") == [(len(session.episode.moves),)]
    assert f"={number}" in session.game.options()


@pytest.mark.only_on("sqlite")
def test_a_run_that_fills_the_disk_prints_only_what_was_saved(log, executable, sql):
    done = subprocess.run(
        [executable, "run", "number", "--agent", "halver", "--episodes", "20000", "--json"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, 4_000_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "full" in done.stderr and "Traceback" not in done.stderr
    assert sql("SELECT count(*) FROM episodes") == [(len(done.stdout.splitlines()),)]


def test_twenty_processes_that_create_the_log_and_play_at_once_lose_nothing(sql, database):
    script = """
import json, sys
from db.log import Log
from db.records import Player
from db.session import Session
from games.number.game import NumberGame
log, session = Log(sys.argv[2] or None, 60), Session.begin(NumberGame(), Player("person", sys.argv[1]), 3)
for number in range(100, 150):
    session.commit_move(log, f"={number}", 0)
print(json.dumps(session.episode.id))
"""
    processes = [
        subprocess.Popen([sys.executable, "-c", script, f"p{n % 10}", database or ""], stdout=subprocess.PIPE)
        for n in range(20)
    ]
    assert sorted(json.loads(process.communicate()[0]) for process in processes) == list(range(1, 21))
    expected = [(episode, n - 99, f"={n}") for episode in range(1, 21) for n in range(100, 150)]
    assert sql("SELECT episode_id, step, action FROM steps ORDER BY 1, 2") == expected
    assert sql("SELECT count(*) FROM players") == [(10,)]


@pytest.mark.only_on("sqlite")
def test_other_files_are_refused_and_left_as_they_were(parlour, tmp_path, log, sql):
    (text := tmp_path / "notes.txt").write_text("not a database, " * 50)
    with closing(sqlite3.connect(foreign := tmp_path / "foreign.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    sql("UPDATE alembic_version SET version_num = '9999'")
    for path, reason in (text, "not a database"), (foreign, "another program"), (Path(log.address), "newer Parlour"):
        before = path.read_bytes()
        assert reason in parlour(f"--db {path} agents", fails=True).err
        assert path.read_bytes() == before


@pytest.mark.only_on("postgres")
def test_a_server_that_cannot_be_used_is_named_without_the_password(parlour, database):
    address = database.replace("parlour@/log", "parlour:hunter2@/missing")
    err = parlour(f"--db '{address}' agents", fails=True).err
    assert "does not exist" in err and "hunter2" not in err and len(err.splitlines()) == 1


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("released", ["0001", "0002"])
def test_a_log_of_a_released_format_opens_whole(parlour, sql, home, released):
    home.mkdir()
    with closing(sqlite3.connect(home / "parlour.db")) as connection:
        connection.executescript(Path(__file__).with_name(f"format-{released}.sql").read_text("utf-8"))
    tables = [name for (name,) in sql("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'alem%'")]
    before = {table: sql(f"SELECT * FROM {table}") for table in tables}
    assert before["steps"] and f"ap:{before['analyses'][0][1]}/1" in parlour("agents").out
    assert {
        table: [row[: len(rows[0])] for row in sql(f"SELECT * FROM {table}")] for table, rows in before.items()
    } == before
    if released == "0002":
        assert parlour("analyze number --study kept.pilot --json").json["participants"] == 4
        return
    with closing(Log()) as log:
        last = before["episodes"][-1][0]
        assert resumed(log, last).commit_move(log, "=38", 1).end == "won"
    assert parlour("analyze number --include simulated --json").json["participants"] == len(before["memberships"])


@pytest.mark.only_on("sqlite")
def test_a_restored_backup_lets_a_writer_past_a_reader(parlour, sql, tmp_path):
    parlour("run number --agent halver")
    sql("VACUUM INTO ?", str(tmp_path / "backup.db"))
    with closing(Log(str(tmp_path / "backup.db"), patience=0.3)) as log, log.reading() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM episodes").scalar() == 1
        with log.writing() as writer:
            assert writer.exec_driver_sql("UPDATE counters SET last = last + 1").rowcount


@pytest.mark.only_on("postgres")
def test_a_sweep_is_not_called_done_while_an_old_snapshot_keeps_the_rows(log, database, sql):
    with closing(Log(database)) as other, other.reading() as connection:
        connection.exec_driver_sql("SELECT 1")
        sql("UPDATE counters SET last = last + 1")
        with pytest.raises(LogError, match="locked"):
            log.sweep()
    log.sweep()
    sql(f"CREATE ROLE guest{(n := time.monotonic_ns())} LOGIN; GRANT ALL ON ALL TABLES IN SCHEMA public TO guest{n}")
    with closing(Log(database.replace("parlour@", f"guest{n}@"))) as guest, pytest.raises(LogError, match="owner"):
        guest.sweep()
