"""The `parlour` command, assembled from each package's own commands."""

import io
import sys
from typing import Annotated

import typer

import agents.commands
import agents.experiments.commands
import agents.learning.commands
import analysis.commands
import analysis.traits.commands
import db.commands
import games.commands
import tui.commands
import tui.study.commands
from common.errors import ParlourError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for package in (tui, tui.study, agents, agents.learning, agents.experiments, db, analysis, analysis.traits, games):
    app.add_typer(package.commands.commands)


@app.callback(invoke_without_command=True)
def parlour(
    context: typer.Context,
    address: Annotated[
        str | None, typer.Option("--db", metavar="URL", help="Another log: a path, or postgresql://USER@HOST/NAME.")
    ] = None,
) -> None:
    """Play games beside agents, log every move, group the players, and spawn agents that play like them.

    With no command, the home screen opens.
    """
    context.obj = address
    if context.invoked_subcommand is None:
        tui.commands.home(context)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(prog_name="parlour", standalone_mode=False))
    except ParlourError as error:
        sys.exit(str(error))
    except typer.TyperException as error:
        print(ParlourError(error.format_message()), file=sys.stderr)
        sys.exit(error.exit_code)


if __name__ == "__main__":
    main()
