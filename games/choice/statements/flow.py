"""The commands that decide which line comes next."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from games.choice import expressions
from games.choice.expressions import Parser, Text, constant
from games.choice.limits import Fault
from games.choice.machine import Machine, line_after
from games.choice.scenes import ELSEWHERE, STOP, Scene, Statement
from games.choice.statements import assignments
from games.choice.statements.line import Command, Line, when_needed
from games.choice.variables import Variables
from games.choice.words import arguments

THE_END = "THE END!"
_CALCULATED = re.compile(r"[\[{]")
Test = Callable[[Variables], bool]


def clause_test(scene: Scene, at: int) -> Test | None:
    """None for an *else. A mistake in it is a fault only when it is tested."""
    command, rest = scene.command(at)
    if not (known := re.match(r"if|else?if", command)):
        if rest and not scene.rules.loose_blocks:
            raise Fault("Nothing may follow *else on its line. For a condition, use *elseif.", at)
        return None
    return tested(scene, at, f"{command[known.end() :]} {rest}")


def tested(scene: Scene, at: int, source: str) -> Test:
    return when_needed(scene, at, partial(expressions.condition, source, scene.rules))


def _if(line: Line) -> Statement:
    scene, loose, at = line.scene, line.rules.loose_blocks, line.at
    clauses = []
    while True:
        end = scene.end_of(at)
        if end == at + 1 and not loose:
            raise Fault("This needs at least one indented line under it.", at)
        clauses.append((clause_test(scene, at), at + 1 if end > at + 1 else scene.after(at)))
        at = end if loose else scene.significant(end)
        if scene.indents[at] != scene.indents[line.at] or not scene.command(at)[0].startswith(("else", "elsif")):
            break
    otherwise = scene.after(end - 1) if loose else end

    def run(machine: Machine) -> int:
        for test, target in clauses:
            if test is None or test(machine.variables):
                return target
        return otherwise

    return run


def going(target: int) -> Statement:
    return lambda machine: target


def falling(target: int, where: str) -> Statement:
    def run(machine: Machine) -> int:
        if machine.variables["implicit_control_flow"] not in (True, "true"):
            raise Fault(f"Play fell {where}. End the block above with *goto or *finish.")
        return target

    return run


def _name(word: str, line: Line) -> Text:
    return Parser(word, line.rules).name() if _CALCULATED.search(word) else constant(word.lower())


def _words(line: Line, wanted: str) -> list[str]:
    if not (words := arguments(line.rest)):
        raise Fault(f"The name of a {wanted} is missing.")
    return words


def _goto(line: Line, returning: bool = False) -> Statement:
    label, *rest = _words(line, "label")
    if not _CALCULATED.search(label):
        line.scene.unchecked.append((line.at, partial(line_after, line.scene, label.lower())))
    return _jump(line, _name(label, line), rest, returning)


def _gotoref(line: Line) -> Statement:
    label, show = line.parser().whole(), line.rules.values.show
    return _jump(line, lambda variables: show(label(variables)).lower(), None, False)


def _jump(line: Line, label: Text, words: Sequence[str] | None, returning: bool) -> Statement:
    back_to, target = line.next if returning else None, cache(partial(line_after, line.scene))
    passes = words is not None and (returning or line.rules.textual_sets)
    passed = assignments.passed(words or (), line.rules) if passes else None

    def run(machine: Machine) -> int:
        if passed:
            machine.arguments = passed(machine.variables)
        if back_to is not None:
            machine.call(back_to)
        return target(label(machine.variables))

    return run


def _goto_scene(line: Line, returning: bool = False) -> Statement:
    words = _words(line, "scene")
    scene, label = _name(words[0], line), _name(words[1], line) if words[1:] else None
    back_to = line.next if returning else None
    passed = assignments.passed(words[2:], line.rules) if label or not line.rules.textual_sets else None

    def run(machine: Machine) -> int:
        variables = machine.variables
        if passed:
            machine.arguments = passed(variables)
        return machine.enter(scene(variables), label(variables) if label else None, back_to)

    return run


def _goto_random_scene(line: Line) -> Statement:
    if line.rules.loose_blocks:
        names = [name.lower() for name in line.block] or [""]

        def skip_first_line(machine: Machine) -> int:
            machine.enter(machine.random.choice(names))
            machine.at = machine.scene.after(0)
            return ELSEWHERE

        return skip_first_line

    entries = []
    for at in line.scene.children(line.at):
        text = line.scene.texts[at]
        *test, name = re.split(r"(?<=\))\s+(?=[^)]+$)", re.sub(r"\*allow_reuse\s*|\*if\s*", "", text))
        entries.append((name.lower(), "allow_reuse" in text + line.rest, [tested(line.scene, at, t) for t in test]))

    def run(machine: Machine) -> int:
        left = [
            (name, again)
            for name, again, tests in entries
            if (again or name not in machine.drawn_scenes) and all(test(machine.variables) for test in tests)
        ]
        if not left:
            if "allow_no_selection" in line.rest:
                return line.past_block
            raise Fault("No scene is left to draw.")
        name, again = machine.random.choice(left)
        machine.drawn_scenes |= set() if again else {name}
        return machine.enter(name)

    return run


def ending(line: Line) -> Statement:
    last_words = f"{THE_END}\n" * line.rules.plain_lines

    def run(machine: Machine) -> int:
        machine.output.append(last_words)
        return STOP

    return run


def _finish(line: Line) -> Statement:
    end, name, gap = ending(line), line.scene.name, "" if line.rules.plain_lines else "\n\n"

    def run(machine: Machine) -> int:
        if name not in (order := machine.script.order)[:-1]:
            return end(machine)
        machine.output.append(gap)
        return machine.enter(order[order.index(name) + 1])

    return run


def _bug(line: Line) -> Statement:
    message = expressions.text(line.rest, line.rules)

    def run(machine: Machine) -> int:
        raise Fault(f"The game reports a bug. {message(machine.variables):.300}".strip())

    return run


def _save_checkpoint(line: Line) -> Statement:
    slot, target = line.rest.lower(), line.next

    def run(machine: Machine) -> int:
        machine.variables.create(f"choice_saved_checkpoint_{slot}".rstrip("_"), True)
        machine.variables.temp("choice_just_restored_checkpoint", False)
        saved = machine.clone()
        saved.at, saved.checkpoints = target, {}
        machine.checkpoints = machine.checkpoints | {slot: saved}
        return target

    return run


def _restore_checkpoint(line: Line) -> Statement:
    """Achievements stay won, and the random numbers go on."""

    def run(machine: Machine) -> int:
        if not (checkpoint := machine.checkpoints.get(line.rest.lower())):
            raise Fault("No such checkpoint has been saved.")
        saved, now = checkpoint.clone(), machine.variables
        kept = str(now.get("checkpoint_exclusions", "")).lower().split()
        saved.variables.update({name: now[name] for name in kept if name in now and name in saved.variables})
        saved.variables.achieved = now.achieved
        saved.variables["choice_just_restored_checkpoint"] = True
        for part in ("variables", "scene", "at", "calls", "reuse", "used", "drawn_scenes"):
            setattr(machine, part, getattr(saved, part))
        machine.output.append("\n\n")
        return ELSEWHERE

    return run


COMMANDS: dict[str, Command] = {
    "if": _if,
    **dict.fromkeys(("else", "elseif", "elsif"), lambda line: falling(line.past_block, "into this *else")),
    "goto": _goto,
    "gosub": partial(_goto, returning=True),
    "gotoref": _gotoref,
    "goto_scene": _goto_scene,
    "gosub_scene": partial(_goto_scene, returning=True),
    "goto_random_scene": _goto_random_scene,
    "return": lambda line: Machine.come_back,
    **dict.fromkeys(("finish", "finish_advertisement"), _finish),
    **dict.fromkeys(("ending", "delay_ending", "restart", "abort"), ending),
    "bug": _bug,
    "save_checkpoint": _save_checkpoint,
    "restore_checkpoint": _restore_checkpoint,
}
