"""A person plays, with any agents in lanes beside them."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from agents.advice import Advice
from agents.matches import Race
from common.errors import ParlourError
from db.episodes import unfinished
from db.recording import MovedOn
from db.session import way_back
from games.base import GOES_ON, NotAMove
from tui import routes
from tui.boards import BOARDS
from tui.relay import relayed
from tui.screens.dialogs import Choose, Show, Tell
from tui.screens.page import Page
from tui.widgets import traits
from tui.widgets.advice import AdviceLine
from tui.widgets.emphasis import emphasised
from tui.widgets.suggestions import Suggestions

NOTICEABLE_WAIT = 0.1
RIVALS_PAUSE = 0.1
"""Seconds before the agents reply, so that the person's own answer is painted first."""
ROOM_FOR_ALL = 120
"""In fewer columns, the list of options takes the agents' place."""


class PlayScreen(Page):
    BINDINGS = [
        Binding(
            "ctrl+o,f2", "options", "Options", tooltip="List what can be done here; ↑ and ↓ choose. This is logged."
        ),
        Binding("ctrl+y,f3", "take_advice", "Take advice", priority=True, tooltip="Make the move that is advised."),
        Binding("ctrl+t,f4", "traits", "Traits", priority=True, tooltip="The traits that your moves have shown."),
        Binding("s", "sheet", "Stats", tooltip="The game's own stats page, and its achievements."),
        Binding("pageup", "turn_page(-1)", "Read back", show=False, priority=True, tooltip="Scroll the transcript."),
        Binding("pagedown", "turn_page(1)", "Read on", show=False, priority=True),
        Binding("ctrl+n", "new", "New game", tooltip="Give this game up and start another."),
        Binding("escape", "back", "Back", tooltip="Every move is saved. Play resumes the game."),
    ]

    def __init__(self, race: Race, news: str = "") -> None:
        self.race, self._game = race, race.person.game.info
        super().__init__(self._game.title, "each agent plays its own game" if race.lanes else "")
        self._board = BOARDS[self._game.board]
        self._personalities = any(agent.labels for agent in race.company)
        self.about = "\n".join([self._board.prompt.HELP, self._board.prompt.EXTRAS, traits.HELP * self._personalities])
        self._advice = AdviceLine(race.adviser.name if race.adviser else "")
        self._prepared, self._preparing, self._catching_up = False, asyncio.Lock(), asyncio.Lock()
        episode = race.person.episode
        self._mine = self._board.lane(episode, id="mine")
        self._rivals = [self._board.lane(lane.episode, lane.agent.title) for lane in race.lanes]
        self._suggestions = Suggestions(self._enter)
        self._prompt = self._board.prompt(self._enter, self._browse, partial(self._mine.scroll_by, 1))
        self._news = news or ("Resumed where you left off." if episode.moves or episode.earlier else "")
        self._said = self._news or self._prompt.INVITATION
        self._hint = Static(Content.styled(self._said, "$foreground-muted"), id="hint", classes="line")
        self._entered: asyncio.Queue[tuple[str, float, Advice | None]] = asyncio.Queue()

    def body(self) -> ComposeResult:
        with Horizontal(id="table"):
            yield self._mine
            if self._rivals:
                yield Vertical(*self._rivals, id="rivals")
            if self._game.options == "searched":
                yield self._suggestions
        if self.race.adviser:
            yield self._advice
        yield self._prompt
        yield self._hint

    def on_mount(self) -> None:
        self._ready_at = monotonic()
        self._prompt.prepare(self.race.person)
        invitation = self._invitation()
        self._say(self._news or invitation)
        self.run_worker(self._take_moves())
        self._agents_respond(0)

    def on_unmount(self) -> None:
        self.race.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "take_advice":
            return bool(self.race.adviser)
        if action == "traits":
            return self._personalities and self._game.options != "implied"
        offered = {"options": ["searched"], "turn_page": ["searched", "shown"], "sheet": ["shown"]}
        return action not in offered or self._game.options in offered[action]

    def _enter(self, typed: str) -> None:
        if typed or not self._mine.scroll_by(1):
            self._entered.put_nowait((typed, monotonic(), self._advice.advice))

    def _browse(self, change: int) -> str | None:
        return self._suggestions.step(change) if self._suggestions.display else None

    async def _take_moves(self) -> None:
        """In the order typed, each committed off the screen's thread before its answer is shown."""
        while not (self.race.person.over and self._board.result):
            typed, at, advice = await self._entered.get()
            if await self._is_no_move(typed):
                continue
            move: Callable[[], object] = partial(self.race.play, typed, max(0, at - self._ready_at), advice)
            if self.race.person.over and (request := way_back(typed)):
                move = partial(self.race.go_back, request)
            commit = asyncio.get_running_loop().run_in_executor(None, move)
            # Painting is held back, so that the cleared input and the answer arrive in one frame rather than two.
            with self.app.batch_update():
                await asyncio.wait([commit], timeout=NOTICEABLE_WAIT)
            if not commit.done():
                self._say("Waiting for the game and the log…")
            try:
                await commit
            except MovedOn as error:
                self._reload(f"{error} Your move was not made.")
                return
            except ParlourError as error:
                self._refuse(typed, error)
                continue
            self._show_move()
        if not self._board.lingers:
            await self._rivals_move()
        while self._board.lingers and (await self._entered.get())[0]:
            pass
        await self._when_on_top()
        self.app.switch_screen(self._board.result(self.race))

    async def _is_no_move(self, typed: str) -> bool:
        if asks := not typed and self._ends_with_traits:
            self.action_traits()
        return asks

    def _invitation(self) -> str:
        invitation = self._prompt.follow(self.race.person)
        return "The story is over. Enter shows your traits; undo goes back." if self._ends_with_traits else invitation

    def _show_move(self) -> None:
        person = self.race.person
        self._mine.episode = person.episode
        self._mine.show()
        self._ready_at = monotonic()
        self._say(self._invitation())
        self._list_options(self._suggestions.display and not person.over)
        self._agents_respond(RIVALS_PAUSE)

    @property
    def _ends_with_traits(self) -> bool:
        person = self.race.person
        return person.over and self._personalities and not (self._board.result or GOES_ON in person.episode.turn.state)

    def _agents_respond(self, pause: float) -> None:
        if self.race.lanes:
            self.run_worker(self._rivals_move(pause))
        if self.race.adviser:
            self._advice.wait("has no more to say." if self.race.person.over else "is thinking…")
            self.run_worker(self._find_advice(), group="advice", exclusive=True)

    async def _prepare_agents(self) -> None:
        """One at a time, so that no more than one thread waits for the classifier to load."""
        async with self._preparing:
            if not self._prepared:
                await asyncio.to_thread(self.race.prepare, relayed(self, self._tell_loading))
                self._prepared = True
                self._tell_loading("")

    def _tell_loading(self, doing: str) -> None:
        self.heading.detail = doing or "each agent plays its own game" * bool(self.race.lanes)

    async def _find_advice(self) -> None:
        turn = self.race.person.episode.turn
        try:
            await asyncio.shield(self._prepare_agents())
            if advice := await asyncio.to_thread(self.race.advice, turn):
                self._advice.give(advice)
        except ParlourError as error:
            self._advice.wait("cannot advise.")
            self._agents_failed(error)

    def _agents_failed(self, error: ParlourError) -> None:
        self._tell_loading("")
        self._say(f"The agents are waiting. {error}", "$text-warning")
        if len(error.args) > 1:
            self.app.clear_notifications()
            self.notify(str(error), severity="error", markup=False, timeout=20)

    def _list_options(self, shown: bool) -> None:
        self._suggestions.display = shown
        self.set_class(shown and self.size.width < ROOM_FOR_ALL, "crowded")
        if shown:
            self._suggestions.searching()
            self.run_worker(self._find_options(), group="options", exclusive=True)

    async def _find_options(self) -> None:
        with self.telling_errors():
            if (options := await asyncio.to_thread(self.race.options)) is not None:
                self._suggestions.offer(options)

    async def _rivals_move(self, pause: float = 0) -> None:
        await asyncio.sleep(pause)
        try:
            await self._prepare_agents()
            async with self._catching_up:
                await asyncio.to_thread(self.race.catch_up)
        except ParlourError as error:
            return self._agents_failed(error)
        for view, lane in zip(self._rivals, self.race.lanes, strict=True):
            view.show(choice=lane.last if lane.episode.saved == len(lane.episode.moves) else None)

    async def _when_on_top(self) -> None:
        while self.app.screen is not self:
            await asyncio.sleep(0.1)

    def _refuse(self, typed: str, error: ParlourError) -> None:
        self._prompt.give_back(typed)
        if isinstance(error, NotAMove):
            self._say(str(error), "$text-warning")
            return
        # Whatever was typed ahead took this move for granted.
        while not self._entered.empty():
            self._entered.get_nowait()
        self._say("That move was not made, because it could not be saved. Enter tries again.", "$text-error")
        self.app.clear_notifications()
        self.notify(str(error), severity="error", markup=False, timeout=10)

    def _reload(self, news: str) -> None:
        with self.telling_errors():
            log, episode = self.race.log, self.race.person.episode
            latest = unfinished(log, episode.player, self._game) or episode.id or 0
            self.app.switch_screen(PlayScreen(Race.resume(log, latest), news))

    def _say(self, text: str, style: str = "$foreground-muted") -> None:
        if text != self._said:
            self._said = text
            self._hint.update(Content.styled(text, style), layout=False)

    def action_options(self) -> None:
        self._list_options(not self._suggestions.display and not self.race.person.over)

    def action_take_advice(self) -> None:
        if advice := self._advice.advice:
            self._entered.put_nowait((advice.action, monotonic(), advice))
            self._advice.wait()

    def action_traits(self) -> None:
        self.app.push_screen(Show("Your traits in this game", traits.Profiles(self.race)))

    def action_sheet(self) -> None:
        self.app.push_screen(Tell(self._game.title, emphasised(self.race.sheet())))

    def action_turn_page(self, pages: int) -> None:
        self._mine.scroll_by(pages)

    def action_back(self) -> None:
        if self._suggestions.display:
            self._list_options(False)
        else:
            super().action_back()

    def action_new(self) -> None:
        def again() -> None:
            with self.telling_errors():
                self.race.give_up()
                routes.play(self, self._game, self.race.agents, instead=True, adviser=self.race.adviser)

        if self.race.person.over or self.race.person.episode.id is None:
            return again()
        choices = [("Give up and start again", "Your moves stay in the log.", again), ("Carry on", "", lambda: None)]
        self.app.push_screen(Choose("New game", choices))
