"""Training in words and in a small chart, for the command line and the screen."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from agents.learning.shelf import Saved
from agents.learning.training import UNSEEN_SEEDS, Result
from common.progress import Progress
from db.names import counted

_BLOCKS, _ROWS, _QUIET_SECONDS = " ▁▂▃▄▅▆▇█", 6, 5


def standing(saved: Saved, share: float) -> str:
    curve, parts = saved.curve, [f"{share:.0%}", counted(saved.steps, "step"), _clock(saved.seconds)]
    if curve.last and saved.recipe.learner == "drrn":
        parts.append(f"mean of last {len(curve.last)}: {sum(curve.last) / len(curve.last):.1f}")
    return " · ".join(parts + ([] if curve.best is None else [f"best {curve.best:g}"]))


def summary(result: Result) -> str:
    saved, data = result.saved, result.as_data()
    lines = [
        f"Saved {saved.name}: {saved.agent}, seed {saved.seed}, {counted(saved.steps, 'step')} in "
        f"{_clock(saved.seconds)}; {saved.recipe.method}."
    ]
    if result.resumed_at:
        more = result.resumed_at < saved.steps
        lines.append(f"It resumed at step {result.resumed_at:,}." if more else "It had trained this much already.")
    if saved.curve.last and saved.recipe.learner == "drrn":
        count = counted(len(saved.curve.last), "episode")
        lines.append(f"Its first {count} averaged {data['first_50']:.1f}, and its last {data['last_50']:.1f}.")
    if not result.played:
        return "\n".join([*lines, "It was stopped early. Train it again to carry on."])
    fresh = f"From a fresh start, with no restore, it scores {data['score']:g} in {counted(data['moves'], 'move')}"
    others = f", and {data['unseen_seeds']:.1f} on average over {UNSEEN_SEEDS} other seeds" if result.played[1:] else ""
    return "\n".join([*lines, f"{fresh}{others}."])


@contextmanager
def showing() -> Iterator[tuple[Callable[[Saved, float], None], Progress]]:
    """A live curve on a terminal, which stays afterwards. Elsewhere, a line now and then."""
    if not sys.stderr.isatty():
        told = monotonic()

        def tell(line: str) -> None:
            nonlocal told
            if monotonic() - told > _QUIET_SECONDS:
                told = monotonic()
                print(line, file=sys.stderr)

        yield lambda saved, share: tell(standing(saved, share)), lambda task, share: tell(task)
        return
    console, parts = Console(stderr=True), {}
    with Live(console=console, redirect_stdout=False) as live:

        def show(**changed: Text | ProgressBar) -> None:
            parts.update(changed)
            live.update(Group(*(parts[key] for key in ("chart", "bar", "line") if key in parts)))

        def watch(saved: Saved, share: float) -> None:
            width = min(console.width, 100)
            chart = Text(_chart(saved, share, width - 8), "cyan")
            show(chart=chart, bar=ProgressBar(1, share, width), line=Text("\n" + standing(saved, share)))

        yield watch, lambda task, share: show(line=Text("\n" * ("bar" in parts) + f"{task}…"))
        show(line=Text())


def _chart(saved: Saved, share: float, width: int) -> str:
    points, columns = saved.curve.points, max(round(width * share), 1)
    steps = [step for step, _ in points]
    reached = (bisect_right(steps, saved.steps * (column + 1) / columns) for column in range(columns))
    levels = [points[count - 1][1] if count else 0 for count in reached]
    low, high = min(*levels, 0), max(*levels, 1)
    eighths = [round(8 * _ROWS * (level - low) / (high - low)) for level in levels]
    labels = {_ROWS - 1: f"{high:.4g}", 0: f"{low:.4g}"}
    return "\n".join(
        f"{labels.get(row, ''):>6} │" + "".join(_BLOCKS[min(max(each - 8 * row, 0), 8)] for each in eighths)
        for row in reversed(range(_ROWS))
    )


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
