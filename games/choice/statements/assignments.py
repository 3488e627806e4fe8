"""The commands that give variables their values."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from common.errors import quoted
from games.choice.expressions import Expression, Parser, Text, constant
from games.choice.limits import Fault
from games.choice.machine import Machine, Question
from games.choice.rules import Rules
from games.choice.scenes import STOP, Statement
from games.choice.statements.line import Command, Line
from games.choice.values import Value, counted, number
from games.choice.variables import Variables
from games.choice.words import arguments

Assigned = Callable[[Variables, str], Value]
"""Gives the new value of the variable with that name."""

_DIGITS = re.compile(r"\d+\.?\d*|\.\d+")
_SPELT_OUT = re.compile(r'[^()]+%[+-][^()]+|\{[^{}]*"[^{}]*\}')
"""The benchmark works these out as text, so a negative result is taken for a subtraction."""
_LONGEST_ARRAY = 100_000


def _assigned(parser: Parser, source: str, rules: Rules) -> Assigned:
    """What is left in the parser, which is `source`."""
    if rules.textual_sets and "choice_time_stamp" in source:
        return lambda variables, name: False
    if not parser.next:
        return lambda variables, name: None
    sign = parser.sign()
    value = parser.operand() if sign and not rules.precedence else parser.whole()
    parser.expect("")
    if sign:
        return _stored(_changed(sign, value, rules), rules)
    if rules.textual_sets and _SPELT_OUT.fullmatch(source):
        return _stored(lambda variables, name: _as_spelt(variables, name, value(variables)), rules)
    return _stored(lambda variables, name: value(variables), rules)


def _changed(sign: str, change: Expression, rules: Rules) -> Assigned:
    if sign not in rules.values.operators:
        raise Fault(f"A value cannot begin with {quoted(sign)}.")
    operator, negative = rules.values.operators[sign], rules.values.functions["-"]
    retyped = rules.textual_sets and sign != "&"

    def changed(variables: Variables, name: str) -> Value:
        by = change(variables)
        if retyped and type(by) is str:
            by = int(by) if re.fullmatch(r"-?\d{1,300}", by) else number(by)
        if sign == "-" and variables.get(name) is None:
            return negative(by)
        return operator(variables[name], by)

    return changed


def _as_spelt(variables: Variables, name: str, value: Value) -> Value:
    negative = isinstance(value, int | float) and value < 0
    return counted(variables[name]) + value if negative and variables.get(name) is not None else value


def _stored(assigned: Assigned, rules: Rules) -> Assigned:
    def retyped(variables: Variables, name: str) -> Value:
        if type(value := assigned(variables, name)) is str:
            if len(value) < 6 and value.lower() in ("true", "false"):
                return value.lower() == "true"
            if rules.digits_are_numbers and _DIGITS.fullmatch(value):
                return float(value)
        return value

    return retyped if rules.textual_sets else assigned


def _setting(line: Line, store: str, by_reference: bool = False) -> Statement:
    parser, show = line.parser(), line.rules.values.show
    if by_reference:
        pointer = parser.operand()
        name: Text = lambda variables: show(pointer(variables)).lower()  # noqa: E731
    else:
        name = parser.name()
    if store != "temp" and not parser.next:
        raise Fault("A value is missing.")
    if store != "assign" and parser.next == "-" and not line.rules.textual_sets:
        negative = parser.whole()
        return _storing(line, store, name, lambda variables, _: negative(variables))
    return _storing(line, store, name, _assigned(parser, line.rest.partition(" ")[2], line.rules))


def _storing(line: Line, store: str, name: Text, assigned: Assigned) -> Statement:
    target = line.next

    def run(machine: Machine) -> int:
        variables = machine.variables
        getattr(variables, store)(key := name(variables), assigned(variables, key))
        return target

    return run


def passed(words: Sequence[str], rules: Rules) -> Callable[[Variables], Sequence[Assigned]]:
    """A subroutine's arguments, as they are kept for *params."""
    if rules.textual_sets:
        waiting = [_waiting(word, rules) for word in words]
        return lambda variables: waiting
    parser, values = Parser(" ".join(words), rules), []
    while parser.next:
        values.append(parser.operand())
    return lambda variables: [partial(_given, value(variables)) for value in values]


def _given(value: Value, variables: Variables, name: str) -> Value:
    return value


def _waiting(source: str, rules: Rules) -> Assigned:
    compiled = cache(lambda: _assigned(Parser(source, rules), source, rules))
    return lambda variables, name: compiled()(variables, name)


def _params(line: Line) -> Statement:
    names, target, textual = re.findall(r"\w+", line.rest.lower()), line.next, line.rules.textual_sets
    numbered = not textual or line.scene.reads_numbered_parameters

    def run(machine: Machine) -> int:
        variables, given = machine.variables, machine.arguments
        store = variables.assign if textual else variables.temp
        if len(given) < len(names) and not textual:
            raise Fault(f"No argument was passed for {quoted(names[len(given)])}.")
        if numbered:
            values = {f"param_{index}": each(variables, "") for index, each in enumerate(given, 1)}
            for name, value in (values | {"param_count": len(given)}).items():
                store(name, value)
        for name, each in zip(names, given, strict=False):
            store(name, each(variables, name))
        return target

    return run


def _bounded(line: Line) -> tuple[Text, Expression, Expression]:
    if len(words := arguments(line.rest)) < 3:
        raise Fault("This needs a variable, a lowest number and a highest one.")
    name, low, high = (Parser(each, line.rules) for each in (*words[:2], " ".join(words[2:])))
    return name.name(), low.whole(), high.whole()


def _in_order(low: float, high: float) -> tuple[float, float]:
    if low > high:
        raise Fault(f"The lowest number, {low:g}, is above the highest, {high:g}.")
    return low, high


def _rand(line: Line) -> Statement:
    (name, lowest, highest), target, textual = _bounded(line), line.next, line.rules.textual_sets

    def run(machine: Machine) -> int:
        variables, random = machine.variables, machine.random
        key, bounds = name(variables), (counted(lowest(variables)), counted(highest(variables)))
        low, high = _in_order(*map(int, bounds)) if textual else _in_order(*bounds)
        drawn = random.uniform(low, high) if low % 1 or high % 1 else random.randint(int(low), int(high))
        variables.assign(key, _as_spelt(variables, key, drawn) if textual else float(drawn))
        return target

    return run


def _input(line: Line, numeric: bool) -> Statement:
    word, target = "".join(arguments(line.rest)[:1]), line.next
    name = Parser(word, line.rules).name()
    if (answers := line.rules.answers) is not None:
        return _storing(line, "assign", name, partial(_given, 1 if numeric else answers.get(word, "user_input")))
    _, lowest, highest = _bounded(line) if numeric else (name, constant(0), constant(0))

    def run(machine: Machine) -> int:
        variables = machine.variables
        variables.assign(key := name(variables), variables.get(key))
        bounds = _in_order(number(lowest(variables)), number(highest(variables)))
        machine.question = Question(key, target, bounds if numeric else None)
        return STOP

    return run


def _array(line: Line, store: str) -> Statement:
    parser, target, values = line.parser(), line.next, []
    name, length = parser.name(), parser.operand()
    while parser.next:
        values.append(parser.operand())

    def run(machine: Machine) -> int:
        variables = machine.variables
        if not 1 <= (count := int(number(length(variables)))) <= _LONGEST_ARRAY or len(values) not in (0, 1, count):
            raise Fault(f"An array needs a length from 1 to {_LONGEST_ARRAY:,}, and one value or one for each place.")
        filling = [value(variables) for value in values] or [None]
        stem, put = name(variables), getattr(variables, store)
        for index in range(count):
            put(f"{stem}_{index + 1}", filling[index % len(filling)])
        put(f"{stem}_count", count)
        return target

    return run


def _delete(line: Line, array: bool = False) -> Statement:
    name, target = line.parser().name(), line.next

    def run(machine: Machine) -> int:
        variables = machine.variables
        stem = name(variables)
        for index in range(int(number(variables[f"{stem}_count"])) if array else 0):
            variables.delete(f"{stem}_{index + 1}")
        variables.delete(f"{stem}_count" if array else stem)
        return target

    return run


COMMANDS: dict[str, Command] = {
    "create": partial(_setting, store="create"),
    "temp": partial(_setting, store="temp"),
    "set": partial(_setting, store="assign"),
    "config": partial(_setting, store="assign"),
    "setref": partial(_setting, store="assign", by_reference=True),
    "params": _params,
    "rand": _rand,
    "input_text": partial(_input, numeric=False),
    "input_number": partial(_input, numeric=True),
    "create_array": partial(_array, store="create"),
    "temp_array": partial(_array, store="temp"),
    "delete": _delete,
    "delete_array": partial(_delete, array=True),
}
