"""A round of a study: the play screen, less whatever the study does not show."""

import asyncio
from collections.abc import Awaitable, Callable
from math import ceil
from time import monotonic

from agents.matches import Race
from common.errors import ParlourError
from db.names import counted
from db.recording import MovedOn
from db.session import way_back
from db.studies.plan import Show
from db.studies.stages import Round
from games.base import End, NotAMove
from tui.screens.play import PlayScreen
from tui.study.pages import MENU, is_slip
from tui.widgets import traits

_UNDO_HELP = "Type undo to take a move back, save to mark your place, and restore to return to it."


class RoundScreen(PlayScreen):
    BINDINGS = [MENU]

    def __init__(
        self,
        race: Race,
        stage: Round,
        show: Show,
        seconds_used: float,
        go_on: Callable[[], Awaitable[object]],
        trouble: Callable[[ParlourError], ParlourError],
    ) -> None:
        """`trouble` notes an error for the researcher, and words it for the participant."""
        super().__init__(race)
        self._stage, self._show, self._go_on, self._trouble = stage, show, go_on, trouble
        self._deadline = stage.block.minutes and monotonic() + 60 * stage.block.minutes - seconds_used
        self._board = self._board._replace(result=None)
        self._personalities &= show.feedback
        self._prompt.suggests, self._prompt.onward = show.options, "Continue"
        self._can_undo = show.undo and self._game.options == "searched"
        self.about = "\n\n".join([self._prompt.HELP, _UNDO_HELP * self._can_undo, traits.HELP * self._personalities])
        self._news = self._news * (not race.person.over)
        self._mine.disguise("You")
        if not show.feedback:
            self._advice.disguise("The adviser")
            for number, lane in enumerate(self._rivals, 1):
                lane.disguise(f"Agent {number}")

    def on_mount(self) -> None:
        self._tell_limits()
        if self._deadline:
            self.set_interval(0.5, self._keep_time)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = {"new": False, "options": self._show.options, "sheet": self._show.feedback}.get(action, True)
        return offered and super().check_action(action, parameters)

    async def end(self, end: End) -> None:
        if await self._stop(end):
            self._show_move()

    def _enter(self, typed: str) -> None:
        if not (is_slip(self.app, typed) and typed and self._game.options == "shown"):
            super()._enter(typed)

    async def _stop(self, end: End) -> bool:
        try:
            await asyncio.to_thread(self.race.give_up, end)
        except ParlourError as error:
            self._say(str(self._trouble(error)), "$text-error")
            return False
        return True

    async def _keep_time(self) -> None:
        if not self.race.person.over and self._deadline and monotonic() >= self._deadline:
            await self.end("limit")
        self._tell_limits()

    def _tell_limits(self) -> None:
        parts = []
        if (left := self.race.person.moves_left) and left <= 10 and not self.race.person.over:
            parts.append(f"{counted(left, 'move')} left")
        if self._deadline and not self.race.person.over:
            parts.append("{}:{:02} left".format(*divmod(max(ceil(self._deadline - monotonic()), 0), 60)))
        self.heading.detail = " · ".join([*parts, self._stage.heading])

    def _tell_loading(self, doing: str) -> None:
        pass

    async def _is_no_move(self, typed: str) -> bool:
        await self._keep_time()
        if not self.race.person.over or (self._may_go_back and way_back(typed)):
            return False
        await self._rivals_move()
        if await self._stop("quit"):
            self.app.run_worker(self._leave())
        return True

    async def _leave(self) -> None:
        """The app's to run, since this screen's own work ends with it."""
        try:
            await self._go_on()
        except ParlourError as error:
            self._say(str(error), "$text-error")

    @property
    def _may_go_back(self) -> bool:
        in_time = not self._deadline or monotonic() < self._deadline
        return self._can_undo and in_time and self.race.person.episode.end in ("won", "lost", "ended")

    def _invitation(self) -> str:
        invitation = self._prompt.follow(self.race.person)
        self._tell_limits()
        if not self.race.person.over:
            return invitation
        why = "This round has reached its limit." if self.race.person.episode.end == "limit" else "This round is over."
        return f"{why} Press Enter to continue{', or type undo' * self._may_go_back}."

    def _refuse(self, typed: str, error: ParlourError) -> None:
        super()._refuse(typed, error if isinstance(error, NotAMove) else self._trouble(error))

    def _agents_failed(self, error: ParlourError) -> None:
        self._trouble(error)
        self._say("The agents have a fault. Please play on.", "$text-warning")

    def _reload(self, news: str) -> None:
        self._trouble(MovedOn(news))
