import os
import re
import signal
import time

import pytest

from agents.study.course import Course
from agents.study.launching import launch
from tui.study import pages
from tui.study.kiosk import Kiosk

ONE_MOVE = '[[blocks]]\ngame = "number"\nmax_moves = 1\n'


@pytest.fixture
def kiosk(log, study_file, user, monkeypatch):
    monkeypatch.setattr(pages, "SLIP_SECONDS", 0)

    def open_kiosk(*parts):
        return user(app=Kiosk(log, launch(log, study_file(*parts))[0], None))

    return open_kiosk


async def consents(ada, then):
    await ada.sees("Take a seat")
    await ada.press("enter")
    await ada.sees("I agree")
    await ada.press("1")
    await ada.sees(then)


def test_one_after_another_in_a_terminal_and_on_after_a_kill(tmux, executable, study_file, sql, home):
    command = (
        "env",
        f"PARLOUR_HOME={home}",
        executable,
        "study",
        "run",
        study_file('[[blocks]]\ngame = "number"\nmax_moves = 2'),
    )

    def begin():
        for text, key in ("Take a seat", "Enter"), ("I agree", "1"), ("2 moves left", "=5\x7f0\r"), ("Is it 0?", ""):
            tmux.wait_for(text)
            time.sleep(pages.SLIP_SECONDS)
            tmux.keys(key)

    def finish():
        tmux.keys("=-1\r")
        tmux.wait_for("reached its limit")
        tmux.keys("Enter")
        return re.search(r"code is +(\w+)", tmux.wait_for("Finish\n"))[1]

    tmux.start(*command)
    begin()
    first = finish()
    time.sleep(pages.SLIP_SECONDS)
    tmux.keys("Enter")
    begin()
    tmux("set", "remain-on-exit", "on")
    os.kill(tmux.pid, signal.SIGKILL)
    tmux("respawn-pane", "-k", *command)
    tmux.wait_for("Carry on with p-")
    tmux.keys("Down", "Enter")
    tmux.wait_for("Resumed")
    codes = [(first, "lab"), (finish(), "lab")]
    assert (
        sql("SELECT code, medium FROM enrolments ORDER BY player_id") == codes and len(sql("SELECT * FROM steps")) == 4
    )


async def test_declining_stores_nothing(kiosk, sql):
    async with kiosk() as ada:
        await ada.sees("Take a seat")
        await ada.press("enter")
        await ada.sees("I agree")
        await ada.press("enter", "2")
        await ada.sees("nothing about you has been stored")
    assert sql("SELECT * FROM players") == sql("SELECT * FROM enrolments") == []


@pytest.mark.parametrize("shown", [False, True])
async def test_undo_options_and_feedback_are_off_unless_asked_for(kiosk, sql, labels, shown):
    show = "[show]\nundo = true\noptions = true\nfeedback = true\n" * shown
    company = '[[conditions]]\nname = "a"\nalongside = "random"\nadvice = "openness:high"'
    async with kiosk(show + '[[blocks]]\ngame = "lamplighter"\n' + company) as ada:
        await consents(ada, "would")
        assert [word in ada.screen for word in ("openness", "random", "Ctrl+O", "Traits", "Complete")] == [shown] * 5
        for command, reply in ("look", "> look"), ("undo", "step 0 ──" if shown else "cannot save or go back"):
            await ada.enters(command)
            await ada.sees(reply)
        await ada.press("ctrl+n", "ctrl+o")
        assert ("Options" in ada.screen) == shown and "New game" not in ada.screen
    assert sql("SELECT count(*) FROM episodes WHERE lane = 0") == [(1 + shown,)]


async def test_a_round_ends_at_its_time_limit_or_when_given_up(kiosk, sql):
    async with kiosk('[[blocks]]\ngame = "number"\nminutes = 0.01\n[[blocks]]\ngame = "regency"') as ada:
        await consents(ada, "reached its limit")
        await ada.press("enter")
        await ada.sees("Part 2 of 2")
        await ada.press("escape", "down", "enter")
        await ada.sees("This round is over")
        await ada.press("enter")
        await ada.sees("completion code")
    assert sql('SELECT "end" FROM episodes') == [("limit",), ("quit",)]


async def test_long_text_scrolls_and_an_answer_can_be_changed(kiosk, sql):
    questions = '[{text = "[/b] Age?", answer = "number", most = 120}, {text = "Tea?", choices = ["Yes", "No"]}]'
    text = 'instructions = """' + "A line.\n\n" * 15 + 'The end."""'
    async with kiosk(
        ONE_MOVE + f'[[questionnaires]]\nname = "q"\nwhen = "before"\nquestions = {questions}', text
    ) as ada:
        await consents(ada, "[/b] Age?")
        for keys, then in (
            ([*"200", "enter"], "at most 120"),
            (["backspace", "enter"], "Tea?"),
            (["f2"], "Age?"),
            ([*"21", "enter"], "Tea?"),
            (["2"], "There is more to read"),
            ([], "Continue"),
            (["enter"], "The end."),
            (["enter"], "Round 1"),
        ):
            await ada.press(*keys)
            await ada.sees(then)
    assert sql("SELECT answer, value FROM answers") == [("21", 21), ("No", 2)]


async def test_no_code_is_shown_until_it_is_saved_and_no_path_ever(kiosk, log, sql):
    async with kiosk(ONE_MOVE) as ada:
        await consents(ada, "Round 1")
        await ada.enters("=0")
        await ada.sees("reached its limit")
        with log.writing():
            await ada.press("enter")
            await ada.sees("could not be saved")
            assert "parlour.db" not in ada.screen
        await ada.press("enter")
        await ada.sees("completion code")
        assert sql("SELECT code FROM enrolments")[0][0] in ada.screen


async def test_a_crash_is_reported_without_what_was_typed(kiosk, sql, monkeypatch, capfd):
    def crash(*_):
        raise KeyError("what was " + "typed")

    monkeypatch.setattr(Course, "open", crash)
    with pytest.raises(Exception, match="KeyError"):
        async with kiosk() as ada:
            await ada.sees("Take a seat")
            await ada.press("enter")
            await ada.sees("I agree")
            await ada.press("1")
            await ada.app._exception_event.wait()
    [(what,)] = sql("SELECT what FROM faults")
    assert what.startswith("KeyError at test_kiosk.py") and "was typed" not in what + "".join(capfd.readouterr())


async def test_the_monitor_follows_a_study_live(user, parlour, study_file):
    async with user() as ada:
        await ada.press("s")
        await ada.sees("No study has been launched")
        parlour("study pilot --bots 1", study_file(ONE_MOVE + '[[conditions]]\nname = "[/b]"'))
        await ada.sees("s.pilot, version 1")
        assert re.search(r"sim-\w+ +\[/b\] +finished +debrief +1 +now", ada.screen)


async def test_a_doubled_key_answers_nothing_unseen(kiosk, sql, monkeypatch):
    asking = '[[questionnaires]]\nname = "q"\nwhen = "before"\nquestions = [{text = "One?"}, {text = "Two?"}]'
    async with kiosk('[[blocks]]\ngame = "regency"\n' + asking) as ada:
        await consents(ada, "One?")
        monkeypatch.setattr(pages, "SLIP_SECONDS", 60)
        for key, then in ("3", "Two?"), ("3", "Two?"), ("4", "Choice 1"), ("1", "Choice 2"), ("1", "Choice 2"):
            await ada.press(key)
            await ada.sees(then)
        await ada.press("2")
        await ada.sees("Choice 3")
        assert "Stats" not in ada.screen
    assert sql("SELECT value FROM answers") == [(3,), (4,)] and sql("SELECT action FROM steps") == [("1",), ("2",)]
