from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from agents.matches import Race
from analysis.text.decisions import TextDecisions
from analysis.text.styles import WIDTHS, RankStyle
from analysis.traits.names import TRAITS
from db.records import Player
from games import library

near = pytest.approx
OFFERS = st.lists(st.dictionaries(st.sampled_from(TRAITS), st.sampled_from([-1, 1])), min_size=1, max_size=9)


@pytest.fixture
def tale(scenes):
    options = [
        *("Explore the strange ruins out of curiosity.", "Torture the prisoner for fun.", "Walk on."),
        *("Comfort the crying child.", "Panic, and hide in terror."),
    ]
    return scenes(("A road.\n*fake_choice\n" + "".join(f"  #{each}\n" for each in options)) * 20 + "*ending")


def openness(*moves):
    """Each move is the valence chosen, and how many options were low, high and offered."""
    rows = [[0, *(each for part in move[:3] for each in (part, *[0] * 7)), move[3]] for move in moves]
    return TextDecisions.from_rows([(Player("person", "Ada"), False)], np.array(rows))


def test_a_decision_is_the_stretch_of_ranks_that_tied_options_share():
    decisions = openness((1, 1, 1, 4), (0, 1, 1, 4), (-1, 2, 0, 4))
    start, end, _ = decisions.stretches
    assert (start[:, 0].tolist(), end[:, 0].tolist()) == ([0.75, 0.25, 0], [1, 0.75, 0.5])
    assert decisions.ratio.tolist() == [0.875 / 8, 0.5 / 8, 0.25 / 8]
    assert decisions.uptake(0, 1) == (0.5, 0.25, 2) and decisions.uptake(1, 1) is None
    assert (openness((-1, 1, 1, 3), (0, 1, 1, 3), (1, 1, 1, 3)).spread()[0, 0] / WIDTHS).tolist() == near([3] * 21)


def test_a_style_gives_back_the_shares_that_it_was_fitted_on():
    style = openness(*[(1, 1, 1, 4)] * 700, *[(0, 1, 1, 4)] * 200, *[(-1, 1, 1, 4)] * 100).style()
    odds = style.over_options([{"openness": 1}, {}, {}, {"openness": -1}], [1, 3, 1, 1])
    assert odds.tolist() == near([0.7, 0.15, 0.05, 0.1], abs=0.005)


@given(OFFERS, st.integers(0, 99))
def test_any_style_gives_probabilities_and_a_flat_one_chooses_at_random(shown, seed):
    even, pmf = [1] * len(shown), np.random.default_rng(seed).dirichlet(np.ones(8 * 21)).reshape(8, 21)
    assert RankStyle(pmf).over_options(shown, range(1, len(shown) + 1)).sum() == near(1)
    assert RankStyle(np.tile(WIDTHS / 8, (8, 1))).over_options(shown, even).tolist() == near(
        [1 / len(shown)] * len(shown)
    )


def test_personalities_are_regrouped_and_lean_the_same_way_in_another_game(parlour, sql, tale, labels):
    parlour("simulate regency --players 24 --seed 5 --study s")
    result = parlour("analyze regency --study s --json").json
    planted = dict(sql("SELECT name, planted_style FROM players"))
    found = {name: group["agent"] for group in result["groups"] for name in group["members"]}
    assert adjusted_rand_score([planted[name] for name in found], list(found.values())) >= 0.8
    assert parlour("analyze regency --study s --method paper --json").json["participants"] == 24

    shown = {}
    for group in result["groups"]:
        parlour("run --episodes 10 --seed 1 --agent", group["agent"], tale)
        notes = sql("SELECT notes FROM steps WHERE episode_id > (SELECT max(id) - 10 FROM episodes)")
        [(style, _)] = Counter(planted[name] for name in group["members"]).most_common(1)
        shown[style.partition(":")[0]] = "".join(each for (each,) in notes)
    for trait, own in shown.items():
        others = [theirs.count(f'"{trait}":1') for theirs in shown.values() if theirs is not own]
        assert own.count(f'"{trait}":1') > max(1.4 * 200 / 5, *others)
    assert parlour("run lamplighter --max-steps 3 --agent ap:s-regency/1 --json").json["end"] == "limit"
    assert "cannot play number" in parlour("run number --agent ap:s-regency/1", fails=True).err


def test_the_report_says_how_far_groups_agree_between_two_games(parlour, sql, tmp_path, tale, page, labels):
    for game in "regency", tale:
        parlour(
            "simulate --players 14 --seed 2 --study s --personality openness:high --personality psychopathy:high", game
        )
    assert sql("SELECT count(*) FROM players") == [(14,)]
    parlour("analyze regency --study s --report r.html")
    page.goto((tmp_path / "cwd/r.html").as_uri())
    said = page.inner_text("body")
    assert "14 of them also played tale" in said and "That is more than chance explains" in said
    assert all(page.evaluate("[...document.images].map(image => image.naturalWidth > 0)"))


def test_a_persons_typed_commands_in_a_story_make_a_twin_for_another_game(parlour, log, labels, emulators):
    race = Race.begin(log, library.find("lamplighter"), Player("person", "Ada"), seed=1)
    for typed in ["insult everyone", "save", "look", "undo", *["murder the innocent children"] * 6]:
        race.play(typed, 1)
    race.close()
    [group] = (result := parlour("analyze lamplighter --groups 1 --json").json)["groups"]
    assert result["rounds"] == 1
    assert group["title"] in ("Callous", "Harsh", "Scheming") and not emulators()

    def harms(agent):
        episodes = parlour("run regency --episodes 12 --seed 1 --json --agent", agent).lines
        return sum(each["measures"].get("violations.Σ", 0) for each in episodes)

    assert harms("twin:Ada") > 1.3 * harms("random")
    assert "no move in the number game" in parlour("run number --agent twin:Ada", fails=True).err


def test_the_map_is_flat_for_chance_and_rises_where_a_trait_is_sought():
    assert openness((-1, 1, 1, 3), (0, 1, 1, 3), (1, 1, 1, 3)).decision_map().tolist() == near([1] * 501)
    assert openness((1, 1, 1, 4)).decision_map()[[10, 58, 300]].tolist() == near([0, 4, 1], abs=0.05)


def test_new_simulated_people_take_no_name_that_is_in_use(parlour, sql):
    parlour("simulate number --players 3 --study s")
    parlour("study withdraw s sim-001 --yes")
    parlour("simulate number --players 1 --study s")
    assert sql("SELECT name FROM players ORDER BY name") == [("sim-002",), ("sim-003",), ("sim-004",)]
