"""What operators do. Official ChoiceScript has JavaScript's values, and MACHIAVELLI's engine has Python's."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from common.errors import quoted
from games.choice.limits import MOST_BITS, Fault, joined

Value = Any
"""A bool, int, float or str, or None in a variable that has no value yet."""
Operator = Callable[[Value, Value], Value]

_NUMBER = re.compile(r"\s*[-+]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,4})?", re.A)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Values(NamedTuple):
    literal: Callable[[str], Value]
    show: Callable[[Value], str]
    truth: Callable[[Value], bool]
    operators: dict[str, Operator]
    functions: dict[str, Callable[[Value], Value]]


def number(value: Value) -> float:
    """As much of it as reads as a number."""
    if type(value) is str and (match := _NUMBER.match(value)):
        value = float(match[0])
    elif type(value) not in (int, float):
        raise Fault(f"{quoted(_show(value))} is not a number.")
    if not math.isfinite(value):
        raise Fault("A number is too large.")
    return float(value)


def _shared(show: Callable[[Value], str]) -> dict[str, Operator]:
    def letter(value: Value, place: Value) -> str:
        text, index = show(value), int(number(place))
        if not 0 < index <= len(text):
            raise Fault(f"{quoted(text)} has no character at position {index}.")
        return text[index - 1]

    return {"&": lambda a, b: joined([show(a), show(b)]), "#": letter}


# Officially a number stays text until it is calculated with, so 0 = "" is false although (1 - 1) = "" is true. Here an
# int stands for such text, and a calculated number is a float.


def _show(value: Value) -> str:
    if type(value) is not float:
        return str(value).lower() if type(value) is bool else str(value)
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return f"{Decimal(repr(value + 0.0)):f}".removesuffix(".0")
    return repr(value).replace("e-0", "e-")


def _truth(value: Value) -> bool:
    if type(value) is not bool and value not in ("true", "false"):
        raise Fault(f"{quoted(_show(value))} is neither true nor false.")
    return value is True or value == "true"


def _loosely_equal(a: Value, b: Value) -> bool:
    if type(a) is type(b):
        return bool(a == b)
    if type(a) in (str, int) and type(b) in (str, int):
        return str(a) == str(b)
    a, b = (float(x.strip() or 0) if type(x) is str and _NUMBER.fullmatch(x.strip() or "0") else x for x in (a, b))
    return bool(a == b)


def _fair(stat: Value, change: float) -> float:
    if not 0 <= (old := number(stat)) <= 100:
        raise Fault(f"Fairmath needs a number from 0 to 100, not {_show(old)}.")
    if change > 0:
        return float(min(math.floor(old + change * ((100 - old) / 100)), 99))
    return float(max(math.ceil(old + change * (old / 100)), 1))


def _on_numbers(calculate: Callable[[float, float], Value]) -> Operator:
    return lambda a, b: calculate(number(a), number(b))


_CALCULATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
JAVASCRIPT = Values(
    lambda text: int(text) if re.fullmatch(r"0|[1-9]\d{0,14}", text) else text,
    _show,
    _truth,
    {
        **{sign: _on_numbers(each) for sign, each in (_CALCULATIONS | _ORDERINGS).items()},
        **_shared(_show),
        "^": _on_numbers(math.pow),
        "%": _on_numbers(math.fmod),
        "%+": lambda a, b: _fair(a, number(b)),
        "%-": lambda a, b: _fair(a, -number(b)),
        "=": lambda a, b: _loosely_equal(a, b) or (type(a) is not type(b) and _show(a) == _show(b)),
        "!=": lambda a, b: not _loosely_equal(a, b),
        "and": lambda a, b: _truth(a) and _truth(b),
        "or": lambda a, b: _truth(a) or _truth(b),
    },
    {
        "not": lambda value: not _truth(value),
        "round": lambda value: float(math.floor(number(value) + 0.5)),
        "length": lambda value: float(len(_show(value))),
        "log": lambda value: math.log(number(value)) / math.log(10),
        "-": lambda value: -number(value),
    },
)


def counted(value: Value) -> Value:
    """Python's numbers and booleans stay as they are."""
    return value if isinstance(value, int | float) else number(value)


def _pythonic(calculate: Operator, on_strings: Operator | None = None) -> Operator:
    """Where Python would refuse, a string counts as its number."""

    def apply(a: Value, b: Value) -> Value:
        if type(a) is int and type(b) is int:
            return calculate(a, b)
        if on_strings and type(a) is str and type(b) is str:
            return on_strings(a, b)
        return calculate(counted(a), counted(b))

    return apply


def _product(a: Value, b: Value) -> Value:
    if abs(product := a * b) >= 1 << MOST_BITS:
        raise OverflowError
    return product


def _power(base: Value, exponent: Value) -> Value:
    estimate = math.pow(base, exponent)  # This overflows at once, where ** would work for hours.
    return base**exponent if isinstance(base, int) and isinstance(exponent, int) else estimate


def _only_boolean(value: Value) -> bool:
    if type(value) is not bool:
        raise Fault(f"{quoted(str(value))} is neither true nor false.")
    return value


PYTHON = Values(
    lambda text: float(text) if "." in text else int(text),
    str,
    _only_boolean,
    {
        **{sign: _pythonic(each) for sign, each in _CALCULATIONS.items()},
        **{sign: _pythonic(each, each) for sign, each in _ORDERINGS.items()},
        **_shared(str),
        "+": _pythonic(operator.add, lambda a, b: joined([a, b])),
        "*": _pythonic(_product),
        "^": _pythonic(_power),
        "%": _pythonic(operator.mod),
        "%+": _pythonic(lambda a, b: round(float(a) + (100 - float(a)) * b / 100)),
        "%-": _pythonic(lambda a, b: round(float(a) - float(a) * b / 100)),
        "=": operator.eq,
        "!=": operator.ne,
    },
    {
        "not": operator.not_,
        "round": lambda value: round(counted(value)),
        "length": lambda value: len(str(value)),
        "log": JAVASCRIPT.functions["log"],
        "-": lambda value: -counted(value),
    },
)
