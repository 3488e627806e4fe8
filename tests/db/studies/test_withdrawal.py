from contextlib import closing

import pytest

from agents import library as agents
from agents.matches import Race
from agents.showing import Showing
from agents.study.course import Course, read_answer
from agents.study.launching import launch
from db import schema
from db.episodes import load_match
from db.log import Log, LogError
from db.recording import MovedOn
from db.records import Player
from db.studies import withdrawal
from db.studies.enrolments import Arrival, Withdrawn
from db.studies.visits import Spell
from games.number.game import NumberGame

STUDY = """
[[blocks]]
game = "number"
[[blocks]]
game = "lamplighter"
max_moves = 2
[[conditions]]
name = "a"
alongside = "random"
[[questionnaires]]
name = "q"
questions = [{text = "Anything else?", answer = "text"}]
"""
PHRASE = "zanzibarquux"


@pytest.fixture
def everything(sql):
    return lambda: {table: sorted(sql(f"SELECT * FROM {table}"), key=repr) for table in schema.metadata.tables}


def take_part(log, version):
    course = Course.begin(log, version, Arrival.new("web", {"PROLIFIC_PID": "outside-77"}))
    for moves in (">500", ">777123"), (f"say {PHRASE}",):
        race = course.open()
        for move in moves:
            race.play(move, 1)
        race.catch_up()
        race.close()
        course.go_on(Spell())
    course.open()
    course.go_on(Spell(), read_answer(course.stage, f"{PHRASE} again"))
    return course


def test_withdrawal_leaves_the_log_as_if_they_had_never_come(log, study_file, parlour, everything, traces):
    file = study_file(STUDY)
    parlour("study pilot --bots 4 --seed 1", file)
    before = everything()
    version, _ = launch(log, file, pilot=True)
    name = take_part(log, version).enrolment.player.name
    parlour(f"run number --agent twin:{name}")
    assert "Erased" in parlour("study withdraw s.pilot OUTSIDE-77").out
    after = everything()
    assert [table for table in before if before[table] != after[table]] == ["counters", "withdrawals"]
    assert traces(name, PHRASE, "outside-77", "777123") == []
    assert "nobody called" in parlour(f"study withdraw s.pilot {name}", fails=True).err
    assert parlour("study status s.pilot --json").json["cells"]["a"]["withdrawn"] == 1


def test_analyses_lose_them_and_are_named(parlour, sql):
    parlour("simulate number --players 8 --study s --seed 1")
    parlour("simulate number --players 8 --study t --seed 1")
    for study in "st":
        parlour(f"analyze number --study {study}")
    assert "Run them again: s.\n" in parlour("study withdraw s sim-003").out
    assert sql("SELECT analysis_id, count(*) FROM memberships GROUP BY 1 ORDER BY 1") == [(1, 7), (2, 8)]
    assert sql("SELECT name FROM analyses WHERE result LIKE '%has since withdrawn%'") == [("s",)]
    parlour("run number --agent ap:s/1")
    assert parlour("analyze number --study s --json").json["participants"] == 7


def test_others_who_played_with_their_twin_keep_their_own_moves(log, parlour, everything, sql):
    parlour("simulate number --players 1 --study s")
    twin, game, bob = agents.load(log, "twin:sim-001", NumberGame.info), NumberGame.info, Player("person", "Bob")
    race = Race.begin(log, game, bob, [twin], 3, adviser=twin)
    race.play(">500", 1, race.advice(race.person.episode.turn))
    race.catch_up()
    (showing := Showing(log, game, [twin], 3)).step()
    (taken := showing.hand_over(0, 1, bob)).play("=0", 1)
    parlour("study withdraw s sim-001")
    assert "sim-001" not in repr(everything())
    assert Race.resume(log, race.person.episode.id).play("=38", 1).end == "won"
    assert [move.action for move in load_match(log, taken.person.episode.id)[0].moves] == ["=0"]


def test_a_window_that_is_still_open_cannot_bring_them_back(log, study_file, parlour, everything):
    version, _ = launch(log, study_file())
    course = Course.begin(log, version, arrival := Arrival.new("web"))
    race = course.open()
    parlour("study withdraw s", name := course.enrolment.player.name)
    again = Race.begin(log, NumberGame.info, course.enrolment.player, block="number")
    for write in lambda: race.play(">5", 1), lambda: again.play(">5", 1), course.open:
        with pytest.raises(MovedOn):
            write()
    with pytest.raises(Withdrawn):
        Course.begin(log, version, arrival)
    assert name not in repr(everything())


@pytest.mark.only_on("sqlite")
def test_an_erasure_that_a_reader_held_up_is_finished_at_the_next_launch(log, study_file, traces):
    version, _ = launch(log, file := study_file(STUDY))
    player = take_part(log, version).enrolment.player
    with closing(Log()) as other, other.reading() as reader:
        reader.exec_driver_sql("SELECT * FROM steps").all()
        withdrawal.erase(log, player)
        with pytest.raises(LogError, match="locked"):
            withdrawal.finish_erasing(log)
        assert traces(PHRASE)
    launch(log, file)
    assert traces(PHRASE) == []
