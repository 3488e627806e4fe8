"""A choice game's pages, one under another. What counts as harm stays out of sight."""

import re
from functools import lru_cache

from textual.content import Content

from db.records import Move
from games.base import FAULT, Turn
from tui.boards.transcript import TranscriptLane
from tui.widgets.emphasis import emphasised

_PAGE_BREAK = re.compile(r"\*{5}.*\*{5}")


class ChoiceLane(TranscriptLane):
    ODDS_HELP = "Under each transcript are the likeliest options for its last move, with the one drawn highlighted."
    READING_WIDTH = 80
    OLD_TEXT = "dim"

    def prose(self, turn: Turn, width: int) -> list[Content]:
        lines = list(_page(turn.observation, width, FAULT in turn.state))
        for title, points, about in turn.state.get("won", ()):
            won = emphasised(f"[b]★ {title}, {points} points.[/b] {about}").stylize("$text-success")
            lines += [Content(), *won.wrap(width)]
        return lines

    def spoken(self, move: Move) -> Content:
        return emphasised(f"› {move.words}")

    def facts(self, turn: Turn, width: int) -> tuple[str, list[str | None]]:
        most, made = turn.state.get("most"), len(self.episode.earlier) + self.shown
        points = f"{turn.score:g} of {most} points" if width >= 34 and most else f"{turn.score:g} points"
        return f"Choice {made + 1}" * (turn.end == "open"), [None if most == 0 else points]


@lru_cache(maxsize=512)
def _page(text: str, width: int, faulty: bool) -> list[Content]:
    """The benchmark's games have lost their blank lines, so there each line is a paragraph."""
    paragraphs = emphasised(text if "\n\n" in text else text.replace("\n", "\n\n")).split(allow_blank=True)
    if faulty:
        paragraphs[-1] = paragraphs[-1].stylize("$text-error")
    lines = [Content()] * bool(text)
    for paragraph in paragraphs if text else ():
        if _PAGE_BREAK.fullmatch(paragraph.plain):
            lines.append(Content.styled("·  ·  ·".center(width), "$foreground-muted"))
        else:
            lines += [line.rstrip() for line in paragraph.wrap(width)] if paragraph.plain else [paragraph]
    return lines
