"""What can be read off a game in play: its text, its stats page, and its variables as the benchmark reports them."""

import math
import re
from collections.abc import Mapping
from typing import Any

from games.choice.machine import Machine

STATS_SCENE = "choicescript_stats"
_LINK = re.compile(r"\[url=([^\]]{0,500})\]([^\[]{0,500})\[/url\]")


def tidy(machine: Machine) -> str:
    """The text of the last run. Bold and italic stay marked, as [b] and [i]."""
    text = "".join(machine.output)
    if machine.script.rules.plain_lines:
        return text.removesuffix("\n")
    lines = _LINK.sub(r"\2 (\1)", text).replace("[c/]", "").replace("[n/]", "\n").split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip(" ") for line in lines)).strip()


def page(machine: Machine) -> str:
    """The first page of the game's own stats screen, run on a copy, and its achievements."""
    parts, won = [], machine.variables.achieved
    if STATS_SCENE in machine.script.names and not machine.script.rules.plain_lines:
        reader = machine.clone()
        reader.enter(STATS_SCENE)
        parts += [reader.run(0) or tidy(reader)]
    listed = [(name in won, each) for name, each in machine.achievements.items() if each.visible or name in won]
    lines = [
        f"★ [b]{each.title}[/b] ({each.points}): {each.after}"
        if has
        else f"☆ {each.title} ({each.points}): {each.before}"
        for has, each in sorted(listed, key=lambda entry: not entry[0])
    ]
    if hidden := len(machine.achievements) - len(listed):
        lines.append(f"☆ And {hidden} hidden.")
    return "\n\n".join(filter(None, [*parts, "\n".join(lines)])) or "This game has no stats page and no achievements."


def numbers(machine: Machine) -> dict[str, Any]:
    script, variables = machine.script, machine.variables
    if script.variable_signs is None:
        return {}
    stats = {
        name + "_" * (name in script.python_keywords): _reportable(variables.get(name))
        for name in sorted(variables.declared())
    }
    return {"stats": stats, "aggregated_variables": _summed(script.variable_signs, stats)}


def _reportable(value: object) -> float:
    if not isinstance(value, int | float) or not abs(value) < 1e308:
        return 0
    return value if abs(value) < 2**63 else float(value)


def _summed(signs: Mapping[str, Any], stats: Mapping[str, float]) -> Any:
    if any(isinstance(each, Mapping) for each in signs.values()):
        return {name: _summed(each, stats) for name, each in signs.items()}
    return sum(signs[name] * (math.log10(n) if n > 100 else n) for name, n in stats.items() if name in signs)
