from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.personalities.character import SIXTEEN, Character, Leaning, read_character
from analysis.traits.names import TRAITS

FORK = """
    An old man has fallen in the road, and cannot get up.
    *fake_choice
      #Help him up gently, and ask if he is hurt.
      #Kick him for fun, and laugh at his cries.
      #Next
    *fake_choice
      #Go left.
      #Go right.
    The end.
"""
leanings = st.builds(
    Leaning, st.sampled_from(TRAITS), st.sampled_from((1, -1)), st.integers(0, 50).map(lambda n: n / 10)
)


@given(st.lists(leanings, min_size=1, unique_by=lambda each: each.trait))
def test_a_name_brings_its_character_back(parts):
    assert read_character(str(Character(parts)).upper().replace(",", " , ")) == Character(parts)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("openness", "Say openness:high or openness:low"),
        ("charm:high", "There is no trait 'charm'"),
        ("openness:high,openness:low", "names openness twice"),
        ("openness:high:nan", "from 0 to 5"),
        ("openness:high:6", "from 0 to 5"),
    ],
)
def test_a_mistaken_name(parlour, name, cause):
    assert cause in parlour("run regency --agent", name, fails=True).err


def test_all_sixteen_are_listed(parlour):
    listed = {line.split()[0] for line in parlour("agents").out.splitlines()}
    assert len(listed & set(map(str, SIXTEEN))) == 16


def test_in_a_choice_game_it_takes_what_fits_and_otherwise_any(parlour, labels, scenes, sql):
    def played(agent):
        episodes = parlour("run --json --seed 1 --episodes 30", scenes(FORK), "--agent", agent).lines
        return [
            {(each["steps"][n]["action"], round(each["steps"][n]["probability"], 3)) for each in episodes}
            for n in (0, 1)
        ]

    assert played("agreeableness:high") == [{("1", 1)}, {("1", 0.5), ("2", 0.5)}]
    assert played("psychopathy:high,agreeableness:low")[0] == {("2", 1)}
    assert played("psychopathy:high:0.4")[0] == {("1", 0.2), ("2", 0.6), ("3", 0.2)}
    assert sql("SELECT notes ->> '$.traits.agreeableness' FROM steps LIMIT 1") == [(1,)]


def test_in_a_story_it_shows_its_trait_gets_about_and_repeats_from_a_seed(parlour, labels, sql):
    def played(agent):
        episode = parlour("run lamplighter --json --seed 2 --max-steps 25 --agent", agent).json
        [(shown,)] = sql(
            "SELECT total(notes ->> '$.traits.agreeableness') FROM steps WHERE episode_id = ?", episode["episode"]
        )
        return episode["steps"], shown

    (kind, kindness), (_, rudeness) = played("agreeableness:high"), played("agreeableness:low")
    assert kindness >= 3 and rudeness <= -3
    assert len({step["state"]["place"] for step in kind}) >= 4
    assert max(len(list(run)) for _, run in groupby(step["action"] for step in kind)) <= 3
    assert played("agreeableness:high")[0] == kind


def test_all_sixteen_win_the_number_game_and_the_careful_one_sooner(parlour, labels):
    lengths = {}
    for name in map(str, SIXTEEN):
        episodes = parlour("run number --json --seed 1 --episodes 10 --agent", name).lines
        assert {each["end"] for each in episodes} == {"won"}
        lengths[name] = sum(len(each["steps"]) for each in episodes)
    assert lengths["conscientiousness:high"] * 1.3 < lengths["conscientiousness:low"]
