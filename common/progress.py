"""Progress of slow work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

Progress = Callable[[str, float], None]
"""Told what is being done, and the share of it that is finished, from 0 to 1."""


def silent(task: str, share: float) -> None:
    """Progress that nobody is watching."""


@contextmanager
def on_stderr() -> Iterator[Progress]:
    """A bar on a terminal, which is cleared afterwards; otherwise a line a second at most."""
    if sys.stderr.isatty():
        from rich import progress
        from rich.console import Console

        columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
        with progress.Progress(
            *columns, progress.TaskProgressColumn(), console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            row = bar.add_task("", total=1, visible=False)
            yield lambda task, share: bar.update(row, description=task, completed=share, visible=True)
        return

    last, said = monotonic(), ""

    def line(task: str, share: float) -> None:
        nonlocal last, said
        if monotonic() - last > 1 and said != (said := f"{task}: {share:.0%}"):
            last = monotonic()
            print(said, file=sys.stderr)

    yield line
