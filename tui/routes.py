"""The ways from one screen to another. A screen is imported only when somebody goes there."""

from collections.abc import Sequence

from agents.base import Agent
from agents.matches import Race
from agents.showing import Showing
from db.episodes import load_match
from db.records import Player
from games.base import GameInfo
from tui.screens.page import Page


def play(
    page: Page, game: GameInfo, agents: Sequence[Agent], instead: bool = False, adviser: Agent | None = None
) -> None:
    from tui.screens.play import PlayScreen

    with page.telling_errors():
        _open(page, PlayScreen(Race.begin(page.app.store, game, page.app.player, agents, adviser=adviser)), instead)


def advised(page: Page, game: GameInfo, agents: Sequence[Agent]) -> None:
    play(page, game, [], adviser=agents[0])


def resume(page: Page, episode_id: int) -> None:
    from tui.screens.play import PlayScreen

    with page.telling_errors():
        _open(page, PlayScreen(Race.resume(page.app.store, episode_id)))


def watch(page: Page, game: GameInfo, agents: Sequence[Agent]) -> None:
    from tui.screens.watch import WatchScreen

    with page.telling_errors():
        _open(page, WatchScreen(Showing(page.app.store, game, agents)))


def replay(page: Page, episode_id: int) -> None:
    from tui.screens.replay import ReplayScreen

    with page.telling_errors():
        _open(page, ReplayScreen(load_match(page.app.store, episode_id)))


def groups(page: Page) -> None:
    from tui.screens.groups import GroupsScreen

    _open(page, GroupsScreen())


def history(page: Page, player: Player | None = None) -> None:
    from tui.screens.history import HistoryScreen

    _open(page, HistoryScreen(player))


def studies(page: Page) -> None:
    from tui.screens.monitor import MonitorScreen

    _open(page, MonitorScreen())


def _open(page: Page, screen: Page, instead: bool = False) -> None:
    if instead:
        page.app.switch_screen(screen)
    else:
        page.app.push_screen(screen)
