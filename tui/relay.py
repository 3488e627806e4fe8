"""Progress from another thread, as words for a screen."""

import asyncio
from collections.abc import Callable

from textual.widget import Widget

from common.progress import Progress


def relayed(to: Widget, tell: Callable[[str], object]) -> Progress:
    loop = asyncio.get_running_loop()

    def progress(task: str, share: float) -> None:
        if to.is_attached and not loop.is_closed():
            loop.call_soon_threadsafe(tell, f"{task}… " + f"{share:.0%}" * bool(share))

    return progress
