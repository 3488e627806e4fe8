"""`parlour games`, and the arguments that name a game or a seed in any command."""

from pathlib import Path
from typing import Annotated

import typer

from common.progress import on_stderr
from games.seeds import MAX_SEED

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name from `parlour games`, or a story file.")]
Seed = Annotated[int | None, typer.Option(min=0, max=MAX_SEED, metavar="N", help="Makes the result repeatable.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]

commands = typer.Typer()
games = typer.Typer()
commands.add_typer(games, name="games")


@games.callback(invoke_without_command=True)
def list_games(context: typer.Context) -> None:
    """List the games, or add more."""
    if context.invoked_subcommand:
        return
    from games import library

    listed = library.installed()
    width = max(len(each.name) for each in listed)
    for name, title, blurb in listed:
        print(f"{name:<{width}}  {title}{'. ' * bool(blurb)}{blurb}")
    if len(listed) == len(library.BUILT_IN):
        print("\nFor more: `parlour games get jericho`, `parlour games get jiminy` or `parlour games add PATH`.")


@games.command()
def add(path: Annotated[Path, typer.Argument(metavar="PATH", help="A story file, a folder or a zip archive.")]) -> None:
    """Install stories."""
    from games import installing

    with on_stderr() as progress:
        added = installing.add(path, progress)
    print(added)


@games.command()
def get(
    pack: Annotated[str, typer.Argument(metavar="PACK", help="jericho or jiminy.")],
    address: Annotated[str | None, typer.Option("--from", metavar="URL", help="A mirror of the pack's folder.")] = None,
) -> None:
    """Download a pack of games from its public home."""
    from games import downloading
    from games.packs import NOTICE

    with on_stderr() as progress:
        added = downloading.get(pack, address, progress)
    print(f"{added}\n{NOTICE}")
