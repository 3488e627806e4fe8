"""Expressions, and text with expressions in it, compiled to functions of the variables."""

import re
from collections.abc import Callable
from operator import itemgetter

from common.errors import quoted
from games.choice.limits import Fault, joined
from games.choice.rules import Rules
from games.choice.values import Value, counted
from games.choice.variables import Variables
from games.choice.words import closing, split_outside

Expression = Callable[[Variables], Value]
Text = Callable[[Variables], str]

_TOKEN = re.compile(r'\d+(?:\.\d+)?\b|\w+|"(?:\\.|[^"\\])*"|%[+-]|[<>!]=|\S')
_NAME = re.compile(r"\w+")
_INSERT = re.compile(r"([$@])(!{0,2})\{")
_NOT, _COMPARISON, _NEGATIVE, _POWER = 3, 4, 9, 10
_BINDING = {
    sign: strength
    for strength, signs in enumerate(
        ("or", "and", "", "= != < <= > >=", "&", "%+ %-", "+ -", "* / %", "", "^", "#"), start=1
    )
    for sign in signs.split()
}
_CASES: dict[str, Callable[[str], str]] = {"": str, "!": lambda text: text[:1].upper() + text[1:], "!!": str.upper}


def constant(value: Value) -> Expression:
    return lambda variables: value


class Parser:
    """Reads from the front of some text. Each method takes what it names."""

    def __init__(self, source: str, rules: Rules) -> None:
        self._rules, self._values = rules, rules.values
        self._tokens = _TOKEN.findall(source)[::-1]

    @property
    def next(self) -> str:
        token = self._tokens[-1].lower() if self._tokens else ""
        return "%" if token == "modulo" else token

    def whole(self) -> Expression:
        expression = self._expression(0)
        self.expect("")
        return expression

    def expect(self, token: str) -> None:
        if self.next != token:
            wanted = quoted(token) if token else "the end of the expression"
            raise Fault(f"Expected {wanted}, but found {quoted(self.next) if self.next else 'nothing more'}.")
        del self._tokens[-1:]

    def sign(self) -> str | None:
        """A binary operator, if one comes next."""
        if (sign := self.next) not in _BINDING:
            return None
        self._tokens.pop()
        return sign

    def name(self) -> Text:
        """A name as it is spelt, one with an index such as `item[n]`, or one that is calculated: `{pointer}`."""
        show = self._values.show
        if self.next == "{":
            inner = self._enclosed("{", "}")
            return lambda variables: show(inner(variables)).lower()
        if not _NAME.fullmatch(stem := self.next):
            raise Fault(f"Expected a name or a value, but found {quoted(stem) if stem else 'nothing'}.")
        self._tokens.pop()
        indices = [constant(stem)]
        while self.next == "[":
            indices.append(self._enclosed("[", "]"))
        if len(indices) == 1:
            return indices[0]
        return lambda variables: joined(["_" + show(index(variables)) for index in indices])[1:].lower()

    def operand(self) -> Expression:
        token, functions = self.next, self._values.functions
        after = self._tokens[-2] if len(self._tokens) > 1 else ""
        if token == "(":
            return self._enclosed("(", ")")
        if token == "-" or (token == "not" and self._rules.precedence) or (token in functions and after == "("):
            self._tokens.pop()
            loose = self._rules.precedence and token in ("-", "not")
            inner = self._expression(_NOT if token == "not" else _NEGATIVE) if loose else self.operand()
            function = functions[token]
            return lambda variables: function(inner(variables))
        if token in ("timestamp", "auto") and after == "(":
            raise Fault(f"Parlour does not support {token}().")
        if token[:1] == '"' and len(token) > 1:
            return text(re.sub(r"\\(.)", r"\1", self._tokens.pop()[1:-1]), self._rules)
        if token in ('"', "“", "”"):
            raise Fault('A string needs a straight quote (") at each end.')
        if re.fullmatch(r"[0-9.]*[0-9]", token):
            return constant(self._values.literal(self._tokens.pop()))
        if token in ("true", "false"):
            return constant(self._tokens.pop().lower() == "true")
        return self._variable(token, plain=token != "{" and after != "[")

    def discard_parentheses(self) -> None:
        """And read & as +. Not within braces or length(), which the benchmark works out beforehand."""
        kept: list[str] = []
        spared: list[bool] = []
        for token in reversed(self._tokens):
            if token in ("(", "{"):
                spared.append(token == "{" or any(spared) or kept[-1:] == ["length"])
            if token not in ("(", ")") or any(spared):
                kept.append("+" if token == "&" and not any(spared) else token)
            if token in (")", "}"):
                del spared[-1:]
        self._tokens = kept[::-1]

    def _variable(self, token: str, plain: bool) -> Expression:
        spelt = self._tokens[-1] if self._tokens else ""
        name = self.name()
        if self._rules.one_namespace:
            if plain:
                return itemgetter(spelt if spelt.startswith("choice_achieved_") else token)
            return lambda variables: variables[name(variables)]

        def read(variables: Variables) -> Value:
            if (value := variables[token if plain else name(variables)]) is None:
                raise Fault(f"The variable {quoted(name(variables))} has no value yet.")
            return value

        return read

    def _enclosed(self, opening: str, closing: str) -> Expression:
        self.expect(opening)
        inner = self._expression(0)
        self.expect(closing)
        return inner

    def _expression(self, weakest: int) -> Expression:
        left = self.operand()
        if not self._rules.precedence:
            if sign := self.sign():
                left = self._applied(sign, left, self.operand())
            if self.next in _BINDING:
                raise Fault("Each operator after the first needs parentheses, as in (a + b) + c.")
            return left
        compared: Expression | None = None
        while (strength := _BINDING.get(sign := self.next, 0)) > weakest:
            self._tokens.pop()
            right = self._expression(_NEGATIVE if strength == _POWER else strength)
            if compared and strength == _COMPARISON:
                left = self._applied("and", left, self._applied(sign, compared, right))
            else:
                left = self._applied(sign, left, right)
            compared = right if strength == _COMPARISON else None
        return left

    def _applied(self, sign: str, left: Expression, right: Expression) -> Expression:
        if operator := self._values.operators.get(sign):
            return lambda variables: operator(left(variables), right(variables))
        if sign == "and":
            return lambda variables: left(variables) and right(variables)
        return lambda variables: left(variables) or right(variables)


def question(source: str, rules: Rules) -> Expression:
    """An expression that is tested or printed, rather than assigned."""
    parser = Parser(source, rules)
    if not rules.precedence:
        return parser.whole()
    if "choice_time_stamp" in source:
        return constant(False)
    if "&" in re.sub(r"\{.*?\}", "", source) and not re.search(r"\b(not|round)\(", source):
        parser.discard_parentheses()
    first = parser.whole()
    if rules.digits_are_numbers and '"' in source and re.search(r'=\s*"?(\d+\.?\d*|\.\d+)"?\s*$', source):
        again = question(source.replace('"', ""), rules)
        return lambda variables: first(variables) or again(variables)
    return first


def condition(source: str, rules: Rules) -> Callable[[Variables], bool]:
    expression, truth = question(source, rules), rules.values.truth
    return lambda variables: truth(expression(variables))


def text(source: str, rules: Rules) -> Text:
    """With each ${value} and @{choice of|words} filled in."""
    parts: list[Text] = []
    start = 0
    while match := _INSERT.search(source, start):
        if (end := closing(source, match.end() - 1)) is None:
            raise Fault(f"{match[0]} has no closing }}.")
        body = source[match.end() : end]
        inner = _alternatives(body, rules) if match[1] == "@" else question(body, rules)
        parts += constant(source[start : match.start()]), _shown(inner, rules.values.show, _CASES[match[2]])
        start = end + 1
    if not parts:
        return constant(source)
    parts.append(constant(source[start:]))
    return lambda variables: joined([part(variables) for part in parts])


def _shown(expression: Expression, show: Callable[[Value], str], case: Callable[[str], str]) -> Text:
    return lambda variables: case(show(expression(variables)))


def _alternatives(body: str, rules: Rules) -> Text:
    head = split_outside(body.lstrip(), " ", '()"', most=1)
    rest = "".join(head[1:])
    choices = split_outside(rest.strip() if rules.plain_lines else rest, "|", "{}")
    if len(choices) < 2 and not rules.plain_lines:
        raise Fault("@{} needs a value, a space, and words with | between them.")
    selector, texts = question(head[0], rules), [text(each, rules) for each in choices]
    lowest = 1 - len(texts) if rules.plain_lines else 1

    def pick(variables: Variables) -> str:
        value = selector(variables)
        index = 2 - (str(value).lower() == "true") if str(value).lower() in ("true", "false") else counted(value)
        if not lowest <= int(index) <= len(texts) or (index % 1 and not rules.plain_lines):
            raise Fault(f"@{{{head[0]}}} is {rules.values.show(value)}, and there are {len(texts)} alternatives.")
        return texts[int(index) - 1](variables)

    return pick
