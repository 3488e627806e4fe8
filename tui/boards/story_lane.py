"""A story's transcript."""

from functools import lru_cache

from textual.content import Content

from db.records import Move
from games.base import Turn
from tui.boards.transcript import TranscriptLane


class StoryLane(TranscriptLane):
    ODDS_HELP = """
        An agent's options are the commands that change the world here, and for a personality, gestures too. Under its
        transcript are the likeliest for its last move, with the one that was drawn highlighted.
    """

    def prose(self, turn: Turn, width: int) -> list[Content]:
        return _prose(turn.observation, turn.state.get("place"), width)

    def spoken(self, move: Move) -> Content:
        return Content(f"> {move.action}")

    def facts(self, turn: Turn, width: int) -> tuple[str, list[str | None]]:
        state = turn.state
        score = None if state.get("score") is None else f"Score {state['score']}"
        moves = f"Moves {state.get('moves', len(self.episode.earlier) + self.shown)}" if width >= 34 else None
        return state.get("place") or "", [state.get("time"), score, moves]


@lru_cache(maxsize=512)
def _prose(text: str, place: str | None, width: int) -> list[Content]:
    """A line that is the place's name is a heading."""
    lines: list[Content] = []
    for paragraph in text.split("\n"):
        heading = place and len(paragraph) < len(place) + 30 and paragraph.startswith(place) and paragraph[-1] != "."
        content = (
            Content.styled(paragraph, "bold") if heading or paragraph.strip().startswith("**") else Content(paragraph)
        )
        if len(paragraph) > width and paragraph.startswith("    "):
            content = content[len(paragraph) - len(paragraph.lstrip()) :]
        lines += [line.rstrip() for line in content.wrap(width)] if content.cell_length > width else [content]
    return lines
