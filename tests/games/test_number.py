import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.base import NotAMove
from games.number.game import NumberGame
from games.number.rules import Candidates, Question, Questions, read_question

questions = st.builds(Question, st.sampled_from(">="), st.integers(-2, 12))


@given(st.lists(st.tuples(questions, st.booleans()), max_size=15))
def test_candidates_behave_as_a_plain_set(answers):
    left, plain = Candidates(1, 10), set(range(1, 11))
    for question, yes in answers:
        after = left.after(question, yes)
        kept = {n for n in plain if (n > question.number if question.sign == ">" else n == question.number) == yes}
        assert (after is None) == (not kept)
        if after:
            left, plain = after, kept
        assert [left.nth(index) for index in range(left.size)] == sorted(plain)
        assert (left.low, left.high) == (min(plain), max(plain))
        assert left.up_to(question.number) == sum(n <= question.number for n in plain)
        assert Candidates.of(left.state()) == left


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        (">500", ">500"),
        (" > 500 ", ">500"),
        ("==7?", "=7"),
        (">1,000", ">1000"),
        ("＞５", ">5"),
        (">-3", ">-3"),
        ("=007", "=7"),
    ],
)
def test_questions_as_people_type_them(typed, action):
    assert NumberGame().parse(typed) == action


@pytest.mark.parametrize("typed", ["", "500", "<5", ">=5", ">5.5", ">1,00", ">5 0", ">", ">" + "9" * 5000, ">5\n=3"])
def test_anything_else_gets_a_hint(typed):
    with pytest.raises(NotAMove, match=r"500|1000"):
        read_question(typed)


@given(st.text())
def test_no_text_does_worse_than_get_a_hint_that_is_safe_to_print(typed):
    try:
        assert read_question(str(read_question(typed))) == read_question(typed)
    except NotAMove as hint:
        assert not any(char < " " for char in str(hint))


def test_options_skip_holes():
    assert list(Questions(Candidates(3, 6, (4,)))) == [">3", ">5", ">6", "=3", "=5", "=6"]


def test_a_seed_keeps_its_hidden_number_so_that_stored_episodes_resume():
    game = NumberGame()
    game.reset(3)
    assert game.step(">5000").state == {"low": 1, "high": 1000}
    assert game.step("=500").state == {"low": 1, "high": 1000, "holes": [500]}
    assert game.step("=38")[2:6] == ("yes", 1, 1, "won")
    with pytest.raises(NotAMove, match="over"):
        game.step("=38")
