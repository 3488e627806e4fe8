"""The home screen. Each other screen is imported when it is opened, so that this one appears at once."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from db.episodes import left_open
from db.names import checked_name
from games import library
from games.base import GameInfo
from games.library import Listing
from games.number.game import NumberGame
from tui import routes
from tui.screens.dialogs import Ask, Choice
from tui.screens.page import Page

LOGO = """\
┏━┓┏━┓┏━┓╻  ┏━┓╻ ╻┏━┓
┣━┛┣━┫┣┳┛┃  ┃ ┃┃ ┃┣┳┛
╹  ╹ ╹╹┗╸┗━╸┗━┛┗━┛╹┗╸"""

MOST_TO_RESUME = 3
MENU = {
    "play": ("Play", "Alone, or in a race with agents"),
    "watch": ("Watch", "Up to four agents, live, side by side"),
    "train": ("Train", "An agent learns a game while you watch"),
    "groups": ("Players and groups", "Who plays how, and agents that play like them"),
    "history": ("History", "Every game so far, move by move"),
    "studies": ("Studies", "Who is taking part, live"),
    "help": ("Help", "F1 explains whichever screen you are on"),
}


class HomeScreen(Page):
    about = """
        Parlour logs every move that people and agents make. From that log it finds groups of players with a style in
        common, and turns each group into an agent that you can watch or race.

        Start with Play. Then open Players and groups: if few people have played yet, it offers simulated ones.
    """
    BINDINGS = [
        Binding("p", "play", "Play"),
        Binding("w", "watch", "Watch"),
        Binding("t", "train", "Train"),
        Binding("g", "groups", "Groups"),
        Binding("h", "history", "History"),
        Binding("s", "studies", "Studies"),
        Binding("n", "rename", "Name", tooltip="Play under another name."),
        Binding("q", "app.quit", "Quit"),
    ]

    def body(self) -> ComposeResult:
        with Vertical(id="welcome"):
            yield Static(LOGO, id="logo")
            yield Static("Play games beside agents that play like people.", id="motto", classes="muted")
            rows = [
                Option(Content.assemble((f"{label:<20}", "bold"), about), key) for key, (label, about) in MENU.items()
            ]
            yield OptionList(*rows, classes="box")

    def on_mount(self) -> None:
        self.heading.detail = f"Playing as {self.app.player.name}"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back"

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(event.option.id or "")

    def action_play(self) -> None:
        from tui.screens.pick_game import PickGame, get_more

        with self.telling_errors():
            games = library.installed()
            titles = {game.name: game.title for game in games}
            choices: list[Choice] = [
                (
                    f"Resume: {titles.get(name, Path(name).name)}",
                    "Carry on where you left off.",
                    partial(routes.resume, self, episode),
                )
                for episode, name in left_open(self.app.store, self.app.player, MOST_TO_RESUME)
            ]
            rows = self._rows(games, partial(routes.play, self, agents=[]))
            race = partial(self._pick, "Race in which game?", "Race which agents?", routes.play)
            advised = partial(self._pick, "Play which game?", "Whose advice?", routes.advised, 1)
            others: list[Choice] = [
                ("Race against agents", "They make one move for each of yours.", race),
                ("Play with advice", "An agent shows what it would do in your place.", advised),
                (
                    "Get more games",
                    "Published stories and choice games, or your own.",
                    partial(get_more, self, self.action_play),
                ),
            ]
            own = len(library.BUILT_IN)
            self.app.push_screen(PickGame("Play", [*choices, *rows[:own], *others, *rows[own:]]))

    def action_watch(self) -> None:
        self._pick("Watch which game?", "Watch which agents?", routes.watch)

    def action_train(self) -> None:
        from tui.screens.pick_game import PickGame
        from tui.screens.training import choose_learner

        with self.telling_errors():
            games = [game for game in library.installed() if game.name != NumberGame.info.name]
            self.app.push_screen(PickGame("Train on which game?", self._rows(games, partial(choose_learner, self))))

    def action_groups(self) -> None:
        routes.groups(self)

    def action_history(self) -> None:
        routes.history(self)

    def action_studies(self) -> None:
        routes.studies(self)

    def action_rename(self) -> None:
        def rename(typed: str) -> None:
            self.app.player = self.app.player._replace(name=checked_name(typed))
            self.on_mount()

        self.app.push_screen(Ask("Name", "Your moves are logged under this name.", rename, self.app.player.name))

    def _rows(self, games: list[Listing], then: Callable[[GameInfo], None]) -> list[Choice]:
        def chosen(name: str) -> None:
            with self.telling_errors():
                then(library.find(name))

        return [(game.title, game.blurb or game.name, partial(chosen, game.name)) for game in games]

    def _pick(self, which_game: str, which_agents: str, route: Callable[..., None], most: int | None = None) -> None:
        from agents.lanes import MOST_LANES
        from agents.learning.base import Trained
        from agents.library import available
        from tui.screens.pick_agents import PickAgents
        from tui.screens.pick_game import PickGame

        def pick_agents(game: GameInfo) -> None:
            agents = [agent for agent in available(self.app.store, self.app.player) if agent.plays(game)]
            agents.sort(
                key=lambda agent: not isinstance(agent, Trained) and agent.labels == (game.options == "implied")
            )
            self.app.push_screen(PickAgents(which_agents, agents, partial(route, self, game), most or MOST_LANES))

        with self.telling_errors():
            self.app.push_screen(PickGame(which_game, self._rows(library.installed(), pick_agents)))
