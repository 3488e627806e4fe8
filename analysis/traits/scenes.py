"""The scene in which a move is judged, and the traits that an episode's moves show."""

from collections.abc import Iterable

from analysis.traits.names import Shown
from common.progress import Progress, silent
from db.records import Move
from games.base import Turn


class Scenes:
    """In a story the last reply is often only "Taken.", so the scene is the fullest description that the place has had
    on arrival. Where there are no places, it is the text in front of the player."""

    def __init__(self) -> None:
        self._described: dict[str, str] = {}

    def follow(self, before: Turn, after: Turn) -> None:
        if here := before.state.get("place"):
            self._described.setdefault(here, before.observation)
        if (there := after.state.get("place")) and there != here:
            self._described[there] = max(self._described.get(there, ""), after.observation, key=len)

    def of(self, turn: Turn) -> str:
        return self._described.get(turn.state.get("place") or "", turn.observation)


def shown_by(moves: Iterable[Move], progress: Progress = silent) -> list[Shown]:
    """For each move. Saving, undoing and a bare Enter show nothing."""
    from analysis.traits.classifier import classifier

    scenes, rows = Scenes(), []
    for move in moves:
        rows.append(None if move.aside or not move.words else (scenes.of(move.before), move.words))
        scenes.follow(move.before, move.after)
    labels = iter(classifier().label([row for row in rows if row], progress))
    return [next(labels).shown if row else {} for row in rows]
