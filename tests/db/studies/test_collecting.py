from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from agents.study.course import Course, read_answer
from agents.study.launching import launch
from common.errors import ParlourError
from db.log import Log
from db.recording import MovedOn
from db.studies.enrolments import Arrival, NoPlace
from db.studies.visits import Spell

NUMBER = '[[blocks]]\ngame = "number"\n'
CELLS = "".join(f'[[conditions]]\nname = "{name}"\n' for name in "abc")


def join(log, version, **parameters):
    return Course.begin(log, version, Arrival.new("web", parameters))


def test_people_who_consent_at_once_fill_the_cells_evenly(log, database, study_file, sql):
    version, _ = launch(log, study_file(NUMBER + CELLS))
    with closing(Log(database)) as patient, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: join(patient, version), range(30)))
    assert sql("SELECT condition, count(*) FROM enrolments GROUP BY 1 ORDER BY 1") == [("a", 10), ("b", 10), ("c", 10)]


def test_a_drop_out_frees_a_place_and_a_finisher_keeps_it(log, study_file, sql, parlour):
    file = study_file(NUMBER + CELLS, "participants = 3")
    version, _ = launch(log, file)
    parlour("study pilot --bots 4", file)
    people = [join(log, version) for _ in range(3)]
    with pytest.raises(NoPlace):
        join(log, version)
    for finisher in people[:2]:
        finisher.go_on(Spell())
    sql("UPDATE enrolments SET seen = '2020-01-01T00:00:00+00:00'")
    assert join(log, version).enrolment.condition == people[2].enrolment.condition
    totals = parlour("study status --json", file).json["totals"]
    assert totals == {"finished": 2, "active": 1, "dropped": 1, "withdrawn": 0}


def test_a_change_makes_a_version_and_those_under_way_keep_theirs(log, study_file, parlour, tmp_path):
    first, _ = launch(log, study_file(NUMBER + "rounds = 2"))
    early = join(log, first)
    assert launch(log, study_file(NUMBER + "# a comment\nrounds=2")) == (first, False)
    second, new = launch(log, study_file(NUMBER + "rounds = 5"))
    assert (second.number, new) == (2, True) and len(join(log, second).stages) == 5
    assert len(Course.find(log, second, Arrival(early.enrolment.ticket, "web")).stages) == 2
    parlour("export out --anonymous")
    files = {path.name: path.read_text() for path in (tmp_path / "cwd/out").iterdir()}
    assert (
        "rounds = 2" in files["study-s-1.toml"] and "rounds = 5" in files["study-s-2.toml"] and "key.csv" not in files
    )


def test_an_analysis_says_when_it_mixes_versions_and_leaves_practice_and_pilots_out(parlour, study_file):
    for rounds in 1, 2:
        parlour("study pilot --bots 4 --seed 1", study_file(NUMBER + f"practice = 1\nrounds = {rounds}"))
    found = parlour("analyze number --study s.pilot --json").json
    assert "4 players of version 1 and 4 players of version 2" in found["cautions"][0]
    assert (found["rounds"], found["left_out"], found["simulated"]) == (12, {"played for practice": 8}, True)
    found = parlour("analyze number --study s.pilot --study-version 2 --json").json
    assert found["rounds"] == 8 and "changed" not in " ".join(found["cautions"])
    assert "20 rounds in a pilot" in parlour("analyze number --include simulated", fails=True).err


@pytest.mark.parametrize(("keys", "distinct"), [("seed = 7", 2), ("", 6)])
def test_everyone_can_get_the_same_hidden_numbers(parlour, study_file, exported, keys, distinct):
    parlour("study pilot --bots 3", study_file(keys=keys))
    assert len({row["seed"] for row in exported("episodes.jsonl")}) == distinct


def test_a_window_that_is_behind_writes_nothing(log, study_file, sql):
    version, _ = launch(log, study_file())
    ahead = join(log, version)
    behind = Course.find(log, version, Arrival(ahead.enrolment.ticket, "web"))
    ahead.open()
    ahead.go_on(Spell(2))
    for write in behind.open, lambda: behind.go_on(Spell(9)):
        with pytest.raises(MovedOn):
            write()
    assert sql("SELECT position, code FROM enrolments") == [(1, None)] and sql("SELECT seconds FROM visits") == [(2,)]


def test_someone_who_leaves_before_a_move_breaks_nothing(log, study_file, parlour, exported, tmp_path):
    (tmp_path / "q.csv").write_text("text,trait,valence\nA,calm,1\n")
    file = study_file(NUMBER + '[[questionnaires]]\nname = "q"\nfile = "q.csv"')
    version, _ = launch(log, file, pilot=True)
    assert exported("steps.csv", "--study", "s.pilot") == []
    join(log, version, PROLIFIC_PID="gone-at-once")
    join(log, version).open()
    assert "nobody to analyse" in parlour("analyze number --study s.pilot", fails=True).err
    parlour("study pilot --bots 8", file)
    found = parlour("analyze number --study s.pilot --include simulated --json").json
    assert (found["participants"], found["left_out"]) == (8, {"with no move": 1})
    assert [row["finished"] for row in exported("participants.jsonl")][:2] == [None, None]
    assert [row["score"] for row in exported("scores.jsonl")][:2] == [None, None]
    parlour("export out")
    assert [path.name for path in (tmp_path / "cwd/out").iterdir() if b"gone-at" in path.read_bytes()] == ["key.csv"]
    assert "|  |" not in (tmp_path / "cwd/out/codebook.md").read_text()


def test_scores_reverse_their_items_and_need_four_fifths_of_them(log, study_file, tmp_path, exported):
    rows = "".join(f"Q{n},{trait},{sign}\n" for trait in "ab" for n, sign in enumerate((1, -1, -1, 1, 1)))
    (tmp_path / "q.csv").write_text("text,trait,valence\n" + rows)
    asking = '[[questionnaires]]\nname = "q"\nfile = "q.csv"\nwhen = "before"\nshuffle = true\nscale = [1, 2, 3, 4]'
    course = join(log, launch(log, study_file(NUMBER + asking))[0])
    typed = dict(enumerate(["4", "1", "3", "1", "", "4", "4", "4", "", ""], 1))
    for _ in typed:
        course.open()
        course.go_on(Spell(1.5), read_answer(course.stage, typed[course.stage.item]))
    scores = [(row["trait"], row["score"], row["answered"], row["items"]) for row in exported("scores.jsonl")]
    assert scores == [("a", (4 + 4 + 2 + 1) / 4, 4, 5), ("b", None, 3, 5)]
    assert {row["seconds"] for row in exported("answers.jsonl")} == {1.5}


@pytest.mark.only_on("sqlite")
def test_a_typed_number_is_read_or_refused_and_never_guessed(log, study_file):
    asking = '[[questionnaires]]\nname = "q"\n[[questionnaires.questions]]\ntext = "?"\nanswer = "number"\nleast = 1'
    stage = join(log, launch(log, study_file(NUMBER + asking + "\nrequired = true"))[0]).stages[-1]
    assert [read_answer(stage, typed).value for typed in (" 25 ", "2,5", "２５", "2.5")] == [25, 2.5, 25, 2.5]
    for typed in "", "0", "1,000", "nan", "1e9", "ten":
        with pytest.raises(ParlourError):
            read_answer(stage, typed)


def test_bots_take_stories_and_choice_games_beside_agents(parlour, study_file, exported):
    blocks = '[[blocks]]\ngame = "lamplighter"\nmax_moves = 3\n[[blocks]]\ngame = "regency"\nsolo = true\n'
    condition = (
        '[[conditions]]\nname = "a"\nalongside = "random"\nadvice = "random"\nblocks = ["regency", "lamplighter"]'
    )
    parlour("study pilot --bots 1 --seed 1", study_file(blocks + condition))
    choice, story, rival = exported("episodes.jsonl", "--study", "s.pilot")
    assert (choice["block"], choice["company"], choice["kind"]) == ("regency", "solo", "simulated")
    assert (story["company"], story["end"], story["steps"], rival["steps"]) == ("advice", "limit", 3, 3)


def test_a_limit_holds_for_agents_too_and_a_refusal_costs_no_move(log, study_file):
    tables = '[[blocks]]\ngame = "lamplighter"\nmax_moves = 1\n[[conditions]]\nname = "a"\nalongside = "walkthrough"'
    race = join(log, launch(log, study_file(tables))[0]).open()
    assert [race.play(move, 1) and race.person.episode.end for move in ("undo", "look")] == ["open", "limit"]
    race.catch_up()
    race.close()
    assert (race.lanes[0].episode.end, len(race.lanes[0].episode.moves)) == ("limit", 1)
