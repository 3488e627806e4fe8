"""Finding the mistakes in a game's scenes without playing it."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from games.choice.limits import Fault
from games.choice.machine import MISTAKES, explained, line_after
from games.choice.scenes import Scene
from games.choice.script import Script
from games.choice.statements import compile_line

_BLOCKS_OF_DATA = "scene_list", "achievement", "stat_chart", "goto_random_scene"


def mistakes(script: Script) -> list[str]:
    """In every scene that another one names. A wrong variable or value shows only in play."""
    found: list[str] = []
    names = list(script.order)
    for name in names:
        try:
            scene = script.scene(name)
        except Fault as fault:
            found.append(str(fault))
            continue
        for at, look in _things_to_check(script, scene, names):
            try:
                look()
            except MISTAKES as error:
                found.append(explained(error, scene, at))
    return list(dict.fromkeys(found))


def _things_to_check(script: Script, scene: Scene, names: list[str]) -> Iterator[tuple[int, Callable[[], object]]]:
    at = 0
    while at < len(scene.texts):
        yield at, partial(compile_line, scene, at)
        command, rest = scene.command(at)
        if command in ("goto_scene", "gosub_scene") and (
            named := re.match(r"([^\s{[]+)(?:$|\s+([^\s{[]+(?!\S))?)", rest)
        ):
            yield at, partial(_look_up, script, named[1].lower(), named[2])
            if named[1].lower() in script.names and named[1].lower() not in names:
                names.append(named[1].lower())
        at = scene.end_of(at) if command in _BLOCKS_OF_DATA else at + 1
    yield from list(scene.unchecked)


def _look_up(script: Script, name: str, label: str | None) -> None:
    if name not in script.names or label:
        line_after(script.scene(name), (label or "").lower())
