"""Agents play live, side by side."""

import asyncio
from contextlib import suppress

from textual.binding import Binding

from agents.matches import Showing
from common.errors import ParlourError
from tui import routes
from tui.boards import BOARDS
from tui.screens.paced import PacedScreen


class WatchScreen(PacedScreen):
    about = """
        Every agent here plays the same game, from the same seed, and none can see the others.

        An agent gives each possible move a probability, and one is drawn. Its probability stands beside it.
    """
    BINDINGS = [
        Binding("n", "again", "New game", tooltip="The same agents, with a new seed."),
        Binding("r", "race", "Race", tooltip="Play against these agents yourself."),
    ]

    def __init__(self, showing: Showing) -> None:
        self.showing = showing
        view = BOARDS[showing.game.board].lane
        self.about += f"\n{view.ODDS_HELP}"
        views = [view(lane.episode, lane.agent.title) for lane in showing.lanes]
        super().__init__(f"Watch › {showing.game.title}", f"seed {showing.seed}", views)

    @property
    def finished(self) -> bool:
        return self.showing.over

    def position(self) -> str:
        return f"move {max(view.shown for view in self.views)}"

    async def advance(self) -> None:
        await asyncio.to_thread(self.showing.step)
        for view, lane in zip(self.views, self.showing.lanes, strict=True):
            view.show(choice=lane.last)

    async def on_unmount(self) -> None:
        # Every move that was shown is in the log. If this write fails, the episodes only stay marked as open.
        with suppress(ParlourError):
            await asyncio.to_thread(self.showing.leave)

    def action_again(self) -> None:
        again = WatchScreen(Showing(self.showing.log, self.showing.game, [lane.agent for lane in self.showing.lanes]))
        again.speed = self.speed
        self.app.switch_screen(again)

    def action_race(self) -> None:
        routes.play(self, self.showing.game, [lane.agent for lane in self.showing.lanes], instead=True)
