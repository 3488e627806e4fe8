"""`parlour analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from common.errors import showable
from common.progress import on_stderr
from db.commands import open_log
from games.commands import AsJson, GameName, Seed

commands = typer.Typer()


@commands.command("analyze")
def analyze_game(
    context: typer.Context,
    game: GameName,
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Count this study alone.")] = None,
    condition: Annotated[str | None, typer.Option(metavar="NAME", help="Count this condition alone.")] = None,
    version: Annotated[
        int | None, typer.Option("--study-version", min=1, metavar="N", help="Count this version of the study alone.")
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Also count: alongside, advice, simulated, agents.")
    ] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="mixture, or paper for Zhou and Khatibi's.")] = "mixture",
    groups: Annotated[
        int | None, typer.Option(metavar="K", help="How many groups. By default the data decides.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Its agents are ap:NAME/1 and so on. Default: the study or game."),
    ] = None,
    seed: Seed = 0,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained report.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw the Decision Map, group the players, and save each group as an agent."""
    from db import analyses
    from db.cohorts import Selection
    from games import library

    game = library.find(game).name
    words = tuple(sorted({word.strip().casefold() for each in include or () for word in each.split(",")} - {""}))
    selection = Selection(study, condition, words, version)
    log = open_log(context)
    with on_stderr() as progress:
        progress("Starting", 0)
        from analysis import summary
        from analysis.pipeline import analyze
        from analysis.saved import Settings

        analysis = analyze(log, Settings(selection, method.casefold(), groups, name, seed or 0, game), progress, report)
    if as_json:
        typer.echo(analyses.as_json(summary.as_data(analysis, analyses.members(log, analysis.id))).encode())
    else:
        print(summary.as_text(analysis))
        if report:
            print(f"The report is in {showable(str(report))}.")
