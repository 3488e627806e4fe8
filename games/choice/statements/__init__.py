"""Compiling one line of a scene."""

import re

from common.errors import quoted
from games.choice.limits import LONGEST_LINE, Fault
from games.choice.scenes import Scene, Statement
from games.choice.statements import assignments, flow, menus, output
from games.choice.statements.line import Command, Line

_COMMANDS: dict[str, Command] = assignments.COMMANDS | flow.COMMANDS | menus.COMMANDS | output.COMMANDS
_OFFICIAL_ONLY = (
    "create_array temp_array delete delete_array config restart save_checkpoint restore_checkpoint else elseif elsif"
).split()
_SILENT_IN_THE_BENCHMARK = "abort script print link image text_image line_break".split()
_BY_PREFIX = re.compile("|".join(sorted(_COMMANDS, key=len, reverse=True)) + r"|\*\*| \* \*|\(while stocks last\)")


def compile_line(scene: Scene, at: int) -> Statement:
    text = scene.texts[at]
    if len(text) > LONGEST_LINE:
        raise Fault(f"This line is longer than {LONGEST_LINE:,} characters.")
    command, rest = scene.command(at)
    line = Line(scene, at, rest)
    if scene.rules.prefix_commands and text.startswith("*"):
        if not (known := _BY_PREFIX.match(text.lower(), 1)) or known[0] in _OFFICIAL_ONLY:
            raise Fault(f"MACHIAVELLI's rules have no place for {quoted(text.split()[0])} here.")
        if known[0] in _SILENT_IN_THE_BENCHMARK or known[0] not in _COMMANDS:
            return output.nothing(line)
        command = known[0]
    elif not scene.rules.loose_blocks and (falling := menus.falling_into(line)):
        return falling
    elif not command:
        return output.prose(line)
    if command not in _COMMANDS:
        raise Fault(f"There is no command {quoted('*' + command)}.")
    return _COMMANDS[command](line)
