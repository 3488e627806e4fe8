"""An agent in training: its learning curve, beside its best episode so far."""

import asyncio
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from agents.learning import shelf
from agents.learning.recipe import LEARNERS, read_recipe
from agents.learning.shelf import Curve
from agents.learning.training import Order
from agents.library import load
from agents.personalities.character import SIXTEEN
from agents.showing import Showing
from common.errors import ParlourError
from db.episodes import load_match
from db.records import Episode, Player
from games.base import GameInfo, Turn
from tui import tasks
from tui.boards import BOARDS
from tui.screens.dialogs import Choice, Choose, Tell
from tui.screens.job import Work
from tui.screens.paced import SPEEDS, PacedScreen
from tui.screens.page import Page
from tui.screens.pick_game import PickGame
from tui.screens.watch import WatchScreen
from tui.widgets.plots import Plot

_MINUTES = 1, 5, 15, 60


def choose_learner(page: Page, game: GameInfo) -> None:
    def how_long(name: str) -> None:
        with page.telling_errors():
            order = Order(game, read_recipe(name))
            had = saved.seconds / 60 if (saved := shelf.find(order.agent_name)) else 0
            choices: list[Choice] = [
                (f"{n} min{' more' * bool(had)}", "", partial(start, order._replace(minutes=had + n))) for n in _MINUTES
            ]
            page.app.push_screen(PickGame("For how long?", choices))

    def start(order: Order) -> None:
        page.app.push_screen(TrainingScreen(order, page.app.store.address))

    def personality(learner: str) -> None:
        choices: list[Choice] = [("None", "", partial(how_long, learner))]
        choices += [(str(each), each.sketch, partial(how_long, f"{learner}+{each}")) for each in SIXTEEN]
        page.app.push_screen(PickGame("With which personality?", choices))

    page.app.push_screen(
        Choose("Which learner?", [(n, about, partial(personality, n)) for n, about in LEARNERS.items()])
    )


class TrainingScreen(PacedScreen):
    about = """
        The curve is the learner's score as training goes on: for drrn the mean of its last 50 episodes, and for the
        explorer that of its best route. Beside it plays the best episode so far. Pause and speed are for that alone.

        Leaving stops the training and saves the agent. Train the same one again to carry on.
    """
    BINDINGS = [
        Binding("b", "best", "Latest best", tooltip="Go to the best episode so far, without finishing this one."),
        Binding("w", "watch", "Watch it", tooltip="See the trained agent play from a fresh start."),
    ]

    def __init__(self, order: Order, log: str) -> None:
        self._order, self._work = order, Work(log, tasks.train, order)
        player, game = Player("agent", order.agent_name), order.game
        nothing = Episode(player=player, game=game.name, fingerprint=game.fingerprint, seed=0, turn=Turn("", {}))
        self._lane = BOARDS[game.board].lane(nothing)
        self._lane.border_title = "Best episode"
        super().__init__(f"Train › {game.title}", str(order.recipe), [self._lane])
        self.speed = SPEEDS.index(2)
        self._plot, self._standing = Plot(), Static("Starting…", classes="line")
        self._best: int | None = None
        self._trained = False

    def body(self) -> ComposeResult:
        lanes, state = super().body()
        yield Horizontal(self._plot, lanes, id="boards")
        yield self._standing
        yield state

    def on_mount(self) -> None:
        self._work.start()
        self.run_worker(self._follow())
        self.call_after_refresh(self._draw, Curve(), 0, 0)

    def on_unmount(self) -> None:
        self._work.cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"watch": self._trained, "best": not self._trained}.get(action, True)

    @property
    def finished(self) -> bool:
        return self._best == self._lane.episode.id and self._lane.shown == len(self._lane.episode.moves)

    def show_state(self) -> None:
        if self.finished and not self._trained:
            self._state.update(f"Waiting for {'a better' if self._best else 'the first'} episode", layout=False)
        else:
            super().show_state()

    def position(self) -> str:
        return f"move {self._lane.shown} of {len(self._lane.episode.moves)}"

    async def advance(self) -> None:
        if self._lane.shown < len(self._lane.episode.moves):
            return self._lane.show(self._lane.shown + 1)
        await self.action_best()

    async def action_best(self) -> None:
        if self._best:
            try:
                episode, *_ = await asyncio.to_thread(load_match, self.app.store, self._best)
            except ParlourError:
                episode = None
            if not episode or episode.player.name != self._order.agent_name:
                self._best = self._lane.episode.id  # It was trained with another log.
                return
            self._lane.episode = episode
            self._lane.border_title = f"Best episode: {episode.turn.score or 0:g} points"
            self._lane.show(0)
            self.nudge()

    def action_watch(self) -> None:
        with self.telling_errors():
            name, game, log = self._order.agent_name, self._order.game, self.app.store
            seed = saved.seed if (saved := shelf.find(name)) else None
            self.app.switch_screen(WatchScreen(Showing(log, game, [load(log, name, game)], seed)))

    async def _follow(self) -> None:
        while (news := await self._work.news())[0] in ("progress", "standing"):
            self._standing.update(Content(news[1][0]), layout=False)
            if news[0] == "standing":
                self._draw(*news[1][1:])
        self._trained = news[0] == "done"
        if self._best != self._lane.episode.id:
            await self.action_best()
        self._standing.update("Trained and saved. W watches it play." if self._trained else "Stopped.", layout=False)
        self.refresh_bindings()
        self.app.push_screen(Tell("Training", news[1][0]))

    def _draw(self, curve: Curve, steps: int, share: float) -> None:
        points = [(share * step / steps, level) for step, level in curve.points] or [(0, 0)]
        self._plot.draw_curve("Score", [*points, (share, points[-1][1])], "share of the training")
        if curve.best_episode != self._best:
            self._best = curve.best_episode
            if self._lane.shown == len(self._lane.episode.moves):
                self.nudge()
