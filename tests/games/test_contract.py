"""What every game must do."""

import json
import random
from pathlib import Path

import pytest

from games import library
from games.base import Effort, NotAMove


@pytest.fixture(
    params=[*(info.name for info in library.BUILT_IN), str(Path(__file__).parents[2] / "examples/bridge.py")]
)
def game(request):
    with library.load(request.param) as loaded:
        yield loaded


def wander(game, seed, moves=None):
    moves = moves or (4 if game.info.options == "searched" else 12)
    chooser, actions, turns = random.Random(seed), [], []
    while len(actions) < moves and (not turns or turns[-1].end == "open") and (options := game.options()):
        actions.append(game.action_for(options, chooser.randrange(len(options))))
        turns.append(game.step(actions[-1]))
    return actions, turns


@pytest.mark.parametrize("seed", [0, 1, 2**31 - 1])
def test_a_seed_and_the_actions_give_the_same_episode_whether_or_not_options_are_listed(game, seed):
    first = game.reset(seed)
    actions, turns = wander(game, seed)
    with library.load(game.info.name) as twin:
        assert twin.reset(seed) == first
        assert [twin.step(action) for action in actions] == turns


def test_a_snapshot_can_be_restored_more_than_once(game):
    game.reset(5)
    wander(game, 5, moves=2)
    snapshot = game.snapshot()
    expected = wander(game, 6)
    for _ in range(2):
        game.restore(snapshot)
        assert wander(game, 6) == expected


def test_options_stand_for_distinct_actions_in_the_form_that_is_logged(game):
    game.reset(1)
    options = game.options()
    actions = [game.action_for(options, index) for index in range(len(options))]
    assert actions and len(set(actions)) == len(actions)
    assert [game.parse(action) for action in actions] == actions


def test_states_are_json_and_rewards_add_up_to_the_score(game):
    first = game.reset(3)
    _, turns = wander(game, 3)
    assert all(json.loads(json.dumps(turn.state)) == turn.state for turn in turns)
    assert first.score + sum(turn.reward for turn in turns) == turns[-1].score


def test_what_is_refused_does_not_move_the_game(game):
    game.reset(2)
    expected = wander(game, 2)
    game.reset(2)
    with pytest.raises(NotAMove):
        game.step("\x00")
    assert wander(game, 2) == expected


def test_global_random_state_is_left_alone(game):
    before = random.getstate()
    game.reset(4)
    wander(game, 4)
    assert random.getstate() == before


@pytest.mark.parametrize("effort", [Effort.THRIFTY, Effort.WILD])
def test_a_learner_looks_ahead_without_disturbing_the_game(game, effort):
    game.reset(2)
    expected = wander(game, 2, moves=3)
    game.reset(2)
    for found in game.learned_options(), [each.words for each in game.prospects(effort)]:
        assert len(set(found) & set(game.options())) > 0.8 * len(game.options())
    assert wander(game, 2, moves=3) == expected
