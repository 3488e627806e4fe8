"""`parlour games`, and the arguments that name a game or a seed in any command."""

from typing import Annotated

import typer

from games.seeds import MAX_SEED

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name from `parlour games`, such as number.")]
Seed = Annotated[int | None, typer.Option(min=0, max=MAX_SEED, metavar="N", help="Makes the result repeatable.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]

commands = typer.Typer()


@commands.command("games")
def list_games() -> None:
    """List the games."""
    from games import library

    for info in library.installed():
        print(f"{info.name:<12}{info.blurb}")
