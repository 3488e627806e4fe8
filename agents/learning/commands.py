"""`parlour train`."""

import signal
from shlex import quote
from threading import Event
from typing import Annotated

import typer

from common.errors import ParlourError
from db.commands import open_log
from games.commands import AsJson, GameName, Seed

commands = typer.Typer()


@commands.command("train")
def train_agent(
    context: typer.Context,
    game: GameName,
    agent: Annotated[
        str, typer.Option("--agent", metavar="AGENT", help="drrn or explorer, or one such as drrn+openness:high.")
    ],
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Train until it has had this many.")] = None,
    minutes: Annotated[float | None, typer.Option(min=0.001, max=10**6, metavar="M", help="Or this long.")] = None,
    seed: Seed = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="To save it as. Default: the agent, game and seed.")
    ] = None,
    candidates: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="For drrn: options, expressive, or a language model's hub id or folder."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train an agent on a game, and save it. The same command resumes a run that was stopped."""
    from orjson import dumps

    from agents.learning.display import showing, summary
    from agents.learning.recipe import read_recipe
    from agents.learning.training import Order, train
    from games.library import find

    if (steps is None) == (minutes is None):
        raise ParlourError("Give either --steps N or --minutes M.")
    order = Order(find(game), read_recipe(agent, candidates), steps, minutes, seed, name)
    stop = Event()
    handlers = {each: signal.signal(each, lambda *_: stop.set()) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        with showing() as (watch, progress):
            result = train(open_log(context), order, watch, stop.is_set, progress)
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    if as_json:
        typer.echo(dumps(result.as_data()))
    else:
        print(summary(result))
        if result.played:
            print(f"To watch it: parlour watch {quote(game)} --agent {result.saved.name} --seed {result.saved.seed}")
    if not result.played:
        raise typer.Exit(130)
