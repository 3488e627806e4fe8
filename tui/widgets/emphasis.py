"""A game's text, with its bold and italic. Nothing else in it is read as markup, or reaches the terminal as a code."""

import re

from textual.content import Content

from common.errors import showable

_MARK = re.compile(r"\[(/?[bi])\]")
_STYLES = {"b": "bold", "i": "italic"}


def emphasised(text: str) -> Content:
    lines = text.replace("[n/]", "\n").replace("[c/]", "").replace("\t", " ").split("\n")
    parts: list[tuple[str, str]] = []
    styles: set[str] = set()
    for index, piece in enumerate(_MARK.split("\n".join(map(showable, lines)))):
        if not index % 2:
            parts.append((piece, " ".join(sorted(styles))))
        else:
            (styles.discard if piece[0] == "/" else styles.add)(_STYLES[piece[-1]])
    return Content.assemble(*parts)
