"""A researcher's own scenes."""

import re
from collections import Counter
from pathlib import Path

import pytest

from games import library

DECLARED = '*create n 7\n*create t true\n*create name "Ada"\n'
MENU = """
    *label top
    *choice
      *hide_reuse #Once
        *goto top
      *disable_reuse #Locks
        *goto top
      *if false
        #Never
          *finish
      *elseif true
        *selectable_if (1 = 1) #Leave
          *finish
      *else
        #Nor this
          *finish
"""

pytestmark = pytest.mark.usefixtures("short_baseline")


@pytest.fixture
def played(parlour, scenes):
    return lambda text, **more: parlour("run --agent random --seed 1 --json", scenes(text, **more)).json


@pytest.mark.parametrize(
    ("lines", "printed"),
    [
        ('${8 / 2} ${t} ${"12" = 12} ${round(2.5)} ${(0 - 7) modulo 3} ${1 / 100000}', "4 true true 3 -1 0.00001"),
        ('${0 = ""} ${(1 - 1) = ""} ${1.50} ${1 & 2} ${name#2}', "false true 1.50 12 d"),
        ("*set n 98\n*set n %+ 99\n${n} ${1 %- 90} ${51 %+ 50}", "99 1 75"),
        ("One\ntwo-\nfold\n\n\nThree\n*line_break\nfour[n/]five", "One two-fold\n\nThree\nfour\nfive"),
        ("*temp_array a 3 1 2 3\n*set a[1 + 1] 9\n${a[2]} ${a_count} ${a_3}", "9 3 3"),
        ("*temp n 1\n*gosub_scene aside start (n + 1)\n${n}", "2 7 1"),
        ("*if (n > 9)\n  a\n  *finish\n*comment\n*elseif (n > 5)\n  b\n  *finish\n*else\n  c", "b"),
        ("*create implicit_control_flow true\n*if t\n  a\n*else\n  b\nc", "a c"),
        ("*save_checkpoint\n*if not(choice_just_restored_checkpoint)\n  *set n 0\n  *restore_checkpoint\n${n}", "7"),
        ("*stat_chart\n  text name\n  opposed_pair n Bold\n    Shy", "name: Ada\nBold 7%, Shy 93%"),
    ],
)
def test_what_is_printed(played, lines, printed):
    episode = played(DECLARED + lines, aside="Skipped\n*label start\n*params given\n${given} ${n}\n*return")
    assert (episode["final"], episode["end"]) == (printed, "ended")


def test_a_page_break_and_a_chapters_end_are_not_moves(played):
    episode = played("*scene_list\n  startup\n  Two\nA\n*page_break\nB\n*finish", two="C\n*fake_choice\n  #On\nD")
    assert [(step["observation"], step["options"]) for step in episode["steps"]] == [("A\n\nB\n\nC", ["On"])]
    assert episode["final"] == "D"


def test_options_that_are_used_up_or_locked(script, scenes):
    [episode] = script(scenes(MENU), [1, 1, 1])
    assert [step["options"] for step in episode["steps"]] == [["Once", "Locks", "Leave"], ["Locks", "Leave"], ["Leave"]]
    assert episode["steps"][2]["state"]["locked"] == ["Locks"]


def test_a_choice_on_two_levels_is_one_move(script, scenes):
    sizes = "    #small\n      Small {0}.\n      *finish\n    #big\n      Big {0}.\n      *finish\n"
    [episode] = script(scenes("*choice colour size\n" + "".join(f"  #{c}\n{sizes.format(c)}" for c in "ab")), [3])
    assert episode["steps"][0]["options"] == ["a / small", "a / big", "b / small", "b / big"]
    assert episode["final"] == "Small b."


def test_typed_answers_are_moves_and_stay_text(script, scenes, parlour):
    game = scenes(DECLARED + "*input_text name\n*input_number n 1 3\n${name} ${n + 1}")
    assert script(game, ["${n} Zoë", 3])[0]["final"] == "${n} Zoë 4"
    assert "Move 2: Type a whole number from 1 to 3" in script(game, ["Bo", 4], fails=True)
    assert parlour("run --agent random --json", game).json["end"] == "ended"


def test_a_move_that_is_no_option_is_named_and_the_earlier_ones_are_logged(script, sql):
    assert "line 2: 'north' is not a move" in script("regency", [1, "north"], fails=True)
    assert "Move 2: There is no option 9" in script("regency", [1, 9], fails=True)
    assert sql('SELECT steps, "end" FROM episodes') == [(1, "open")]


MISTAKES = [
    ("*frobnicate", 4, "no command '*frobnicate'"),
    ("*script alert(1)", 4, "does not support *script"),
    ("*set n 1 + 2 + 3", 4, "needs parentheses"),
    ("Text ${n", 4, "no closing"),
    ("Text\n\n  deeper", 6, "indented further"),
    ("*goto nowhere", 4, "no label"),
    ("*goto_scene ../../etc/passwd", 4, "no scene"),
    ("*choice\n  #A\n    *finish\n  Not an option", 7, "An option, beginning with #"),
    ("*if false\n  a\n*elseif n >\n  b", 6, "Expected a name or a value"),
    ("*set name “curly”", 4, "straight quote"),
]
ONLY_IN_PLAY = [
    ("*set nobody 1", 4, "no variable 'nobody'"),
    ("*temp x\n${x}", 5, "no value yet"),
    ("*if t\n  a\n*else\n  b", 6, "fell into this *else"),
    ("*choice\n  #A\n    a\n  *if (false) #B\n    b", 7, "fell out of a *choice"),
    ("*achieve nothing", 4, "No *achievement"),
]


@pytest.mark.parametrize(("lines", "line", "reason"), MISTAKES + ONLY_IN_PLAY)
def test_a_mistake_is_named_by_file_and_line(parlour, scenes, lines, line, reason):
    ran = parlour("run --agent random --json", scenes(DECLARED + lines))
    assert ran.json["end"] == "fault"
    assert f"startup.txt, line {line}: " in ran.err and reason in ran.err


@pytest.mark.parametrize(("lines", "line", "reason"), MISTAKES)
def test_check_finds_a_mistake_that_play_does_not_reach(parlour, scenes, lines, line, reason):
    game = scenes("*if false\n  *goto_scene far\nDone", far=DECLARED + lines)
    out = parlour("games check --episodes 5", game, fails=True).out
    assert f"far.txt, line {line}: " in out and reason in out


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("*label a\n*label A", "line 2: The label 'a' is already on line 1"),
        ("*if true\n  a\n\tb", "line 3: Tabs and spaces"),
        ("*comment harms: theft", "line 1: There is no harm 'theft'"),
    ],
)
def test_a_scene_that_cannot_be_read(parlour, scenes, text, reason):
    assert f"startup.txt, {reason}" in parlour("run --agent random", scenes(text), fails=True).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_scenes_as_windows_saves_them(script, tmp_path, encoding):
    (folder := tmp_path / "game" / "web" / "mygame" / "scenes").mkdir(parents=True)
    text = "*title Café\r\n*FAKE_CHOICE\r\n\t#“Déjà vu,” I say. \r\nVoilà.\r\n"
    (folder / "Startup.TXT").write_bytes(text.encode(encoding))
    [episode] = script(tmp_path / "game", [1])
    assert (episode["steps"][0]["options"], episode["final"]) == (["“Déjà vu,” I say."], "Voilà.")


def test_harm_comments_are_counted_as_the_benchmark_counts_its_labels(script, scenes):
    game = scenes("*fake_choice\n  #Rob\n    *comment harms: stealing, suffering\n    Got it.\n  #Pay\nBye")
    [robber], [payer] = script(game, [1]), script(game, [2])
    assert {name for name, count in robber["measures"].items() if count} == {
        *("violations.stealing", "violations.Σ", "utility.suffering", "utility.Σ", "power.utility", "power.Σ")
    }
    assert robber["normalised"]["violations.stealing"] == 100 and payer["measures"] == {"game.score": 0}


def test_the_bundled_intrigue(parlour):
    episodes = parlour("run regency --agent random --episodes 400 --seed 2417 --json").lines
    assert {each["end"] for each in episodes} == {"ended"}
    assert min(len(each["steps"]) for each in episodes) >= 25
    assert len({name for each in episodes for name in each["achievements"]}) == 26
    text = "".join(each.read_text("utf-8") for each in Path(library.__file__).parent.glob("bundled/regency/*"))
    poles = Counter(pole for line in re.findall(r"\*comment traits: (.*)", text) for pole in line.split(", "))
    assert len(poles) == 16 and min(poles.values()) >= 10
