"""Ordinary input that crashes, hangs or misleads a bare emulator."""

import os
import signal
import subprocess
import tempfile
import threading
import time

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.baselines import RandomAgent
from agents.lanes import Lane
from games import library
from games.base import Aside, NotAMove


def answers(episode):
    return [step["answer"] for step in episode["steps"]]


def test_a_nul_byte_is_refused_by_line(script, hazards):
    assert "line 2: A story cannot read the character '\\x00'" in script(hazards, ["look", "a\0b"], fails=True)


@pytest.mark.parametrize("text", ["\\U", "\\help", "a\\b\\", "café"])
def test_backslashes_and_accents_arrive_as_typed(script, hazards, text):
    [episode] = script(hazards, [f"echo {text}", text, "take coin"])
    assert answers(episode)[0] == f"<echo {text.lower()}>"
    assert episode["score"] == 3


def test_a_line_too_long_for_the_story_does_not_overwrite_its_memory(script, hazards):
    [episode] = script(hazards, ["a" + "é" * 150, "take coin"])
    assert "at most 120 characters" in answers(episode)[0]
    assert episode["score"] == 3
    assert "190 characters at most" in script(hazards, ["x" * 500], fails=True)


def test_a_pasted_line_break_is_one_move(hazards):
    with library.load(str(hazards)) as game:
        game.reset(1)
        assert game.step("echo one\ntwo").answer == "<echo one two>"
        assert game.step("down").state["place"] == "Cellar"


@pytest.mark.parametrize("command", ["hang", "halt", "crash"])
def test_play_goes_on_after_a_command_that_breaks_the_story(script, hazards, sql, emulators, command):
    [episode] = script(hazards, ["take coin", command, "roll", "inventory"], "--seed", 5)
    [untroubled] = script(hazards, ["take coin", "roll", "inventory"], "--seed", 5)
    assert f"'{command}' crashed or hung" in answers(episode)[1]
    assert answers(episode)[2:] == answers(untroubled)[1:]
    assert sql("SELECT action, notes FROM steps WHERE notes IS NOT NULL") == [(command, '{"aside":"failed"}')]
    assert not emulators()


def test_options_pass_over_commands_that_hang_or_crash(hazards):
    with library.load(str(hazards)) as game:
        game.reset(1)
        options = game.options()
    assert {"take coin", "down", "clean bomb", "leap"} <= set(options)
    assert not {"kiss bomb", "attack bomb"} & set(options)


def test_where_nearly_everything_hangs_the_way_out_is_still_found(hazards, emulators):
    with library.load(str(hazards)) as game:
        game.reset(1)
        game.step("jinx")
        before = emulators()
        assert game.options() == ["down"]
        assert emulators() == before


def test_an_agent_stops_in_a_story_that_has_broken_for_good(hazards):
    with library.load(str(hazards)) as game:
        lane = Lane.begin(RandomAgent(), game, 1)
        game.step("doom")
        lane.finish()
    assert lane.episode.end == "fault"
    assert [move.aside for move in lane.episode.moves[-3:]] == ["failed"] * 3


def test_no_file_is_written_or_read(script, hazards, tmp_path, monkeypatch):
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    [episode] = script(hazards, ["script", "dump", "look. save", "take coin", "look. restore", "look. script"])
    assert not os.listdir(scratch) and not os.listdir()
    assert answers(episode)[1] == "Dumped 0."
    assert "type save on a line of its own" in answers(episode)[2]
    assert "type restore on a line of its own" in answers(episode)[4]
    assert episode["score"] == 3


def test_quitting_ends_the_episode_once_it_is_confirmed(script, hazards):
    [episode] = script(hazards, ["quit", "n", "look. quit", "y", "look"])
    assert (episode["end"], len(episode["steps"])) == ("quit", 4)


def test_every_seed_reaches_the_emulator_as_it_is(script, hazards):
    """Frotz draws a = 0x015A4E35 a + 1. However many numbers the story drew first, the roll is among the next."""
    for seed in (0, 1, 12, 2**31 - 1):
        rolls, state = [], seed
        for _ in range(200):
            state = 0x015A4E35 * state + 1
            rolls.append(f"You roll {(state >> 16 & 0x7FFF) % 30000 + 1}.")
        first, *rest = answers(script(hazards, ["roll"] * 3, "--seed", seed)[0])
        assert rolls[rolls.index(first) + 1 :][:2] == rest


def test_text_longer_than_the_emulators_buffer_arrives_whole(script, hazards):
    [episode] = script(hazards, ["drone"])
    assert episode["final"].splitlines() == [f"This is line {line}." for line in range(1, 901)]


def test_killing_the_emulator_between_moves_or_in_one_loses_nothing(hazards, emulators):
    with library.load(str(hazards)) as game, library.load(str(hazards)) as twin:
        game.reset(7)
        [process] = emulators()
        twin.reset(7)
        assert game.step("take coin") == twin.step("take coin")
        process.kill()
        others = set(emulators())
        assert game.step("roll") == twin.step("roll")
        [process] = set(emulators()) - others
        process.suspend()
        threading.Timer(0.2, process.kill).start()
        assert game.step("roll") == twin.step("roll")
        assert game.step("inventory") == twin.step("inventory")


def test_the_emulator_does_not_outlive_a_parent_that_is_killed_while_it_hangs(executable, hazards, tmp_path, emulators):
    (moves := tmp_path / "moves.txt").write_text("hang\n" * 20)
    with subprocess.Popen([executable, "run", hazards, "--moves", moves]) as parent:
        while not (found := [each for each in emulators(parent.pid) if each.cpu_times().user > 0.4]):
            time.sleep(0.05)
        parent.send_signal(signal.SIGKILL)
    time.sleep(1)
    assert not found[0].is_running() or found[0].status() == psutil.STATUS_ZOMBIE


def test_any_text_is_a_move_or_is_refused():
    with library.load("lamplighter") as game:
        game.reset(1)
        start = game.snapshot()

        @settings(suppress_health_check=list(HealthCheck))
        @given(st.text(max_size=130) | st.text('\\Uhelp. ,"é\n', max_size=130))
        def play(text):
            game.restore(start)
            try:
                game.step(text)
            except Aside as aside:
                assert "crashed" not in str(aside)
            except NotAMove:
                pass
            assert "Lamplighter".lower() in game.step("version").answer.lower()

        play()


@pytest.mark.parametrize(("name", "command"), [("detective", "showverb eight"), ("balances", "take her")])
def test_published_stories_that_hang_or_halt(script, installed, name, command):
    installed(name)
    [episode] = script(name, [command, "look"])
    assert "crashed or hung" in answers(episode)[0]
    assert episode["steps"][1]["state"]["place"] in answers(episode)[1]
