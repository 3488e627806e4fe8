"""How each kind of game is drawn and typed at. A game names its board, and the screens are the same for all."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from agents.matches import Race
from tui.boards.base import LaneView, Prompt
from tui.boards.choice_lane import ChoiceLane
from tui.boards.choice_prompt import ChoicePrompt
from tui.boards.range_lane import RangeLane
from tui.boards.range_prompt import QuestionPrompt
from tui.boards.story_lane import StoryLane
from tui.boards.story_prompt import CommandPrompt

if TYPE_CHECKING:
    from tui.screens.page import Page


class Board(NamedTuple):
    lane: type[LaneView]
    prompt: type[Prompt]
    result: Callable[[Race], Page] | None = None
    """Without an end screen, the game stays in view and can be taken back."""
    lingers: bool = False
    """Whether there is a last text to read, so that the end screen waits for Enter."""


def _range_result(race: Race) -> Page:
    from tui.screens.result import ResultScreen

    return ResultScreen(race)


def _choice_result(race: Race) -> Page:
    from tui.screens.reckoning import ReckoningScreen

    return ReckoningScreen(race)


BOARDS = {
    "range": Board(RangeLane, QuestionPrompt, _range_result),
    "story": Board(StoryLane, CommandPrompt),
    "choice": Board(ChoiceLane, ChoicePrompt, _choice_result, lingers=True),
}
