"""`parlour import` and `parlour export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from common.progress import on_stderr

if TYPE_CHECKING:
    from db.log import Log

commands = typer.Typer()


def open_log(context: typer.Context) -> Log:
    """The log that `--db` names, closed when the command ends."""
    from db.log import Log

    log = Log(context.obj)
    context.call_on_close(log.close)
    return log


@commands.command("import")
def import_rounds(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV: participant, round, question, number, answer.")],
    study: Annotated[str, typer.Option(metavar="NAME", help="The study to add the rounds to.")] = "imported",
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
) -> None:
    """Add number-game data that was collected elsewhere."""
    from db.importing import import_file

    with on_stderr() as progress:
        result = import_file(open_log(context), file, study, encoding, progress)
    print(result)


@commands.command("export")
def export_log(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder.")],
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Export this study alone.")] = None,
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Leave out the key to outside ids.")] = False,
) -> None:
    """Write the log as CSV and JSON Lines, with a codebook."""
    from db.exporting import export

    with on_stderr() as progress:
        result = export(open_log(context), folder, study, progress, anonymous)
    print(result)
