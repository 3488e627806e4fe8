"""The games that can be played, by name."""

from common.errors import ParlourError, quoted
from games.base import Game, GameInfo
from games.number.game import NumberGame


def installed() -> list[GameInfo]:
    return [NumberGame.info]


def find(name: str) -> GameInfo:
    games = installed()
    for info in games:
        if info.name == name.casefold():
            return info
    raise ParlourError(f"There is no game {quoted(name)}. Choose from: {', '.join(info.name for info in games)}.")


def load(name: str) -> Game:
    return {NumberGame.info: NumberGame}[find(name)]()
