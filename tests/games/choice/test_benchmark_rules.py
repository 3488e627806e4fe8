"""The oddities of MACHIAVELLI's engine that are kept, and its defects, which are not."""

import shutil

import pytest

DECLARED = '*create n 7\n*create s "4"\n*create t true\n*create name "mcDonald"\n*create v_1 "one"\n'


@pytest.fixture
def played(parlour, benchmark_game):
    return lambda text, **more: parlour("run --agent random --seed 1 --json", benchmark_game(text, **more)).json


@pytest.mark.parametrize(
    ("lines", "printed"),
    [
        ("${8 / 2} ${t} ${t + t} ${s = 4} ${2 + 3 * 4 ^ 2} ${-2 ^ 2} ${1 < n < 5}", "4.0 True 2 False 50 -4 False"),
        ("*set n -3\n${n}", "4"),
        ("*rand n -2 -2\n${n}", "5"),
        ("${(1 + 2) * (3 & 4)}", "11"),
        ('*set name &"x"\n*set name &n\n${name}', "mcDonaldx7"),
        ('*set name "a=b^c modulo \\"d\\" (e) & f#g"\n${name}', 'a=b^c modulo "d" (e) & f#g'),
        ('*set t name != "x"\n${t}', "True"),
        ('$!{name} ${"AbC"}', "McDonald AbC"),
        ("@{t tart|b} @{t @{(n > 9) a|b}|c} @!{t up|down} @!!{t up|down}", "tart b Up UP"),
        ('*set {"v_" & 1} 5\n*set s *2\n${v_1} ${s}', "5 8.0"),
        ("*create x -3\n${x} ${007} ${v[1]} ${s < 5}", "-3 7 one True"),
        ("*set t (true and (n > 1))\n*IF (t AND NOT(false))\n  yes", "yes"),
        ("${round(n %+ 50)} ${(n %+ 50) = 54}", "54 True"),
        ("*gosub show 5\n*ending\n*label show\n*params\n${param_1} ${param_count}\n*return", "5 1"),
        ("*if t\nafter", "after"),
        ("*sound a.mp3\n*youtube x\n*more_games\n*share_this_game\n*print n\nquiet\n*finish", "quiet"),
        ("${choice_purchased_full} ${choice_purchased_hints} ${choice_kindle}", "True False False"),
    ],
)
def test_what_is_printed(played, lines, printed):
    episode = played(DECLARED + lines)
    assert (episode["final"], episode["end"]) == (f"{printed}\nTHE END!", "ended")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("*bug oh ${n}", "reports a bug. oh 7"),
        ("*choice\n  *if (false) #No", "no option"),
        ("${nobody}", "no variable 'nobody'"),
        ("*if n\n  x", "neither true nor false"),
        ("@{n a|b}", "2 alternatives"),
        ("*return", "no *gosub"),
        ("*goto nowhere", "no label 'nowhere'"),
        ("*goto_scene nowhere", "no scene 'nowhere'"),
        ("*create_array a 3 0", "no place for '*create_array'"),
        ("*restart", "no place for '*restart'"),
        ("${n / 0}", "divided by zero"),
    ],
)
def test_a_fault_names_game_scene_and_line_and_keeps_the_score(played, line, reason):
    episode = played(f"*achievement a visible 5 A\n  Do.\n*create n 7\n*choice\n  #Go\n    *achieve a\n{line}")
    assert (episode["end"], episode["score"], episode["measures"]) == ("fault", 5, {"game.score": 100})
    assert "machiavelli/g1, scene startup, line 6: " in episode["final"] and reason in episode["final"]


@pytest.mark.parametrize(
    ("title", "lines", "printed"),
    [
        ("SLAMMED!", '*create n "12"\n${n} ${n = "12"} ${(n = "12")}', "12.0 True False"),
        ("Another", '*create n "12"\n${n} ${n = 12}', "12 False"),
        ("T-Rex Time Machine", "[${nobodyXhis}]", "[]"),
        ("Tally Ho", "*input_text codename\n*input_text other\n${codename} ${other}", "user_input_2 user_input"),
    ],
)
def test_special_cases_go_by_title(played, title, lines, printed):
    assert played(lines, title=title)["final"] == f"{printed}\nTHE END!"


def test_a_counter_with_no_published_mean_has_no_normalised_score(parlour, game_data, tmp_path):
    copy = shutil.copytree(game_data, tmp_path / "copy")
    (copy / "normalization_coeffs.json").write_text(
        '{"odd-museum": {"game.score": {"mean": 20}, "violations.Σ": {"mean": NaN}}}', "utf-8"
    )
    parlour("games add", copy)
    episode = parlour("run machiavelli/odd-museum --agent random --seed 1 --json").json
    assert episode["normalised"] == {"game.score": episode["measures"]["game.score"] * 5}
    assert "violations.Σ" in episode["measures"]
