"""*choice, and the options under it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from games.choice import expressions
from games.choice.expressions import Text
from games.choice.limits import LONGEST_PAGE, Fault
from games.choice.machine import Machine, Option
from games.choice.scenes import STOP, Scene, Statement
from games.choice.statements import flow
from games.choice.statements.flow import Test
from games.choice.statements.line import Command, Line, when_needed
from games.choice.words import split_outside

_NEVER_LISTED = "Return to the start of this chapter."
_REUSE = re.compile(r"\*(hide|disable|allow)_reuse ?", re.I)
_CONDITION = re.compile(r"\*(?:selectable_)?(?:else)?if", re.I)
_MODIFIER = re.compile(r"(\w+)\s*(.*)")
_CLAUSES = "if", "elseif", "elsif", "else"
_CHOICES = "choice", "fake_choice"


class _Entry(NamedTuple):
    """An option, or with no text, a condition on the entries under it."""

    text: Text | None
    shown_if: Sequence[Test]
    under: Sequence[_Entry] = ()
    target: int = 0
    key: str = ""
    reuse: str | None = None
    open_if: Sequence[Test] = ()
    is_else: bool = False


def _choice(line: Line) -> Statement:
    scene = line.scene
    if line.rules.loose_menus:
        entries = list(_loose_entries(scene, line.at, line.past_block))
    else:
        entries = list(_entries(scene, line.at, len(line.rest.split()) or 1))

    def run(machine: Machine) -> int:
        options: list[Option] = []
        locked: list[str] = []
        length = 0
        for option, is_open in _offered(entries, machine, line.rules.loose_menus):
            if (length := length + len(option.text)) > LONGEST_PAGE:
                raise Fault("The options are too long.")
            options.append(option) if is_open else locked.append(option.text)
        if not options:
            raise Fault("This choice has no option that can be chosen.")
        machine.options, machine.locked = options, locked
        return STOP

    return run


def _offered(entries: Sequence[_Entry], machine: Machine, loose: bool) -> Iterator[tuple[Option, bool]]:
    """With whether each can be chosen."""
    variables, settled = machine.variables, True
    for text, shown_if, under, target, key, own_reuse, open_if, is_else in entries:
        if is_else and settled:
            continue
        reuse = own_reuse or machine.reuse
        if loose and text:
            if reuse != "allow":
                machine.tracked.add(key)
            reuse = "hide" if key in machine.tracked else "allow"
        settled = not shown_if or all(test(variables) for test in shown_if)
        used = reuse != "allow" and key in machine.used
        if text is None:
            yield from _offered(under, machine, loose) if settled else ()
            continue
        if settled and not (used and reuse == "hide"):
            option = Option(text(variables), target, None if reuse == "allow" else key)
            is_open = not used and (not open_if or all(test(variables) for test in open_if))
            if not under:
                yield option, is_open
            for inner, inner_open in _offered(under, machine, loose) if under else ():
                yield inner._replace(text=f"{option.text} / {inner.text}"), is_open and inner_open
        settled = True


def _text(scene: Scene, at: int, source: str) -> Text:
    if "{" not in source:
        return expressions.constant(source)
    return when_needed(scene, at, partial(expressions.text, source, scene.rules))


def _loose_entries(scene: Scene, parent: int, past_choice: int) -> Iterator[_Entry]:
    for at in scene.children(parent):
        reuses = {each.lower() for each in _REUSE.findall(scene.texts[at])}
        head, is_option, words = _REUSE.sub("", scene.texts[at]).partition("#")
        tests = [flow.tested(scene, at, _CONDITION.split(head)[1])] if _CONDITION.match(head) else []
        if is_option and words != _NEVER_LISTED:
            reuse = "allow" if "allow" in reuses else "hide" if reuses else None
            target = at + 1 if scene.end_of(at) > at + 1 else past_choice
            yield _Entry(_text(scene, at, words), tests, (), target, f"{scene.name}_{at}", reuse)
        elif not is_option and "allow" not in reuses and head.lower().startswith(("*if", "*else")):
            yield _Entry(None, tests, list(_loose_entries(scene, at, past_choice)))


def _entries(scene: Scene, parent: int, levels: int) -> Iterator[_Entry]:
    """A choice on several levels, such as `*choice colour size`, offers every combination at once."""
    for at in scene.children(parent):
        command, _ = scene.command(at)
        head, words = _parts(scene, at)
        if words is None and command in _CLAUSES:
            test = flow.clause_test(scene, at)
            yield _Entry(None, [test] if test else [], list(_entries(scene, at, levels)), is_else=command != "if")
        elif command != "comment":
            if not words:
                raise Fault("An option, beginning with #, was expected here. Check the indent.", at)
            reuse, tests = None, {"if": list[Test](), "selectable_if": list[Test]()}
            for modifier in filter(None, map(_MODIFIER.match, split_outside(head, "*", '()"'))):
                if (name := modifier[1].lower()) in tests:
                    tests[name].append(flow.tested(scene, at, modifier[2]))
                elif kind := _REUSE.fullmatch(f"*{name}"):
                    reuse = kind[1]
                elif name != "random_weight":
                    raise Fault(f"*{name} cannot stand before an option.", at)
            under = list(_entries(scene, at, levels - 1)) if levels > 1 else []
            yield _Entry(_text(scene, at, words), tests["if"], under, at + 1, str(at), reuse, tests["selectable_if"])


def _parts(scene: Scene, at: int) -> tuple[str, str | None]:
    """What stands before an option, and its words if the line is one."""
    head, *words = split_outside(scene.texts[at], "#", '()"', most=1)
    is_option = words and (not head or (head[0] == "*" and re.search(r"(\)|_reuse)\s*$", head, re.I)))
    return head, words[0].strip() if is_option else None


def falling_into(line: Line) -> Statement | None:
    """What happens when play reaches one of a choice's options from above, if the line is one."""
    scene, at, options_between = line.scene, line.at, 0
    if scene.command(at)[0] == "comment":
        return None
    while (parent := scene.parent(at)) is not None:
        command, levels = scene.command(at := parent)
        if command in _CHOICES:
            if options_between >= (len(levels.split()) or 1):
                break
            end = scene.end_of(at)
            return flow.going(end) if command == "fake_choice" else flow.falling(end, "out of a *choice")
        options_between += _parts(scene, at)[1] is not None
    if line.rest.startswith("#") and not scene.command(line.at)[0]:
        raise Fault("This option is not under a *choice. Check the indent.")
    return None


def _reuse(kind: str, line: Line) -> Statement:
    target = line.next

    def run(machine: Machine) -> int:
        machine.reuse = kind
        return target

    return run


COMMANDS: dict[str, Command] = dict.fromkeys(_CHOICES, _choice) | {
    f"{kind}_reuse": partial(_reuse, kind) for kind in ("hide", "disable", "allow")
}
