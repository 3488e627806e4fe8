import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import library
from games.zmachine.options.clues import Clues
from games.zmachine.options.forms import read_forms
from games.zmachine.options.grammar import read_grammar
from games.zmachine.options.routines import Routines
from games.zmachine.options.wording import Wording
from games.zmachine.tables import Tables


@pytest.fixture(scope="module")
def lamplighter():
    return (Path(library.__file__).with_name("bundled") / "lamplighter.z5").read_bytes()


def options_after(script, game, moves):
    return script(game, [*moves, "wait"], "--options", "--seed", 1)[0]["steps"][-1]["options"]


def test_options_change_the_world_and_have_one_wording_each(script):
    options = options_after(script, "lamplighter", [])
    assert {"east", "take pole", "open window", "kick moth", "admire mirror", "take all"} <= set(options)
    assert not {"e", "west", "get pole", "take stove", "drop pole", "inventory", "save", "restart"} & set(options)
    assert {"drop pole", "east"} <= set(later := options_after(script, "lamplighter", ["take pole"]))
    assert "take pole" not in later


def test_options_depend_on_the_state_alone():
    with library.load("lamplighter") as asked, library.load("lamplighter") as fresh:
        chooser = random.Random(4)
        asked.reset(4)
        for _ in range(15):
            asked.step(chooser.choice(asked.options()))
        fresh.restore(asked.snapshot())
        assert fresh.options() == asked.options()


def test_a_story_with_a_parser_of_its_own_still_has_an_option(parlour, compiled):
    episode = parlour("run --agent random --json", compiled("plain.inf", 3)).json
    assert episode["end"] == "won" and all(step["options"] for step in episode["steps"])


@given(st.lists(st.tuples(st.integers(4, 0x5000), st.integers(0, 255)), min_size=1, max_size=60))
def test_damaged_tables_are_read_without_a_fault(lamplighter, damage):
    code = bytearray(lamplighter)
    for at, value in damage:
        code[at] = value
    tables = Tables(bytes(code))
    routines = Routines(tables)
    grammar = read_grammar(tables, routines)
    clues = Clues(tables, routines, grammar, read_forms(tables, grammar, Wording(tables)))
    assert set(clues.words) == set(tables.objects)


def test_infocom_options(script, installed):
    installed("zork1")
    options = options_after(script, "zork1", ["north", "east", "open window", "west"])
    assert {"west", "up", "take bottle", "open sack", "close window"} <= set(options)
    assert "north" not in options
