"""The home screen. Each other screen is imported when it is opened, so that this one appears at once."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from db.episodes import unfinished
from db.names import checked_name
from games import library
from games.base import GameInfo
from tui import routes
from tui.screens.dialogs import Ask, Choose
from tui.screens.page import Page

LOGO = """\
┏━┓┏━┓┏━┓╻  ┏━┓╻ ╻┏━┓
┣━┛┣━┫┣┳┛┃  ┃ ┃┃ ┃┣┳┛
╹  ╹ ╹╹┗╸┗━╸┗━┛┗━┛╹┗╸"""

MENU = {
    "play": ("Play", "Alone, or in a race with agents"),
    "watch": ("Watch", "Up to four agents, live, side by side"),
    "groups": ("Players and groups", "Who plays how, and agents that play like them"),
    "history": ("History", "Every game so far, move by move"),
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
        Binding("g", "groups", "Groups"),
        Binding("h", "history", "History"),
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
        choices: list[tuple[str, str, Callable[[], object]]] = []
        with self.telling_errors():
            for game in library.installed():
                if (episode := unfinished(self.app.store, self.app.player, game)) is not None:
                    about = "Carry on where you left off."
                    choices.insert(0, (f"Resume: {game.title}", about, partial(routes.resume, self, episode)))
                choices.append((game.title, game.blurb, partial(routes.play, self, game, [])))
                race = partial(self._with_agents, game, "Race which agents?", routes.play)
                choices.append((f"{game.title}, against agents", "They make one move for each of yours.", race))
            self.app.push_screen(Choose("Play", choices))

    def action_watch(self) -> None:
        games = library.installed()
        choices = [
            (g.title, g.blurb, partial(self._with_agents, g, "Watch which agents?", routes.watch)) for g in games
        ]
        if len(choices) == 1:
            choices[0][2]()
        else:
            self.app.push_screen(Choose("Watch which game?", choices))

    def action_groups(self) -> None:
        routes.groups(self)

    def action_history(self) -> None:
        routes.history(self)

    def action_rename(self) -> None:
        def rename(typed: str) -> None:
            self.app.player = self.app.player._replace(name=checked_name(typed))
            self.on_mount()

        self.app.push_screen(Ask("Name", "Your moves are logged under this name.", rename, self.app.player.name))

    def _with_agents(self, game: GameInfo, title: str, route: Callable[..., None]) -> None:
        from agents.library import available
        from tui.screens.pick_agents import PickAgents

        with self.telling_errors():
            agents = [agent for agent in available(self.app.store, self.app.player) if agent.plays(game)]
            self.app.push_screen(PickAgents(title, agents, partial(route, self, game)))
