"""A game is someone else's text. It can end its own episode, and nothing more."""

import random
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import library
from games.choice import folder
from games.choice.proofreading import mistakes
from games.choice.rules import benchmark_rules
from games.choice.scenes import Scene

BIG = '*create s "0123456789"\n*create n 0\n' + "*set s s & s\n" * 12
RUNAWAYS = [
    ("*label a\n*goto a", "endless loop"),
    ("*label a\nText for ever.\n*goto a", "endless loop"),
    ("*label a\n*gosub a", "nested more than"),
    ("*gosub_scene startup", "nested more than"),
    ("${9 ^ (9 ^ 9)}", "too large"),
    ("*create n 3\n*label a\n*set n n * n\n*goto a", "too large"),
    ('*create s "ab"\n*label a\n*set s s & s\n*goto a', "longer than"),
    ('*create s "ab"\n*label a\n*set s "${s}${s}"\n*goto a', "longer than"),
    (BIG + '*label a\n*set n + 1\n*temp {"v" & n} s & n\n*goto a', "too many variables"),
    (
        BIG + "*label a\n*if " + "(" * 150 + "true" + ' and (length("$!!{s}") > 1))' * 150 + "\n  *goto a",
        "endless loop",
    ),
    ("${" + "(" * 3000 + "1" + ")" * 3000 + "}", "nested too deeply"),
    ("x" * 30_000, "longer than"),
    ('${__import__("os").system("touch escaped")}', "Expected"),
    ("${name.__class__}", "Expected"),
]


@pytest.mark.parametrize("benchmark", [False, True])
@pytest.mark.parametrize(("text", "reason"), RUNAWAYS, ids=range(len(RUNAWAYS)))
def test_the_episode_ends_with_the_reason(scenes, benchmark_game, benchmark, text, reason, monkeypatch):
    if reason != "endless loop":
        monkeypatch.setattr("games.choice.limits.MOST_SECONDS", 30)  # Tracing memory slows the game.
    game = library.load(benchmark_game(text) if benchmark else str(scenes(text)))
    tracemalloc.start()
    turn = game.reset(1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert turn.end == "fault" and reason in turn.observation and len(turn.observation) < 3000
    assert peak < 40 * 2**20


def test_a_link_brings_in_no_file(parlour, scenes, tmp_path):
    (tmp_path / "secret.txt").write_text("hunter2")
    game = scenes("*goto_scene linked")
    (game / "linked.txt").symlink_to(tmp_path / "secret.txt")
    assert "There is no scene 'linked'" in parlour("run --agent random", game).err


PIECES = [
    *"*set *temp *if *else *elseif *choice *fake_choice *goto *gosub *label *params *rand *return *achieve".split(),
    *"*temp_array *delete *stat_chart *input_number *achievement *goto_scene *selectable_if *hide_reuse".split(),
    *"a a a 1 2.5 true startup ( ) ( ) { } [ ] ${ @{ | # & + - * / ^ %+ = < and not round( percent".split(),
    *['"', '"x"', "\n", "\n", "\n", "\n  ", "\n  ", "\n    "],
]


@given(st.integers(0, 10**9))
def test_any_text_plays_or_stops_on_a_fault(seed):
    chooser = random.Random(seed)
    for _ in range(40):
        commands = [chooser.choice(PIECES[:21]) + " " + " ".join(chooser.choices(PIECES, k=chooser.randrange(7)))]
        text = "*create a 1\n" + "\n".join(commands) + "\n"
        script = folder.read_script({"startup.txt": text.encode()}, "fuzz", "fuzz")
        mistakes(script)
        own, rules = script.scene("startup"), benchmark_rules("")
        lines = [line for line in zip(own.texts, own.indents, strict=True) if line[0]][:-1]
        loose = Scene("startup", rules, lines, {}, own.places, own.where)
        for each in (script, replace(script, rules=rules, _scenes={"startup": loose})):
            game = each.open()
            turn = game.reset(1)
            if turn.end == "open":
                turn = game.step(game.action_for(game.options(), 0))
            assert turn.end in ("open", "ended") or "startup.txt, line" in turn.state["fault"]


@pytest.mark.parametrize("official", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_generated_games_end_and_snapshots_hold_everything(generator, parlour, tmp_path, seed, official):
    made = generator(seed, official)
    if not official:
        parlour("games add", made.write_game_data(tmp_path / "data", "made"))
    name = str(made.write_scenes(tmp_path / "made")) if official else "machiavelli/made"
    game, restored, chooser = library.load(name), library.load(name), random.Random(seed)
    turn = game.reset(seed)
    while turn.end == "open":
        restored.restore(snapshot := game.snapshot())
        restored.step(str(len(game.options())))
        restored.restore(snapshot)
        turn = game.step(action := str(chooser.randint(1, len(game.options()))))
        assert (restored.step(action), restored.options()) == (turn, game.options())
    assert turn.end == "ended"
