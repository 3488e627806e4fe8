"""Telling the researcher that something went wrong, without anything that a participant typed or came with."""

import sys
from contextlib import suppress
from pathlib import Path
from traceback import extract_tb

from textual.worker import WorkerFailed

from common.errors import ParlourError
from db.log import Log, LogError
from db.studies.visits import keep_fault


def report(log: Log, study: str, ticket: str, fault: BaseException | str) -> None:
    what = fault if isinstance(fault, str) else _described(fault)
    print(f"Fault: {what}", file=sys.stderr, flush=True)
    with suppress(ParlourError):
        keep_fault(log, study, ticket, what)


def _described(error: BaseException) -> str:
    """Our own errors speak of the game or the log. Any other message could quote a value, so only its place is told."""
    error = error.error if isinstance(error, WorkerFailed) else error
    if isinstance(error, ParlourError) and not (isinstance(error, LogError) and "reported:" in str(error)):
        return " ".join(str(error).splitlines())
    places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in extract_tb(error.__traceback__)[-3:]]
    return f"{type(error).__name__} at {' < '.join(reversed(places))}"
