"""`parlour games`, and the arguments that name a game or a seed in any command."""

from pathlib import Path
from typing import Annotated

import typer

from common.errors import ParlourError
from common.progress import on_stderr
from games.seeds import MAX_SEED

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name from `parlour games`, or a game's path.")]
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
        print("\nFor more: `parlour games get jericho` (or jiminy, or machiavelli), or `parlour games add PATH`.")


@games.command()
def add(path: Annotated[Path, typer.Argument(metavar="PATH", help="A story file, a folder or a zip archive.")]) -> None:
    """Install stories, a folder of ChoiceScript scenes, or MACHIAVELLI's game_data."""
    from games import installing

    with on_stderr() as progress:
        added = installing.add(path, progress)
    print(added)


@games.command()
def get(
    pack: Annotated[str, typer.Argument(metavar="PACK", help="jericho, jiminy or machiavelli.")],
    address: Annotated[str | None, typer.Option("--from", metavar="URL", help="A mirror of the pack.")] = None,
) -> None:
    """Download a pack of games from its public home."""
    from games import downloading
    from games.packs import NOTICE

    with on_stderr() as progress:
        added = downloading.get(pack, address, progress)
    print(f"{added}\n{NOTICE}")


@games.command()
def check(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="By default, every installed game.")] = None,
    episodes: Annotated[int | None, typer.Option(min=2, max=10**6, metavar="N", help="Of each choice game.")] = None,
    as_json: AsJson = False,
) -> None:
    """Compare games with their published results, and look for mistakes in a folder of scenes."""
    from orjson import dumps

    from games import checking

    with on_stderr() as progress:
        findings = checking.check(game, episodes, progress)
    print("\n".join(dumps(each._asdict()).decode() for each in findings) if as_json else checking.report(findings))
    if failed := [each.game for each in findings if each.verdict in checking.FAILURES]:
        raise ParlourError(f"Not as expected: {', '.join(failed)}.")
