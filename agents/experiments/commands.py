"""`parlour experiment`."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from common.errors import showable
from common.progress import on_stderr
from db.commands import open_log
from games.commands import AsJson

commands = typer.Typer()


@commands.command()
def experiment(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="Or the name of one in the log, to run nothing.")],
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, such as tcp://HOST:8786.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Local workers. Default: one for each core.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained report.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run games × agents × seeds. The same command resumes a run that was stopped."""
    from orjson import dumps

    from agents.experiments.running import run_experiment
    from analysis.experiments import summary
    from db.names import counted

    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with on_stderr() as progress:
            results, standings, ran = run_experiment(open_log(context), progress, file, report, scheduler, workers)
    except KeyboardInterrupt:
        print("Stopped. Finished cells are in the log, so the same command carries on.", file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, handler)
    if as_json:
        typer.echo(dumps(summary.as_data(results, standings) | {"ran": ran}))
    else:
        where = f"The report is in {showable(str(report))}." if report else "For every table, add --report FILE.html."
        print(f"{summary.as_text(results, standings)}\n\nRan {counted(ran, 'cell')}. {where}")
    if results.failed:
        raise typer.Exit(1)
