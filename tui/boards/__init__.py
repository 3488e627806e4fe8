"""How each kind of game is drawn and typed at. A game names its board, and the screens are the same for all."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from agents.matches import Race
from games.base import GameInfo
from tui.boards.base import LaneView, Prompt
from tui.boards.range_lane import RangeLane
from tui.boards.range_prompt import QuestionPrompt

if TYPE_CHECKING:
    from tui.screens.page import Page


class Board(NamedTuple):
    lane: type[LaneView]
    prompt: type[Prompt]
    result: Callable[[Race], "Page"]


def _range_result(race: Race) -> "Page":
    from tui.screens.result import ResultScreen

    return ResultScreen(race)


_BOARDS = {"range": Board(RangeLane, QuestionPrompt, _range_result)}


def board_of(game: GameInfo) -> Board:
    return _BOARDS[game.board]
