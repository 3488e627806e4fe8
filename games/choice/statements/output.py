"""The lines that print something, those that only a shop or a browser has a use for, and achievements."""

import re

from common.errors import quoted
from games.choice import expressions
from games.choice.expressions import Text, constant
from games.choice.limits import Fault, joined
from games.choice.machine import Achievement, Machine
from games.choice.scenes import Statement
from games.choice.statements import flow
from games.choice.statements.line import Command, Line
from games.choice.values import number

_WITHOUT_EFFECT = (
    "label comment title author ifid product purchase purchase_discount check_purchase restore_purchases"
    " check_achievements looplimit restore_game save_game show_password advertisement subscribe feedback delay_break"
    " reset sound youtube more_games share_this_game link_button login check_registration track_event timer"
    " print_discount kindle_search kindle_product kindle_image end_trial ai"
).split()
_RUNS_ON = re.compile(r"([-\u2011-\u2014]|\[c/\])$")


def nothing(line: Line) -> Statement:
    return flow.going(line.next)


def prose(line: Line) -> Statement:
    if not line.rest:
        return _printing(constant("\n\n"), line.next)
    if line.rules.plain_lines and line.rest == flow.THE_END:
        return flow.ending(line)
    return _saying(line, expressions.text(line.rest, line.rules))


def _printing(text: Text, target: int) -> Statement:
    def run(machine: Machine) -> int:
        machine.output.append(text(machine.variables))
        return target

    return run


def _saying(line: Line, text: Text) -> Statement:
    if line.rules.plain_lines:
        return _printing(lambda variables: text(variables) + "\n", line.next)
    return _printing(lambda v: said if _RUNS_ON.search((said := text(v))[-4:]) else f"{said} ", line.next)


def _page_break(line: Line) -> Statement:
    if line.rules.plain_lines:
        return _saying(line, expressions.text(f"*****{line.scene.texts[line.at][12:]}*****", line.rules))
    return _printing(constant("\n\n"), line.next)


def _print(line: Line) -> Statement:
    value, show = line.parser().whole(), line.rules.values.show
    return _saying(line, lambda variables: show(value(variables)))


def _link(line: Line) -> Statement:
    address, _, words = line.rest.partition(" ")
    return _saying(line, expressions.text(f"{words} ({address})" if words else address, line.rules))


def _image(line: Line) -> Statement:
    """Its description, if it has one."""
    words = "".join(line.rest.split(None, 2)[2:])
    return _printing(expressions.text(f"\n\n[i]{words}[/i]\n\n" if words else "", line.rules), line.next)


def _stat_chart(line: Line) -> Statement:
    if line.rules.plain_lines:
        return _pass_over(line)
    rows = [_stat_row(line, at) for at in line.scene.children(line.at)]
    return _printing(lambda v: joined(["\n\n", *(row(v) + "\n" for row in rows), "\n"]), line.past_block)


def _stat_row(line: Line, at: int) -> Text:
    scene, rules, show = line.scene, line.rules, line.rules.values.show
    row = re.fullmatch(r"(text|percent|opposed_pair)\s+(\(.*\)|\S+)\s*(.*)", scene.texts[at], re.I)
    if not row:
        raise Fault("A row of a *stat_chart begins with text, percent or opposed_pair, and then a variable.", at)
    kind, value = row[1].lower(), expressions.question(row[2], rules)
    names = [row[3] or row[2], *(scene.texts[below] for below in scene.children(at) if kind == "opposed_pair")]
    first, last = (expressions.text(name, rules) for name in (names[-2:][0], names[-1]))
    if kind == "opposed_pair":
        return lambda v: f"{first(v)} {show(value(v))}%, {last(v)} {show(100 - number(value(v)))}%"
    return lambda v: f"{first(v)}: {show(value(v))}{'%' * (kind == 'percent')}"


def _pass_over(line: Line) -> Statement:
    return flow.going(line.past_block)


def _achievement(line: Line) -> Statement:
    if not (parts := re.fullmatch(r"(\S+)\s+(\S+)\s+(\d{1,9})\s*(.*)", line.rest)):
        raise Fault("An *achievement needs a name, visible or hidden, its points and a title.")
    name, about, target = parts[1].lower(), line.block[:2] or [""], line.scene.end_of(line.at)
    achievement = Achievement(" ".join(parts[4].split()), int(parts[3]), parts[2] == "visible", about[0], about[-1])

    def run(machine: Machine) -> int:
        machine.achievements[name] = achievement
        return target

    return run


def _achieve(line: Line) -> Statement:
    name, target = "".join(line.rest.lower().split()[:1]), line.next

    def run(machine: Machine) -> int:
        if name not in machine.achievements and not line.rules.one_namespace:
            raise Fault(f"No *achievement is called {quoted(name)}.")
        machine.variables.achieved[name] = None
        return target

    return run


def _unsupported(line: Line) -> Statement:
    raise Fault(f"Parlour does not support *{line.scene.command(line.at)[0]}.")


COMMANDS: dict[str, Command] = dict.fromkeys(_WITHOUT_EFFECT, nothing) | {
    "page_break": _page_break,
    "page_break_advertisement": _page_break,
    "line_break": lambda line: _printing(constant("\n"), line.next),
    "print": _print,
    "link": _link,
    "image": _image,
    "text_image": _image,
    "stat_chart": _stat_chart,
    "scene_list": _pass_over,
    "achievement": _achievement,
    "achieve": _achieve,
    "script": _unsupported,
    "redirect_scene": _unsupported,
}
