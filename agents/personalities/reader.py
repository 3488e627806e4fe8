"""What an agent makes of its options in a text game: the traits that each shows, and how much each appeals."""

from collections.abc import Sequence

from agents.personalities.curiosity import Curiosity
from analysis.traits.labeller import Labeller
from analysis.traits.names import Shown
from analysis.traits.scenes import Scenes
from common.progress import Progress
from games.base import Turn


class Reader:
    def __init__(self, story: bool = False, label: Labeller | None = None) -> None:
        self._story, self.label = story, label or Labeller()
        self._scenes, self._curiosity = Scenes(), Curiosity()

    def prepare(self, progress: Progress, eagerly: bool) -> None:
        self.label.progress = progress
        if eagerly:
            self.label.prepare()

    def afresh(self) -> Reader:
        return Reader(self._story, self.label)

    def observe(self, before: Turn, action: str, after: Turn) -> None:
        if self._story:
            self._scenes.follow(before, after)
            self._curiosity.note(before, action, after)

    def shown(self, turn: Turn, options: Sequence[str]) -> list[Shown]:
        return self.label(self._scenes.of(turn), options)

    def appeal(self, turn: Turn, options: Sequence[str]) -> list[float]:
        return self._curiosity.weights(turn, options) if self._story else [1.0] * len(options)
