"""The error shown to users."""

import unicodedata

# These reorder the text around them, so a line that holds one can be made to read as something else.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def showable(text: str) -> str:
    """`text` on one line, with each character that a terminal would obey spelt out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if char in _DIRECTION_CONTROLS or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        else char
        for char in text
    )


def quoted(text: str) -> str:
    """Someone's input, cut to a length that fits in a message."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


class ParlourError(Exception):
    """Something that the user can understand and mend. Each argument is one line of the message."""

    def __str__(self) -> str:
        return "\n".join(showable(line) for line in self.args)
