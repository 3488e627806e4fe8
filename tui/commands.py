"""`parlour`, `play`, `watch` and `replay`. Every name is checked before the screen is taken over."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from common.errors import ParlourError
from games.commands import GameName, Seed

if TYPE_CHECKING:
    from tui.app import ParlourApp
    from tui.screens.page import Page

commands = typer.Typer()

PATIENCE = 5
"""Seconds that a person's move waits for a locked log before they are told."""


def home(context: typer.Context) -> None:
    show(open_app(context))


@commands.command()
def play(
    context: typer.Context,
    game: GameName,
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Default: your login name.")] = None,
    rivals: Annotated[
        list[str] | None, typer.Option("--with", metavar="AGENT", help="An agent to race. Repeat for up to four.")
    ] = None,
    advice: Annotated[
        str | None, typer.Option(metavar="AGENT", help="An agent that shows what it would do in your place.")
    ] = None,
    seed: Seed = None,
) -> None:
    """Play a game, or resume the one you left unfinished."""
    from agents.library import load
    from agents.matches import Race
    from games.library import find
    from tui.screens.play import PlayScreen

    info, app = find(game), open_app(context, name)
    agents, adviser = [load(app.store, each, info) for each in rivals or ()], advice and load(app.store, advice, info)
    race = Race.resume_or_begin(app.store, info, app.player, agents, seed, adviser or None)
    show(app, lambda: PlayScreen(race))


@commands.command()
def watch(
    context: typer.Context,
    game: GameName,
    agents: Annotated[list[str], typer.Option("--agent", metavar="AGENT", help="Repeat for up to four.")],
    seed: Seed = None,
) -> None:
    """Watch agents play live, side by side."""
    from agents.library import load
    from agents.showing import Showing
    from games.library import find
    from tui.screens.watch import WatchScreen

    info, app = find(game), open_app(context)
    showing = Showing(app.store, info, [load(app.store, each, info) for each in agents], seed)
    show(app, lambda: WatchScreen(showing))


@commands.command()
def replay(
    context: typer.Context, episode: Annotated[int, typer.Argument(metavar="EPISODE", help="Its number in History.")]
) -> None:
    """Step through any logged episode."""
    from db.episodes import load_match
    from tui.screens.replay import ReplayScreen

    app = open_app(context)
    episodes = load_match(app.store, episode)
    show(app, lambda: ReplayScreen(episodes))


def open_app(context: typer.Context, name: str | None = None) -> ParlourApp:
    from db.log import Log
    from tui.app import ParlourApp

    log = Log(context.obj, PATIENCE)
    context.call_on_close(log.close)
    return ParlourApp(log, name)


def show(app: ParlourApp, first: Callable[[], Page] | None = None) -> None:
    take_terminal("To play from a script, use `parlour run`.")
    app.first = first
    app.run()
    raise typer.Exit(app.return_code or 0)


def take_terminal(instead: str) -> None:
    if not sys.stdin.isatty():
        raise ParlourError(f"This needs a terminal. {instead}")
    threading.Thread(target=_end_with_the_terminal, daemon=True).start()


def _end_with_the_terminal() -> None:
    """A parent such as make does not pass a hang-up on, and Textual would then spin on the dead terminal for ever."""
    while os.isatty(0):
        time.sleep(1)
    os.kill(os.getpid(), signal.SIGTERM)
