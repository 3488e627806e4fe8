"""`parlour study`."""

import socket
import sys
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from common.errors import ParlourError, showable
from common.progress import on_stderr
from db.commands import open_log
from games.commands import AsJson, Seed

if TYPE_CHECKING:
    from db.log import Log
    from db.studies.versions import Version

commands = typer.Typer()
study = typer.Typer(help="Collect participant data, in a lab or on the web.", no_args_is_help=True)
commands.add_typer(study, name="study")

File = Annotated[Path, typer.Argument(metavar="FILE.toml", help="The study file.")]
Pilot = Annotated[bool, typer.Option("--pilot", help="A try-out, kept apart from the study's data as NAME.pilot.")]
_STUDY = "The study's name, or its file."


@study.command()
def new(file: File) -> None:
    """Write a working example, with comments, to edit."""
    from tui.study.scaffold import write_example

    questions = write_example(file)
    print(showable(f"Wrote {file} and {questions}. To try it: parlour study serve {quote(str(file))} --pilot"))


@study.command()
def run(context: typer.Context, file: File, pilot: Pilot = False) -> None:
    """Run a study in this terminal, for one participant after another."""
    from db.studies.reading import read_plan
    from tui.commands import take_terminal
    from tui.study.kiosk import run_kiosk

    read_plan(file)
    take_terminal("`parlour study serve` runs a study in a browser.")
    run_kiosk(log := open_log(context), _launch(log, file, pilot))


@study.command()
def serve(
    context: typer.Context,
    file: File,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="By default, this machine alone.")] = "127.0.0.1",
    seats: Annotated[int, typer.Option(min=1, metavar="N", help="How many may take part at once.")] = 120,
    idle: Annotated[float, typer.Option(min=0.01, metavar="MINUTES", help="Free a seat after this long.")] = 10,
    pilot: Pilot = False,
) -> None:
    """Run a study in participants' browsers."""
    from tui.study.server import StudyServer

    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ParlourError(f"Cannot listen on {host}, port {port}: {error.strerror.partition(' (')[0]}.") from error  # type: ignore[union-attr]
    with listener:
        version = _launch(log := open_log(context), file, pilot)
        address, port = listener.getsockname()[:2]
        link = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
        StudyServer(log, version, seats, idle).run(
            listener,
            lambda: print(f"Serving {version.study}, version {version.number}, at {link} (Ctrl+C stops)", flush=True),
        )


@study.command("pilot")
def run_pilot(
    context: typer.Context,
    file: File,
    bots: Annotated[int, typer.Option(min=1, max=10**5, metavar="N", help="How many.")] = 20,
    seed: Seed = None,
) -> None:
    """Have simulated participants take the whole study. Their data is kept apart, as NAME.pilot."""
    from agents.study.bots import run_bots
    from db.names import counted
    from games.seeds import or_fresh

    version = _launch(log := open_log(context), file, True)
    with on_stderr() as progress:
        run_bots(log, version, bots, or_fresh(seed), progress)
    print(f"{counted(bots, 'simulated participant')} finished. Outside the number game they choose at random.")
    print("To see their data:")
    print(f"  parlour export pilot-data --study {quote(version.study)}")
    print(f"  parlour analyze GAME --study {quote(version.study)} --include simulated,alongside,advice")


@study.command("status")
def show_status(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="STUDY", help=f"{_STUDY} Default: the latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Watch who is where, the cells, drop-outs and faults. Outside a terminal it prints them once."""
    from rich.console import Console

    from db.studies.status import launched, status
    from tui.commands import open_app, show
    from tui.screens.monitor import MOST_PEOPLE, MonitorScreen, drawn

    log = open_log(context)
    if not (chosen := _named(name) if name else next(iter(launched(log)), None)):
        raise ParlourError("No study has been launched. `parlour study new FILE.toml` writes one.")
    found = status(log, chosen, None if as_json else MOST_PEOPLE)
    if as_json:
        typer.echo(found.as_json())
    elif sys.stdin.isatty() and sys.stdout.isatty():
        show(open_app(context), lambda: MonitorScreen(chosen))
    else:
        print(f"{found.study}, version {found.version}")
        for part in drawn(found):
            Console(width=200).print("", part)


@study.command()
def withdraw(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="STUDY", help=_STUDY)],
    who: Annotated[str, typer.Argument(metavar="PARTICIPANT", help="Their id in the study, or their outside id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase one person: their moves, answers, ids and twin. It cannot be undone."""
    from db.log import LogError
    from db.studies import withdrawal

    log = open_log(context)
    if withdrawal.finish_erasing(log):
        print("An earlier withdrawal had been left unfinished. It is now complete.")
    player = withdrawal.identify(log, _named(name), who)
    if not yes and sys.stdin.isatty() and not typer.confirm(f"Erase {player.name} for good?"):
        raise ParlourError("Nothing was erased.")
    elsewhere, stale = withdrawal.other_studies_of(log, player), withdrawal.erase(log, player)
    if stale:
        print(f"These analyses counted them. Run them again: {', '.join(stale)}.")
    if elsewhere:
        print(f"The same outside id took part in other studies, where it remains: {', '.join(elsewhere)}.")
    try:
        withdrawal.finish_erasing(log)
    except LogError as error:
        raise ParlourError(f"Their rows are deleted, but traces remain until this is run again. {error}") from None
    print(f"Erased {player.name}. Delete any export, report or backup that was made before now.")


def _launch(log: Log, file: Path, pilot: bool) -> Version:
    from agents.study.launching import launch

    with on_stderr() as progress:
        version, new = launch(log, file, pilot, progress)
    if new and version.number > 1:
        print(f"The study has changed, so this is version {version.number}. Those who have begun keep theirs.")
    return version


def _named(name: str) -> str:
    from db.studies.reading import name_in

    return name_in(Path(name)) if name.casefold().endswith(".toml") else name
