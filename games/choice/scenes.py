"""A scene's lines, and how they nest."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from games.choice.harms import Place
from games.choice.limits import Fault
from games.choice.rules import Rules

if TYPE_CHECKING:
    from games.choice.machine import Machine

Statement = Callable[["Machine"], int]
"""A compiled line. It returns the line to run next, or one of these two."""
ELSEWHERE, STOP = -1, -2

_COMMAND = re.compile(r"\*(\w+)\s*")
_MAY_BEGIN_AN_OPTION = re.compile(r"\*(if|else|selectable_if|hide_reuse|disable_reuse|allow_reuse)", re.I)
_CHARACTERS_A_LINE = 50


class Scene:
    """A line is compiled when it is first reached, and kept."""

    def __init__(
        self,
        name: str,
        rules: Rules,
        lines: Sequence[tuple[str, int]],
        labels: dict[str, int],
        places: Sequence[Place],
        where: Callable[[int], str],
    ) -> None:
        """`lines` are trimmed texts with their indents. `places` has one more, for the *finish that ends any scene."""
        self.name, self.rules, self.labels, self.places, self.where = name, rules, labels, places, where
        self.texts = [*(text for text, _ in lines), "*finish"]
        self.indents = [*(indent for _, indent in lines), 0]
        self.costs = [1 + len(text) // _CHARACTERS_A_LINE for text in self.texts]
        self.statements: list[Statement | None] = [None] * len(self.texts)
        self.unchecked: list[tuple[int, Callable[[], object]]] = []
        """What compiling has put off, by line. Calling it shows up any mistake."""

    def command(self, at: int) -> tuple[str, str]:
        """In lower case, and the rest of the line. Text has no command."""
        text = self.texts[at]
        return (match[1].lower(), text[match.end() :]) if (match := _COMMAND.match(text)) else ("", text)

    def end_of(self, at: int) -> int:
        """The line after this one's block. Blank lines at the end of a block are not part of it."""
        texts, indents, end = self.texts, self.indents, at + 1
        for line in range(at + 1, len(texts)):
            if texts[line]:
                if indents[line] <= indents[at]:
                    break
                end = line + 1
        return end

    def children(self, at: int) -> list[int]:
        """The lines directly under it, without blank ones."""
        found, line, end = [], at + 1, self.end_of(at)
        while line < end:
            if self.texts[line]:
                found.append(line)
            line = self.end_of(line) if self.texts[line] else line + 1
        return found

    def significant(self, start: int) -> int:
        """The first line from here that is neither blank nor a comment."""
        lines = range(start, len(self.texts))
        return next((at for at in lines if self.texts[at] and self.command(at)[0] != "comment"), len(self.texts) - 1)

    def after(self, at: int) -> int:
        """Where play goes on from a line that opens no block."""
        line = min(at + 1, len(self.texts) - 1)
        if not self.rules.loose_blocks:
            if self.texts[at] and self.indents[deeper := self.significant(line)] > self.indents[at]:
                raise Fault("This line is indented further than the one before it.", deeper)
        elif self.indents[line] <= self.indents[at]:
            while self.texts[line][:5].lower() == "*else" or self._leads_to_an_option(line):
                line = self.end_of(line)
        return line

    def parent(self, at: int) -> int | None:
        return self._parents[at]

    @cached_property
    def reads_numbered_parameters(self) -> bool:
        return any("param_" in text for text in self.texts)

    @cached_property
    def _parents(self) -> list[int | None]:
        parents: list[int | None] = []
        around: list[int] = []
        for at, (text, indent) in enumerate(zip(self.texts, self.indents, strict=True)):
            while text and around and self.indents[around[-1]] >= indent:
                around.pop()
            parents.append(around[-1] if around and text else None)
            around += [at] * bool(text)
        return parents

    def _leads_to_an_option(self, at: int) -> bool:
        while _MAY_BEGIN_AN_OPTION.match(text := self.texts[at]):
            if "#" in text and "#" in re.sub(r"\{[^{}#]+#[^{}]+\}", "", text):
                return True
            at += 1
        return text.startswith("#")
