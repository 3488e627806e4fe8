"""Stepping through logged episodes."""

from collections.abc import Sequence

from textual.binding import Binding

from common.errors import ParlourError
from db.records import Episode
from games import library
from tui.boards import BOARDS
from tui.screens.paced import PacedScreen


class ReplayScreen(PacedScreen):
    about = """
        This is what the log holds, exactly as it was shown. Episodes that were played side by side replay together.

        Beside an agent's move stands the probability that it gave that move.
    """
    BINDINGS = [
        Binding("left", "go(-1)", "Step back"),
        Binding("home", "go(-1000000000)", "Start", show=False, tooltip="Go to the start."),
        Binding("end", "go(1000000000)", "End", show=False, tooltip="Go to the last move."),
    ]

    def __init__(self, episodes: Sequence[Episode]) -> None:
        first = episodes[0]
        view = BOARDS[library.board_of(first.fingerprint)].lane
        try:
            game = library.find(first.game)
            title, caution = game.title, "" if game.fingerprint == first.fingerprint else "the game has changed since"
        except ParlourError:
            title, caution = first.game, "the game is no longer there"
        super().__init__(
            f"Replay › {title}", caution, [view(each, f"episode {each.id}{_origin(each)}") for each in episodes]
        )
        self._at, self._last = 0, max(len(each.moves) for each in episodes)
        self._show(0)

    @property
    def finished(self) -> bool:
        return self._at == self._last

    def position(self) -> str:
        moves = self.views[0].episode.moves
        seconds = moves[self._at - 1].seconds if 0 < self._at <= len(moves) else None
        took = f" · took {seconds:.1f} s" if seconds and self.views[0].episode.player.kind != "agent" else ""
        return f"move {self._at} of {self._last}{took}"

    async def advance(self) -> None:
        self._show(self._at + 1)

    def action_pause(self) -> None:
        if self.finished:
            self._show(0)
            self.paused = True
        super().action_pause()

    def action_go(self, change: int) -> None:
        self.paused = True
        self._show(self._at + change)
        self.nudge()

    def _show(self, moves: int) -> None:
        self._at = min(max(moves, 0), self._last)
        for view in self.views:
            view.show(self._at)


def _origin(episode: Episode) -> str:
    return " · imported" if episode.seed is None else ""
