"""Cutting up a line, with regard to its brackets and quotes."""

import re

_BRACES = re.compile("[{}]")


def closing(text: str, opening: int) -> int | None:
    """Where the brace that opens there is closed."""
    depth = 0
    for brace in _BRACES.finditer(text, opening):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return None


def split_outside(text: str, separators: str, shelters: str, most: int = -1) -> list[str]:
    """`shelters` are the brackets, and the quote, within which a separator does not count."""
    parts: list[str] = []
    depth, start, in_string = 0, 0, False
    for match in re.finditer(rf'\\"|[{re.escape(separators + shelters)}]', text):
        if (mark := match[0]) == '"':
            in_string = not in_string
        elif in_string or len(mark) > 1:
            continue
        elif mark in shelters:
            depth += 1 if mark in "({[" else -1
        elif not depth and len(parts) != most:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def arguments(text: str) -> list[str]:
    return [part for part in split_outside(text, " \t", '(){}[]"') if part]
