"""Agents play live, side by side."""

import asyncio
from contextlib import suppress
from functools import partial

from textual.binding import Binding

from agents.showing import Showing
from common.errors import ParlourError
from db.names import counted
from tui import routes
from tui.boards import BOARDS
from tui.relay import relayed
from tui.screens.dialogs import Choice, Choose
from tui.screens.paced import PacedScreen
from tui.widgets import traits

_FRAME = 1 / 60
"""Seconds. Each story's lane is painted in a frame of its own, so that a key waits for one at most."""


class WatchScreen(PacedScreen):
    about = """
        Every agent here plays the same game, from the same seed, and none can see the others.

        An agent gives each possible move a probability, and one is drawn. Its probability stands beside it.
    """
    BINDINGS = [
        Binding("n", "again", "New", tooltip="The same agents, with a new seed."),
        Binding("t", "take_over", "Take over", tooltip="Play on yourself from where an agent stands."),
        Binding("r", "race", "Race", tooltip="Play against these agents yourself."),
    ]

    def __init__(self, showing: Showing) -> None:
        self.showing = showing
        view = BOARDS[showing.game.board].lane
        self.about += f"\n{view.ODDS_HELP}" + f"\n{traits.HELP}" * any(lane.agent.labels for lane in showing.lanes)
        self._loading: str | None = "starting"
        views = [view(lane.episode, lane.agent.title) for lane in showing.lanes]
        super().__init__(f"Watch › {showing.game.title}", f"seed {showing.seed}", views)

    @property
    def finished(self) -> bool:
        return self.showing.over

    def position(self) -> str:
        return self._loading or f"move {max(view.shown for view in self.views)}"

    async def prepare(self) -> None:
        if self._loading:
            await asyncio.to_thread(self.showing.prepare, relayed(self, self._tell_loading))
            self._loading = None

    def _tell_loading(self, doing: str) -> None:
        if self._loading:
            self._loading = doing
            self.show_state()

    async def advance(self) -> None:
        await self.prepare()
        await asyncio.to_thread(self.showing.step)
        for view, lane in zip(self.views, self.showing.lanes, strict=True):
            view.show(choice=lane.last)
            if self.showing.game.options == "searched":
                await asyncio.sleep(_FRAME)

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

    def action_take_over(self) -> None:
        self.paused = True
        self.nudge()
        choices: list[Choice] = [
            (view.episode.player.name, f"After {counted(view.shown, 'move')}.", partial(self._take_over, index))
            for index, view in enumerate(self.views)
        ]
        self.app.push_screen(Choose("Take over from whom?", choices)) if choices[1:] else self._take_over(0)

    def _take_over(self, index: int) -> None:
        from tui.screens.play import PlayScreen

        with self.telling_errors():
            view = self.views[index]
            race = self.showing.hand_over(index, view.shown, self.app.player)
            self.app.push_screen(PlayScreen(race, f"You take over from {view.episode.player.name}."))
